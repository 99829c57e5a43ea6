//! Finds the gates of a document, with the timings that headings and lead-ins hand down.

use std::cell::OnceCell;
use std::collections::HashMap;

use abide_core::Check;
use abide_core::check::Trigger;

use super::timing::{self, Timing};
use super::words::{self, Context};
use super::{evidence, remind, results};
use crate::passages::markdown::{Passage, Role};
use crate::readers::offline::checks::Draft;
use crate::readers::offline::grammar::{Place, Sentence};
use crate::readers::offline::knowledge::commands::required;
use crate::readers::offline::matcher::{Scene, set, table};
use crate::readers::offline::reading::{Finding, Frame, quotation};
use crate::readers::offline::tables::{
    CHOICE_WORDS, GATE_CUES, GATE_DUTIES, Names, WEAK_GATE_CUES,
};
use crate::readers::offline::words::Tag::{Colon, Task};
use crate::readers::offline::words::{Term, Terms};

/// A lead-in is looked for no further up than this.
const MAX_DEPTH: usize = 4;
/// Limit (instructions): Sentences under one lead-in that the offline patterns make reminders of.
const MAX_REMINDERS: usize = 8;

/// The timing that a passage hands down.
#[derive(Clone)]
struct Lead<'a> {
    timing: Timing,
    text: &'a str,
    depth: usize,
}

/// Adds the gates of `passages` to `findings`, in place of whatever less exact was made of the same sentences.
pub(crate) fn add(passages: &[Passage], frames: &[Frame<'_>], findings: &mut Vec<Finding>) {
    let (commands, mut leads, mut gates) =
        (OnceCell::new(), Vec::<Option<Lead<'_>>>::new(), Vec::new());
    for (at, passage) in passages.iter().enumerate() {
        let lead = passage
            .parent
            .and_then(|parent| leads[parent].clone())
            .filter(|lead| lead.depth < MAX_DEPTH);
        if passage.role == Role::Sample {
            gates.extend(sample(passage, lead.as_ref()));
        }
        let is_read = passage.role != Role::Sample && (lead.is_some() || has_cue(&passage.text));
        let mut sentences = if is_read {
            words::sentences(passage)
        } else {
            Vec::new()
        };
        let above = passage
            .parent
            .and_then(|it| frames[it].lead.as_ref())
            .filter(|it| it.binds && lead.is_none());
        if let Some((first, above)) = sentences
            .first_mut()
            .zip(above)
            .filter(|_| passage.role != Role::Paragraph)
            && table::UNDER_BAN.holds_in(
                &first.terms,
                &Scene::default().view("lead", &above.part.terms),
            )
        {
            first
                .terms
                .insert(0, words::word("never", &Term::default()));
        }
        let context = Context {
            passages,
            at,
            previous: &[],
            next: &[],
            commands: &commands,
        };
        let introduces = context.items().next().is_some();
        for (index, sentence) in sentences
            .iter()
            .enumerate()
            .filter(|_| passage.role != Role::Heading)
        {
            let (previous, next) = (
                sentences[..index].last().map_or(&[][..], |it| &it.terms),
                sentences.get(index + 1),
            );
            let context = Context {
                previous,
                next: next.map_or(&[], |it| &it.terms),
                ..context
            };
            let Some(mut gate) = read(sentence, lead.as_ref(), &context) else {
                continue;
            };
            gate.context = next.map(|next| next.text.to_owned()).unwrap_or_default();
            let is_lead_in =
                introduces && next.is_none() && table::ANNOUNCEMENT.holds(&sentence.terms);
            gates.extend(match passage.parent {
                _ if !gate.has(|check| matches!(check, Check::Evidence(_))) => Some(gate),
                _ if is_lead_in => None,
                Some(parent) => confine(gate, &passages[parent], &frames[parent], lead.is_some()),
                None => Some(gate),
            });
        }
        let last = sentences.last().filter(|_| introduces);
        if let Some(last) =
            last.filter(|last| passage.role == Role::Heading || last.text.ends_with(':'))
        {
            gates.extend(reminders_below(last, &context));
        }
        leads.push(last.and_then(|last| hand_down(last, passage, lead)));
    }
    merge(findings, gates);
}

/// A passage with no cue holds no gate, unless its lead-in does. Most are spared a second reading.
fn has_cue(text: &str) -> bool {
    let text = text.to_ascii_lowercase().replace(' ', "_");
    let has = |cues: &Names| cues.iter().any(|cue| text.contains(cue));
    has(&GATE_CUES) || has(&WEAK_GATE_CUES) && has(&GATE_DUTIES)
}

/// Each sentence under "When the user says X:" is a reminder.
fn reminders_below<'a>(lead_in: &Sentence<'a>, context: &Context<'_, 'a>) -> Vec<Finding> {
    let condition = &lead_in.terms[..lead_in
        .terms
        .len()
        .saturating_sub(lead_in.text.ends_with(':').into())];
    let announces = condition.first().is_some_and(|it| set::ON_PROMPT.has(it))
        && remind::condition(&lead_in.terms).is_some();
    let below = (context.at + 1..)
        .zip(context.items())
        .take_while(|(_, it)| announces && it.role != Role::Heading);
    let prose = below.filter(|(_, it)| it.role != Role::Sample);
    let remind = |(at, sentence): (usize, Sentence<'_>)| {
        let words = [condition, &[Term::implied(":", Colon)], &sentence.terms].concat();
        let drafts = remind::on_prompt(&words, &Context { at, ..*context })?;
        Some(finding(
            drafts,
            Some(lead_in.text),
            sentence.text,
            sentence.line,
        ))
    };
    let sentences = prose.flat_map(|(at, it)| {
        words::sentences(it)
            .into_iter()
            .map(move |sentence| (at, sentence))
    });
    sentences.take(MAX_REMINDERS).filter_map(remind).collect()
}

fn hand_down<'a>(
    last: &Sentence<'a>,
    passage: &Passage,
    inherited: Option<Lead<'a>>,
) -> Option<Lead<'a>> {
    let (timing, duty) = Timing::of_title(&last.terms)
        .map_or_else(|| timing::split(&last.terms), |it| (Some(it), Vec::new()));
    table::NEUTRAL_LEAD.first(
        &duty,
        &Scene::of(&[(
            "open",
            passage.role == Role::Heading || !last.text.ends_with('.'),
        )]),
    )?;
    let own = timing.map(|timing| Lead {
        timing,
        text: last.text,
        depth: 0,
    });
    own.or(inherited.map(|lead| Lead {
        depth: lead.depth + 1,
        ..lead
    }))
}

