//! Rules that are overruled more often than they are kept, by this machine's log.

use std::collections::HashSet;

use abide::{Enforcement, Engine, Event, EventKind, Rule, Severity};

use super::tree::Tree;
use crate::doctor::finding::{Ailment, Finding};
use crate::{narrowing, report};

/// Less than this is chance.
const LEAST_OVERRIDES: usize = 3;

pub(super) fn examine(engine: &Engine, tree: &Tree, rules: &[Rule]) -> Vec<Finding> {
    let (mut events, _) = engine.events();
    // One order or objection is logged again at each edit and stop of its turn.
    let mut seen = HashSet::new();
    events.retain(|it| {
        let turn = || {
            (
                it.session_id.clone(),
                it.prompt_id.clone(),
                it.rule_ids.clone(),
                it.reason.clone(),
            )
        };
        it.kind != EventKind::Override || it.softened.is_empty() || seen.insert(turn())
    });
    // A rule that asks first is there to be met by the user's word.
    let blocking = rules
        .iter()
        .filter(|rule| rule.enforce == Enforcement::Block);
    blocking
        .filter_map(|rule| finding(rule, &events, tree))
        .collect()
}

fn finding(rule: &Rule, events: &[Event], tree: &Tree) -> Option<Finding> {
    let is = |event: &Event, kind| event.kind == kind && event.rule_ids.contains(&rule.id);
    let changed = events.iter().rposition(|it| is(it, EventKind::RuleChanged));
    let events = &events[changed.map_or(0, |at| at + 1)..];
    let overrides: Vec<&Event> = events
        .iter()
        .filter(|it| is(it, EventKind::Override))
        .collect();
    if overrides.len() < LEAST_OVERRIDES {
        return None;
    }
    let activity = report::count(events, std::slice::from_ref(rule));
    let counts = activity
        .rules
        .iter()
        .find(|it| it.rule_id == rule.id)?
        .counts;
    let kept = counts
        .repairs
        .max(counts.catches.saturating_sub(counts.overrides));
    if counts.overrides < LEAST_OVERRIDES || counts.overrides <= kept {
        return None;
    }
    let places = overrides
        .iter()
        .filter_map(|it| it.files.clone())
        .filter(|it| !it.is_empty());
    let narrower = narrowing::exclusions(rule, &Vec::from_iter(places), &tree.files, 0);
    let fix = match narrowing::command(rule, &narrower) {
        Some(command) => command,
        None if rule.severity == Severity::Critical => {
            format!("reword it, or: abide rule exclude {} PATH", rule.id)
        }
        None => format!("abide rule force {} advise", rule.id),
    };
    let text = format!("was overruled {} times, and kept {kept}", counts.overrides);
    Some(Finding::of_rule(Ailment::Overruled, rule, &text, fix))
}
