//! A table of rows, each with the conditions under which it matches.

use std::ops::{Deref, Range};
use std::sync::OnceLock;

use super::catalog;
use super::search::{Scene, Search};
use super::syntax::{Node, Parser, Pattern, Summary, Test};
use crate::readers::offline::tables::Row;
use crate::readers::offline::words::{Tags, Term};

/// A table's name, the table, a row's index, and the texts that it `matches` and `skips`.
#[cfg(test)]
pub(crate) type Examples = (
    &'static str,
    &'static Patterns,
    usize,
    &'static [&'static str],
    &'static [&'static str],
);

#[cfg(test)]
thread_local! {
    /// The rows that were tried, each with whether it matched.
    pub(crate) static TRIED: std::cell::RefCell<Vec<(*const Row, bool)>> = const { std::cell::RefCell::new(Vec::new()) };
}

pub(crate) struct Patterns(&'static str, OnceLock<Vec<Entry>>);

struct Entry {
    row: Row,
    says: Vec<Pattern>,
    /// Parsed once `says` has matched.
    conditions: OnceLock<Conditions>,
}

struct Conditions {
    all: Vec<Pattern>,
    any: Vec<Pattern>,
    unless: Vec<Pattern>,
    beside: Test,
}

/// A row that matched. It dereferences to the row.
pub(crate) struct Found<'t, 'a> {
    row: &'static Row,
    /// The entry of the catalog that the row asks for.
    pub thing: Option<&'static Row>,
    pub(super) terms: &'t [Term<'a>],
    /// What `says` captured as `it`, or else all that it matched.
    pub range: Range<usize>,
    parts: Vec<(&'static str, &'t [Term<'a>])>,
}

impl Deref for Found<'_, '_> {
    type Target = Row;

    fn deref(&self) -> &Row {
        self.row
    }
}

impl<'t, 'a> Found<'t, 'a> {
    /// A capture, which is empty if the match passed it by.
    pub fn part(&self, name: &str) -> &'t [Term<'a>] {
        self.parts
            .iter()
            .find(|(own, _)| *own == name)
            .map_or(&[], |(_, terms)| terms)
    }

    /// The text of a capture's first term.
    pub fn text(&self, name: &str) -> &'a str {
        self.part(name).first().map_or("", |term| term.text)
    }

    /// A capture, or else one of the scene's views.
    pub(super) fn view(&self, name: &str, scene: &Scene<'t, 'a>) -> &'t [Term<'a>] {
        let around = [
            ("before", &self.terms[..self.range.start]),
            ("after", &self.terms[self.range.end..]),
        ];
        self.parts
            .iter()
            .chain(&scene.views)
            .chain(&around)
            .find(|(own, _)| *own == name)
            .map_or(&[], |it| it.1)
    }

    /// Whether `pattern` is found. Its captures are kept.
    fn finds(&mut self, pattern: &Pattern, scene: &Scene<'t, 'a>) -> bool {
        let terms = pattern
            .view
            .map_or(self.terms, |name| self.view(name, scene));
        let mut search = Search {
            terms,
            scene,
            captures: Vec::new(),
        };
        let is_found =
            starts(pattern, 0..terms.len() + 1).any(|at| search.at(&pattern.nodes, at).is_some());
        self.parts.extend(
            search
                .captures
                .into_iter()
                .map(|(name, start, end)| (name, &terms[start..end])),
        );
        is_found
    }
}

/// Those of `range` at which a match can start.
fn starts(pattern: &Pattern, range: Range<usize>) -> Range<usize> {
    if matches!(pattern.nodes.first(), None | Some(Node::Start)) {
        range.start..range.start + 1
    } else {
        range
    }
}

impl Entry {
    fn conditions(&self) -> &Conditions {
        self.conditions.get_or_init(|| {
            let parse = |key| self.row.list(key).map(Pattern::parse);
            let all = parse("and")
                .chain(self.row.list("only").map(Pattern::only))
                .collect();
            let none = Test::Any(Tags::NONE, Vec::new(), Vec::new());
            let beside = self
                .row
                .list("beside")
                .next()
                .map_or(none, |text| Parser(text).slot());
            Conditions {
                all,
                any: parse("any").collect(),
                unless: parse("unless").collect(),
                beside,
            }
        })
    }

    fn accepts<'t, 'a>(&self, found: &mut Found<'t, 'a>, scene: &Scene<'t, 'a>) -> bool {
        let Conditions {
            all,
            any,
            unless,
            beside,
        } = self.conditions();
        let holds = all.iter().all(|it| found.finds(it, scene))
            && (any.is_empty() || any.iter().any(|it| found.finds(it, scene)))
            && !unless.iter().any(|it| found.finds(it, scene));
        if !holds || self.row.get("names").is_empty() {
            return holds;
        }
        let terms = Some(found.part("name"))
            .filter(|it| !it.is_empty())
            .unwrap_or(found.terms);
        let is_tolerated = |term: &Term<'_>| beside.passes(term, terms, scene);
        found.thing = self
            .row
            .list("names")
            .find_map(|name| catalog::named(name).find(terms, is_tolerated));
        found.thing.is_some()
    }

