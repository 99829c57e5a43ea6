//! A word, phrase, sign or piece of code.

use super::stem::Stem;
use super::tag::Tag::*;
use super::tag::{Tags, VERBS};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Term<'a> {
    /// As written, without backticks or quotation marks.
    pub text: &'a str,
    pub stem: Stem,
    pub tags: Tags,
    /// Where it stands in its passage, with its backticks or quotation marks.
    pub start: usize,
    pub end: usize,
}

impl<'a> Term<'a> {
    /// A word that the sentence implies.
    pub fn implied(text: &'a str, tags: impl Into<Tags>) -> Self {
        Self {
            text,
            stem: Stem::of(text),
            tags: tags.into(),
            ..Self::default()
        }
    }

    pub fn is(&self, any_of: impl Into<Tags>) -> bool {
        self.tags.has(any_of)
    }

    /// Whether it is a form of one of `words`, which are parted by spaces. `_` joins the words of a phrase.
    pub fn says(&self, words: &str) -> bool {
        !self.is(Span | Quote)
            && words
                .split_whitespace()
                .any(|word| Stem::of_phrase(word) == self.stem)
    }

    /// Whether its first word has an ending, as a verb that gives an order has not.
    pub fn is_inflected(&self) -> bool {
        let word = self.text.split(' ').next().unwrap_or_default();
        self.is_participle()
            || word.ends_with("ing")
            || (word.ends_with('s') && !word.ends_with("ss"))
    }

    pub fn is_participle(&self) -> bool {
        let word = self.text.split(' ').next().unwrap_or_default();
        (word.ends_with("ed") && !matches!(word, "need" | "embed"))
            || matches!(word, "written" | "left" | "kept")
    }

    pub fn is_order(&self) -> bool {
        self.is(VERBS) && !self.is_inflected()
    }

    /// Whether it adds nothing to a clause whose force is known.
    pub fn is_idle(&self) -> bool {
        self.is(Filler | Pivot | Comma | Be)
    }

    /// Whether it has no backticks or quotation marks.
    pub fn is_bare(&self) -> bool {
        self.end - self.start == self.text.len()
    }
}

/// Questions about a run of terms.
pub(crate) trait Terms<'a>: AsRef<[Term<'a>]> {
    fn has(&self, any_of: impl Into<Tags>) -> bool {
        self.find(any_of).is_some()
    }

    fn find(&self, any_of: impl Into<Tags>) -> Option<usize> {
        let tags = any_of.into();
        self.as_ref().iter().position(|term| term.is(tags))
    }

    fn ends_in(&self, any_of: impl Into<Tags>) -> bool {
        self.as_ref().last().is_some_and(|last| last.is(any_of))
    }

    /// Whether every term is idle or has one of `tags`.
    fn are_all(&self, tags: impl Into<Tags>) -> bool {
        let tags = tags.into();
        self.as_ref()
            .iter()
            .all(|term| term.is_idle() || term.is(tags))
    }

    fn those(&self, test: impl Fn(&Term<'a>) -> bool) -> Vec<Term<'a>> {
        self.as_ref().iter().copied().filter(test).collect()
    }

    /// The text of each term that has one of `tags`.
    fn texts(&self, tags: impl Into<Tags>) -> Vec<&'a str> {
        let tags = tags.into();
        self.as_ref()
            .iter()
            .filter(|term| term.is(tags))
            .map(|term| term.text)
            .collect()
    }

    /// The first term that is not idle.
    fn head(&self) -> Option<Term<'a>> {
        self.as_ref().iter().copied().find(|term| !term.is_idle())
    }
}

impl<'a> Terms<'a> for [Term<'a>] {}
