//! One pass over the changed parts of a tree, gathering what every rule needs.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use abide_core::language::Facts;
use ast_grep_core::Matcher;
use tree_sitter::Node;

use super::functions::{self, Function};
use super::imports::Imports;
use super::mentions::{self, Mentions};
use super::nodes::text_of;
use super::parsed::{OUT_OF_TIME, Parsed};
use super::regions::{Part, Regions};
use super::wanted::Wanted;

/// Limit (files): Levels of nesting in code, for `structures`. ast-grep walks by recursion; calls, names and imports
/// have no limit.
const MAX_STRUCTURE_DEPTH: usize = 500;

/// Nodes between two looks at the clock.
const NODES_PER_TICK: usize = 256;

/// What a walk found. It is complete for all that overlaps the focus.
#[derive(Default)]
pub(crate) struct Survey<'a> {
    pub regions: Regions,
    /// The tests that attributes mark, in order and not nested.
    pub tests: Vec<Range<usize>>,
    pub mentions: Mentions<'a>,
    /// The matches of each wanted structure.
    pub structures: Vec<Result<Vec<Range<usize>>, String>>,
    pub imports: Imports,
    pub functions: Vec<Function>,
}

impl Survey<'_> {
    pub fn is_test(&self, at: usize) -> bool {
        self.tests
            .get(self.tests.partition_point(|test| test.end <= at))
            .is_some_and(|test| test.start <= at)
    }
}

impl Parsed {
    /// Walks the nodes that overlap `focus`, a sorted list of byte ranges.
    pub fn survey(
        &self,
        wanted: &Wanted,
        focus: &[Range<usize>],
        deadline: Instant,
    ) -> Result<Survey<'_>, String> {
        let mut walk = Walk::new(self, wanted);
        let mut cursor = self.doc().tree.walk();
        let mut focus = focus.iter().peekable();
        for step in 0.. {
            if step % NODES_PER_TICK == 0 && Instant::now() >= deadline {
                return Err(OUT_OF_TIME.into());
            }
            let node = cursor.node();
            while focus
                .next_if(|range| range.end <= node.start_byte())
                .is_some()
            {}
            let in_focus = focus
                .peek()
                .is_some_and(|range| range.start < node.end_byte());
            if walk.enter(node, in_focus) && cursor.goto_first_child() {
                continue;
            }
            loop {
                walk.leave();
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return Ok(walk.survey);
                }
            }
        }
        Ok(walk.survey)
    }
}

struct Walk<'a, 'w> {
    parsed: &'a Parsed,
    facts: &'static Facts,
    source: &'a str,
    wanted: &'w Wanted<'w>,
    /// The structures that may match each kind of node; under `None`, any kind.
    by_kind: HashMap<Option<usize>, Vec<usize>>,
    /// The current node, after its ancestors.
    path: Vec<Node<'a>>,
    /// The part of the file that each node of `path` lies in.
    parts: Vec<Part>,
    /// Where the test attribute starts that the next item carries.
    test_attribute: Option<usize>,
    /// The end of the last token that was read.
    read_until: usize,
    survey: Survey<'a>,
}

impl<'a, 'w> Walk<'a, 'w> {
    fn new(parsed: &'a Parsed, wanted: &'w Wanted<'w>) -> Self {
        let source = parsed.doc().src.as_str();
        let mut survey = Survey {
            structures: vec![Ok(Vec::new()); wanted.structures.len()],
            ..Survey::default()
        };
        let mut by_kind: HashMap<_, Vec<usize>> = HashMap::new();
        if !wanted.structures.is_empty() && bracket_depth(source) > MAX_STRUCTURE_DEPTH {
            survey.structures.fill(Err(too_deep()));
        }
        for (index, structure) in wanted.structures.iter().enumerate() {
            let kinds = structure
                .potential_kinds()
                .map_or(vec![None], |kinds| kinds.iter().map(Some).collect());
            kinds
                .into_iter()
                .for_each(|kind| by_kind.entry(kind).or_default().push(index));
        }
        Self {
            parsed,
            facts: parsed.language.facts(),
            read_until: 0,
            source,
            wanted,
            by_kind,
            path: Vec::new(),
            parts: Vec::new(),
            test_attribute: None,
            survey,
        }
    }