fn read<'a>(
    sentence: &Sentence<'a>,
    lead: Option<&Lead<'_>>,
    context: &Context<'_, 'a>,
) -> Option<Finding> {
    let (words, (own, duty)) = (&sentence.terms[..], timing::split(&sentence.terms));
    let lead = lead.filter(|_| own.is_none());
    let timing = own.as_ref().or(lead.map(|lead| &lead.timing));
    let ordered = || {
        let mut drafts = evidence::read(timing, &duty, context).unwrap_or_default();
        drafts.extend(results::output(&duty).filter(|_| timing.is_none() || !drafts.is_empty()));
        if drafts.is_empty() {
            remind::read(timing?, &duty)
        } else {
            Some(drafts)
        }
    };
    let whole = || {
        results::confidence(words, context.next)
            .or_else(|| remind::on_prompt(words, context))
            .or_else(ordered)
    };
    let mut drafts = (!table::SECOND_ORDER.holds(words))
        .then(whole)
        .flatten()
        .or_else(|| by_clause(words, context))?;
    if table::SOFT_GATE.holds_in(
        &duty,
        &Scene::default()
            .view("next", context.next)
            .view("sentence", words),
    ) {
        drafts.iter_mut().for_each(Draft::doubt);
    }
    Some(finding(
        drafts,
        lead.map(|lead| lead.text),
        sentence.text,
        sentence.line,
    ))
}

/// The orders in a sentence that also gives a reason, or holds several: "CI is slow, so run X before you push".
fn by_clause<'a>(words: &[Term<'a>], context: &Context<'_, 'a>) -> Option<Vec<Draft>> {
    let (mut clauses, mut rest) = (Vec::new(), Some(words).filter(|it| it.has(Task)));
    while let Some(words) = rest {
        let cut = table::CLAUSE_END.find(words).map(|found| found.range);
        let clause = &words[..cut.as_ref().map_or(words.len(), |cut| cut.start)];
        let halves = table::SECOND_ORDER
            .find(clause)
            .map(|found| clause.split_at(found.range.start));
        clauses.extend(halves.map_or(vec![clause], |(one, other)| vec![one, other]));
        rest = cut.map(|cut| &words[cut.end..]);
    }
    let of_clause = |clause: &[Term<'a>]| {
        // In "the client is generated; run X after changes" the other clause says which changes.
        let (timing, duty) = timing::split(clause);
        evidence::read(
            Some(&timing.filter(|it| it.files.is_none() || !it.place.paths.is_empty())?),
            &duty,
            context,
        )
    };
    (clauses.len() > 1
        && clauses
            .iter()
            .all(|clause| table::CLAUSE_APART.holds(clause)))
    .then_some(())?;
    Some(
        clauses
            .into_iter()
            .filter(|it| it.has(Task))
            .map(of_clause)
            .collect::<Option<Vec<_>>>()?
            .concat(),
    )
}

