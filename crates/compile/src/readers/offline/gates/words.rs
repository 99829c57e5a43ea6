//! A sentence word by word, with endings. Gates turn on small words that the vocabulary's phrases would hide.

use std::cell::OnceCell;

use crate::passages::markdown::Passage;
use crate::readers::offline::grammar::{self, Sentence};
use crate::readers::offline::knowledge::commands;
use crate::readers::offline::matcher::{Scene, set, table};
use crate::readers::offline::tables::TASKS;
use crate::readers::offline::words::Tag::*;
use crate::readers::offline::words::{Stem, Tags, Term, Terms};

/// Limit (instructions): Words in a sentence that the offline patterns make a gate of.
const LONGEST: usize = 80;

/// What a gate may know beyond its sentence.
#[derive(Clone, Copy)]
pub(super) struct Context<'c, 'a> {
    pub passages: &'a [Passage],
    /// The index of the sentence's passage.
    pub at: usize,
    pub previous: &'c [Term<'a>],
    pub next: &'c [Term<'a>],
    /// Every command that the document names.
    pub commands: &'c OnceCell<Vec<String>>,
}

impl Context<'_, '_> {
    /// The passages that stand directly under this one.
    pub fn items(&self) -> impl Iterator<Item = &Passage> {
        self.passages[self.at + 1..]
            .iter()
            .take_while(|it| it.parent == Some(self.at))
    }
}

pub(super) fn sentences(passage: &Passage) -> Vec<Sentence<'_>> {
    let sentences = grammar::sentences(&passage.text, passage.line).into_iter();
    let read = sentences.filter(|it| it.terms.len() <= LONGEST && !it.terms.ends_in(Question));
    read.map(|it| Sentence {
        terms: words(&passage.text, &it.terms),
        ..it
    })
    .collect()
}

/// The words of a text that is no passage, such as a comment.
pub(super) fn of(text: &str) -> Vec<Term<'_>> {
    let terms = grammar::terms(text);
    words(text, &terms[..terms.len().min(LONGEST)])
}

/// A word of `term`. It keeps the stem of a kind of file, by which that is known.
pub(super) fn word<'a>(text: &'a str, term: &Term<'_>) -> Term<'a> {
    let stem = if term.is(Kind) && term.text.starts_with(text) {
        term.stem
    } else {
        Stem::exact(text)
    };
    Term {
        text,
        stem,
        tags: term.tags - (Filler | Be),
        start: term.start,
        end: term.end,
    }
}

fn words<'a>(text: &'a str, terms: &[Term<'a>]) -> Vec<Term<'a>> {
    let mut words: Vec<Term<'a>> = Vec::with_capacity(terms.len());
    let is_bare = |term: &Term<'_>| term.is_bare() && !term.text.contains('/');
    for compound in
        terms.chunk_by(|a, b| is_bare(a) && is_bare(b) && text.get(a.end..b.start) == Some("-"))
    {
        let (term, end) = (compound[0], compound[compound.len() - 1].end);
        // Without backticks, `uv run pytest` comes as two commands, and "run make check" as plain words.
        let is_task_of = |tool: &Term<'_>| set::TASK_RUNNER.has(tool) && TASKS.has(term.text);
        let goes_on = match &words[..] {
            [.., last] if last.is(Span) => is_bare(last) && is_bare(&term) && term.is(Span),
            [.., run, tool] => {
                run.text.eq_ignore_ascii_case("run") && tool.start < term.start && is_task_of(tool)
            }
            _ => false,
        };
        let untagged = Term {
            tags: Tags::NONE,
            ..term
        };
        match compound {
            [_] if term.is(Stop | Bar) || set::TICK.has(&term) => {}
            [_] if goes_on => {
                let start = words.pop().map_or(term.start, |last| last.start);
                words.push(Term {
                    text: &text[start..end],
                    tags: Span.into(),
                    start,
                    end,
                    ..term
                });
            }
            [_] if term.is(Span | Quote) => words.push(term),
            [_] => words.extend(term.text.split_whitespace().map(|it| word(it, &term))),
            _ => words.extend(
                text[term.start..end]
                    .split_whitespace()
                    .map(|it| word(it, &untagged)),
            ),
        }
    }
    tag_commands(&mut words);
    table::REMARK.rewrite(&mut words, Scene::EMPTY);
    words
}

fn tag_commands(words: &mut [Term<'_>]) {
    for at in 0..words.len() {
        if words[at].is(Span) {
            let (code, is_run) = (
                words[at].text,
                table::SAID_TO_BE_RUN.at(words, at, Scene::EMPTY).is_some(),
            );
            let is_script = code.ends_with(".sh") && !code.contains(' ')
                || is_run && commands::can_be_script(code);
            let is_known = commands::is_task(code)
                || abide_judge::knows_program(code)
                || code.contains(" && ");
            let is_task = is_script || is_known || is_run && commands::can_be_command(code);
            words[at].tags = [(is_run, Ran), (is_task, Task)]
                .iter()
                .filter(|it| it.0)
                .fold(words[at].tags, |all, it| all | it.1);
        }
    }
}

/// Each name in "the `qa` agent" or "the planner and architect agents", with its index.
pub(super) fn agents<'w, 'a>(words: &'w [Term<'a>]) -> impl Iterator<Item = (usize, &'a str)> + 'w {
    let count = if set::AGENT_SIGN.any(words) {
        words.len()
    } else {
        0
    };
    let places = (0..count).filter(|at| table::AGENT_NAME.at(words, *at, Scene::EMPTY).is_some());
    places.map(|at| (at, words[at].text.trim_start_matches('@')))
}
