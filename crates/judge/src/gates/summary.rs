//! What test runners, compilers and linters say of their own result.
//!
//! A script may start any tool, so every output is held against the `reports` of all programs.

use std::borrow::Cow;

use regex::{Regex, RegexBuilder};

use crate::programs::{
    ERROR, FAILED, FINISHED, MISSING, NO_TESTS, PASSED, PASSED_TITLE, TESTS_PASSED,
};

const PLACE: &str = r#"([\w./@-]+\.[a-z]{1,5})(?::|\(|", line )(\d{1,7})\b"#;

/// An output names more places than this only in stack traces.
const MAX_PLACES: usize = 50;

/// What an output shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shown {
    Pass,
    Failure,
    NoTests,
    Nothing,
}

fn any_of(patterns: &[&str]) -> Regex {
    let pattern = patterns
        .iter()
        .map(|it| format!("(?:{it})"))
        .collect::<Vec<_>>()
        .join("|");
    // ASCII classes compile thirty times faster. `\S` and `.` must still take any character.
    let pattern = pattern
        .replace(r"\b", r"(?-u:\b)")
        .replace(r"\w", "[0-9a-z_]")
        .replace(r"\d", "[0-9]");
    RegexBuilder::new(&pattern)
        .multi_line(true)
        .case_insensitive(true)
        .build()
        .expect("the patterns are tested")
}

/// The text without colours and carriage returns.
pub(super) fn plain(output: &str) -> Cow<'_, str> {
    if !output.contains(['\x1b', '\r']) {
        return output.into();
    }
    any_of(&[r"\x1b\[[0-9;?]*[a-z]", r"\r$"])
        .replace_all(output, "")
        .replace('\r', "\n")
        .into()
}

pub(super) fn ran_no_test(output: &str, runs_tests: bool) -> bool {
    (any_of(NO_TESTS).is_match(output) || (runs_tests && has_only_idle_tasks(output)))
        && !any_of(TESTS_PASSED).is_match(output)
}

/// Gradle counts no tests. It names each module's test task, and says which had nothing to do.
fn has_only_idle_tasks(output: &str) -> bool {
    let tasks = output
        .lines()
        .filter_map(|line| line.strip_prefix("> Task ")?.rsplit(':').next());
    let tasks = tasks.map(|task| task.split_once(' ').unwrap_or((task, "")));
    let mut tests = tasks
        .filter(|(name, _)| *name == "test" || name.ends_with("Test"))
        .peekable();
    tests.peek().is_some() && tests.all(|(_, end)| matches!(end.trim(), "NO-SOURCE" | "SKIPPED"))
}

/// A test runner has not passed just because it has finished compiling.
pub(super) fn shown(output: &str, runs_tests: bool) -> Shown {
    if shows_failure(output) {
        Shown::Failure
    } else if ran_no_test(output, runs_tests) {
        Shown::NoTests
    } else if any_of(
        &[
            TESTS_PASSED,
            PASSED,
            if runs_tests { &[] } else { FINISHED },
        ]
        .concat(),
    )
    .is_match(output)
    {
        Shown::Pass
    } else {
        Shown::Nothing
    }
}

fn shows_failure(output: &str) -> bool {
    if !any_of(&[FAILED, ERROR].concat()).is_match(output) {
        return false;
    }
    let output = any_of(PASSED_TITLE).replace_all(output, "");
    let tally = any_of(TESTS_PASSED)
        .find_iter(&output)
        .last()
        .map_or(0, |found| found.start());
    let from_tally = &output[output[..tally].rfind('\n').unwrap_or(0)..];
    any_of(FAILED).is_match(&output) || any_of(ERROR).is_match(from_tally)
}

pub(super) fn is_missing(output: &str) -> bool {
    any_of(MISSING).is_match(output)
}

/// The first line that tells of a failure, or else the last one.
pub(super) fn finding(output: &str) -> Option<&str> {
    let first = any_of(&[FAILED, ERROR].concat())
        .find(output)
        .map(|found| line_at(output, found.start()));
    first
        .or_else(|| output.lines().rfind(|line| !line.trim().is_empty()))
        .map(str::trim)
}

pub(super) fn line_at(text: &str, offset: usize) -> &str {
    text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..]
        .lines()
        .next()
        .unwrap_or_default()
}

/// The files and lines that an output names, in order.
pub(super) fn places(output: &str) -> Vec<(String, usize)> {
    let place = |found: regex::Captures| {
        Some((
            found[1].trim_start_matches("./").to_owned(),
            found[2].parse().ok()?,
        ))
    };
    any_of(&[PLACE])
        .captures_iter(output)
        .take(MAX_PLACES)
        .filter_map(place)
        .collect()
}
