//! An instruction file as passages, each known by a digest.
//!
//! The digests are stored in rubrics, so the cut must never change. It therefore goes by lines alone, and not by a
//! Markdown parser. It also has to cover every line of a file that is no Markdown at all.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use abide_core::text::{fingerprint, shorten};
use abide_core::words;

use super::document::Document;
use super::front_matter;

/// A longer passage is cut, so that it fits a request.
const MAX_LINES: usize = 60;
/// Limit (instructions): Characters of a rule's quoted text. It is cut.
pub(crate) const LONGEST_QUOTE: usize = 600;

/// A document, cut into passages.
pub struct Outline<'a> {
    /// The document.
    pub document: &'a Document,
    pub(crate) passages: Vec<Passage>,
    /// The files to which its front matter confines it.
    pub(crate) globs: Vec<String>,
    lines: Vec<&'a str>,
    by_digest: HashMap<String, usize>,
}

/// A heading, paragraph, list item, table row or code block.
pub(crate) struct Passage {
    /// A hash of its words and its parent's, a dash, and a hash of their code spans, numbers and negations.
    pub digest: String,
    /// What it has in common with each repetition of it, whose digest differs.
    pub words: String,
    /// From 1.
    pub lines: RangeInclusive<usize>,
    pub kind: Kind,
    /// The heading, lead-in or outer item that gives it meaning.
    pub parent: Option<usize>,
    /// On one line, without its list mark.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// With its level.
    Heading(usize),
    /// With its indentation.
    Item(usize),
    Row,
    Paragraph,
    Code,
}

impl<'a> Outline<'a> {
    /// Cuts `document` into passages.
    pub fn of(document: &'a Document) -> Self {
        let lines: Vec<&str> = document
            .text
            .trim_start_matches('\u{feff}')
            .lines()
            .collect();
        let globs = front_matter::globs(&document.text);
        let mut passages = cut(&lines, front_matter::line_count(&document.text));
        link(&mut passages);
        let mut by_digest = HashMap::new();
        let mut repeats: HashMap<String, usize> = HashMap::new();
        let signatures: Vec<String> = passages.iter().map(signature).collect();
        for at in 0..passages.len() {
            // A file's title says little about each rule below it.
            let is_title = |parent: &usize| *parent == 0 && passages[0].kind == Kind::Heading(1);
            let parent = passages[at]
                .parent
                .filter(|_| !matches!(passages[at].kind, Kind::Heading(_)));
            let above = parent
                .filter(|it| !is_title(it))
                .map_or("", |it| &passages[it].text);
            let words = fingerprint([above, &passages[at].text, &globs.join(",")].join("\n"));
            passages[at].words.clone_from(&words);
            let repeat = *repeats
                .entry(words.clone())
                .and_modify(|count| *count += 1)
                .or_default();
            let words = if repeat == 0 {
                words
            } else {
                fingerprint(format!("{words}{repeat}"))
            };
            let force = fingerprint(
                [
                    parent.map_or("", |it| &signatures[it]),
                    &signatures[at],
                    &globs.join(","),
                ]
                .join("\n"),
            );
            passages[at].digest = format!("{}-{}", &words[..8], &force[..4]);
            by_digest.insert(passages[at].digest.clone(), at);
        }
        Self {
            document,
            passages,
            globs,
            lines,
            by_digest,
        }
    }

