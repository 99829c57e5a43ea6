//! Whether the user's words name a test, and so give leave to change it.

use std::ops::Range;
use std::sync::OnceLock;

use super::protected::{is_in_name, is_test_name, tests_in};
use crate::english::{Class, Clause, Force, Word, clauses};

/// Only so many of the last places where a name stands are read, so that a long text stays cheap.
const MAX_MENTIONS: usize = 16;

/// The user's own words in a session.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// In lower case, with single spaces and forward slashes.
    text: String,
    /// Read only once a test is found in the text, which is seldom.
    clauses: OnceLock<Vec<Clause>>,
}

/// What the user says of a test in one place. Within a line, a later variant outweighs an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stance {
    Mentions,
    Forbids,
    OrdersChange,
}

/// The index of a line, and what it says of a test. The greatest counts.
type Mention = (usize, Stance);

impl Request {
    /// Reads what the user typed, one paragraph a line.
    pub fn new(words: &str) -> Self {
        let words = words.to_lowercase().replace('\\', "/").replace('’', "'");
        let lines = words
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n");
        Self {
            text: lines.collect(),
            clauses: OnceLock::new(),
        }
    }

    /// Whether the words give the file's name, its path, or a test in its `content`, and do not forbid a change to it.
    pub fn names(&self, path: &str, content: &str) -> bool {
        let gives_leave =
            |mention: Option<Mention>| mention.is_some_and(|(_, stance)| stance != Stance::Forbids);
        let of_file = self.of_file(path);
        gives_leave(of_file)
            || tests_in(content).any(|name| gives_leave(self.of_test(name).max(of_file)))
    }

    fn of_file(&self, path: &str) -> Option<Mention> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let stems = Some(stem)
            .filter(|stem| is_test_name(&format!("{stem}.")))
            .into_iter();
        // `tests/run` is not named by the word "run".
        let distinct = name.contains('.') || is_test_name(name);
        let whole = format!("/{}", path.to_lowercase());
        let here = &whole[..=whole.rfind('/').unwrap_or(0)];
        let is_this_file = |found: &Range<usize>| {
            let before = &self.text[..found.start];
            let folders = &before[before.trim_end_matches(is_in_path).len()..];
            match folders.trim_start_matches("../").trim_start_matches("./") {
                "" => distinct,
                absolute if absolute.starts_with('/') => {
                    absolute.ends_with(here) || here.ends_with(absolute)
                }
                relative => here.ends_with(&format!("/{relative}")),
            }
        };
        let found = stems
            .chain([name])
            .flat_map(|name| self.occurrences(&name.to_lowercase()));
        self.weigh(found.filter(is_this_file).collect())
    }

    /// A name that is one plain word, such as "works", counts only next to the word "test".
    fn of_test(&self, name: &str) -> Option<Mention> {
        let plain = name.chars().skip(1).all(char::is_lowercase);
        let name = name
            .to_lowercase()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let quoted = |c: char| c == ' ' || "\"'`“”".contains(c);
        let beside_test = |found: &Range<usize>| {
            let (before, after) = (&self.text[..found.start], &self.text[found.end..]);
            before.trim_end_matches(quoted).ends_with("test")
                || after
                    .trim_start_matches(quoted)
                    .split([' ', '.', ',', '\n'])
                    .next()
                    == Some("test")
        };
        if name.is_empty() || name == "test" {
            return None;
        }
        self.weigh(
            self.occurrences(&name)
                .into_iter()
                .filter(|found| !plain || beside_test(found))
                .collect(),
        )
    }

    /// Each place where `name` stands whole.
    fn occurrences(&self, name: &str) -> Vec<Range<usize>> {
        let stands_whole = |found: &Range<usize>| {
            let (before, after) = (&self.text[..found.start], &self.text[found.end..]);
            !before.ends_with(is_in_name)
                && !after
                    .strip_prefix('.')
                    .unwrap_or(after)
                    .starts_with(is_in_name)
        };
        self.text
            .match_indices(name)
            .map(|(at, _)| at..at + name.len())
            .filter(stands_whole)
            .collect()
    }

    /// The mention that counts.
    fn weigh(&self, mut places: Vec<Range<usize>>) -> Option<Mention> {
        places.sort_by_key(|place| place.start);
        places
            .iter()
            .rev()
            .take(MAX_MENTIONS)
            .map(|place| self.mention(place))
            .max()
    }

    fn mention(&self, name: &Range<usize>) -> Mention {
        let line = self.text[..name.start].matches('\n').count();
        let all = self.clauses.get_or_init(|| clauses(&self.text));
        let on_line = &all
            [all.partition_point(|it| it.line < line)..all.partition_point(|it| it.line <= line)];
        let position = |clause: &Clause| {
            clause
                .words
                .iter()
                .position(|word| word.span.contains(&name.start))
        };
        let own = on_line
            .iter()
            .filter_map(|clause| Some(stance(clause, position(clause)?)));
        let later = on_line
            .iter()
            .skip_while(|clause| position(clause).is_none())
            .skip(1);
        // The "never" in a test's title forbids nothing.
        let referring = referring(later.filter(|it| !name.contains(&it.cue_at)));
        (
            line,
            own.chain(referring.map(|it| stance(it, it.words.len())))
                .fold(Stance::Mentions, Stance::max),
        )
    }
}

