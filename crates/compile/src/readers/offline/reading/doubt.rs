//! Signs that a sentence means less than its checks say. Such checks advise, and do not block.
//!
//! The grammar accounts for every word of a clause. These signs are in the words around it, which it does not read.

use std::collections::{HashMap, HashSet};

use abide_core::{Check, Enforcement};

use super::exception::{self, bare_code};
use super::{Finding, above};
use crate::passages::markdown::{Passage, Role};
use crate::readers::offline::families::Draft;
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{self, Clause, Force, Term, Terms, VERBS};
use crate::readers::offline::knowledge::titles::{OCCASIONS, PARTS, PLAIN};

/// How a heading or lead-in narrows what stands below it, in words that give no scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Narrowing {
    /// To some of the code: "Hot paths", "Rules for plugins".
    Topic,
    /// To some of the time: "Before changing the parser", "Adding a driver", "Step 2", "Example".
    Occasion,
}

/// Sentences that allow or ask for some code, by that code.
#[derive(Default)]
pub(super) struct Leave {
    mentions: HashMap<String, Vec<Mention>>,
    /// The folders in which the agent is told to change or remove something.
    folders: HashSet<String>,
}

struct Mention {
    sentence: String,
    /// It says for which files it holds.
    is_placed: bool,
}

impl Leave {
    const MOST: usize = 8;

    pub fn note(&mut self, clause: &Clause<'_>, is_placed: bool, sentence: impl Fn() -> String) {
        let terms = if clause.cure.is_empty() { &clause.terms } else { &clause.cure };
        let gives_leave = clause.force == Force::May && exception::permits(terms) && !terms.has(Waive)
            || clause.force != Force::Ban && (terms.has(Concede) || exception::names_exception(terms));
        let is_order = matches!(clause.force, Force::Order | Force::Must) || !clause.cure.is_empty();
        for (at, code) in terms.iter().enumerate().filter(|(_, term)| term.is(Span)) {
            let is_path = code.is(Path) || code.text.ends_with('/');
            let verbs = if is_path { Edit | Write } else { Use | Call | Run | Import };
            let verb = terms[..at].iter().rfind(|it| !it.is_idle() && !(it.is(In | To) && is_path));
            let is_ordered = is_order && verb.is_some_and(|verb| verb.is(verbs) && verb.is_order());
            if gives_leave || clause.force == Force::May && terms[..at].has(May) || is_ordered {
                let mentions = self.mentions.entry(bare_code(code.text).into()).or_default();
                mentions.extend((mentions.len() < Self::MOST).then(|| Mention { sentence: sentence(), is_placed }));
            }
            if is_ordered && is_path || clause.force != Force::Ban && code.text.starts_with("rm ") {
                let path = code.text.rsplit(' ').next().unwrap_or_default().trim_start_matches("./");
                let ends = path.trim_end_matches('/').match_indices('/').take(Self::MOST);
                self.folders.extend(ends.map(|(end, _)| path[..=end].to_owned()));
            }
        }
    }

    /// Whether a sentence that `finding` has not taken into account is against `draft`.
    fn contradicts(&self, finding: &Finding, draft: &Draft) -> bool {
        let protects = matches!(draft.check, Check::Path(_));
        let is_confined = !protects && draft.place.names_files() || !draft.except.is_empty();
        let is_against = |it: &Mention| {
            !(finding.text.contains(&it.sentence)
                || finding.context.contains(&it.sentence)
                || it.is_placed && is_confined)
        };
        let is_wanted = |code: &String| {
            self.mentions.get(bare_code(code)).is_some_and(|mentions| mentions.iter().any(is_against))
                || protects && !is_confined && self.folders.contains(code)
        };
        draft.enforce == Enforcement::Block && finding.banned.iter().any(is_wanted)
    }
}