    pub(crate) fn path(&self) -> &'a str {
        &self.document.path
    }

    pub(crate) fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Changes whenever a line number may come to mean another line.
    pub(crate) fn edition(&self) -> String {
        fingerprint(self.lines.join("\n"))[..4].to_owned()
    }

    pub(crate) fn line(&self, number: usize) -> &'a str {
        self.lines[number - 1]
    }

    pub(crate) fn find(&self, digest: &str) -> Option<usize> {
        self.by_digest.get(digest).copied()
    }

    /// The passages that have one of `lines`.
    pub(crate) fn within(&self, lines: &RangeInclusive<usize>) -> std::ops::Range<usize> {
        let first = self
            .passages
            .partition_point(|it| it.lines.end() < lines.start());
        first
            ..self
                .passages
                .partition_point(|it| it.lines.start() <= lines.end())
                .max(first)
    }

    pub(crate) fn at(&self, line: usize) -> Option<usize> {
        self.within(&(line..=line)).next()
    }

    /// The passage's parent, that one's parent, and so on.
    pub(crate) fn above(&self, passage: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.passages[passage].parent, |at| {
            self.passages[*at].parent
        })
    }

    /// The words of `lines` as they stand, on one line.
    pub(crate) fn quote(&self, lines: &RangeInclusive<usize>) -> String {
        shorten(
            &words_of(&self.lines[lines.start() - 1..*lines.end()]),
            LONGEST_QUOTE,
        )
        .into_owned()
    }

    /// The line of `passage` on which `quote` starts. Only letters and digits are compared.
    pub(crate) fn line_of(&self, passage: usize, quote: &str) -> Option<usize> {
        let lines = self.passages[passage].lines.clone();
        if lines.start() == lines.end() {
            return Some(*lines.start());
        }
        let own = quote
            .trim_end_matches('…')
            .rsplit(" … ")
            .next()
            .unwrap_or(quote);
        let (wanted, mut seen, mut starts) =
            (super::quote::letters(own), String::new(), Vec::new());
        for number in lines {
            starts.push((seen.len(), number));
            seen += &super::quote::letters(self.line(number));
        }
        // The quote may run on into the next passage, or leave out a link's target.
        let sizes = [wanted.len(), 48, 24, 12].map(|size| wanted.floor_char_boundary(size));
        let found = sizes
            .into_iter()
            .find_map(|size| seen.find(&wanted[..size]))?;
        starts
            .iter()
            .rfind(|(start, _)| *start <= found)
            .map(|(_, number)| *number)
    }
}

fn cut(lines: &[&str], front_matter: usize) -> Vec<Passage> {
    let mut spans: Vec<(usize, usize, Kind)> = Vec::new();
    let (mut fence, mut is_open, mut withdrawn_until) = (None::<&str>, false, 0);
    let last_comment_end = lines
        .iter()
        .rposition(|line| line.trim_end().ends_with("-->"));
    for (at, line) in lines.iter().enumerate().skip(front_matter) {
        let text = line.trim();
        if fence.is_none() && at >= withdrawn_until {
            withdrawn_until =
                at + withdrawn(&lines[at..], last_comment_end.is_some_and(|end| end >= at));
        }
        let start = match fence {
            Some(mark) => {
                fence = fence.filter(|_| {
                    !(text.starts_with(mark) && text.trim_matches(['`', '~']).is_empty())
                });
                None
            }
            None if text.is_empty() || at < withdrawn_until => {
                is_open = false;
                continue;
            }
            None => {
                fence = opening_fence(text);
                if fence.is_some() {
                    Some(Kind::Code)
                } else {
                    kind_of(line).or((!is_open).then_some(Kind::Paragraph))
                }
            }
        };
        match (start, spans.last_mut()) {
            (None, Some((first, last, _))) if at - *first < MAX_LINES => *last = at,
            (start, last) => {
                let kind = start.or(last.map(|it| it.2)).unwrap_or(Kind::Paragraph);
                spans.push((at, at, kind));
            }
        }
        is_open = matches!(spans.last(), Some((.., Kind::Item(_) | Kind::Paragraph)));
    }
    let passage = |(first, last, kind): (usize, usize, Kind)| {
        let text = words_of(&lines[first..=last]);
        let says_something = text.contains(char::is_alphanumeric);
        says_something.then(|| Passage {
            digest: String::new(),
            words: String::new(),
            lines: first + 1..=last + 1,
            kind,
            parent: None,
            text,
        })
    };
    spans.into_iter().filter_map(passage).collect()
}