    /// Takes note of `node`, and tells whether to go into it.
    fn enter(&mut self, node: Node<'a>, in_focus: bool) -> bool {
        let (facts, kind) = (self.facts, node.kind());
        let outer = self.parts.last().copied().unwrap_or(Part::Code);
        let part = Part::of(node, kind, &self.path, &facts.syntax).unwrap_or(outer);
        self.path.push(node);
        self.parts.push(part);
        if part != outer {
            self.survey.regions.mark(node.start_byte(), part);
        }
        if facts.tests.by_attribute && part == Part::Code {
            self.follow_tests(node, kind);
        }
        // Imports outside the focus still say what the names inside it mean.
        let reads_names =
            self.wanted.imports || !self.wanted.words.is_empty() || !self.wanted.owners.is_empty();
        if reads_names && part == Part::Code {
            self.survey
                .imports
                .read(node, kind, self.source, &facts.imports);
        }
        if in_focus {
            self.try_structures(node);
        }
        if in_focus && self.wanted.functions {
            self.survey.functions.extend(functions::read(
                &self.path,
                kind,
                self.source,
                &facts.functions,
            ));
        }
        let descends = in_focus && node.child_count() > 0;
        let is_token = (!descends || facts.names.whole.contains(&kind))
            && node.start_byte() >= self.read_until;
        if facts.syntax.macro_bodies.contains(&kind) {
            self.read_macro_body(node);
        } else if reads_names && is_token && part != Part::Comment {
            self.read_token(node.byte_range(), in_focus && part == Part::Code);
        }
        descends
    }

    fn leave(&mut self) {
        let (Some(node), Some(part)) = (self.path.pop(), self.parts.pop()) else {
            return;
        };
        if let Some(outer) = self.parts.last().filter(|outer| **outer != part) {
            self.survey.regions.mark(node.end_byte(), *outer);
        }
    }

    fn read_token(&mut self, token: Range<usize>, is_sought: bool) {
        self.read_until = token.end;
        if is_sought && self.wanted.imports {
            self.survey
                .imports
                .read_qualified(token.clone(), self.source, &self.facts.imports);
        }
        self.survey.mentions.push(token, self.source);
        if is_sought {
            self.survey
                .mentions
                .note(self.wanted, &self.path, self.source, self.facts);
        }
    }

    /// The grammar leaves the body of a `#define` as one piece of text.
    fn read_macro_body(&mut self, node: Node) {
        let (body, start) = (text_of(node, self.source), node.start_byte());
        let regions = Regions::of_c_text(body);
        regions
            .marks()
            .for_each(|(at, part)| self.survey.regions.mark(start + at, part));
        self.survey.regions.mark(node.end_byte(), Part::Code);
        for token in
            mentions::tokens(body).filter(|token| regions.part_at(token.start) == Part::Code)
        {
            self.read_token(start + token.start..start + token.end, true);
        }
    }

    fn try_structures(&mut self, node: Node<'a>) {
        let kinds = [None, Some(usize::from(node.kind_id()))];
        for &index in kinds
            .iter()
            .filter_map(|kind| self.by_kind.get(kind))
            .flatten()
        {
            let found = &mut self.survey.structures[index];
            match found {
                Ok(_) if self.path.len() > MAX_STRUCTURE_DEPTH => *found = Err(too_deep()),
                Ok(found)
                    if self
                        .parsed
                        .root
                        .adopt(node)
                        .matches(self.wanted.structures[index]) =>
                {
                    found.push(node.byte_range());
                }
                _ => {}
            }
        }
    }

    fn follow_tests(&mut self, node: Node, kind: &str) {
        let test = match kind {
            _ if self
                .survey
                .tests
                .last()
                .is_some_and(|test| node.start_byte() < test.end) =>
            {
                None
            }
            "attribute_item" => {
                if marks_test(text_of(node, self.source)) {
                    self.test_attribute.get_or_insert(node.start_byte());
                }
                None
            }
            "inner_attribute_item" if marks_test(text_of(node, self.source)) => self
                .path
                .iter()
                .nth_back(1)
                .map(|parent| node.start_byte()..parent.end_byte()),
            _ if self.test_attribute.is_some()
                && self.path.iter().all(|node| node.kind() != "attribute_item") =>
            {
                self.test_attribute
                    .take()
                    .map(|start| start..node.end_byte())
            }
            _ => None,
        };
        self.survey.tests.extend(test);
    }
}

/// Whether a Rust attribute makes its item test code.
fn marks_test(attribute: &str) -> bool {
    if !attribute.contains("test") && !attribute.contains("bench") {
        return false;
    }
    let unquoted: String = attribute
        .split('"')
        .step_by(2)
        .flat_map(str::split_whitespace)
        .collect();
    let inner = unquoted.trim_matches(['#', '!', '[', ']']);
    let (name, arguments) = inner.split_once('(').unwrap_or((inner, ""));
    match name.rsplit("::").next().unwrap_or(name) {
        "cfg" => arguments
            .replace("not(test)", "")
            .split(['(', ')', ','])
            .any(|word| word == "test"),
        name => {
            matches!(name, "test" | "bench" | "rstest" | "test_case") || name.ends_with("_test")
        }
    }
}

fn bracket_depth(source: &str) -> usize {
    let depths = source.bytes().scan(0_usize, |depth, byte| {
        match byte {
            b'(' | b'[' | b'{' => *depth += 1,
            b')' | b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

fn too_deep() -> String {
    format!("it is nested more than {MAX_STRUCTURE_DEPTH} levels deep")
}
