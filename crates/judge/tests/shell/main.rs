//! Shell lines, through `parse_shell` and the heuristic judge.

mod actions;
mod commands;
mod commits;
mod dialects;
mod effects;
mod powershell;
mod programs;
mod properties;
mod runners;
mod scripts;
mod stock;
mod structure;

use std::time::Instant;

use abide_core::shell::ShellLine;
use abide_core::{Band, Judgment, Moment, Rule, Subject, build};
use abide_judge::{Heuristic, parse_shell};
use serde_json::{Value, json};

fn parse(line: &str) -> ShellLine {
    parse_shell(line, &["rtk".into(), "rtk proxy".into()])
}

fn rule(check: Value) -> Rule {
    serde_json::from_value(
        json!({"id": "r", "text": "A rule.", "source": {"path": "AGENTS.md"}, "check": check}),
    )
    .unwrap()
}

/// Judges a line at the root of `/repo`, on the branch `work`.
fn judge(rule: &Rule, line: &str) -> Judgment {
    let (shell, branch, root) = (Some(parse(line)), Some("work".into()), Some("/repo".into()));
    Heuristic::default().decide(
        &build!(Subject {
            moment: Moment::Call,
            shell,
            branch,
            root
        }),
        &[rule],
        Instant::now(),
    )
}

/// Reports every row that is wrong, not only the first.
#[track_caller]
fn assert_table<T: PartialEq + std::fmt::Debug>(
    rows: impl IntoIterator<Item = (&'static str, T)>,
    actual: impl Fn(&str) -> T,
) {
    let results = rows
        .into_iter()
        .map(|(line, expected)| (line, actual(line), expected));
    let wrong = results.filter(|(_, actual, expected)| actual != expected);
    let wrong: Vec<String> = wrong
        .map(|(line, actual, expected)| format!("{line:?}: {actual:?}, not {expected:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[track_caller]
fn assert_rule(rule: &Rule, fire: &[&'static str], pass: &[&'static str]) {
    let rows = fire
        .iter()
        .map(|line| (*line, true))
        .chain(pass.iter().map(|line| (*line, false)));
    assert_table(rows, |line| {
        judge(rule, line)
            .verdicts
            .iter()
            .any(|verdict| verdict.band == Band::Act)
    });
}