/// Under "`web/`" evidence is owed for that folder only. Under "When releasing:" nothing tells whether it is owed.
fn confine(
    mut gate: Finding,
    parent: &Passage,
    above: &Frame<'_>,
    is_led: bool,
) -> Option<Finding> {
    let (setting, own) = (&above.setting, words::of(&gate.text));
    let title = words::sentences(parent)
        .pop()
        .map(|it| it.terms)
        .unwrap_or_default();
    let timing = title
        .first()
        .filter(|it| set::CONDITIONAL.has(it))
        .and_then(|_| timing::split(&title).0);
    let scene = Scene::default().view("gate", &own).and(&[
        ("understood", is_led || timing.is_some()),
        ("conditional", !setting.condition.is_empty()),
        ("hedged", setting.is_hedged),
        ("paths", !setting.place.paths.is_empty()),
    ]);
    let found = table::ABOVE_GATE.first(&title, &scene)?;
    let timed = timing.map(|it| it.place).filter(|it| !it.paths.is_empty());
    let folder = found.one("folder").map(|it| Place::of_paths([it]));
    let Place {
        paths, languages, ..
    } = timed.or(folder).unwrap_or(setting.place.clone());
    for draft in &mut gate.drafts {
        // "Testing" is the section's topic, not its files.
        if !draft.place.names_files() && draft.place.languages.is_empty() {
            draft.place = Place {
                languages: languages.clone(),
                ..Place::of_paths(&paths)
            };
        }
        draft.enforce = found.variant("enforce").unwrap_or(draft.enforce);
    }
    gate.context.extend(setting.meaning.iter().copied());
    Some(gate)
}

/// The timing that a comment in a code block gives: "# Format (required before committing)".
fn commented(comment: &str) -> Option<Lead<'_>> {
    let (timing, duty) = timing::split(&comment.contains("efore").then(|| words::of(comment))?);
    let timing = timing
        .filter(|it| it.files.is_none() && !it.is_spelled && table::FIRM_COMMENT.holds(&duty))?;
    Some(Lead {
        timing,
        text: comment.trim(),
        depth: 0,
    })
}

/// Each line of a code block under "Before committing, run:", or under a comment that says so.
fn sample(passage: &Passage, lead: Option<&Lead<'_>>) -> Vec<Finding> {
    let (mut findings, mut above, mut is_choice, mut lines) = (
        Vec::new(),
        None,
        false,
        passage.text.lines().zip(passage.line..).peekable(),
    );
    while let Some((line, number)) = lines.next() {
        let (code, comment) = line
            .split_once('#')
            .map_or((line.trim(), ""), |(code, comment)| (code.trim(), comment));
        if code.is_empty() {
            above = commented(comment);
        }
        let Some(lead) = above.as_ref().or(lead) else {
            continue;
        };
        let chooses = comment
            .split(|c: char| !c.is_alphabetic())
            .any(|word| CHOICE_WORDS.has(&word.to_lowercase()));
        is_choice = chooses || is_choice && !code.is_empty() && comment.is_empty();
        if !is_choice
            && !lines
                .peek()
                .is_some_and(|(next, _)| next.to_lowercase().contains("# or"))
        {
            let drafts = evidence::of_commands(
                &lead.timing,
                required(code, false)
                    .into_iter()
                    .map(|it| vec![it])
                    .collect(),
            );
            findings.extend(drafts.map(|drafts| finding(drafts, Some(lead.text), code, number)));
        }
    }
    findings
}

fn finding(drafts: Vec<Draft>, lead: Option<&str>, text: &str, line: usize) -> Finding {
    let pieces = lead
        .into_iter()
        .chain([text])
        .map(|piece| piece.split_whitespace().collect::<Vec<_>>().join(" "));
    Finding {
        text: quotation(pieces),
        line,
        drafts,
        ..Finding::default()
    }
}

/// An exact check of the same sentence stays. So does its model question, beside a reminder that only repeats it.
fn merge(findings: &mut Vec<Finding>, gates: Vec<Finding>) {
    let key = |finding: &Finding| (finding.line, finding.sentence().trim().to_owned());
    let known: HashMap<_, usize> = findings
        .iter()
        .filter(|_| !gates.is_empty())
        .map(key)
        .zip(0..)
        .collect();
    let only_repeats = |check: &Check| matches!(check, Check::Remind(it) if it.on == Trigger::Create && it.file.is_none() && it.agent.is_none());
    for gate in gates {
        match known.get(&key(&gate)).map(|at| &mut findings[*at]) {
            None => findings.push(gate),
            Some(old) if !old.drafts.is_empty() => {
                // A command that the sentence requires is not one that it bans.
                let requires = |banned: &[String]| {
                    gate.has(|check| matches!(check, Check::Evidence(it) if it.commands == banned))
                };
                old.drafts.retain(
                    |draft| !matches!(&draft.check, Check::Command(it) if requires(&it.commands)),
                );
                old.drafts.extend(
                    gate.drafts
                        .into_iter()
                        .filter(|draft| matches!(draft.check, Check::Evidence(_))),
                );
            }
            Some(old) if gate.has(only_repeats) => {
                (old.drafts, old.is_partial) = (gate.drafts, true)
            }
            Some(old) => *old = gate,
        }
    }
    findings.sort_by_key(|finding| finding.line);
}
