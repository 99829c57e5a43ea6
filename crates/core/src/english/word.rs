//! A sentence as words, each with the signs around it.

use std::ops::Range;

use super::class::Class;

/// No phrase of a class has more words.
const LONGEST_PHRASE: usize = 8;

const WRAPPERS: &[char] = &['"', '\'', '*', '(', ')', '“', '”', '‘', '’'];
const STOPS: &[char] = &['.', ',', '!', '?', ';', ':'];

/// A word, or all of a code span.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// In lower case, without the signs around it. Every dash is `-`.
    pub text: String,
    /// Where it stands in the text that was read: a code span without its backticks, else with its signs.
    pub span: Range<usize>,
    /// It is a code span.
    pub is_code: bool,
    /// It comes after a colon or an opening bracket.
    pub is_set_off: bool,
    /// A comma follows it.
    pub has_comma: bool,
    /// A colon follows it.
    pub has_colon: bool,
}

/// The word as English, which is empty for a code span.
impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        if self.is_code { "" } else { &self.text }
    }
}

impl Word {
    /// Whether it is plain English, and in `class`.
    pub fn is(&self, class: Class) -> bool {
        class.has(self.as_ref())
    }

    /// Whether it is code, a path or an identifier.
    pub fn is_name(&self) -> bool {
        self.is_code || self.text.contains(['.', '/', '_'])
    }

    /// Whether it is a verb that stands for its act: "editing".
    pub fn is_gerund(&self) -> bool {
        !self.is_name()
            && self.text.ends_with("ing")
            && !self.text.ends_with("thing")
            && !self.is(Class::AboutTests)
    }

    pub(super) fn is_dash(&self) -> bool {
        self.as_ref() == "-"
    }

    pub(super) fn opens_clause(&self) -> bool {
        self.is_dash() || self.is(Class::OpensClause)
    }
}

/// The length of the longest phrase of `class` at the start of `words`. No phrase runs past a comma or a colon.
pub(super) fn phrase(class: Class, words: &[Word]) -> Option<usize> {
    let near = &words[..words.len().min(LONGEST_PHRASE)];
    let end = near
        .iter()
        .position(|word| word.has_comma || word.has_colon)
        .map_or(near.len(), |at| at + 1);
    class.starts(&near[..end])
}

/// The words with single spaces between them.
pub(super) fn joined(words: &[Word]) -> String {
    words
        .iter()
        .map(|word| word.text.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The words of `sentence`. An idiom that says something else than its words do comes as the one word that it means.
pub fn words(sentence: &str) -> Vec<Word> {
    let (mut words, mut start, mut is_set_off) = (Vec::<Word>::new(), 0, false);
    for (index, piece) in sentence.split('`').enumerate() {
        let is_code = index % 2 == 1;
        let tokens = if is_code { vec![piece] } else { tokens(piece) };
        for token in tokens {
            let at = start + offset(piece, token);
            let text = if is_code {
                token.to_lowercase()
            } else {
                bare(token)
            };
            is_set_off |= !is_code && token.starts_with('(');
            if !text.is_empty() {
                let (span, is_set_off) = (at..at + token.len(), std::mem::take(&mut is_set_off));
                words.push(Word {
                    text,
                    span,
                    is_code,
                    is_set_off,
                    ..Word::default()
                });
            }
            if let Some(last) = words.last_mut().filter(|_| !is_code) {
                let closed = token.trim_end_matches(WRAPPERS);
                last.has_comma |= closed.ends_with(',');
                last.has_colon |= closed.ends_with(':');
                is_set_off |= closed.ends_with(':');
            }
        }
        start += piece.len() + 1;
    }
    without_idioms(&words)
}

/// Where `part`, which is a slice of `whole`, starts in it.
pub(super) fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

fn tokens(prose: &str) -> Vec<&str> {
    let around_dashes = prose
        .split_whitespace()
        .flat_map(|token| token.split_inclusive('—'));
    let parted = around_dashes
        .flat_map(|token| <[&str; 2]>::from(token.split_at(token.trim_end_matches('—').len())));
    parted.filter(|token| !token.is_empty()).collect()
}

fn bare(token: &str) -> String {
    match token
        .trim_start_matches(WRAPPERS)
        .trim_end_matches(|c| WRAPPERS.contains(&c) || STOPS.contains(&c))
    {
        "—" | "–" => "-".into(),
        word => word
            .trim_end_matches('\u{fe0f}')
            .to_lowercase()
            .replace('’', "'"),
    }
}

fn without_idioms(mut rest: &[Word]) -> Vec<Word> {
    let mut words = Vec::with_capacity(rest.len());
    while let Some(first) = rest.first() {
        let (length, meaning) = idiom(rest).unwrap_or((1, &first.text));
        let last = &rest[length - 1];
        let span = first.span.start..last.span.end;
        words.push(Word {
            text: meaning.into(),
            span,
            is_set_off: first.is_set_off,
            ..*last
        });
        rest = &rest[length..];
    }
    words
}

/// The length of the idiom at the start of `words`, and what it comes to.
fn idiom(words: &[Word]) -> Option<(usize, &str)> {
    if matches!(words, [so, next, ..] if so.as_ref() == "so" && next.is(Class::AfterSo)) {
        return Some((1, "then"));
    }
    let idioms = [
        (Class::MeansPlease, "please"),
        (Class::MeansRun, "run"),
        (Class::MeansWhatever, "whatever"),
    ];
    idioms
        .into_iter()
        .find_map(|(class, meaning)| Some((phrase(class, words)?, meaning)))
}