    /// The first match that starts in `range`.
    fn find<'t, 'a>(
        &'static self,
        terms: &'t [Term<'a>],
        range: Range<usize>,
        scene: &Scene<'t, 'a>,
        summary: Option<Summary>,
    ) -> Option<Found<'t, 'a>> {
        let mut search = Search {
            terms,
            scene,
            captures: Vec::new(),
        };
        let mut found_at = |pattern: &Pattern, at| {
            let end = search.at(&pattern.nodes, at)?;
            let range = search
                .captures
                .iter()
                .find(|it| it.0 == "it")
                .map_or(at..end, |it| it.1..it.2);
            let parts = search
                .captures
                .drain(..)
                .map(|(name, start, end)| (name, &terms[start..end]))
                .collect();
            let mut found = Found {
                row: &self.row,
                thing: None,
                terms,
                range,
                parts,
            };
            self.accepts(&mut found, scene).then_some(found)
        };
        let mut likely = self
            .says
            .iter()
            .filter(|it| summary.is_none_or(|summary| summary.allows(it)));
        let found = likely.find_map(|it| starts(it, range.clone()).find_map(|at| found_at(it, at)));
        #[cfg(test)]
        TRIED.with_borrow_mut(|tried| tried.push((&self.row, found.is_some())));
        found
    }
}

impl Patterns {
    pub(super) const fn new(text: &'static str) -> Self {
        Self(text, OnceLock::new())
    }

    fn entries(&self) -> &[Entry] {
        self.1.get_or_init(|| {
            let entry = |row: Row| {
                let anything = row.get("says").is_empty().then_some("");
                let says = row
                    .list("says")
                    .chain(anything)
                    .map(Pattern::parse)
                    .collect();
                Entry {
                    row,
                    says,
                    conditions: OnceLock::new(),
                }
            };
            Row::all(self.0).map(entry).collect()
        })
    }

    /// The row at `index`, with all its patterns parsed.
    #[cfg(test)]
    pub fn row(&self, index: usize) -> *const Row {
        self.entries()[index].conditions();
        &self.entries()[index].row
    }

    /// Each row that matches, in the table's order.
    pub fn all<'t, 'a>(
        &'static self,
        terms: &'t [Term<'a>],
        scene: &Scene<'t, 'a>,
    ) -> impl Iterator<Item = Found<'t, 'a>> {
        let summary = Some(Summary::of(terms));
        self.entries()
            .iter()
            .filter_map(move |entry| entry.find(terms, 0..terms.len() + 1, scene, summary))
    }

    /// The first row that matches, unless that row `stops` the search.
    pub fn first<'t, 'a>(
        &'static self,
        terms: &'t [Term<'a>],
        scene: &Scene<'t, 'a>,
    ) -> Option<Found<'t, 'a>> {
        self.all(terms, scene)
            .next()
            .filter(|found| !found.flag("stops"))
    }

    /// The same, for a match that starts at `at`.
    pub fn at<'t, 'a>(
        &'static self,
        terms: &'t [Term<'a>],
        at: usize,
        scene: &Scene<'t, 'a>,
    ) -> Option<Found<'t, 'a>> {
        self.entries()
            .iter()
            .find_map(|entry| entry.find(terms, at..at + 1, scene, None))
            .filter(|it| !it.flag("stops"))
    }

    pub fn find<'t, 'a>(&'static self, terms: &'t [Term<'a>]) -> Option<Found<'t, 'a>> {
        self.first(terms, Scene::EMPTY)
    }

    pub fn holds(&'static self, terms: &[Term<'_>]) -> bool {
        self.find(terms).is_some()
    }

    pub fn holds_in<'t, 'a>(&'static self, terms: &'t [Term<'a>], scene: &Scene<'t, 'a>) -> bool {
        self.first(terms, scene).is_some()
    }

    /// Lets each row in turn rewrite `terms`: once, or at `each` match. Returns the rows that matched.
    pub fn rewrite<'a>(
        &'static self,
        terms: &mut Vec<Term<'a>>,
        scene: &Scene<'_, 'a>,
    ) -> Vec<&'static Row> {
        let (mut matched, mut summary) = (Vec::new(), Some(Summary::of(terms)));
        for entry in self.entries() {
            let mut from = 0;
            while let Some(found) = (from <= terms.len())
                .then(|| entry.find(terms, from..terms.len() + 1, scene, summary))
                .flatten()
            {
                let (range, new) = (
                    found.range.clone(),
                    entry
                        .row
                        .list("means")
                        .next()
                        .map(|it| spell(it, &found, scene)),
                );
                from = if entry.row.flag("each") {
                    range.start + new.as_ref().map_or(1, Vec::len)
                } else {
                    usize::MAX
                };
                new.into_iter()
                    .for_each(|new| drop(terms.splice(range.clone(), new)));
                if let Some(dropped) = entry.row.list("drops").next().and_then(Tags::named) {
                    terms.retain(|term| !term.is(dropped));
                }
                matched.push(&entry.row);
                summary = None;
            }
            summary = summary.or_else(|| Some(Summary::of(terms)));
        }
        matched
    }
}

/// The terms of a template: `$capture`, `word=Tags`, and `$capture` with `=`, `+` or `-` and tags.
pub(super) fn spell<'t, 'a>(
    template: &'static str,
    found: &Found<'t, 'a>,
    scene: &Scene<'t, 'a>,
) -> Vec<Term<'a>> {
    let mut terms = Vec::new();
    for piece in template.split_whitespace() {
        let (name, change) = piece.split_at(piece.find(['=', '+', '-']).unwrap_or(piece.len()));
        let tags = Tags::named(change.get(1..).unwrap_or_default()).expect("a template names tags");
        let retag = |term: &Term<'a>| match change.chars().next() {
            Some('=') => Term { tags, ..*term },
            Some('-') => Term {
                tags: term.tags - tags,
                ..*term
            },
            _ => Term {
                tags: term.tags | tags,
                ..*term
            },
        };
        match name.strip_prefix('$') {
            Some(name) => terms.extend(found.view(name, scene).iter().map(retag)),
            None => terms.push(Term::implied(name, tags)),
        }
    }
    terms
}
