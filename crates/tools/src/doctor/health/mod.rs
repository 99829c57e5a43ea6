//! Finds the rules that have gone bad: they name what is gone, contradict each other, are mostly overruled, or repeat
//! a linter. A wrong finding fails somebody's CI, so each needs evidence and none rests on a guess at the words.

mod commands;
mod contradiction;
mod linted;
mod linters;
mod missing;
mod overruled;
mod paths;
mod tree;

use abide::{Engine, Status};
use abide_core::text::count;

use self::tree::Tree;
use super::finding::{Finding, HEALTH};

/// Looks at the rules that are on. Runs nothing but git.
pub fn examine(engine: &Engine) -> Vec<Finding> {
    let mut inventory = engine.inventory();
    inventory.rules.retain(|rule| rule.status == Status::Active);
    let (rules, mut findings) = (&inventory.rules, Vec::new());
    let tree = Tree::of(engine);
    findings.extend(missing::examine(&tree, rules));
    findings.extend(contradiction::examine(&tree, rules));
    findings.extend(overruled::examine(engine, &tree, rules));
    findings.extend(linted::examine(&tree, rules));
    findings.extend(inventory.orphans.iter().map(|(id, is_own)| {
        let flag = if *is_own { " --personal" } else { "" };
        Finding::note(
            HEALTH,
            format!("a change is stored for rule \"{id}\", which is gone"),
        )
        .with_fix(format!("abide rule reset {id}{flag}"))
    }));
    if findings.is_empty() && !rules.is_empty() {
        let text = format!("nothing is wrong with the {}", count(rules.len(), "rule"));
        findings.push(Finding::good(HEALTH, text));
    }
    if !rules.is_empty() && tree.is_shallow() {
        let text = "this clone lacks the history that tells which paths were removed";
        findings.push(Finding::note(HEALTH, text).with_fix("git fetch --unshallow"));
    }
    findings
}

/// The same for CI, where a rubric that cannot be read must not pass for a healthy one.
pub fn examine_alone(engine: &Engine) -> Vec<Finding> {
    let faults = engine.inventory().problems.into_iter();
    let faults =
        faults.map(|it| Finding::problem("rules", it.to_string(), "abide rubric validate"));
    faults.chain(examine(engine)).collect()
}
