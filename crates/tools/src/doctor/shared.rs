//! Whether each shared rubric is in force.

use abide::{Engine, Status};

use super::finding::Finding;

pub(super) fn examine(engine: &Engine) -> Vec<Finding> {
    let mut findings = Vec::new();
    for shared in engine.inheritance().rubrics {
        if shared.problems.is_empty() {
            let text = format!("\"{}\" is read from {}", shared.entry.name, shared.entry);
            findings.push(Finding::good("rules", text));
        }
        let mend = if shared.is_missing() {
            "abide shared fetch"
        } else {
            "abide shared list"
        };
        let problems = shared.problems.iter();
        findings.extend(problems.map(|it| Finding::problem("rules", it.to_string(), mend)));
    }
    if findings.is_empty() {
        return findings;
    }
    for rule in engine.inventory().rules {
        if rule.source.shared.is_some() && rule.status == Status::Disabled {
            let text = format!("\"{}\" from {} is turned off", rule.id, rule.source);
            findings
                .push(Finding::note("rules", text).with_fix(format!("abide rule on {}", rule.id)));
        }
    }
    findings
}
