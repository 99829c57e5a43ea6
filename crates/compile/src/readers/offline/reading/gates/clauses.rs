//! The orders in a sentence that also gives a reason, or holds several: "CI is slow, so run X before you push".

use super::words::{Word, Words};

/// A clause that opens with one of these says when, or for what, the next one holds.
const FRAMES: &str = "if when whenever unless for on in to after before while during once with without";
/// A clause with one of these may take something from an order.
const LIMITS: &str = "if when whenever unless except only but otherwise or optional optionally skip instead";
const STATES: &str = "is are isn't aren't has have can will must takes runs fails enforces checks rejects";

/// The parts of a sentence that can each be read alone. Nothing if it is one piece, or one part may narrow another.
pub(super) fn split<'w, 'a>(words: &'w [Word<'a>]) -> Vec<&'w [Word<'a>]> {
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (at, word) in words.iter().enumerate() {
        // "Frontend:" is a label, which narrows. "Keep the suite green:" is a clause.
        if word.is("; so") || (word.is(": — – -") && is_clause(&words[start..at])) {
            clauses.extend(by_timing(&words[start..at]));
            start = at + 1;
        }
    }
    clauses.extend(by_timing(&words[start..]));
    let stands_apart = |clause: &&[Word<'_>]| {
        let is_order = clause.iter().any(Word::is_command);
        !clause.has(LIMITS)
            && (is_order || !(clause.iter().any(Word::is_path) || clause.first().is_some_and(|it| it.is(FRAMES))))
    };
    if clauses.len() > 1 && clauses.iter().all(stands_apart) { clauses } else { Vec::new() }
}

fn is_clause(words: &[Word<'_>]) -> bool {
    words.len() > 2
        && !words.has("this that")
        && (words.has(STATES) || words[0].term.is_order() || words[0].is("don't do never"))
}

/// Whether commands stand on both sides of a timing: "`a` before committing, then `b` before pushing".
pub(super) fn has_two_timings(words: &[Word<'_>]) -> bool {
    second_order(words).is_some()
}

fn by_timing<'w, 'a>(words: &'w [Word<'a>]) -> Vec<&'w [Word<'a>]> {
    second_order(words).map_or_else(|| vec![words], |at| vec![&words[..at], &words[at..]])
}

fn second_order(words: &[Word<'_>]) -> Option<usize> {
    let first = words.iter().position(|it| it.is("before after"))?;
    let second = first + 1 + words[first + 1..].find("before")?;
    let command = |from: usize, to: usize| (from..to).find(|at| words[*at].is_command());
    let between = command(first, second)?;
    match command(0, first) {
        Some(_) => (first..between).rfind(|at| words[*at].is("and then , ;")),
        None => command(second, words.len()).map(|_| second),
    }
}

/// In "update the changelog and run X", the second duty.
pub(super) fn last_duty<'w, 'a>(duty: &'w [Word<'a>]) -> &'w [Word<'a>] {
    let joint = duty.windows(2).position(|it| it[0].is("and then") && it[1].is("run"));
    let is_apart = |at: &usize| {
        let first = &duty[..*at];
        first.iter().find(|it| it.is_plain()).is_some_and(|it| it.term.is_order() && !it.is("ask tell run"))
            && !first.iter().any(Word::is_command)
            && !first.has(LIMITS)
            && !first.has("not never don't for")
    };
    &duty[joint.filter(is_apart).map_or(0, |at| at + 1)..]
}
