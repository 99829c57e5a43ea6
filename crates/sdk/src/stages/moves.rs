//! Old code that only changed its place: a renamed file, or lines that left another one.

use std::collections::{BTreeSet, HashMap};

use abide_core::check::{Measure, Mode};
use abide_core::{Change, Check, Rule, Verdict};

use super::lines::{Lines, SourceLines};
use super::reason::{Reason, Reasons};
use super::{Case, Occasion};
use crate::workspace::Content;
use crate::workspace::snapshot::Difference;

/// Limit (turns): Deleted times created files, to find renames. Past it, only files that share their text, their name
/// or a rare line are paired.
const MAX_PAIRS: usize = 10_000;

/// How many of the files with the same text, name or line are compared then.
const LIKELY: usize = 4;

/// A line that left another place is not new, as many times as it left.
pub(super) fn moved(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let changes = &case.subject.changes;
    let source = SourceLines::new(changes);
    let lines = verdicts.iter().filter_map(|verdict| source.of(verdict));
    let named: BTreeSet<&str> = lines.map(str::trim).collect();
    let departed = match case.occasion {
        _ if named.is_empty() => Lines::default(),
        Occasion::Edit => departed_before(case.turn(), changes, &named),
        _ => departed(changes, &named),
    };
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
    let old: Vec<Lines> = deleted
        .iter()
        .map(|file| Lines::of(file.before.text().unwrap_or_default()))
        .collect();
    let mut holders: HashMap<Mark, Vec<usize>> = HashMap::new();
    for (index, file) in deleted.iter().enumerate().filter(|_| !thorough) {
        for mark in marks(&file.path, &file.before) {
            holders.entry(mark).or_default().push(index);
        }
    }

    let mut taken = vec![false; deleted.len()];
    let mut pairs = Vec::new();
    for (new_index, file) in created.iter().enumerate() {
        let new = Lines::of(file.after.text().unwrap_or_default());
        let candidates: Vec<usize> = if thorough {
            (0..deleted.len()).collect()
        } else {
            let marks =
                marks(&file.path, &file.after).filter_map(|mark| Some((mark, holders.get(&mark)?)));
            let (lines, whole): (Vec<_>, Vec<_>) =
                marks.partition(|(mark, _)| matches!(mark, Mark::Line(_)));
            let rarest = lines.into_iter().min_by_key(|(_, files)| files.len());
            let lists = whole
                .into_iter()
                .chain(rarest)
                .map(|(_, files)| files.iter().copied());
            lists
                .flat_map(|files| files.filter(|index| !taken[*index]).take(LIKELY))
                .collect()
        };
        let shared = |index: usize| new.total() - new.beyond(&old[index]).count();
        let alike = |index: &usize| {
            !taken[*index] && 2 * shared(*index) > new.total().max(old[*index].total())
        };
        if let Some(index) = candidates
            .into_iter()
            .filter(alike)
            .max_by_key(|index| shared(*index))
        {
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

/// What a file may be known by after a move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mark<'a> {
    Text(&'a str),
    /// Its name, with or without its folder's.
    Name(&'a str),
    Line(&'a str),
}

fn marks<'a>(path: &'a str, content: &'a Content) -> impl Iterator<Item = Mark<'a>> {
    let text = content.text().unwrap_or_default();
    let end = |parts: usize| {
        path.rmatch_indices('/')
            .nth(parts)
            .map_or(path, |(at, _)| &path[at + 1..])
    };
    let lines = text.lines().map(|line| Mark::Line(line.trim()));
    [Mark::Text(text), Mark::Name(end(1)), Mark::Name(end(0))]
        .into_iter()
        .chain(lines)
}

/// Counting all lines of large files would take longer than judging them.
fn count<'a>(texts: impl IntoIterator<Item = &'a str>, named: &BTreeSet<&str>) -> Lines<'a> {
    let lines = texts.into_iter().flat_map(str::lines);
    lines.filter(|line| named.contains(line.trim())).collect()
}

/// Those of the `named` lines that `changes` take out of their files for good.
fn departed<'a>(changes: &'a [Change], named: &BTreeSet<&str>) -> Lines<'a> {
    let gone = |change: &'a Change| {
        count(change.before(), named)
            .beyond(&count(change.after(), named))
            .collect::<Vec<_>>()
    };
    changes.iter().flat_map(gone).collect()
}

/// Those that have left their files in this turn and that no earlier edit has put down again.
fn departed_before<'a>(
    turn: &'a [Change],
    edit: &'a [Change],
    named: &BTreeSet<&str>,
) -> Lines<'a> {
    let present =
        |change: &'a Change| match edit.iter().find(|edited| edited.path() == change.path()) {
            Some(edited) if edited.after().is_some() => edited.before(),
            _ => change.after(),
        };
    let then = count(turn.iter().filter_map(Change::before), named);
    if then.total() == 0 {
        return then;
    }
    let now = count(turn.iter().filter_map(present), named);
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
