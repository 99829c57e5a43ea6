//! Finds the few paths in which a rule's wrong alarms gather.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use abide::{Globs, Rule};
use abide_core::text::shell_word;

/// Limit (commands): Paths that `calibrate` and `doctor` propose to exempt from one rule.
const MAX_GLOBS: usize = 3;

/// To exempt more of a rule's files is to switch it off.
const MOST_PERCENT: usize = 40;

/// The narrowest globs without which no more than `may_stay` of the `alarms` are left; none if there are no such.
/// Each alarm is the files of one commit or turn, and `files` are the repository's.
pub(crate) fn exclusions(
    rule: &Rule,
    alarms: &[Vec<String>],
    files: &[String],
    may_stay: usize,
) -> Vec<String> {
    let mut kept: Vec<&String> = files.iter().filter(|it| rule.concerns(it)).collect();
    let least = kept.len() - kept.len() * MOST_PERCENT / 100;
    let (mut left, mut chosen) = (alarms.to_vec(), Vec::new());
    while left.len() > may_stay {
        let candidates: BTreeSet<String> = left
            .iter()
            .flatten()
            .flat_map(|it| globs_around(it))
            .collect();
        let rank = |glob: String| {
            let globs = Globs::from_iter([&glob]);
            let hits = left
                .iter()
                .filter(|files| files.iter().any(|it| globs.matches(it)))
                .count();
            // One alarm shows no pattern.
            let size = (hits > 1).then(|| kept.iter().filter(|it| globs.matches(it)).count())?;
            (size > 0 && kept.len() - size >= least).then_some((
                hits,
                Reverse(size),
                glob.len(),
                glob,
            ))
        };
        let Some((.., glob)) = candidates
            .into_iter()
            .filter_map(rank)
            .max()
            .filter(|_| chosen.len() < MAX_GLOBS)
        else {
            return Vec::new();
        };
        let globs = Globs::from_iter([&glob]);
        kept.retain(|it| !globs.matches(it));
        left.iter_mut()
            .for_each(|files| files.retain(|it| !globs.matches(it)));
        left.retain(|files| !files.is_empty());
        chosen.push(glob);
    }
    chosen
}

/// The line that exempts `globs`, if there are any.
pub(crate) fn command(rule: &Rule, globs: &[String]) -> Option<String> {
    let words: Vec<_> = globs
        .iter()
        .map(|glob| shell_word(glob.strip_suffix("**").unwrap_or(glob)))
        .collect();
    (!words.is_empty()).then(|| format!("abide rule exclude {} {}", rule.id, words.join(" ")))
}

/// The file, each folder above it, and its kinds: `*.test.ts`, `*_test.go`, `*.md`.
fn globs_around(path: &str) -> Vec<String> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let folders = path
        .match_indices('/')
        .map(|(at, _)| format!("{}/**", &path[..at]));
    let kinds = name
        .match_indices(['.', '_'])
        .map(|(at, _)| format!("*{}", &name[at..]));
    let all = folders.chain(kinds).chain([path.to_owned()]);
    all.filter(|glob| !glob.starts_with('-') && !glob.contains(['[', '{', '?']))
        .collect()
}
