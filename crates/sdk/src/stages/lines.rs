//! Counts and looks up lines of text.

use std::collections::HashMap;

use abide_core::{Change, Verdict};

/// How often each line stands in a text, without its indentation.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines<'a>(HashMap<&'a str, usize>);

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        text.lines().collect()
    }

    pub fn count(&self, line: &str) -> usize {
        self.0.get(line.trim()).copied().unwrap_or(0)
    }

    /// Uses up one of `line`, if there is one.
    pub fn take(&mut self, line: &str) -> bool {
        self.0
            .get_mut(line.trim())
            .filter(|count| **count > 0)
            .map(|count| *count -= 1)
            .is_some()
    }

    /// The lines that stand here more often than in `other`, each as many times more.
    pub fn beyond(&self, other: &Lines) -> impl Iterator<Item = &'a str> {
        self.0.iter().flat_map(|(line, count)| {
            std::iter::repeat_n(*line, count.saturating_sub(other.count(line)))
        })
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }
}

impl<'a> FromIterator<&'a str> for Lines<'a> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(lines: I) -> Self {
        let mut counts = HashMap::new();
        for line in lines
            .into_iter()
            .map(str::trim)
            .filter(|line| !line.is_empty())
        {
            *counts.entry(line).or_default() += 1;
        }
        Self(counts)
    }
}

/// The new lines of changed files, to look up those that verdicts name.
pub(super) struct SourceLines<'a>(
    HashMap<&'a str, (&'a Change, std::cell::OnceCell<Vec<&'a str>>)>,
);

impl<'a> SourceLines<'a> {
    pub fn new(changes: &'a [Change]) -> Self {
        Self(
            changes
                .iter()
                .map(|change| (change.path(), (change, Default::default())))
                .collect(),
        )
    }

    pub fn of(&self, verdict: &Verdict) -> Option<&'a str> {
        self.above(verdict, 0)
    }

    /// The line that stands `distance` above the verdict's.
    pub fn above(&self, verdict: &Verdict, distance: usize) -> Option<&'a str> {
        let (change, lines) = self.0.get(verdict.file.as_deref()?)?;
        let lines = lines.get_or_init(|| change.after().unwrap_or_default().lines().collect());
        lines.get(verdict.line?.checked_sub(1 + distance)?).copied()
    }
}
