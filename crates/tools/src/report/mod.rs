//! Counts what the event log tells, for a table or a page.

mod page;
mod tally;

use std::collections::HashSet;

use abide::{Check, Engine, Event, Rule, Usage};
use serde::Serialize;

pub use self::page::page;
use self::tally::{Catch, Outcome, Tally};
use crate::misses::Miss;
use crate::statistics::Latency;

/// What Abide has done in one repository.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    /// The time of the first event, in RFC 3339.
    pub from: Option<String>,
    /// The time of the last.
    pub to: Option<String>,
    /// The sessions that left events.
    pub sessions: usize,
    /// The calls, edits and turns that were judged, and how long that took.
    pub checks: Latency,
    /// The sums over all rules. Its overrides include those that lifted all rules at once.
    pub totals: Counts,
    /// Each rule that the log names, the most caught first.
    pub rules: Vec<RuleActivity>,
    /// The checks that did not run, the commonest reason first.
    pub unchecked: Vec<Miss>,
    /// The model's tokens.
    pub usage: Usage,
    /// What the model was paid, in US dollars.
    pub spend_usd: f64,
    /// The lines of the log that could not be read.
    pub unreadable_lines: usize,
}

/// What came of one rule.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RuleActivity {
    /// The rule.
    pub rule_id: String,
    /// Its sentence, if it is still in force.
    pub text: Option<String>,
    /// Its figures.
    #[serde(flatten)]
    pub counts: Counts,
}

/// The figures of one rule, or of all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    /// Refused calls, and files that broke the rule. A file counts once until it is settled.
    pub catches: usize,
    /// The catches after which the file was judged clean.
    pub repairs: usize,
    /// The times that only the user was told.
    pub notes: usize,
    /// The times that the rule was lifted or objected to.
    pub overrides: usize,
    /// The times that the agent was let go with the rule broken.
    pub escalations: usize,
    /// The times that it could not be checked.
    pub misses: usize,
    /// An even share of each check's price, in US dollars.
    pub spend_usd: f64,
}

/// Reads the engine's log and counts it.
pub fn read(engine: &Engine) -> Activity {
    let (events, unreadable_lines) = engine.events();
    Activity { unreadable_lines, ..count(&events, &engine.rules()) }
}

/// Counts `events`, which are in the order of time. `rules` are those in force now.
pub fn count(events: &[Event], rules: &[Rule]) -> Activity {
    count_catches(events, rules).0
}

/// The figures, and the catches behind them.
fn count_catches<'a>(events: &'a [Event], rules: &'a [Rule]) -> (Activity, Vec<Catch<'a>>) {
    let asked = rules.iter().filter(|rule| matches!(rule.check, Check::Model(_))).map(|rule| rule.id.as_str());
    let Tally { mut activity, mut by_rule, catches, latencies, .. } = Tally::of(events, asked.collect());
    for catch in &catches {
        let counts = by_rule.entry(catch.place.0).or_default();
        counts.catches += 1;
        counts.repairs += usize::from(catch.outcome == Outcome::Repaired);
    }
    let row = |(id, counts): (&str, Counts)| {
        let text = rules.iter().find(|rule| rule.id == id).map(|rule| rule.text.clone());
        RuleActivity { rule_id: id.to_owned(), text, counts }
    };
    activity.rules = by_rule.into_iter().map(row).collect();
    activity.rules.sort_by_key(|rule| std::cmp::Reverse((rule.counts.catches, rule.counts.notes)));
    for RuleActivity { counts, .. } in &activity.rules {
        let totals = &mut activity.totals;
        totals.catches += counts.catches;
        totals.repairs += counts.repairs;
        totals.notes += counts.notes;
        totals.escalations += counts.escalations;
    }
    activity.unchecked.sort_by_key(|miss| std::cmp::Reverse(miss.count));
    activity.totals.misses = activity.unchecked.iter().map(|miss| miss.count).sum();
    (activity.spend_usd, activity.totals.spend_usd) = (activity.usage.cost_usd, activity.usage.cost_usd);
    (activity.from, activity.to) = (events.first().map(|it| it.at.clone()), events.last().map(|it| it.at.clone()));
    activity.sessions = events.iter().filter_map(|event| event.session_id.as_ref()).collect::<HashSet<_>>().len();
    activity.checks = Latency::of(&latencies);
    (activity, catches)
}
