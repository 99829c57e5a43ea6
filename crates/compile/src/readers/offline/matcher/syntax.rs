//! Parses a pattern.

use std::sync::OnceLock;

use super::shapes;
use crate::readers::offline::words::{Stem, Tag, Tags, Term};

/// The sets of `data/patterns`.
pub(crate) mod set {
    use super::Set;

    include!(concat!(env!("OUT_DIR"), "/sets.rs"));
}

/// A question about one term.
pub(super) enum Test {
    /// One of these tags, these sorted words, or these other tests.
    Any(Tags, Vec<Stem>, Vec<Test>),
    All(Vec<Test>),
    Not(Box<Test>),
    Spelled(&'static str),
    Code(&'static str),
    Shape(fn(&Term<'_>) -> bool),
    CodeShape(fn(&str) -> bool),
    Set(&'static Set),
    Fact(&'static str),
    Echo,
}

pub(super) enum Node {
    /// Between so many terms, as many as possible.
    Run(Test, usize, usize),
    /// Any terms, as few as possible.
    Gap,
    Start,
    End,
    Fact(Test),
    Behind(Test),
    /// Whether the group must match here, or must not.
    Ahead(bool, Box<Node>),
    Group(Vec<Vec<Node>>),
    Capture(&'static str, Box<Node>),
}

pub(super) struct Pattern {
    /// The terms that it is about, if not those that are read.
    pub view: Option<&'static str>,
    pub nodes: Vec<Node>,
    /// A match has a term for each of these, so that most patterns are refused without a search.
    needs: Vec<Summary>,
}

/// The tags and the stems' bits of some terms.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary(Tags, u128);

impl Summary {
    pub fn of(terms: &[Term<'_>]) -> Self {
        terms
            .iter()
            .map(|term| Self(term.tags, term.stem.bit()))
            .fold(Self::default(), Self::or)
    }

    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }

    pub fn allows(self, pattern: &Pattern) -> bool {
        pattern
            .needs
            .iter()
            .all(|need| self.0.has(need.0) || self.1 & need.1 != 0)
    }

    /// Something that each term has that passes `test`.
    fn of_test(test: &Test) -> Option<Self> {
        match test {
            Test::Any(tags, words, others) => {
                let own = Self(*tags, words.iter().fold(0, |all, stem| all | stem.bit()));
                others
                    .iter()
                    .try_fold(own, |all, test| Some(all.or(Self::of_test(test)?)))
            }
            Test::All(tests) => tests.iter().find_map(Self::of_test),
            Test::Code(_) | Test::CodeShape(_) => Some(Self(Tag::Span | Tag::Quote, 0)),
            Test::Set(set) => Self::of_test(set.test()),
            _ => None,
        }
    }

    fn of_node(node: &Node) -> Option<Self> {
        match node {
            Node::Run(test, 1, _) | Node::Behind(test) => Self::of_test(test),
            Node::Capture(_, node) | Node::Ahead(true, node) => Self::of_node(node),
            Node::Group(ways) => ways.iter().try_fold(Self::default(), |all, way| {
                Some(all.or(way.iter().find_map(Self::of_node)?))
            }),
            _ => None,
        }
    }
}

/// Words and tags under one name.
pub(crate) struct Set(&'static str, OnceLock<Test>);

impl Set {
    const fn new(members: &'static str) -> Self {
        Self(members, OnceLock::new())
    }

    pub(super) fn test(&self) -> &Test {
        self.1
            .get_or_init(|| Parser(self.0.trim()).alternatives(|it| it.skip_space()))
    }
}

impl Pattern {
    /// Panics on a mistake, which the test of the examples shows.
    pub fn parse(text: &'static str) -> Self {
        let mut parser = Parser(text);
        let view = parser.label("> ");
        let nodes = parser.sequence();
        assert!(
            parser.0.is_empty(),
            "unexpected {:?} in the pattern {text:?}",
            parser.0
        );
        Self {
            view,
            needs: nodes.iter().filter_map(Summary::of_node).collect(),
            nodes,
        }
    }

    /// All terms are idle or pass the test that `text` is.
    pub fn only(text: &'static str) -> Self {
        let Self {
            view, mut nodes, ..
        } = Self::parse(text);
        let Some(Node::Run(test, ..)) = nodes.pop().filter(|_| nodes.is_empty()) else {
            panic!("{text:?} is no slot")
        };
        let test = Test::Any(
            Tags::NONE,
            Vec::new(),
            vec![Test::Shape(|term| term.is_idle()), test],
        );
        Self {
            view,
            nodes: vec![Node::Start, Node::Run(test, 0, usize::MAX), Node::End],
            needs: Vec::new(),
        }
    }
}

pub(super) struct Parser(pub &'static str);

impl Parser {
    fn eat(&mut self, sign: &str) -> bool {
        self.0
            .strip_prefix(sign)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    /// Returns whether anything is left.
    fn skip_space(&mut self) -> bool {
        self.0 = self.0.trim_start();
        !self.0.is_empty()
    }

    fn word(&mut self) -> &'static str {
        let word;
        (word, self.0) = self.0.split_at(
            self.0
                .find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
                .unwrap_or(self.0.len()),
        );
        word
    }

    /// The name before `sign`, if they stand here.
    fn label(&mut self, sign: &str) -> Option<&'static str> {
        let mut ahead = Self(self.0);
        let name = ahead.word();
        ahead.eat(sign).then(|| *self = ahead).map(|()| name)
    }

    fn sequence(&mut self) -> Vec<Node> {
        std::iter::from_fn(|| {
            (self.skip_space() && !self.0.starts_with([')', '/'])).then(|| self.node())
        })
        .collect()
    }

    fn node(&mut self) -> Node {
        match () {
            () if self.eat("...") => Node::Gap,
            () if self.eat("^") => Node::Start,
            () if self.eat("$") => Node::End,
            () if self.eat("<") => Node::Behind(self.slot()),
            () if self.eat("!(") => Node::Ahead(false, Box::new(self.group())),
            () if self.eat("=(") => Node::Ahead(true, Box::new(self.group())),
            () if self.eat("(") => self.group(),
            () if self.0.trim_start_matches('!').starts_with('@') => Node::Fact(self.slot()),
            () if let Some(name) = self.label(":") => Node::Capture(name, Box::new(self.node())),
            () => match self.slot() {
                test if self.eat("?") => Node::Run(test, 0, 1),
                test if self.eat("*") => Node::Run(test, 0, usize::MAX),
                test if self.eat("+") => Node::Run(test, 1, usize::MAX),
                test => Node::Run(test, 1, 1),
            },
        }
    }

    fn group(&mut self) -> Node {
        let mut ways = vec![self.sequence()];
        while self.eat("/") {
            ways.push(self.sequence());
        }
        assert!(self.eat(")"), "a group is not closed before {:?}", self.0);
        ways.extend(self.eat("?").then(Vec::new));
        Node::Group(ways)
    }

    pub fn slot(&mut self) -> Test {
        self.alternatives(|it| it.eat("|"))
    }

    fn alternatives(&mut self, goes_on: fn(&mut Self) -> bool) -> Test {
        let (mut tags, mut words, mut others) = (Tags::NONE, Vec::new(), Vec::new());
        loop {
            match self.both() {
                Test::Any(more, stems, tests) => {
                    tags = tags | more;
                    words.extend(stems);
                    others.extend(tests);
                }
                other => others.push(other),
            }
            if !goes_on(self) {
                words.sort_unstable();
                let is_one = tags == Tags::NONE && words.is_empty() && others.len() == 1;
                return if is_one {
                    others.remove(0)
                } else {
                    Test::Any(tags, words, others)
                };
            }
        }
    }

    fn both(&mut self) -> Test {
        let first = self.atom();
        if self.eat("&") {
            Test::All(vec![first, self.both()])
        } else {
            first
        }
    }

    fn until(&mut self, closer: char) -> &'static str {
        let inside;
        (inside, self.0) = self
            .0
            .split_once(closer)
            .unwrap_or_else(|| panic!("no {closer} in {:?}", self.0));
        inside
    }

    fn atom(&mut self) -> Test {
        match () {
            () if self.eat("!") => Test::Not(Box::new(self.atom())),
            () if self.eat("@") => Test::Fact(self.word()),
            () if self.eat("'") => Test::Spelled(self.until('\'')),
            () if self.eat("`") => Test::Code(self.until('`')),
            () if self.eat("[") => Some(self.slot())
                .filter(|_| self.eat("]"))
                .expect("a `[` is closed"),
            () => named(self.word())
                .unwrap_or_else(|| panic!("no word, tag, shape or set before {:?}", self.0)),
        }
    }
}

fn named(name: &'static str) -> Option<Test> {
    match name {
        "" => None,
        "_" => Some(Test::All(Vec::new())),
        "Echo" => Some(Test::Echo),
        _ if name.starts_with(char::is_uppercase) => Tags::named(name)
            .map(|tags| Test::Any(tags, Vec::new(), Vec::new()))
            .or_else(|| shapes::of_term(name).map(Test::Shape))
            .or_else(|| shapes::of_code(name).map(Test::CodeShape))
            .or_else(|| {
                set::ALL
                    .iter()
                    .find(|(own, _)| *own == name)
                    .map(|(_, set)| Test::Set(set))
            }),
        // A term has either kind of stem, and so decides whether endings count.
        _ => {
            let (stem, exact) = (Stem::of_phrase(name), Stem::exact(name));
            Some(Test::Any(
                Tags::NONE,
                vec![stem.min(exact), stem.max(exact)],
                Vec::new(),
            ))
        }
    }
}
