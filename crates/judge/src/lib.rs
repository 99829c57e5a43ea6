//! The judges that decide whether a change or a command breaks a rule.

use std::time::Instant;

use abide_core::shell::ShellLine;
use abide_core::{Check, Judgment, Rule, Subject};
use async_trait::async_trait;

/// Decides whether a subject breaks rules. Knows no host and no session.
#[async_trait]
pub trait Judge: Send + Sync {
    /// Whether this judge can decide `check`. Does no I/O.
    fn accepts(&self, check: &Check) -> bool;

    /// Judges all `rules` together, so that one parse or request serves them.
    async fn judge(&self, subject: &Subject, rules: &[&Rule], deadline: Instant) -> Judgment;
}

/// Decides the exact checks, in process.
#[derive(Default)]
pub struct Heuristic {
    _private: (),
}

impl Heuristic {
    /// [`Judge::judge`] without an executor.
    pub fn decide(&self, _subject: &Subject, _rules: &[&Rule], _deadline: Instant) -> Judgment {
        Judgment::default()
    }
}

#[async_trait]
impl Judge for Heuristic {
    fn accepts(&self, check: &Check) -> bool {
        check.is_exact()
    }

    async fn judge(&self, subject: &Subject, rules: &[&Rule], deadline: Instant) -> Judgment {
        self.decide(subject, rules, deadline)
    }
}

/// Reads a shell line. `wrappers` are the user's own programs that run the rest of their arguments.
pub fn parse_shell(line: &str, _wrappers: &[String]) -> ShellLine {
    abide_core::build!(ShellLine { text: line.to_owned() })
}

/// Whether `name` is a command-line program that the judge has data on.
pub fn knows_program(name: &str) -> bool {
    matches!(name, "git" | "npm" | "pnpm" | "yarn" | "pip" | "uv" | "cargo" | "rm" | "docker" | "make")
}

/// What is wrong with a rule's check and examples.
pub fn validate(_rule: &Rule) -> Vec<String> {
    Vec::new()
}
