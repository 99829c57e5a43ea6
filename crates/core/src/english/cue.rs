//! The phrases that change the force of a clause, and how far each reaches.

use super::class::Class;
use super::clause::Force;
use super::word::{Word, joined, phrase};

/// A ban in two parts is not looked for further than this many words.
const LONGEST_GAP: usize = 40;

/// How far a negation reaches. "But", "just" and "then" end any.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Reach {
    /// It is part of a statement: "fix the login that doesn't work and commit".
    Clause,
    /// "No need to stage and commit", but "no more changes, commit".
    Comma,
    /// It forbids, or reports another's words: "don't stage, commit and push".
    Sentence,
}

pub(super) struct Cue {
    /// The number of words that it takes up.
    pub length: usize,
    pub text: String,
    pub force: Force,
    pub reach: Reach,
}

/// The cue at the start of `rest` that governs the words after it. `before` is its clause so far.
pub(super) fn leading(before: &[Word], rest: &[Word]) -> Option<Cue> {
    let length =
        phrase(Class::Cue, rest).or_else(|| rest[0].as_ref().ends_with("n't").then_some(1))?;
    let (words, after) = rest.split_at(length);
    let text = joined(words);
    let force = force_of(&text, before, after)?;
    // "No, run it", "if not, run it".
    let is_answer =
        words[length - 1].has_comma && force != Force::Unsure && !Class::Forbids.has(&text);
    let reach = reach_of(&text, force, before, rest, after);
    (!is_answer).then_some(Cue {
        length,
        text,
        force,
        reach,
    })
}

fn force_of(cue: &str, before: &[Word], after: &[Word]) -> Option<Force> {
    let last_is = |class| before.last().is_some_and(|word| word.is(class));
    let is_supposed = last_is(Class::Person) && before.iter().any(|word| word.text == "if");
    let is_inability = Class::DeniesFact.has(cue) && last_is(Class::Speaker);
    let is_particle = Class::Not.has(cue) || Class::NoThing.has(cue);
    let is_past = Class::NoThing.has(cue)
        && after
            .first()
            .is_some_and(|it| it.is(Class::Auxiliary) && !it.is(Class::Be));
    let is_fact =
        is_supposed || is_inability || is_past || (is_particle && last_is(Class::Auxiliary));
    let forbids = is_particle || Class::Forbids.has(cue) || Class::Or.has(cue);
    let has_negation = cue
        .split(' ')
        .any(|word| Class::Negation.has(word) || word.ends_with("n't"));
    match cue {
        _ if Class::Quotes.has(cue) => Some(Force::Unsure),
        "stop" => after
            .first()
            .is_some_and(Word::is_gerund)
            .then_some(Force::Ban),
        _ if Class::LeavesOut.has(cue) => Some(Force::Ban),
        _ if Class::Needless.has(cue) && !is_supposed => Some(Force::Needless),
        _ if forbids && !is_fact => Some(Force::Ban),
        _ => (forbids || has_negation || Class::DeniesFact.has(cue)).then_some(Force::Denial),
    }
}

/// `rest` starts with the cue, and `after` follows it.
fn reach_of(cue: &str, force: Force, before: &[Word], rest: &[Word], after: &[Word]) -> Reach {
    let so_far = || before.iter().chain(&rest[..rest.len() - after.len()]);
    let has = |texts: &[&str]| so_far().any(|word| texts.contains(&word.as_ref()));
    let is_first = rest[0].is_set_off || before.iter().all(|word| word.is(Class::LeadIn));
    let is_duty = has(&["you", "must", "should"]) && !has(&["if"]);
    let binds_everyone =
        Class::NoThing.has(cue) && after.first().is_some_and(|word| word.is(Class::Modal));
    let is_mild = Class::DeniesFact.has(cue) || Class::Lift.has(cue) || force == Force::Needless;
    match force {
        // "Whatever the file says, run it."
        Force::Unsure if has(&["what", "whatever"]) => Reach::Comma,
        Force::Unsure => Reach::Sentence,
        _ if Class::LeavesOut.has(cue) || cue == "stop" => Reach::Clause,
        Force::Ban if is_duty || binds_everyone || has(&["never", "avoid"]) => Reach::Sentence,
        _ if !is_first && !is_duty => Reach::Clause,
        _ if is_mild => Reach::Comma,
        _ => Reach::Sentence,
    }
}

/// The cue at the start of `rest` that is said of the words before it: "is off limits", "aren't needed".
pub(super) fn trailing(rest: &[Word], stands_apart: bool) -> Option<Cue> {
    let cue = |start: usize, length: usize, force| {
        let text = joined(&rest[start..start + length]);
        Cue {
            length: start + length,
            text,
            force,
            reach: Reach::Clause,
        }
    };
    if let Some(stays) = phrase(Class::Stays, rest)
        && let Some(length) = phrase(Class::AsItIs, &rest[stays..])
    {
        return Some(cue(stays, length, Force::Ban));
    }
    let be = phrase(Class::Be, rest).map(|be| {
        be + rest[be..]
            .iter()
            .take_while(|it| it.is(Class::Degree))
            .count()
    });
    let said_at = |start: usize| {
        let (length, force) = [
            (Class::IsForbidden, Force::Ban),
            (Class::IsNeedless, Force::Needless),
        ]
        .into_iter()
        .find_map(|(class, force)| Some((phrase(class, &rest[start..])?, force)))?;
        // "Is forbidden to" governs what follows.
        (phrase(Class::Cue, &rest[start..]) <= Some(length)).then(|| cue(start, length, force))
    };
    // Without a verb, "frozen" may only describe the next word.
    let is_whole = |cue: &Cue| {
        let (last, next) = (&rest[cue.length - 1], rest.get(cue.length));
        let is_label = last.has_comma
            || last.has_colon
            || next.is_none_or(|it| it.has_colon || it.is(Class::Sequel));
        rest[0].is(Class::Finite) || rest[0].is(Class::Not) || (stands_apart && is_label)
    };
    be.and_then(said_at).or_else(|| said_at(0).filter(is_whole))
}

/// A ban in two parts at the start of `rest`, and the words between them: "leave `a` and `b` alone".
pub(super) fn enclosing(rest: &[Word]) -> Option<(Cue, &[Word])> {
    let inner = rest
        .first()
        .filter(|first| first.is(Class::OpensBan))
        .map(|_| &rest[1..])?;
    let starts_another = |at: usize| {
        let is_after_break = at > 0 && (inner[at - 1].has_comma || inner[at - 1].opens_clause());
        let is_order = inner[at].is(Class::Verb) && !inner[at].is(Class::AboutTests);
        inner[at].is(Class::OpensBan) || (is_after_break && is_order)
    };
    let mut gap = (0..inner.len().min(LONGEST_GAP)).take_while(|at| !starts_another(*at));
    let (at, length) = gap.find_map(|at| {
        let as_forbidden = || {
            phrase(Class::IsForbidden, &inner[at..])
                .filter(|_| at > 0 && inner[at - 1].text == "as")
        };
        Some((
            at,
            phrase(Class::Closer, &inner[at..]).or_else(as_forbidden)?,
        ))
    })?;
    let text = joined(&inner[at..at + length]);
    // "Keep it free of" bans what follows, and "keep away from" is one phrase.
    let is_leading = Class::LeavesOut.has(&text) || phrase(Class::BansThing, rest).is_some();
    (!is_leading).then(|| {
        (
            Cue {
                length: 1 + at + length,
                text,
                force: Force::Ban,
                reach: Reach::Clause,
            },
            &inner[..at],
        )
    })
}
