//! Shell lines: how they are read, and the checks on them.

use abide_core::shell::ShellLine;
use abide_core::{Judgment, Rule, Subject};

/// Reads a shell line. `wrappers` are the user's own programs that run the rest of their arguments.
pub fn parse_shell(line: &str, _wrappers: &[String]) -> ShellLine {
    abide_core::build!(ShellLine { text: line.to_owned() })
}

/// Whether `name` is a command-line program that the judge has data on.
pub fn knows_program(name: &str) -> bool {
    matches!(name, "git" | "npm" | "pnpm" | "yarn" | "pip" | "uv" | "cargo" | "rm" | "docker" | "make")
}

/// Decides those of `rules` that are `command` or `commit` checks, and passes over the others.
pub(crate) fn decide(_subject: &Subject, _rules: &[&Rule]) -> Judgment {
    Judgment::default()
}

/// What is wrong with a `command` or `commit` check and its examples. Nothing for other checks.
pub(crate) fn validate(_rule: &Rule) -> Vec<String> {
    Vec::new()
}
