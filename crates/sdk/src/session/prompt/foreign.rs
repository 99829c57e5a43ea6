//! Orders in a language whose grammar Abide does not know. It goes by a rule's own phrases, and by negations.

use abide_core::english::{Class, words};
use abide_core::words::negates;

/// Whether a clause of `text` has `phrase`, and neither asks nor denies. Both are in lower case.
pub(super) fn orders(text: &str, phrase: &str) -> bool {
    let sentences = text
        .split_inclusive(['\n', '!', '?', '。', '！', '？'])
        .flat_map(|it| it.split_inclusive(". "));
    sentences
        .filter(|it| !is_english(it))
        .filter(|it| !it.ends_with(['?', '？']))
        .any(|sentence| {
            // One plain word, such as "commit", may be any part of a terse English sentence, unless it ends it.
            let is_telling = phrase.contains(' ')
                || sentence.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
            let mut clauses = sentence
                .split([',', ';', '，', '；', '、'])
                .filter(|clause| !forbids(clause));
            clauses.any(|clause| {
                after(clause, phrase)
                    .any(|rest| is_telling || !rest.contains(char::is_alphanumeric))
            })
        })
}

/// English is read by its grammar.
fn is_english(sentence: &str) -> bool {
    sentence
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| Class::Common.has(word))
        || Class::Forbids.find(&words(sentence)).is_some()
}

/// Terse English has none of the common words: "push: off limits".
fn forbids(clause: &str) -> bool {
    negates(clause) || Class::IsForbidden.find(&words(clause)).is_some()
}

/// What follows each place at which `phrase` stands as whole words.
fn after<'a>(clause: &'a str, phrase: &'a str) -> impl Iterator<Item = &'a str> {
    // Scripts from U+0E00 on mostly run their words together.
    let joins = |c: char| (c.is_alphanumeric() || "_-/".contains(c)) && c < '\u{e00}';
    let found = clause
        .match_indices(phrase)
        .map(|(at, _)| (&clause[..at], &clause[at + phrase.len()..]));
    let is_apart = move |(before, rest): &(&str, &str)| {
        !(before.ends_with(joins) && phrase.starts_with(joins)
            || rest.starts_with(joins) && phrase.ends_with(joins))
    };
    found.filter(is_apart).map(|(_, rest)| rest)
}