pub(super) fn weigh(passages: &[Passage], leave: &Leave, findings: &mut [Finding]) {
    let mut narrowings = HashMap::new();
    for finding in findings.iter_mut().filter(|finding| !finding.drafts.is_empty()) {
        // The words that a rule quotes have been read.
        let unread =
            above(passages, finding.line).skip(1).filter(|at| !finding.text.contains(passages[*at].text.trim()));
        let narrowed = unread.filter_map(|at| *narrowings.entry(at).or_insert_with(|| narrowing(&passages[at]))).max();
        let is_doubtful = |draft: &Draft| match &draft.check {
            // These only show the agent the sentence, or say for themselves when they hold.
            Check::Remind(_) | Check::Confidence(_) | Check::Output(_) => false,
            check => {
                let is_about_code = check.reads_content() || matches!(check, Check::Evidence(_));
                narrowed == Some(Narrowing::Occasion)
                    || narrowed.is_some()
                        && is_about_code
                        && draft.place.paths.is_empty()
                        && draft.place.tests.is_none()
                    || leave.contradicts(finding, draft)
            }
        };
        let doubts: Vec<bool> = finding.drafts.iter().map(is_doubtful).collect();
        finding.drafts.iter_mut().zip(doubts).filter(|(_, is_doubtful)| *is_doubtful).for_each(|(it, _)| it.doubt());
    }
}

fn narrowing(passage: &Passage) -> Option<Narrowing> {
    // A paragraph may only happen to stand before a list.
    if passage.role == Role::Paragraph && !passage.text.trim_end().ends_with(':') && passage.text.contains('.') {
        return None;
    }
    let terms = grammar::terms(&passage.text);
    let phrases = terms.split(|term| term.is(Stop | Colon | Break | Open | Close | Comma));
    phrases.filter_map(|phrase| of_phrase(phrase, passage.is_title)).max()
}

fn of_phrase(phrase: &[Term<'_>], is_name: bool) -> Option<Narrowing> {
    let phrase = &phrase[usize::from(phrase.first()?.is(Number))..phrase.find(Because).unwrap_or(phrase.len()).max(1)];
    let is_among = |term: &Term<'_>, words| !term.is(Span) && term.says(words);
    let is_strange = |term: &Term<'_>| {
        let is_unknown = term.tags == Default::default() || term.is(Span) && !term.is(Path);
        is_unknown && !is_among(term, PLAIN) || is_among(term, PARTS)
    };
    let goes_on_strangely = |link: Option<usize>| link.is_some_and(|at| phrase[at + 1..].iter().any(is_strange));
    let (first, last) = (phrase.first()?, phrase.last()?);
    let is_title = phrase.len() <= 6 && !phrase.has(Be | Must | Never | No);
    // "Adding a driver", but not "Logging rules" or "Formatting and linting".
    let is_job = first.is(VERBS - Do - Name - Follow)
        && first.text.split(' ').next().is_some_and(|verb| verb.ends_with("ing"))
        && phrase.get(1).is_some_and(|next| !next.is(And) && (next.says("a an new it") || goes_on_strangely(Some(0))));
    let link = phrase.iter().position(|term| term.is(If | Before) || term.is(In) && term.text.contains(' '));
    let names_code = last.is(Source) || last.says("path") || last.is(Module) && !last.is_inflected();
    match () {
        // "Guidelines for Acme Server" names the project.
        () if is_name && !first.is(If | Before | In) => None,
        () if is_job || goes_on_strangely(link) => Some(Narrowing::Occasion),
        () if is_title
            && phrase.iter().any(|term| term.text.to_lowercase().split(' ').any(|word| OCCASIONS.has(word))) =>
        {
            Some(Narrowing::Occasion)
        }
        () if goes_on_strangely(phrase.find(In | For)) => Some(Narrowing::Topic),
        () if is_title && phrase.iter().any(|it| is_among(it, PARTS) || names_code && is_strange(it)) => {
            Some(Narrowing::Topic)
        }
        () => None,
    }
}
