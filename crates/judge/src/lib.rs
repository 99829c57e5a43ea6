//! The judges that decide whether a change or a command breaks a rule.

pub mod foreign;
pub mod gates;
mod heuristic;
mod human_language;
mod judge;
#[cfg(feature = "linter")]
mod linter;
pub mod model;
#[cfg(any(feature = "linter", feature = "model"))]
mod process;
pub mod programs;
pub mod secrets;
mod shell;
mod syntax;
#[cfg(feature = "model")]
mod version;

use std::time::Instant;

use abide_core::{Check, Judgment, Rule, Subject};
use async_trait::async_trait;
pub use heuristic::{aliases, is_manifest};
pub use judge::Judge;
#[cfg(feature = "linter")]
pub use linter::Linters;
#[cfg(any(feature = "linter", feature = "model"))]
pub use process::command_for;
pub use programs::knows_program;
pub use shell::{Cleaning, Deed, deeds, spares_folders};
pub use shell::{
    CommandPattern, PatternError, dialect_of, keeps_tree, message_files, open_scripts, parse_shell,
    parse_shell_as, shell_spans, stages, switches_branch,
};
pub use syntax::{OUT_OF_TIME, TOO_LARGE};
#[cfg(feature = "model")]
pub use version::version_of;

/// Decides the exact checks, in process.
///
/// It keeps the patterns that it compiles, so share one between files and threads.
#[derive(Default)]
pub struct Heuristic {
    cache: heuristic::Cache,
}

impl Heuristic {
    /// [`Judge::judge`] without an executor.
    pub fn decide(&self, subject: &Subject, rules: &[&Rule], deadline: Instant) -> Judgment {
        let mut judgment = shell::decide(subject, rules);
        judgment.merge(shell::decide_actions(subject, rules));
        heuristic::excuse_line(&self.cache, subject, rules, &mut judgment);
        judgment.merge(heuristic::decide(&self.cache, subject, rules, deadline));
        judgment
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

/// What is wrong with a rule's check and examples.
pub fn validate(rule: &Rule) -> Vec<String> {
    if let Check::Model(check) = &rule.check {
        let of_trigger = match rule.exact_part() {
            Some(trigger) if trigger.check.is_exact() && !trigger.check.is_gate() => {
                validate(&trigger)
            }
            Some(_) => vec!["a `trigger` is an exact check on a change or a command".into()],
            None => Vec::new(),
        };
        return check
            .question
            .problem()
            .into_iter()
            .map(String::from)
            .chain(of_trigger)
            .collect();
    }
    let unless = rule
        .unless
        .iter()
        .filter_map(|it| regex::Regex::new(it).err());
    [
        unless.map(|error| format!("`unless`: {error}")).collect(),
        heuristic::validate(rule),
        shell::validate(rule),
        gates::validate(rule),
    ]
    .concat()
}
