//! The judge of checks on the course of a session. Outside a session it has no facts, and says nothing.

mod confidence;
mod evidence;
mod output;
mod remind;
mod report;
mod runs;
mod selection;
mod summary;

use std::time::Instant;

use abide_core::gate::Facts;
use abide_core::shell::ShellLine;
use abide_core::{Check, Failure, Judgment, Rule, Subject, Unchecked, Verdict, build};
use async_trait::async_trait;
pub use evidence::needs_evidence;
pub use report::run_of_agent;
pub use runs::{run_of_command, went_well};

use crate::Judge;

/// Decides `evidence`, `output`, `remind` and `confidence` checks. A reminder that is due comes back as broken.
#[derive(Default)]
#[non_exhaustive]
pub struct Gates;

#[async_trait]
impl Judge for Gates {
    fn accepts(&self, check: &Check) -> bool {
        check.is_gate()
    }

    async fn judge(&self, subject: &Subject, rules: &[&Rule], _deadline: Instant) -> Judgment {
        let mut judgment = Judgment::default();
        let Some(facts) = &subject.facts else { return judgment };
        for rule in rules {
            match decide(rule, subject, facts) {
                Ok(verdicts) => judgment.verdicts.extend(verdicts),
                Err(reason) => judgment.unchecked.push(Unchecked::rule(&rule.id, reason)),
            }
        }
        judgment
    }
}

/// No verdict means that the rule does not apply.
fn decide(rule: &Rule, subject: &Subject, facts: &Facts) -> Result<Vec<Verdict>, String> {
    Ok(match &rule.check {
        Check::Evidence(check) => evidence::decide(rule, check, subject, facts).into_iter().collect(),
        Check::Output(check) => output::decide(rule, check, subject, facts)?.into_iter().collect(),
        Check::Remind(check) => {
            remind::is_due(rule, check, subject, facts).then(|| Verdict::broken(&rule.id)).into_iter().collect()
        }
        Check::Confidence(check) => confidence::decide(rule, check, facts)?,
        _ => Vec::new(),
    })
}

/// What is wrong with a gate's check.
pub(crate) fn validate(rule: &Rule) -> Vec<String> {
    use abide_core::check::{Mode, Trigger};
    let (faults, patterns): (Vec<(bool, &str)>, Vec<&String>) = match &rule.check {
        Check::Evidence(check) => (
            vec![(check.commands.is_empty() && check.agent.is_none(), "an evidence check needs `commands` or `agent`")],
            check.commands.iter().chain(&check.before).collect(),
        ),
        Check::Output(check) => (
            vec![
                (check.commands.is_empty(), "an output check needs `commands`"),
                (check.mode == Mode::Keep, "an output check's `mode` is `ban` or `require`"),
            ],
            check.commands.iter().collect(),
        ),
        Check::Remind(check) => (
            vec![(
                check.commands.is_empty() == (check.on == Trigger::Command),
                "`commands` goes with `\"on\": \"command\"`",
            )],
            check.commands.iter().collect(),
        ),
        Check::Confidence(check) => (
            vec![
                (check.agents.is_empty(), "a confidence check needs `agents`"),
                (!(0.0..=1.0).contains(&check.threshold), "`threshold` lies between 0 and 1"),
            ],
            Vec::new(),
        ),
        _ => return Vec::new(),
    };
    let mut problems: Vec<String> = faults.into_iter().filter(|(is, _)| *is).map(|(_, it)| it.into()).collect();
    let is_unfit = |pattern: &&String| match rule.check {
        // Whatever the agent is told to run must count when it does.
        Check::Evidence(_) => matching(&crate::parse_shell(pattern, &[]), pattern).next().is_none(),
        _ => crate::CommandPattern::new(pattern).is_err(),
    };
    let unmet = patterns.into_iter().filter(is_unfit);
    problems.extend(unmet.map(|pattern| format!("`{pattern}` is not one command; give each its own entry or rule")));
    if let Check::Output(check) = &rule.check {
        problems.extend(output::regex(check).err());
    }
    problems
}

/// The indexes of the commands of `line` that `pattern` matches.
pub fn matching(line: &ShellLine, pattern: &str) -> impl Iterator<Item = usize> + use<> {
    crate::CommandPattern::new(pattern).ok().map(|pattern| pattern.find(line)).into_iter().flatten()
}

/// A gate's NEEDS WORK. The location is the rule's own until a better one is known.
fn needs_work(rule: &Rule, issue: String, fix: String, expected_outcome: String) -> Verdict {
    let line = rule.source.line.map(|line| format!(":{line}")).unwrap_or_default();
    let mut verdict = Verdict::broken(&rule.id);
    verdict.failure = Some(build!(Failure {
        issue,
        severity: rule.severity,
        location: format!("{}{line}", rule.source.path),
        fix_instructions: rule.fix.iter().fold(fix, |ours, theirs| format!("{ours} {theirs}")),
        expected_outcome,
        retry_count: 1,
    }));
    verdict
}

/// Points a failure at a file and line.
fn locate(verdict: &mut Verdict, (file, line): (String, usize)) {
    verdict.failure.iter_mut().for_each(|failure| failure.location = format!("{file}:{line}"));
    (verdict.file, verdict.line) = (Some(file), Some(line));
}
