//! Runs the linters that the user trusts. Even a well-known one runs a repository's code: its settings, its build.

use std::time::Instant;

use abide_core::check::Linter;
use abide_core::{Check, Judgment, Rule, Subject, Unchecked};
use abide_judge::{Judge, Linters};

use crate::judging::UNTRUSTED;
use crate::rules::rubrics::RUBRIC;
use crate::rules::shared::title;
use crate::{Engine, Grant};

impl Engine {
    /// Whether the linter of `rule` would be run.
    pub(super) fn may_lint(&self, rule: &Rule) -> bool {
        self.root().is_some() && grant(rule).is_some_and(|grant| self.trusts(&grant))
    }

    pub(crate) async fn run_linters(
        &self,
        subject: &Subject,
        rules: &[&Rule],
        deadline: Instant,
    ) -> Judgment {
        let (trusted, others): (Vec<&Rule>, Vec<&Rule>) =
            rules.iter().copied().partition(|rule| self.may_lint(rule));
        let (mut judgment, reason) = match self.root() {
            Some(root) => (
                Linters::new(root).judge(subject, &trusted, deadline).await,
                UNTRUSTED,
            ),
            None => (Judgment::default(), "a linter needs a repository on disk"),
        };
        judgment
            .unchecked
            .extend(others.iter().map(|rule| Unchecked::rule(&rule.id, reason)));
        judgment
    }

    pub(crate) fn linter_grants(&self) -> Vec<Grant> {
        self.current_policy()
            .rules
            .iter()
            .filter_map(grant)
            .collect()
    }
}

fn grant(rule: &Rule) -> Option<Grant> {
    let Check::Lint(check) = &rule.check else {
        return None;
    };
    let power = match check.linter {
        _ if !check.command.is_empty() => format!("run the command {:?}", check.command),
        Some(Linter::Clippy) => "run clippy, which runs the repository's build scripts".into(),
        linter => format!(
            "run {}, with the repository's own copy and settings",
            linter?.name()
        ),
    };
    let file = rule.source.shared.as_deref().map_or(RUBRIC.into(), title);
    Some(Grant::new(file, power))
}
