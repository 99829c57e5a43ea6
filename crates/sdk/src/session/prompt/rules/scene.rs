//! What the readers of one prompt share: its words, the repository, and the offline reader.

use std::cell::OnceCell;

use abide_compile::{Document, compile};
use abide_core::english::{Class, Word};
use abide_core::{Rule, build};

use super::voice::{Sentence, Voice};
use crate::Engine;

pub(super) struct Scene<'a> {
    pub engine: &'a Engine,
    pub voice: &'a Voice,
    pub sentences: Vec<Sentence<'a>>,
    files: OnceCell<Vec<String>>,
}

impl<'a> Scene<'a> {
    pub fn new(engine: &'a Engine, voice: &'a Voice) -> Self {
        Self {
            engine,
            voice,
            sentences: voice.sentences(),
            files: OnceCell::new(),
        }
    }

    /// Asks git, and so only once a word may name a file.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| self.engine.workspace.tracked())
    }

    /// The index of the sentence that holds the byte `at`.
    pub fn index_at(&self, at: usize) -> usize {
        let count = self.sentences.partition_point(|it| it.start <= at);
        count.saturating_sub(1)
    }

    pub fn sentence_at(&self, at: usize) -> Option<&Sentence<'a>> {
        self.sentences.get(self.index_at(at))
    }

    /// The word in the user's own case, with the signs that belong to it.
    pub fn typed(&self, word: &Word) -> String {
        let raw = self.voice.text.get(word.span.clone()).unwrap_or_default();
        let Some(at) = raw.to_ascii_lowercase().find(&word.text) else {
            return word.text.clone();
        };
        let is_glob = word.text.starts_with(['.', '/']);
        let start = if is_glob {
            raw[..at].trim_end_matches('*').len()
        } else {
            at
        };
        let end = if word.text.ends_with('(') { ")" } else { "" };
        format!("{}{end}", &raw[start..at + word.text.len()])
    }

    /// As an instruction file would have them.
    pub fn spelled(&self, words: &[Word]) -> String {
        let spell = |word: &Word| match word.is_code || word.is_name() {
            true => format!("`{}`", self.typed(word)),
            false if word.text.chars().all(char::is_alphabetic) && !self.is_mixed_case(word) => {
                word.text.clone()
            }
            false => self.typed(word),
        };
        words.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    /// As one piece of code.
    pub fn code(&self, words: &[Word]) -> String {
        let typed: Vec<String> = words.iter().map(|it| self.typed(it)).collect();
        format!("`{}`", typed.join(" "))
    }

    fn is_mixed_case(&self, word: &Word) -> bool {
        let typed = self.typed(word);
        typed.contains(char::is_lowercase) && typed.chars().skip(1).any(char::is_uppercase)
    }
}

/// The exact rules that the offline reader makes of `sentence`, if any.
pub(super) fn read(sentence: &str) -> Option<Vec<Rule>> {
    let document = build!(Document {
        path: "AGENTS.md".into(),
        text: format!("- {sentence}.\n")
    });
    let mut rules = compile(&[document], None).rules;
    rules.retain(|rule| rule.check.is_exact() && abide_compile::against_form(rule).is_none());
    Some(rules).filter(|it| !it.is_empty())
}

/// `words` after a verb that the user has left out.
pub(super) fn with_verb(verb: &str, words: &[Word]) -> Vec<Word> {
    let verb = Word {
        text: verb.into(),
        ..Word::default()
    };
    std::iter::once(verb).chain(words.iter().cloned()).collect()
}

/// `words` without the phrases of `class` at their start.
pub(super) fn after(class: Class, mut words: &[Word]) -> &[Word] {
    while let Some(length) = class.starts(words) {
        words = &words[length..];
    }
    words
}

/// `words` without the phrases of `class` at their end.
pub(super) fn until(class: Class, words: &[Word]) -> &[Word] {
    let end = (0..words.len()).find(|at| after(class, &words[*at..]).is_empty());
    &words[..end.unwrap_or(words.len())]
}

/// Whether a new part of a sentence starts after `word`.
pub(super) fn ends_part(word: &Word) -> bool {
    word.has_comma || word.has_colon || word.text == "-" || word.is(Class::OpensClause)
}

/// The members of a list.
pub(super) fn members(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    let links = |word: &Word| word.is(Class::And) || word.text == "&";
    let parts = words
        .split(links)
        .flat_map(|it| it.split_inclusive(|word| word.has_comma));
    parts.filter(|it| !it.is_empty())
}
