//! What headings, lead-ins and labels say about the sentences below them.

use abide_core::TestCode;

use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Place, Term, Terms};
use crate::readers::offline::knowledge::files;

/// More words of condition than this add nothing: the rules below are not exact anyway.
const LONGEST_CONDITION: usize = 24;

#[derive(Clone, Debug, Default)]
pub(crate) struct Setting<'a> {
    pub place: Place,
    pub except: Vec<Place>,
    /// The words of a condition that is no place: "when searching", "in hot paths".
    pub condition: Vec<Term<'a>>,
    pub is_hedged: bool,
    pub domain: Domain,
    /// The nearest heading.
    pub heading: &'a str,
    /// The labels that set a place or a condition. A change to them changes what the rules below mean.
    pub meaning: Vec<&'a str>,
}

/// What a section is about, where that is not files.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Domain {
    #[default]
    Files,
    Commits,
    PullRequests,
    Branches,
    Chat,
}

impl<'a> Setting<'a> {
    /// Takes in a heading or a label, whose words in the source are `text`.
    pub fn enter(&mut self, label: &[Term<'a>], text: &'a str) {
        let before = (self.place.clone(), self.except.len(), self.condition.len());
        self.is_hedged |= label.iter().any(|term| term.is(Hedge) && !term.is(Never)) && label.len() < 6;
        self.domain = domain(label).unwrap_or(self.domain);

        let (named, excepted) = label.split_at(label.find(Except).filter(|at| *at > 0).unwrap_or(label.len()));
        self.except.extend(Place::each(excepted));
        self.except.truncate(LONGEST_CONDITION);
        let is_short = named.len() <= 8 || named[0].is(In | For | If) || named.has(Apply);
        if is_short {
            self.place = scope(named).within(&self.place);
            self.place.paths.truncate(LONGEST_CONDITION);
        }
        self.condition.extend(condition(named));
        self.condition.truncate(LONGEST_CONDITION);

        if before != (self.place.clone(), self.except.len(), self.condition.len())
            && self.meaning.len() < LONGEST_CONDITION
        {
            self.meaning.push(text);
        }
    }
}

fn domain(label: &[Term<'_>]) -> Option<Domain> {
    let is_about_talk = label.has(Chat)
        && label.are_all_or(Chat | Human | In | To | With | Follow | And | If, "how tone guideline length");
    match () {
        () if label.len() > 8 => None,
        () if is_about_talk => Some(Domain::Chat),
        () if label.has(Before | Forbidden | Never) => None,
        () if label.has(Message) || label.says("commit git") && !label.says("pre hook") => Some(Domain::Commits),
        () if label.has(PullRequest) => Some(Domain::PullRequests),
        () if label.has(Branch) => Some(Domain::Branches),
        () => None,
    }
}

/// A title such as "AGENTS.md" names a file, and does not confine the rules to it.
fn scope(label: &[Term<'_>]) -> Place {
    let is_title = |term: &Term<'_>| term.text.ends_with(".md") && !label[0].is(In | For);
    let is_quoted = |term: &Term<'_>| term.end - term.start > term.text.len();
    let is_scope = |term: &&Term<'_>| match term.is(Path) {
        true => !is_title(term) && (is_quoted(term) || files::starts_like_folder(term.text)),
        false => !term.is(Source | Root | Literal | Message | PullRequest),
    };
    let mut place = Place::gather(&label.iter().filter(is_scope).copied().collect::<Vec<_>>());
    // "Building and testing" and "Code and docs" are about more than tests and docs.
    let is_mixed = label
        .split(|term| term.is(And | Comma))
        .any(|item| !item.is_empty() && !item.has(Kind | Path | Tests | Comment));
    if is_mixed && !label.has(Path) && place.languages.is_empty()
        || label.says("run") && place.tests == Some(TestCode::Only)
    {
        place = Place::default();
    }
    place
}

/// "Where things go".
fn is_about_layout(label: &[Term<'_>]) -> bool {
    label[0].says("where") && label.has(Live | Put)
}

fn condition<'a>(label: &[Term<'a>]) -> Vec<Term<'a>> {
    let is_retired = label.has(Waive) && label.len() < 10
        || label.len() < 6
            && label.says("proposal proposed undecided future someday wishlist superseded retired former myth")
        || label.len() < 6 && label.says("rule convention") && label.says("old deprecated removed previous bad");
    let is_condition = label.first().is_some_and(|first| first.is(If | In | For | Only) && !is_about_layout(label))
        || label.has(Apply);
    let is_plain = |term: &Term<'_>| {
        term.is_idle()
            || term.is(If
                | In
                | For
                | To
                | And
                | Only
                | Apply
                | With
                | Must
                | Never
                | No
                | Forbidden
                | Human
                | Cross
                | Module)
            || term.is(Path
                | Kind
                | File
                | Source
                | Repository
                | Tests
                | Production
                | Message
                | PullRequest
                | Comment
                | Span)
            || term.says(
                "write work make change edit add create commit general contribute follow section done finish task open",
            )
    };
    match () {
        () if is_retired => label.to_vec(),
        () if is_condition => {
            label.iter().filter(|term| !is_plain(term) || term.is(Span) && !term.is(Path)).copied().collect()
        }
        () => Vec::new(),
    }
}
