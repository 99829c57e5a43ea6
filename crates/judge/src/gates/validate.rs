//! Finds the faults in a gate's check.

use abide_core::check::{Mode, Trigger};
use abide_core::{Check, Rule};

use super::output;
use super::selection::matching;
use crate::shell::{CommandPattern, parse_shell};

/// What is wrong with a gate's check.
pub(crate) fn validate(rule: &Rule) -> Vec<String> {
    let (faults, patterns): (Vec<(bool, &str)>, Vec<&String>) = match &rule.check {
        Check::Evidence(check) => (
            vec![(
                check.commands.is_empty() && check.agent.is_none(),
                "an evidence check needs `commands` or `agent`",
            )],
            check.commands.iter().chain(&check.before).collect(),
        ),
        Check::Output(check) => (
            vec![
                (
                    check.commands.is_empty(),
                    "an output check needs `commands`",
                ),
                (
                    check.mode == Mode::Keep,
                    "an output check's `mode` is `ban` or `require`",
                ),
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
                (
                    !(0.0..=1.0).contains(&check.threshold),
                    "`threshold` lies between 0 and 1",
                ),
            ],
            Vec::new(),
        ),
        _ => return Vec::new(),
    };
    let mut problems: Vec<String> = faults
        .into_iter()
        .filter(|(is, _)| *is)
        .map(|(_, it)| it.into())
        .collect();
    let is_unfit = |pattern: &&String| match rule.check {
        // Whatever the agent is told to run must count when it does.
        Check::Evidence(_) => matching(&parse_shell(pattern, &[]), pattern)
            .next()
            .is_none(),
        _ => CommandPattern::new(pattern).is_err(),
    };
    let unmet = patterns.into_iter().filter(is_unfit);
    problems.extend(
        unmet.map(|pattern| {
            format!("`{pattern}` is not one command; give each its own entry or rule")
        }),
    );
    if let Check::Output(check) = &rule.check {
        problems.extend(output::regex(check).err());
    }
    problems
}
