//! The figures of a report.

use std::collections::BTreeMap;

use abide::Usage;
use serde::Serialize;

use super::overruling::Overruling;
use crate::misses::Miss;
use crate::statistics::Latency;
use crate::steps::Step;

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
    /// How many logs were named and read; 0 for the repository's own.
    pub logs: usize,
    /// The overrides of all rules, by their way.
    pub ways: BTreeMap<Overruling, usize>,
    /// The three things to do next.
    pub next: Vec<Step>,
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
    /// Its overrides, by their way.
    pub ways: BTreeMap<Overruling, usize>,
}

/// The figures of one rule, or of all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    /// Refused calls, and files that broke the rule. A file counts once until it is settled.
    pub catches: usize,
    /// The catches after which the file was judged clean.
    pub repairs: usize,
    /// The catches that were calls, and were refused.
    pub stopped: usize,
    /// The catches that then passed by somebody's word.
    pub overruled: usize,
    /// The catches that were still broken when the log last saw them.
    pub left_broken: usize,
    /// The times that the agent was shown the rule as advice.
    pub advised: usize,
    /// How many of those times it had changed the lines by the end of the turn.
    pub heeded: usize,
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

impl Activity {
    /// "Caught 9: 5 repaired, 3 stopped, 1 left broken."
    pub fn caught(&self) -> String {
        let it = &self.totals;
        let known = it.repairs + it.stopped + it.overruled + it.left_broken;
        let outcomes = [
            (it.repairs, "repaired"),
            (it.stopped, "stopped"),
            (it.overruled, "overruled"),
            (it.left_broken, "left broken"),
            (it.catches - known, "not followed up"),
        ];
        match it.catches {
            0 => "Nothing was caught.".into(),
            all => format!("Caught {all}: {}.", listed(outcomes)),
        }
    }

    /// "Overruled 3 times: 2 lifted, 1 by a prompt."
    pub fn overruled(&self) -> String {
        match self.totals.overrides {
            0 => "Nothing was overruled.".into(),
            1 => format!("Overruled once: {}.", ways(&self.ways)),
            all => format!("Overruled {all} times: {}.", ways(&self.ways)),
        }
    }

    /// The rules that caught something, the most first.
    pub fn most_caught(&self) -> impl Iterator<Item = &RuleActivity> {
        self.rules.iter().filter(|rule| rule.counts.catches > 0)
    }

    /// The rules that were overruled, the most first, each with the ways in words.
    pub fn most_overruled(&self) -> Vec<(&RuleActivity, String)> {
        let rules = self.rules.iter().filter(|rule| !rule.ways.is_empty());
        let mut rules: Vec<_> = rules.map(|rule| (rule, ways(&rule.ways))).collect();
        rules.sort_by_key(|(rule, _)| std::cmp::Reverse(rule.counts.overrides));
        rules
    }
}

impl RuleActivity {
    /// The overrides that speak against the rule.
    pub(super) fn objections(&self) -> usize {
        let objections = self.ways.iter().filter(|(way, _)| way.is_objection());
        objections.map(|(_, times)| times).sum()
    }
}

/// "2 lifted, 1 by a prompt"
pub(super) fn ways(ways: &BTreeMap<Overruling, usize>) -> String {
    listed(ways.iter().map(|(way, times)| (*times, way.words())))
}

fn listed(parts: impl IntoIterator<Item = (usize, &'static str)>) -> String {
    let parts = parts.into_iter().filter(|(number, _)| *number > 0);
    let parts: Vec<String> = parts.map(|(number, it)| format!("{number} {it}")).collect();
    parts.join(", ")
}
