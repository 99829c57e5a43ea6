//! Finds what a ban is about when that stands before it: "`a` and `b` are off limits".

use super::class::Class;
use super::clause::Clause;
use super::word::Word;

/// Takes the subject of a verb from the end of `before`, which is its clause so far, and from the `earlier` clauses of
/// the sentence if it is a list.
pub(super) fn take(earlier: &mut Vec<Clause>, before: &mut Clause) -> Vec<Word> {
    // "The code that is frozen" has a part in both clauses.
    if before
        .words
        .pop_if(|last| last.is(Class::Subordinate))
        .is_some()
    {
        return before
            .words
            .last()
            .or(earlier.last().and_then(|it| it.words.last()))
            .cloned()
            .into_iter()
            .collect();
    }
    if before.words.is_empty() {
        return take_names(earlier);
    }
    let is_order = before
        .body()
        .first()
        .is_some_and(|verb| verb.is(Class::Orders));
    let words = &mut before.words;
    let inner = words
        .iter()
        .rposition(|word| word.is(Class::Subordinate))
        .map(|at| at + 1);
    let start = match inner.max(words.iter().rposition(|word| word.is_set_off)) {
        Some(start) => start,
        None if is_order => words.len() - 1,
        None => 0,
    };
    let mut subject = words.split_off(start);
    let is_list = before.follows_and && words.is_empty();
    let has_name = subject.iter().any(Word::is_name);
    while let Some(member) =
        earlier.pop_if(|it| (is_list && is_member(it)) || (has_name && start == 0 && is_names(it)))
    {
        subject.splice(..0, member.words);
    }
    subject
}

/// Takes the clauses at the end of `earlier` that only name things: the first part of "`a`, `b`: don't touch".
pub(super) fn take_names(earlier: &mut Vec<Clause>) -> Vec<Word> {
    let mut names = Vec::new();
    while let Some(clause) = earlier.pop_if(|clause| is_names(clause)) {
        names.splice(..0, clause.words);
    }
    names
}

pub(super) fn is_names(clause: &Clause) -> bool {
    let is_part = |word: &Word| word.is_name() || word.is(Class::Determiner);
    !clause.force.denies()
        && clause.words.iter().any(Word::is_name)
        && clause.words.iter().all(is_part)
}

/// Whether `clause` has no verb of its own, and so may be part of the next one's subject.
fn is_member(clause: &Clause) -> bool {
    let is_noun = match &clause.words[..] {
        [] => false,
        [_] => true,
        [first, ..] => first.is_name() || first.is_gerund() || first.is(Class::Determiner),
    };
    is_noun && !clause.force.denies() && !Class::Finite.has_any(&clause.words)
}
