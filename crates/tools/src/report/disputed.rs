//! How often each rule was obeyed and overruled since it was last changed.

use abide::{Event, EventKind, Rule};

use super::tally::{Outcome, Tally};

/// What speaks for a rule, and against it.
pub(crate) struct Disputed<'a> {
    pub rule: &'a Rule,
    pub objections: usize,
    pub obeyed: usize,
    /// The files that passed, for each time that some did.
    pub places: Vec<Vec<String>>,
}

/// Those of `rules` that somebody has spoken against.
pub(crate) fn disputed<'a>(events: &[Event], rules: &'a [Rule]) -> Vec<Disputed<'a>> {
    let tally = Tally::of(events, rules);
    let of_rule = |rule: &'a Rule| {
        let dispute = tally.disputes.get(rule.id.as_str())?;
        let obeyed = tally.catches.iter().filter(|it| {
            (it.place.0 == rule.id && it.event >= dispute.changed)
                && matches!(it.outcome, Outcome::Repaired | Outcome::Stopped)
        });
        let overrides = events[dispute.changed..]
            .iter()
            .filter(|it| it.kind == EventKind::Override);
        let mut places: Vec<Vec<String>> = overrides
            .map(|event| event.softened.iter().filter(|it| it.rule_id == rule.id))
            .map(|own| own.filter_map(|it| it.file.clone()).collect())
            .collect();
        // The end of a turn logs its edits again.
        places.retain(|files| !files.is_empty());
        places.dedup();
        Some(Disputed {
            rule,
            objections: dispute.objections,
            obeyed: obeyed.count(),
            places,
        })
    };
    rules.iter().filter_map(of_rule).collect()
}
