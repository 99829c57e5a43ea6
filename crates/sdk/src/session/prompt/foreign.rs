//! Orders in a language whose grammar Abide does not know. It goes by a rule's own phrases, and by negations.

use abide_core::words::negates;

use super::among;

/// A sentence with one of these is English, which is read by its grammar.
const ENGLISH: &str = "the and it this that is of for with you please";

/// Whether a clause of `text` has `phrase`, and neither asks nor denies. Both are in lower case.
pub(super) fn orders(text: &str, phrase: &str) -> bool {
    let is_foreign = |sentence: &&str| !sentence.split(|c: char| !c.is_alphanumeric()).any(|word| among(ENGLISH, word));
    let sentences = text.split_inclusive(['\n', '!', '?', '。', '！', '？']).flat_map(|it| it.split_inclusive(". "));
    sentences.filter(is_foreign).filter(|it| !it.ends_with(['?', '？'])).any(|sentence| {
        // One plain word, such as "commit", may be any part of a terse English sentence, unless it ends it.
        let is_telling = phrase.contains(' ') || sentence.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
        let mut clauses = sentence.split([',', ';', '，', '；', '、']).filter(|clause| !negates(clause));
        clauses.any(|clause| after(clause, phrase).any(|rest| is_telling || !rest.contains(char::is_alphanumeric)))
    })
}

/// What follows each place at which `phrase` stands as whole words.
fn after<'a>(clause: &'a str, phrase: &'a str) -> impl Iterator<Item = &'a str> {
    // Scripts from U+0E00 on mostly run their words together.
    let joins = |c: char| (c.is_alphanumeric() || "_-/".contains(c)) && c < '\u{e00}';
    let found = clause.match_indices(phrase).map(|(at, _)| (&clause[..at], &clause[at + phrase.len()..]));
    let is_apart = move |(before, rest): &(&str, &str)| {
        !(before.ends_with(joins) && phrase.starts_with(joins) || rest.starts_with(joins) && phrase.ends_with(joins))
    };
    found.filter(is_apart).map(|(_, rest)| rest)
}
