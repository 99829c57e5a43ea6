//! Sentences about the course of a session: "run X before you finish", "when the user says Y, read Z".
//!
//! Such a sentence is a [`Timing`] and a duty. The timing may stand in a heading or lead-in above it.

mod clauses;
mod confidence;
mod evidence;
mod output;
mod section;
mod timing;
mod triggers;
mod words;

use std::cell::OnceCell;

use abide_core::{Check, Enforcement};
use timing::Timing;
use words::{Sentence, Word, Words};

use super::{Finding, Frame};
use crate::passages::markdown::{Passage, Role};
use crate::passages::quote::GAP;
use crate::readers::offline::families::Draft;

/// A passage with none of these holds no gate, unless its lead-in does. Most are spared a second reading.
const CUES: &[&str] = &[
    "before",
    "after",
    "when",
    "if ",
    "once",
    "time",
    "pass",
    "succeed",
    "until",
    "without",
    "prior",
    "done",
    "commit",
    "push",
    "warning",
    "output",
    "print",
    "confidence",
    "greet",
    "finish",
    "mention",
    "question",
    "stop",
    "ahead",
];
/// These are so common that they are cues only beside one of the `DUTIES`.
const WEAK_CUES: &[&str] = &["change", "creat", "edit", "end ", "hand ", "modif", "new file", "step", "your work"];
const DUTIES: &[&str] = &[
    "run", "requir", "need", "fail", "follow", "read ", "verif", "validat", "test", "check", "agent", "format", "lint",
];
const HEDGES: &str = "consider ideally preferably usually generally try recommended prefer optionally";

/// A lead-in is looked for no further up than this.
const MAX_DEPTH: usize = 4;

/// One lead-in makes reminders of no more sentences than this.
const MAX_REMINDERS: usize = 8;

/// What a family of gates may know beyond its sentence.
struct Context<'c, 'a> {
    passages: &'a [Passage],
    /// The index of the sentence's passage.
    at: usize,
    previous: Option<&'c Sentence<'a>>,
    next: Option<&'c Sentence<'a>>,
    /// Every command that the document names.
    commands: &'c OnceCell<Vec<&'a str>>,
}

impl Context<'_, '_> {
    /// The passages that stand directly under this one.
    fn items(&self) -> impl Iterator<Item = &Passage> {
        self.passages[self.at + 1..].iter().take_while(|it| it.parent == Some(self.at))
    }
}

/// The timing that a passage hands down, and its words.
type Lead<'a> = (Timing, &'a str);

