//! The old or the new text of a change, by lines. Lines count from 0.

use std::cell::OnceCell;
use std::ops::Range;

use abide_core::{Change, Hunk};

/// Limit (files): Unchanged lines on each side of a change that are searched with it, for a match over several lines.
const CONTEXT_LINES: usize = 2;

/// Limit (files): Bytes of a file that a regular expression searches whole.
const MAX_SEARCHED_WHOLE: usize = 64 << 10;

/// Limit (files): Unchanged lines on each side of a change over which a match may run, in a file too large to search whole.
const REACH_LINES: usize = 50;

/// One text of a change.
pub(super) struct Side<'a> {
    pub text: &'a str,
    /// This side's lines of each hunk.
    pub hunks: Vec<Range<usize>>,
    /// How many lines are changed before each hunk, and after the last.
    changed_before: Vec<usize>,
    line_starts: Vec<usize>,
    changed_text: OnceCell<String>,
    lowered_focus: OnceCell<String>,
}

impl<'a> Side<'a> {
    pub fn before(change: &'a Change) -> Self {
        Self::new(change.before(), change.hunks(), |hunk| hunk.removed.clone())
    }

    pub fn after(change: &'a Change) -> Self {
        Self::new(change.after(), change.hunks(), |hunk| hunk.added.clone())
    }

    fn new(text: Option<&'a str>, hunks: &[Hunk], lines: fn(&Hunk) -> Range<usize>) -> Self {
        let text = text.unwrap_or_default();
        let hunks: Vec<_> = hunks.iter().map(lines).collect();
        let mut changed_before = vec![0];
        hunks
            .iter()
            .enumerate()
            .for_each(|(index, hunk)| changed_before.push(changed_before[index] + hunk.len()));
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let line_starts = std::iter::once(0)
            .chain(after_breaks)
            .filter(|start| *start < text.len())
            .collect();
        Self {
            text,
            hunks,
            changed_before,
            line_starts,
            changed_text: OnceCell::new(),
            lowered_focus: OnceCell::new(),
        }
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// Where `line` starts, or the end of the text.
    pub fn start_of(&self, line: usize) -> usize {
        self.line_starts
            .get(line)
            .copied()
            .unwrap_or(self.text.len())
    }

    /// The text of `line`, without its end.
    pub fn line(&self, line: usize) -> &'a str {
        self.text[self.start_of(line)..self.start_of(line + 1)].trim_end_matches('\n')
    }

    /// The lines that `bytes` lies on.
    pub fn lines_of(&self, bytes: &Range<usize>) -> Range<usize> {
        let line_at = |at: usize| {
            self.line_starts
                .partition_point(|start| *start <= at)
                .saturating_sub(1)
        };
        line_at(bytes.start)..line_at(bytes.end.saturating_sub(1).max(bytes.start)) + 1
    }

    /// The first hunk that changes one of `lines`, or changes something between two of them.
    pub fn hunk_in(&self, lines: &Range<usize>) -> Option<usize> {
        let index = self.hunks.partition_point(|hunk| hunk.end <= lines.start);
        self.hunks
            .get(index)
            .is_some_and(|hunk| hunk.start < lines.end)
            .then_some(index)
    }

    /// The place of `line` among the unchanged lines, which is the same on both sides. `None` if it is changed.
    pub fn rank(&self, line: usize) -> Option<usize> {
        let index = self.hunks.partition_point(|hunk| hunk.end <= line);
        self.hunks
            .get(index)
            .is_none_or(|hunk| line < hunk.start)
            .then(|| line - self.changed_before[index])
    }

    /// The changed lines, joined.
    pub fn changed_text(&self) -> &str {
        let text_of =
            |hunk: &Range<usize>| &self.text[self.start_of(hunk.start)..self.start_of(hunk.end)];
        self.changed_text
            .get_or_init(|| self.hunks.iter().map(text_of).collect())
    }

    /// The bytes of the hunks and the lines around them, in order and apart.
    pub fn focus(&self) -> Vec<Range<usize>> {
        self.around_hunks(CONTEXT_LINES)
    }

    /// The same, with as many lines as a match in the focus may take in.
    pub fn reach(&self) -> Vec<Range<usize>> {
        match self.text.len() {
            ..=MAX_SEARCHED_WHOLE => Vec::from_iter(std::iter::once(0..self.text.len())),
            _ => self.around_hunks(REACH_LINES),
        }
    }

    fn around_hunks(&self, lines: usize) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for hunk in &self.hunks {
            let start = self.start_of(hunk.start.saturating_sub(lines));
            let end = self.start_of(hunk.end + lines);
            match ranges.last_mut() {
                Some(last) if last.end >= start => last.end = end,
                _ => ranges.push(start..end),
            }
        }
        ranges
    }

    /// The text of the focus, in ASCII lower case.
    pub fn lowered_focus(&self) -> &str {
        let lowered = |range: Range<usize>| self.text[range].to_ascii_lowercase();
        self.lowered_focus
            .get_or_init(|| self.focus().into_iter().map(lowered).collect())
    }
}
