//! Matches one pattern, by backtracking. Its cost is bounded because the length of a sentence is.

use super::syntax::{Node, Set, Test};
use crate::readers::offline::knowledge::files;
use crate::readers::offline::words::Tag::{Path, Quote, Span};
use crate::readers::offline::words::{Stem, Term};

/// What a pattern may know beside the terms that it reads.
#[derive(Clone, Default)]
pub(crate) struct Scene<'t, 'a> {
    facts: Vec<(&'static str, bool)>,
    pub(super) views: Vec<(&'static str, &'t [Term<'a>])>,
}

impl<'t, 'a> Scene<'t, 'a> {
    pub const EMPTY: &'static Scene<'static, 'static> = &Scene {
        facts: Vec::new(),
        views: Vec::new(),
    };

    pub fn of(facts: &[(&'static str, bool)]) -> Self {
        Self::default().and(facts)
    }

    pub fn and(mut self, facts: &[(&'static str, bool)]) -> Self {
        self.facts.extend(facts);
        self
    }

    pub fn view(mut self, name: &'static str, terms: &'t [Term<'a>]) -> Self {
        self.views.push((name, terms));
        self
    }

    pub fn holds(&self, name: &str) -> bool {
        let fact = self.facts.iter().find(|(own, _)| *own == name);
        debug_assert!(fact.is_some(), "no fact `@{name}` here");
        fact.is_some_and(|(_, holds)| *holds)
    }
}

impl Set {
    pub fn has(&self, term: &Term<'_>) -> bool {
        self.test().passes(term, &[], Scene::EMPTY)
    }

    pub fn any(&self, terms: &[Term<'_>]) -> bool {
        terms.iter().any(|term| self.has(term))
    }
}

impl Test {
    pub(super) fn passes(
        &self,
        term: &Term<'_>,
        beside: &[Term<'_>],
        scene: &Scene<'_, '_>,
    ) -> bool {
        let passes = |test: &Self| test.passes(term, beside, scene);
        match self {
            Self::Any(tags, words, others) => {
                let is_said = !term.is(Span | Quote) && words.binary_search(&term.stem).is_ok();
                term.is(*tags) || is_said || others.iter().any(passes)
            }
            Self::All(tests) => tests.iter().all(passes),
            Self::Not(test) => !passes(test),
            Self::Spelled(glob) => !term.is(Span | Quote) && is_spelled(glob, term.text),
            Self::Code(glob) => {
                term.is(Span | Quote) && abide_core::language::fits(glob, term.text)
            }
            Self::Shape(shape) => shape(term),
            Self::CodeShape(shape) => term.is(Span) && shape(term.text),
            Self::Set(set) => passes(set.test()),
            Self::Fact(name) => scene.holds(name),
            Self::Echo => {
                let clause = scene
                    .views
                    .iter()
                    .filter(|(name, _)| *name == "clause")
                    .flat_map(|(_, terms)| *terms);
                let stem = Stem::of(term.text);
                !term.is(Span)
                    && beside
                        .iter()
                        .chain(clause)
                        .any(|it| it.is(Path) && files::mentions(it.text, stem))
            }
        }
    }
}

/// In any case. A `*` may stand at either end of `glob`.
fn is_spelled(glob: &str, text: &str) -> bool {
    let (wanted, text) = (glob.trim_matches('*').as_bytes(), text.as_bytes());
    let Some(last) = text.len().checked_sub(wanted.len()) else {
        return false;
    };
    let (first, last) = (
        if glob.ends_with('*') { 0 } else { last },
        if glob.starts_with('*') { last } else { 0 },
    );
    (first..=last).any(|at| text[at..at + wanted.len()].eq_ignore_ascii_case(wanted))
}

/// The name of a capture, and where it starts and ends.
pub(super) type Capture = (&'static str, usize, usize);

pub(super) struct Search<'s> {
    pub terms: &'s [Term<'s>],
    pub scene: &'s Scene<'s, 's>,
    pub captures: Vec<Capture>,
}

/// What must match after a node. It gives the end of the whole match.
type Next<'n, 's> = &'n mut dyn FnMut(&mut Search<'s>, usize) -> Option<usize>;

impl<'s> Search<'s> {
    /// The end of the match that starts at `at`.
    pub fn at(&mut self, nodes: &[Node], at: usize) -> Option<usize> {
        match nodes.first() {
            Some(Node::Run(test, 1, _))
                if !test.passes(self.terms.get(at)?, self.terms, self.scene) =>
            {
                None
            }
            _ => self.sequence(nodes, at, &mut |_, end| Some(end)),
        }
    }

    fn sequence(&mut self, nodes: &[Node], at: usize, next: Next<'_, 's>) -> Option<usize> {
        let Some((node, rest)) = nodes.split_first() else {
            return next(self, at);
        };
        self.node(node, at, &mut |search, at| search.sequence(rest, at, next))
    }

    fn node(&mut self, node: &Node, at: usize, next: Next<'_, 's>) -> Option<usize> {
        let (terms, scene) = (self.terms, self.scene);
        let holds = match node {
            Node::Run(test, least, most) => {
                let count = terms[at..]
                    .iter()
                    .take(*most)
                    .take_while(|it| test.passes(it, terms, scene))
                    .count();
                return (*least..count + 1)
                    .rev()
                    .find_map(|count| next(self, at + count));
            }
            Node::Gap => return (at..=terms.len()).find_map(|end| next(self, end)),
            Node::Group(ways) => return ways.iter().find_map(|way| self.sequence(way, at, next)),
            Node::Capture(name, node) => {
                return self.node(node, at, &mut |search, end| {
                    search.captures.push((name, at, end));
                    next(search, end).or_else(|| search.captures.pop().and(None))
                });
            }
            Node::Start => at == 0,
            Node::End => at == terms.len(),
            Node::Fact(test) => test.passes(&Term::default(), terms, scene),
            Node::Behind(test) => terms[..at]
                .last()
                .is_some_and(|term| test.passes(term, terms, scene)),
            Node::Ahead(wanted, group) => {
                self.node(group, at, &mut |_, end| Some(end)).is_some() == *wanted
            }
        };
        if holds { next(self, at) } else { None }
    }
}
