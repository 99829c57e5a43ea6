//! A custom judge for the rules that no exact check can decide. A real one would ask a model of your own.

use std::time::Instant;

use abide::{
    Change, Check, Engine, Judge, Judgment, Rule, Subject, Unchecked, Verdict, async_trait,
};

const RULES: &str = "- Never show a raw error to a customer.\n- Never use `console.log`.\n";

struct RawErrors;

#[async_trait]
impl Judge for RawErrors {
    fn accepts(&self, check: &Check) -> bool {
        matches!(check, Check::Model(_))
    }

    async fn judge(&self, subject: &Subject, rules: &[&Rule], _deadline: Instant) -> Judgment {
        let mut judgment = Judgment::default();
        for rule in rules {
            if !rule.text.contains("raw error") {
                judgment.unchecked.push(Unchecked::rule(
                    &rule.id,
                    "this judge knows only of raw errors",
                ));
                continue;
            }
            for change in subject
                .changes
                .iter()
                .filter(|change| rule.covers(change.path()))
            {
                for (number, line) in change
                    .added_lines()
                    .filter(|(_, line)| line.contains("error.stack"))
                {
                    judgment.verdicts.push(Verdict::likely(&rule.id, 0.9).at(
                        change.path(),
                        number,
                        line,
                    ));
                }
            }
        }
        judgment
    }
}

fn main() -> Result<(), abide::Error> {
    let engine = Engine::builder()
        .instructions("AGENTS.md", RULES)
        .judge(RawErrors)
        .build()?;
    let change = Change::created(
        "src/pay.ts",
        "console.log(error);\nresponse.send(error.stack);\n",
    );

    let report = engine.blocking().check(&change);
    for verdict in report.broken() {
        let rule = report.rule(verdict).map_or("", |rule| &rule.text);
        println!(
            "line {}, probability {}: {rule}",
            verdict.line.unwrap_or_default(),
            verdict.probability
        );
    }
    Ok(())
}
