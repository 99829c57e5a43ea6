//! Rules that are overruled more often than they are obeyed, by this machine's log.

use abide::{Engine, Rule, Severity};
use abide_core::text::count;

use super::tree::Tree;
use crate::doctor::finding::{Ailment, Finding};
use crate::narrowing;
use crate::report::{Disputed, disputed};

/// Less than this is chance.
const LEAST_OBJECTIONS: usize = 3;

pub(super) fn examine(engine: &Engine, tree: &Tree, rules: &[Rule]) -> Vec<Finding> {
    let mut all = disputed(&engine.events().0, rules);
    all.retain(|it| {
        it.rule.enforce.interrupts()
            && it.objections >= LEAST_OBJECTIONS
            && it.objections > it.obeyed
    });
    all.iter().map(|it| finding(it, tree)).collect()
}

fn finding(disputed: &Disputed, tree: &Tree) -> Finding {
    let (rule, id) = (disputed.rule, &disputed.rule.id);
    let narrower = narrowing::exclusions(rule, &disputed.places, &tree.files, 0);
    let fix = match narrowing::command(rule, &narrower) {
        Some(command) => command,
        None if rule.severity == Severity::Critical => {
            format!("reword it, or: abide rule exclude {id} PATH")
        }
        None => format!("abide rule force {id} advise"),
    };
    let text = format!(
        "was overruled {} times, and obeyed {}",
        disputed.objections,
        count(disputed.obeyed, "time")
    );
    Finding::of_rule(Ailment::Overruled, rule, &text, fix)
}