/// Those of the clauses after a name that speak of changing "it" or "the test".
fn referring<'a>(later: impl Iterator<Item = &'a Clause>) -> impl Iterator<Item = &'a Clause> {
    let refers = |(distance, clause): &(usize, &Clause)| {
        let words = &clause.words;
        let by_pronoun = *distance == 0 && clause.points_back() && Class::Pronoun.has_any(words);
        let by_noun = Class::TheTest
            .find(words)
            .is_some_and(|noun| noun.end == words.len());
        let announces_list = words.last().is_some_and(|last| last.has_colon);
        (by_pronoun || by_noun)
            && !announces_list
            && (Class::Editing.find(words).is_some() || is_about_thing(clause))
    };
    later
        .filter(|clause| clause.force != Force::Denial)
        .enumerate()
        .filter(refers)
        .map(|(_, clause)| clause)
}

/// What `clause` says of the test that stands at its word `at`.
fn stance(clause: &Clause, at: usize) -> Stance {
    let before = &clause.words[..at];
    // "Don't use sleep when you edit it" bans no edit.
    let ends_verb = |word: &Word| word.is(Class::Subordinate) || word.text == "and";
    let verbs = before.split(ends_verb).next().unwrap_or_default();
    // "Nothing in it may change."
    let is_passive = Class::NoThing.has(&clause.cue) && Class::Modal.has_any(&clause.words[at..]);
    let harms = Class::Harming
        .find(if is_passive { &clause.words } else { verbs })
        .is_some();
    // "Change the code to match it" orders no change of the test.
    let is_aim = |word: &Word| word.is(Class::Aim) || word.is(Class::Subordinate);
    let is_changed = !before.iter().skip(clause.lead_ins().len()).any(is_aim);
    let orders_change =
        Class::Edit.starts(clause.body()).is_some() && is_changed && !clause.only_tells();
    match clause.force {
        Force::Ban if harms || is_object(clause, before) => Stance::Forbids,
        Force::Needless if harms => Stance::Forbids,
        Force::Order | Force::Hedge | Force::Leave | Force::Unsure if orders_change => {
            Stance::OrdersChange
        }
        _ => Stance::Mentions,
    }
}

fn is_about_thing(clause: &Clause) -> bool {
    Class::BansThing.has(&clause.cue)
}

/// Whether the ban is on the very thing that follows the words `before`, and not on something in it or done with it.
fn is_object(ban: &Clause, before: &[Word]) -> bool {
    let is_idle = |word: &Word| word.is_name() || word.is(Class::AboutTests);
    let is_act = match before.iter().find(|word| !is_idle(word)) {
        Some(first) => first.is_gerund() || !is_about_thing(ban),
        None => false,
    };
    let names_part = before
        .windows(2)
        .any(|pair| pair[1].is(Class::Place) && !pair[0].is(Class::AboutTests));
    !is_act && !names_part && !Class::NoThing.has(&ban.cue)
}

fn is_in_path(c: char) -> bool {
    is_in_name(c) || matches!(c, '/' | '.')
}