/// How many of the first `lines` are commented out or struck through.
fn withdrawn(lines: &[&str], comment_can_end: bool) -> usize {
    let first = without_mark(lines[0].trim());
    if first.starts_with("<!--") && comment_can_end {
        let end = lines
            .iter()
            .position(|line| line.contains("-->"))
            .unwrap_or(0);
        return end + usize::from(lines[end].trim_end().ends_with("-->"));
    }
    let struck = first
        .strip_prefix("~~")
        .and_then(|rest| rest.trim_end_matches('.').strip_suffix("~~"));
    usize::from(struck.is_some_and(|words| !words.contains('~')))
}

fn opening_fence(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = text.trim_start_matches(mark);
    Some(&text[..text.len() - rest.len()]).filter(|fence| fence.len() >= 3 && !rest.contains('`'))
}

/// What `line` starts, if it does not just go on with the line before.
fn kind_of(line: &str) -> Option<Kind> {
    let text = line.trim_start();
    let level = text.len() - text.trim_start_matches('#').len();
    match text.chars().next()? {
        '#' if text[level..].starts_with(char::is_whitespace) => Some(Kind::Heading(level)),
        '|' => Some(Kind::Row),
        '<' => Some(Kind::Paragraph),
        _ => (without_mark(text).len() < text.len()).then(|| Kind::Item(line.len() - text.len())),
    }
}

/// Without `- `, `-`, `• `, `1. `, `1) ` or `1.1 ` in front.
fn without_mark(text: &str) -> &str {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &text[..text.len() - after_number.len()];
    let rest = match text.strip_prefix(['-', '*', '+', '•']) {
        Some(rest) if rest.starts_with(char::is_whitespace) => Some(rest),
        Some(rest) => {
            Some(rest).filter(|it| !text.starts_with('*') && it.starts_with(char::is_uppercase))
        }
        None if !text.starts_with(|c: char| c.is_ascii_digit()) => None,
        None => after_number.strip_prefix([')', '、']).or(Some(after_number)
            .filter(|it| number.contains('.') && it.starts_with(char::is_whitespace))),
    };
    rest.map_or(text, str::trim_start)
}

fn words_of(lines: &[&str]) -> String {
    let first = lines.first().map(|line| without_mark(line.trim_start()));
    let all = first.into_iter().chain(lines.iter().skip(1).copied());
    all.flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Gives each passage its parent.
fn link(passages: &mut [Passage]) {
    let mut open: Vec<usize> = Vec::new();
    for at in 0..passages.len() {
        let kind = passages[at].kind;
        let holds = |outer: &Passage| {
            let leads_in = outer
                .text
                .trim_end_matches(['*', '_'])
                .ends_with([':', '：'])
                || outer.text.ends_with("**");
            match (outer.kind, kind) {
                (Kind::Heading(outer), Kind::Heading(inner))
                | (Kind::Item(outer), Kind::Item(inner)) => outer < inner,
                (Kind::Heading(_), _) => true,
                (Kind::Paragraph, Kind::Item(_) | Kind::Row | Kind::Code)
                | (Kind::Item(_), Kind::Code) => leads_in,
                (Kind::Row, Kind::Row) => true,
                _ => false,
            }
        };
        while open.pop_if(|outer| !holds(&passages[*outer])).is_some() {}
        passages[at].parent = open.last().copied();
        // Only a table's first row, with its heads, is a parent.
        if kind != Kind::Row
            || open
                .last()
                .is_none_or(|outer| passages[*outer].kind != Kind::Row)
        {
            open.push(at);
        }
    }
}

/// What a rewording must keep for an old reading to keep its force.
fn signature(passage: &Passage) -> String {
    let text = &passage.text;
    if passage.kind == Kind::Code {
        return text.clone();
    }
    let spans = text.split('`').skip(1).step_by(2);
    let numbers = text
        .split(|c: char| !c.is_numeric())
        .filter(|it| !it.is_empty());
    spans
        .chain(numbers)
        .map(String::from)
        .chain(words::limiting(text))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Whether two passages have the same code spans, numbers and negations.
pub(crate) fn same_signature(digest: &str, other: &str) -> bool {
    digest.split_once('-').map(|it| it.1) == other.split_once('-').map(|it| it.1)
}
