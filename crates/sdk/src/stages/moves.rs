//! Old code that only changed its place: a renamed file, or lines that left another one.

use std::collections::HashMap;

use abide_core::{Band, Change, Verdict};

use crate::workspace::Content;
use crate::workspace::snapshot::Difference;

/// Limit (turns): Deleted times created files, to find renames. Past it, only files that kept their text or their name
/// are paired.
const MAX_PAIRS: usize = 10_000;

/// How often each line stands in a text, without its indentation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lines<'a>(HashMap<&'a str, usize>);

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        text.lines().collect()
    }

    pub fn count(&self, line: &str) -> usize {
        self.0.get(line.trim()).copied().unwrap_or(0)
    }

    /// Uses up one of `line`, if there is one.
    pub fn take(&mut self, line: &str) -> bool {
        self.0.get_mut(line.trim()).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }

    /// The lines that stand here more often than in `other`, each as many times more.
    pub fn beyond(&self, other: &Lines) -> impl Iterator<Item = &'a str> {
        self.0.iter().flat_map(|(line, count)| std::iter::repeat_n(*line, count.saturating_sub(other.count(line))))
    }

    fn total(&self) -> usize {
        self.0.values().sum()
    }
}

impl<'a> FromIterator<&'a str> for Lines<'a> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(lines: I) -> Self {
        let mut counts = HashMap::new();
        for line in lines.into_iter().map(str::trim).filter(|line| !line.is_empty()) {
            *counts.entry(line).or_default() += 1;
        }
        Self(counts)
    }
}

/// Gives each created file that continues a deleted one the old text of that file, as git does for a rename.
pub(crate) fn follow_renames<'a>(files: impl IntoIterator<Item = &'a mut Difference>) {
    let (mut created, mut deleted) = (Vec::new(), Vec::new());
    for file in files {
        match (&file.before, &file.after) {
            (Content::Absent, Content::Text(_)) => created.push(file),
            (Content::Text(_), Content::Absent) => deleted.push(file),
            _ => {}
        }
    }
    let thorough = created.len() * deleted.len() <= MAX_PAIRS;
    let name = |path: &'_ str| path.rsplit('/').next().map(String::from);
    let old: Vec<Lines> = deleted.iter().map(|file| Lines::of(file.before.text().unwrap_or_default())).collect();
    let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
    deleted.iter().enumerate().for_each(|(index, file)| by_name.entry(name(&file.path)).or_default().push(index));
    let by_text: HashMap<_, usize> =
        deleted.iter().enumerate().map(|(index, file)| (file.before.text(), index)).collect();

    let mut taken = vec![false; deleted.len()];
    let mut pairs = Vec::new();
    for (new_index, file) in created.iter().enumerate() {
        let new = Lines::of(file.after.text().unwrap_or_default());
        let likely =
            by_text.get(&file.after.text()).into_iter().chain(by_name.get(&name(&file.path)).into_iter().flatten());
        let candidates = likely.copied().chain(0..if thorough { deleted.len() } else { 0 });
        let shared = |index: usize| new.total() - new.beyond(&old[index]).count();
        let alike = |index: &usize| !taken[*index] && 2 * shared(*index) > new.total().max(old[*index].total());
        if let Some(index) = candidates.filter(alike).max_by_key(|index| shared(*index)) {
            taken[index] = true;
            pairs.push((new_index, index));
        }
    }
    for (new_index, index) in pairs {
        created[new_index].before = deleted[index].before.clone();
        // Its lines went to the new name, so they cannot have moved elsewhere too.
        deleted[index].before = Content::of(String::new());
    }
}

/// The lines that `changes` take out of their files for good.
pub(crate) fn departed<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Lines<'a> {
    let gone = |change: &'a Change| {
        let after = Lines::of(change.after().unwrap_or_default());
        Lines::of(change.before().unwrap_or_default()).beyond(&after).collect::<Vec<_>>()
    };
    changes.into_iter().flat_map(gone).collect()
}

/// Drops each verdict on a line that left another place, as many times as it left. `is_about_line` tells the rules
/// that a line breaks wherever it stands from those, like a limit, that it breaks only where it has come to be.
pub(crate) fn excuse_moved(
    verdicts: &mut Vec<Verdict>,
    changes: &[Change],
    departed: &Lines,
    is_about_line: impl Fn(&Verdict) -> bool,
) {
    let mut credit: HashMap<String, Lines> = HashMap::new();
    let source = SourceLines::new(changes);
    verdicts.retain(|verdict| {
        let line = source.of(verdict).filter(|line| verdict.band != Band::Clear && departed.count(line) > 0);
        !line.is_some_and(|line| {
            is_about_line(verdict)
                && credit.entry(verdict.rule_id.clone()).or_insert_with(|| departed.clone()).take(line)
        })
    });
}

/// The new lines of changed files, to look up those that verdicts name.
pub(crate) struct SourceLines<'a>(HashMap<&'a str, (&'a Change, std::cell::OnceCell<Vec<&'a str>>)>);

impl<'a> SourceLines<'a> {
    pub fn new(changes: &'a [Change]) -> Self {
        Self(changes.iter().map(|change| (change.path(), (change, Default::default()))).collect())
    }

    pub fn change(&self, verdict: &Verdict) -> Option<&'a Change> {
        Some(self.0.get(verdict.file.as_deref()?)?.0)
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

/// Whether a rule is broken by a line as such.
pub(crate) fn judges_lines(rule: &abide_core::Rule) -> bool {
    use abide_core::Check;
    use abide_core::check::{Measure, Mode};
    match &rule.check {
        Check::Code(check) => check.mode == Mode::Ban,
        Check::Text(check) => check.mode == Mode::Ban,
        Check::Size(check) => check.measure != Measure::FileLines,
        check => check.reads_content(),
    }
}
