//! Where sentences end, and which of them ask.

use super::class::Class;
use super::word::Word;

/// Splits after `.`, `!`, `?` and `;`, but not inside a code span or a quotation.
pub fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let (mut inside, mut previous) = (None, ' ');
    let ends = move |c: char| {
        let ends = inside.is_none() && c == ' ' && matches!(previous, '.' | '!' | '?' | ';');
        inside = match inside {
            None if matches!(c, '`' | '"') => Some(c),
            open => open.filter(|open| *open != c),
        };
        previous = c;
        ends
    };
    line.split(ends)
        .map(str::trim)
        .filter(|sentence| !sentence.is_empty())
}

/// Whether `line` is an item of a list.
pub fn is_item(line: &str) -> bool {
    line.trim_start()
        .starts_with(|c: char| c.is_ascii_digit() || "-*•".contains(c))
}

/// `line` without the bullet, number or `#` that it starts with.
pub(super) fn without_marker(line: &str) -> &str {
    let is_marker = |word: &str| {
        let is_number = word
            .strip_suffix(['.', ')'])
            .is_some_and(|it| it.chars().all(|c| c.is_ascii_digit()));
        is_number || word.chars().all(|c| "-*•#".contains(c))
    };
    line.trim_start()
        .split_once(' ')
        .filter(|(first, _)| is_marker(first))
        .map_or(line, |(_, rest)| rest)
}

/// Whether a sentence with a question mark only asks. "Commit it, ok?" and "can you commit?" order.
pub(super) fn only_asks(words: &[Word]) -> bool {
    let last_part = words
        .iter()
        .rposition(|word| word.has_comma)
        .map(|comma| &words[comma + 1..]);
    let has_tag = last_part.is_some_and(|part| Class::QuestionTag.is(part));
    !has_tag
        && words
            .first()
            .is_some_and(|first| first.is(Class::QuestionWord))
}