/// Adds the gates of `passages` to `findings`, in place of whatever less exact was made of the same sentences.
pub(super) fn add(passages: &[Passage], frames: &[Frame<'_>], findings: &mut Vec<Finding>) {
    let (commands, mut leads, mut gates) = (OnceCell::new(), Vec::<Option<(Lead<'_>, usize)>>::new(), Vec::new());
    for (at, passage) in passages.iter().enumerate() {
        let inherited = passage.parent.and_then(|parent| leads[parent].clone()).filter(|(_, depth)| *depth < MAX_DEPTH);
        let (lead, lower) = (inherited.as_ref().map(|(lead, _)| lead), passage.text.to_ascii_lowercase());
        if passage.role == Role::Sample && (lead.is_some() || lower.contains("before")) {
            gates.extend(sample(passage, lead));
        }
        if passage.role == Role::Sample || (lead.is_none() && !has_cue(&lower)) {
            leads.push(None);
            continue;
        }
        let (mut sentences, above) = (words::sentences(passage), passage.parent.map(|parent| &frames[parent]));
        if let Some((first, above)) =
            sentences.first_mut().zip(above).filter(|_| passage.role != Role::Paragraph && lead.is_none())
        {
            section::complete(first, above);
        }
        let confine = |gate| match passage.parent {
            Some(parent) => section::confine(gate, &passages[parent], &frames[parent], lead),
            None => Some(gate),
        };
        let introduces = passages.get(at + 1).is_some_and(|next| next.parent == Some(at));
        for (index, sentence) in sentences.iter().enumerate().filter(|_| passage.role != Role::Heading) {
            let (previous, next) = (sentences[..index].last(), sentences.get(index + 1));
            let context = Context { passages, at, previous, next, commands: &commands };
            let is_lead_in = introduces
                && context.next.is_none()
                && evidence::is_announcement(&sentence.words)
                && !evidence::offers_choice(&sentence.words);
            gates.extend(
                read(sentence, lead, &context)
                    .filter(|gate| !is_lead_in || !gate.has(|it| it.kind() == "evidence"))
                    .and_then(confine),
            );
        }
        let is_open = |last: &&Sentence<'_>| introduces && (passage.role == Role::Heading || last.text.ends_with(':'));
        if let Some(last) = sentences.last().filter(is_open).filter(|it| triggers::announces(&it.words)) {
            gates.extend(reminders_below(
                last,
                &Context { passages, at, previous: None, next: None, commands: &commands },
            ));
        }
        leads.push(sentences.last().filter(|_| introduces).and_then(|last| hand_down(last, passage, inherited)));
    }
    if !gates.is_empty() {
        merge(findings, gates);
    }
}

/// Each sentence under "When the user says X:" is a reminder.
fn reminders_below<'a>(lead_in: &Sentence<'a>, context: &Context<'_, 'a>) -> Vec<Finding> {
    let below = context.passages.iter().enumerate().skip(context.at + 1);
    let below = below.take_while(|(_, it)| it.parent == Some(context.at) && it.role != Role::Heading);
    let sentences = below
        .filter(|(_, it)| it.role != Role::Sample)
        .flat_map(|(at, it)| words::sentences(it).into_iter().map(move |sentence| (at, sentence)));
    let condition = &lead_in.words[..lead_in.words.len() - usize::from(lead_in.text.ends_with(':'))];
    let remind = |(at, sentence): (usize, Sentence<'_>)| {
        let words = [condition, &[Word::implied(":")], &sentence.words].concat();
        let drafts = triggers::on_prompt(&words, &Context { at, ..*context })?;
        Some(finding(drafts, Some(&(Timing::default(), lead_in.text)), sentence.text, sentence.line))
    };
    sentences.take(MAX_REMINDERS).filter_map(remind).collect()
}

fn has_cue(text: &str) -> bool {
    let has = |list: &[&str]| list.iter().any(|cue| text.contains(cue));
    has(CUES) || (has(WEAK_CUES) && has(DUTIES))
}

fn hand_down<'a>(
    last: &Sentence<'a>,
    passage: &Passage,
    inherited: Option<(Lead<'a>, usize)>,
) -> Option<(Lead<'a>, usize)> {
    let (timing, duty) =
        Timing::of_title(&last.words).map_or_else(|| timing::split(&last.words), |it| (Some(it), Vec::new()));
    let is_open = passage.role == Role::Heading || !last.text.ends_with('.') || duty.has("following these");
    match timing {
        _ if !is_open || !evidence::is_neutral(&duty) => None,
        Some(timing) => Some(((timing, last.text), 0)),
        None => inherited.map(|(lead, depth)| (lead, depth + 1)),
    }
}

fn read(sentence: &Sentence<'_>, lead: Option<&Lead<'_>>, context: &Context<'_, '_>) -> Option<Finding> {
    let words = &sentence.words[..];
    let (own, duty) = timing::split(words);
    let lead = lead.filter(|_| own.is_none());
    let timing = own.as_ref().or(lead.map(|(timing, _)| timing));
    let whole = || (!clauses::has_two_timings(words)).then(|| drafts_of(words, timing, &duty, context)).flatten();
    let by_clause = || {
        let of_clause = |clause| {
            let (timing, duty) = timing::split(clause);
            // In "the client is generated; run X after changes" the other clause says which changes.
            let timing = timing.filter(|it| it.files.is_none() || !it.place.paths.is_empty())?;
            evidence::read(Some(&timing), &duty, context)
        };
        // A command in a clause that is not understood may be an alternative.
        let orders = clauses::split(words).into_iter().filter(|clause| clause.iter().any(Word::is_command));
        orders.map(of_clause).collect::<Option<Vec<_>>>().map(|drafts| drafts.concat())
    };
    let mut drafts = whole().or_else(by_clause).filter(|drafts| !drafts.is_empty())?;
    let is_softened = |next: &Sentence<'_>| {
        next.words.has("unless except skip optional")
            && !next.words.has("docs documentation markdown docs-only never don't not")
    };
    // In "do not consider it done" the word belongs to the timing.
    if duty.has(HEDGES)
        || evidence::lists_samples(&duty)
        || words.windows(2).any(|it| it[0].is("if when where") && it[1].is("possible"))
        || context.next.is_some_and(is_softened)
    {
        drafts.iter_mut().for_each(|draft| draft.enforce = Enforcement::Advise);
    }
    let mut finding = finding(drafts, lead, sentence.text, sentence.line);
    finding.context = context.next.map(|next| next.text.to_owned()).unwrap_or_default();
    Some(finding)
}

fn drafts_of(
    words: &[Word<'_>],
    timing: Option<&Timing>,
    duty: &[Word<'_>],
    context: &Context<'_, '_>,
) -> Option<Vec<Draft>> {
    let mut drafts =
        confidence::read(words, context).or_else(|| triggers::on_prompt(words, context)).unwrap_or_default();
    if drafts.is_empty() {
        drafts.extend(evidence::read(timing, duty, context).into_iter().flatten());
        drafts.extend(output::read(duty).filter(|_| timing.is_none() || !drafts.is_empty()));
    }
    if drafts.is_empty() { triggers::read(timing?, duty) } else { Some(drafts) }
}

/// The timing that a comment in a code block gives: "# Format (required before committing)".
fn commented(comment: &str) -> Option<Lead<'_>> {
    let words = comment.contains("efore").then(|| words::of(comment))?;
    let (timing, duty) = timing::split(&words);
    let is_firm = duty.has("run required always must mandatory")
        && !duty.has("if when only optional not never don't automatically auto hook hooks recommended ci to")
        && !duty.has(HEDGES);
    timing.filter(|it| is_firm && it.files.is_none() && !it.is_spelled).map(|timing| (timing, comment.trim()))
}

/// Each line of a code block under "Before committing, run:", or under a comment that says so.
fn sample(passage: &Passage, lead: Option<&Lead<'_>>) -> Vec<Finding> {
    let (mut findings, mut above) = (Vec::new(), None);
    let (mut is_choice, mut lines) = (false, passage.text.lines().enumerate().peekable());
    while let Some((index, line)) = lines.next() {
        let (code, comment) = line.split_once('#').unwrap_or((line, ""));
        if code.trim().is_empty() {
            above = commented(comment);
        }
        let Some(lead) = above.as_ref().or(lead) else { continue };
        let chooses = |text: &str| {
            let words = text.split(|c: char| !c.is_alphabetic());
            words
                .into_iter()
                .any(|word| words::among("or optional optionally if single specific only alternatively for", word))
        };
        is_choice = chooses(comment) || (is_choice && !line.trim().is_empty() && comment.is_empty());
        let has_alternative = lines.peek().is_some_and(|(_, next)| next.to_lowercase().contains("# or"));
        if code.trim_start().starts_with("cd ") && !code.contains("&&") || is_choice || has_alternative {
            continue;
        }
        let drafts = evidence::of_commands(&lead.0, evidence::required(code.trim()).into_iter().map(|it| vec![it]));
        findings.extend(
            drafts.filter(|it| !it.is_empty()).map(|it| finding(it, Some(lead), code.trim(), passage.line + index)),
        );
    }
    findings
}

fn finding(drafts: Vec<Draft>, lead: Option<&Lead<'_>>, text: &str, line: usize) -> Finding {
    let pieces = lead.map(|(_, words)| *words).into_iter().chain([text]);
    let pieces: Vec<String> = pieces.map(|piece| piece.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    Finding { text: pieces.join(&format!(" {GAP} ")), line, drafts, ..Finding::default() }
}

/// An exact check of the same sentence stays. So does its model question, beside a reminder that only repeats it.
fn merge(findings: &mut Vec<Finding>, gates: Vec<Finding>) {
    let key = |finding: &Finding| (finding.line, finding.sentence().trim().to_owned());
    let known: std::collections::HashMap<_, usize> =
        findings.iter().enumerate().map(|(at, it)| (key(it), at)).collect();
    for gate in gates {
        match known.get(&key(&gate)).map(|at| &mut findings[*at]) {
            None => findings.push(gate),
            Some(old) if !old.drafts.is_empty() => {
                let is_required = |draft: &Draft| matches!(draft.check, Check::Evidence(_));
                // A command that the sentence requires is not one that it bans.
                let requires =
                    |banned: &[String]| gate.has(|check| matches!(check, Check::Evidence(it) if it.commands == banned));
                old.drafts.retain(|draft| !matches!(&draft.check, Check::Command(it) if requires(&it.commands)));
                old.drafts.extend(gate.drafts.into_iter().filter(is_required));
            }
            Some(old) if gate.drafts.iter().all(triggers::only_repeats) => {
                (old.drafts, old.is_partial) = (gate.drafts, true)
            }
            Some(old) => *old = gate,
        }
    }
    findings.sort_by_key(|finding| finding.line);
}

/// The name in "the `qa` agent" or "the code-reviewer subagent", and its index.
fn agent<'a>(words: &[Word<'a>]) -> Option<(usize, &'a str)> {
    agents(words).next()
}

fn agents<'w, 'a>(words: &'w [Word<'a>]) -> impl Iterator<Item = (usize, &'a str)> + 'w {
    let is_noun = |word: &Word<'_>| word.is("agent agents subagent subagents sub-agent sub-agents");
    let is_name = |word: &Word<'_>| {
        !word.is("the a an any all each every this that your our another other coding ai main and or of to use run")
            && !word.is_sign()
    };
    words.iter().enumerate().filter_map(move |(at, word)| {
        // In "the planner and architect agents" the noun comes after the list.
        let mut rest = words[at + 1..].iter();
        let noun = rest.find(|it| is_noun(it)).filter(|_| is_name(word) && !is_noun(word));
        let between = &words[at + 1..words.len() - rest.len() - usize::from(noun.is_some())];
        let is_listed = between.chunks(2).all(|pair| pair.len() == 2 && pair[0].is("and or ,") && is_name(&pair[1]));
        let is_quoted = |word: &Word<'_>| !word.is_plain() && !word.is_sign() && !word.is_command();
        let before_list = words[..at].iter().rev().find(|it| !is_quoted(it) && !it.is("and or ,"));
        let follows_noun = is_quoted(word) && before_list.is_some_and(is_noun) && !word.is_path();
        let is_mention = word.text.starts_with('@') && !word.text.contains(['/', '.']);
        ((noun.is_some() && is_listed) || follows_noun || is_mention).then(|| (at, word.text.trim_start_matches('@')))
    })
}
