//! Things that people name in words, in any order: "nested ternaries", "never nest a ternary".

use std::collections::HashMap;
use std::sync::OnceLock;

use super::stem::{Stem, StemMap};
use super::tag::Tag::*;
use super::tag::Tags;
use super::term::Term;

pub(crate) struct Entry<T: 'static> {
    /// Part of the id of a rule about it.
    pub id: &'static str,
    /// Ways to name it, parted by `;`. Each word of a way must be said, `a|b` being either. The words after `+` may be.
    pub words: &'static str,
    /// Code that names it.
    pub spellings: &'static [&'static str],
    pub meaning: T,
}

pub(crate) const fn entry<T>(
    id: &'static str,
    words: &'static str,
    spellings: &'static [&'static str],
    meaning: T,
) -> Entry<T> {
    Entry { id, words, spellings, meaning }
}

pub(crate) struct Catalog<T: 'static> {
    tables: &'static [&'static [Entry<T>]],
    index: OnceLock<Index<T>>,
}

struct Index<T: 'static> {
    entries: Vec<Indexed<T>>,
    /// By the first word of each way.
    by_word: StemMap<Vec<usize>>,
    by_spelling: HashMap<&'static str, usize>,
}

struct Indexed<T: 'static> {
    entry: &'static Entry<T>,
    ways: Vec<Vec<Vec<Stem>>>,
    vocabulary: Vec<Stem>,
}

impl<T> Catalog<T> {
    pub const fn new(tables: &'static [&'static [Entry<T>]]) -> Self {
        Self { tables, index: OnceLock::new() }
    }

    /// The entry that `terms` name. Each term must be one of its words, idle, or have one of `tolerated`.
    pub fn find(&self, terms: &[Term<'_>], tolerated: Tags) -> Option<&'static Entry<T>> {
        let index = self.index.get_or_init(|| Index::new(self.tables));
        let spelled =
            terms.iter().filter(|term| term.is(Span | Quote)).filter_map(|term| index.by_spelling.get(term.text));
        let worded = terms.iter().filter_map(|term| index.by_word.get(&term.stem)).flatten();
        let fitting =
            spelled.chain(worded).map(|at| &index.entries[*at]).filter_map(|it| Some((it.fit(terms, tolerated)?, it)));
        fitting.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, it)| it.entry)
    }

    pub fn get(&self, id: &str) -> Option<&'static Entry<T>> {
        self.tables.iter().copied().flatten().find(|entry| entry.id == id)
    }

    /// Whether `word` is one of those by which the entry `id` is named.
    pub fn knows(&self, id: &str, word: &Term<'_>) -> bool {
        let index = self.index.get_or_init(|| Index::new(self.tables));
        index.entries.iter().any(|it| it.entry.id == id && it.vocabulary.contains(&word.stem))
    }
}

impl<T> Index<T> {
    fn new(tables: &'static [&'static [Entry<T>]]) -> Self {
        let mut index = Self { entries: Vec::new(), by_word: StemMap::default(), by_spelling: HashMap::new() };
        for (at, entry) in tables.iter().copied().flatten().enumerate() {
            let (ways, optional) = entry.words.split_once('+').unwrap_or((entry.words, ""));
            let slots =
                |way: &str| way.split_whitespace().map(|slot| slot.split('|').map(Stem::of_phrase).collect()).collect();
            let ways: Vec<Vec<Vec<Stem>>> = ways.split(';').filter(|way| !way.trim().is_empty()).map(slots).collect();
            ways.iter().flat_map(|way| &way[0]).for_each(|first| index.by_word.entry(*first).or_default().push(at));
            entry.spellings.iter().for_each(|spelling| _ = index.by_spelling.entry(spelling).or_insert(at));
            let optional = optional.split_whitespace().map(Stem::of_phrase);
            let vocabulary = ways.iter().flatten().flatten().copied().chain(optional).collect();
            index.entries.push(Indexed { entry, ways, vocabulary });
        }
        index
    }
}

impl<T> Indexed<T> {
    /// How many of `terms` are the entry's own, if they name it and nothing else.
    fn fit(&self, terms: &[Term<'_>], tolerated: Tags) -> Option<usize> {
        let is_spelling = |term: &Term<'_>| term.is(Span | Quote) && self.entry.spellings.contains(&term.text);
        let is_own = |term: &Term<'_>| is_spelling(term) || self.vocabulary.contains(&term.stem);
        if !terms.iter().all(|term| is_own(term) || term.is_idle() || term.is(tolerated)) {
            return None;
        }
        // Code alone names a thing only by its spelling: `print` is not "print statements".
        let is_said = |way: &Vec<Vec<Stem>>| {
            let mut said = way.iter().map(|slot| terms.iter().find(|term| slot.contains(&term.stem)));
            said.clone().all(|term| term.is_some()) && said.any(|term| term.is_some_and(|term| !term.is(Span)))
        };
        let is_named = terms.iter().any(is_spelling) || self.ways.iter().any(is_said);
        is_named.then(|| terms.iter().filter(|term| is_own(term)).count())
    }
}
