//! Sums up the tally of the log.

use std::collections::HashSet;

use abide::{Engine, Event, EventKind, Rule};

use super::tally::{Outcome, Tally};
use super::{Activity, Counts, RuleActivity, next};
use crate::logs::Logs;
use crate::statistics::Latency;

/// Reads the engine's log and counts it.
pub fn read(engine: &Engine) -> Activity {
    let (events, unreadable_lines) = engine.events();
    Activity {
        unreadable_lines,
        ..count(&events, &engine.rules())
    }
}

/// Counts `logs` by the engine's rules, and says what to do next.
pub fn summarize(engine: &Engine, logs: &Logs) -> Activity {
    let rules = engine.rules();
    with_steps(engine, logs, &rules, &Tally::of(&logs.events, &rules))
}

/// Counts `events`, which are in the order of time. `rules` are those in force now.
pub fn count(events: &[Event], rules: &[Rule]) -> Activity {
    sum_up(events, rules, &Tally::of(events, rules))
}

pub(super) fn with_steps(engine: &Engine, logs: &Logs, rules: &[Rule], tally: &Tally) -> Activity {
    let activity = sum_up(&logs.events, rules, tally);
    Activity {
        next: next::steps(engine, rules, logs, &activity, tally),
        logs: logs.named,
        unreadable_lines: logs.unreadable_lines,
        ..activity
    }
}

fn sum_up(events: &[Event], rules: &[Rule], tally: &Tally) -> Activity {
    let (mut activity, mut by_rule) = (tally.activity.clone(), tally.by_rule.clone());
    for catch in &tally.catches {
        for counts in [
            by_rule.entry(catch.place.0).or_default(),
            &mut activity.totals,
        ] {
            counts.catches += 1;
            counts.repairs += usize::from(catch.outcome == Outcome::Repaired);
            counts.stopped += usize::from(catch.outcome == Outcome::Stopped);
            counts.overruled += usize::from(catch.outcome == Outcome::Hidden(EventKind::Override));
            counts.left_broken += usize::from(catch.outcome.is_left_broken());
        }
    }
    let row = |(id, counts): (&str, Counts)| {
        let text = rules
            .iter()
            .find(|rule| rule.id == id)
            .map(|rule| rule.text.clone());
        RuleActivity {
            rule_id: id.to_owned(),
            text,
            counts,
            ways: tally.ways.get(id).cloned().unwrap_or_default(),
        }
    };
    activity.rules = by_rule.into_iter().map(row).collect();
    activity.rules.sort_by_key(|rule| {
        std::cmp::Reverse((rule.counts.catches, rule.counts.notes, rule.counts.advised))
    });
    for RuleActivity { counts, .. } in &activity.rules {
        let totals = &mut activity.totals;
        totals.advised += counts.advised;
        totals.heeded += counts.heeded;
        totals.notes += counts.notes;
        totals.escalations += counts.escalations;
    }
    activity
        .unchecked
        .sort_by_key(|miss| std::cmp::Reverse(miss.count));
    activity.totals.misses = activity.unchecked.iter().map(|miss| miss.count).sum();
    (activity.spend_usd, activity.totals.spend_usd) =
        (activity.usage.cost_usd, activity.usage.cost_usd);
    (activity.from, activity.to) = (
        events.first().map(|it| it.at.clone()),
        events.last().map(|it| it.at.clone()),
    );
    activity.sessions = events
        .iter()
        .filter_map(|event| event.session_id.as_ref())
        .collect::<HashSet<_>>()
        .len();
    activity.checks = Latency::of(&tally.latencies);
    activity
}
