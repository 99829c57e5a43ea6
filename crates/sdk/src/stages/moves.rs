//! Old code that only changed its place: a renamed file, or lines that left another one.

use std::collections::HashMap;

use abide_core::check::{Measure, Mode};
use abide_core::{Change, Check, Rule, Verdict};

use super::lines::{Lines, SourceLines};
use super::reason::{Reason, Reasons};
use super::{Case, Occasion};
use crate::workspace::Content;
use crate::workspace::snapshot::Difference;

/// Limit (turns): Deleted times created files, to find renames. Past it, only files that kept their text or their name
/// are paired.
const MAX_PAIRS: usize = 10_000;

/// A line that left another place is not new, as many times as it left.
pub(super) fn moved(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let changes = &case.subject.changes;
    let departed = match case.occasion {
        Occasion::Edit => departed_before(case.turn(), changes),
        _ => departed(changes),
    };
    let source = SourceLines::new(changes);
    let mut credit: HashMap<&str, Lines> = HashMap::new();
    Reason::dropped("the line was there before").for_each(verdicts, |verdict| {
        let Some(line) = source.of(verdict).filter(|line| departed.count(line) > 0) else {
            return false;
        };
        let Some(rule) = case.rule(verdict).filter(|rule| judges_lines(rule)) else {
            return false;
        };
        credit
            .entry(&rule.id)
            .or_insert_with(|| departed.clone())
            .take(line)
    })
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
    let old: Vec<Lines> = deleted
        .iter()
        .map(|file| Lines::of(file.before.text().unwrap_or_default()))
        .collect();
    let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
    deleted
        .iter()
        .enumerate()
        .for_each(|(index, file)| by_name.entry(name(&file.path)).or_default().push(index));
    let by_text: HashMap<_, usize> = deleted
        .iter()
        .enumerate()
        .map(|(index, file)| (file.before.text(), index))
        .collect();

    let mut taken = vec![false; deleted.len()];
    let mut pairs = Vec::new();
    for (new_index, file) in created.iter().enumerate() {
        let new = Lines::of(file.after.text().unwrap_or_default());
        let likely = by_text
            .get(&file.after.text())
            .into_iter()
            .chain(by_name.get(&name(&file.path)).into_iter().flatten());
        let candidates = likely
            .copied()
            .chain(0..if thorough { deleted.len() } else { 0 });
        let shared = |index: usize| new.total() - new.beyond(&old[index]).count();
        let alike = |index: &usize| {
            !taken[*index] && 2 * shared(*index) > new.total().max(old[*index].total())
        };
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
fn departed<'a>(changes: &'a [Change]) -> Lines<'a> {
    let gone = |change: &'a Change| {
        let after = Lines::of(change.after().unwrap_or_default());
        Lines::of(change.before().unwrap_or_default())
            .beyond(&after)
            .collect::<Vec<_>>()
    };
    changes.iter().flat_map(gone).collect()
}

/// The lines that have left their files in this turn and that no earlier edit has put down again.
fn departed_before<'a>(turn: &'a [Change], edit: &'a [Change]) -> Lines<'a> {
    let present =
        |change: &'a Change| match edit.iter().find(|edited| edited.path() == change.path()) {
            Some(edited) if edited.after().is_some() => edited.before(),
            _ => change.after(),
        };
    let lines = |texts: Vec<Option<&'a str>>| {
        texts
            .into_iter()
            .flatten()
            .flat_map(str::lines)
            .collect::<Lines>()
    };
    let (then, now) = (
        lines(turn.iter().map(Change::before).collect()),
        lines(turn.iter().map(present).collect()),
    );
    then.beyond(&now).collect()
}

/// Whether a line breaks the rule wherever it stands. A limit on a file it breaks only where it has come to be.
fn judges_lines(rule: &Rule) -> bool {
    match &rule.check {
        Check::Code(check) => check.mode == Mode::Ban,
        Check::Text(check) => check.mode == Mode::Ban,
        Check::Size(check) => check.measure != Measure::FileLines,
        check => check.reads_content(),
    }
}
