//! The single violations and overrides, newest first and each once.

use abide::{Event, Moment, Verdict};
use askama::Template;

use super::prose::Prose;
use super::words::{Fate, clean, number, time};
use crate::report::tally::{Seen, Sighting, Tally, is_advice, place};

/// Limit (commands): Latest entries of all rules, on the page of `report`.
const MAX_LATEST: usize = 50;
/// Limit (commands): Latest entries of one rule, on the page of `report`.
const MAX_OF_RULE: usize = 25;

/// All that the log says of single rules, but for clear verdicts and misses.
pub(super) struct Ledger<'a> {
    pub events: &'a [Event],
    pub tally: &'a Tally<'a>,
}

/// A table of some records.
#[derive(Template)]
#[template(path = "report/entries.html")]
pub(super) struct Entries {
    pub entries: Vec<Entry>,
    names_rules: bool,
    /// How many there are in all, if some are left out.
    total: Option<String>,
}

pub(super) struct Entry {
    time: String,
    rule: String,
    class: &'static str,
    outcome: &'static str,
    place: String,
    detail: Prose,
    session: String,
}

impl Ledger<'_> {
    pub fn latest(&self) -> Entries {
        Entries {
            names_rules: true,
            ..self.table(|_| true, MAX_LATEST)
        }
    }

    pub fn of_rule(&self, id: &str) -> Entries {
        self.table(|sighting| sighting.rule == id, MAX_OF_RULE)
    }

    fn table(&self, wanted: impl Fn(&Sighting) -> bool, limit: usize) -> Entries {
        let all = self.tally.sightings.iter().rev();
        let sightings: Vec<&Sighting> = all.filter(|it| wanted(it)).collect();
        let entries = sightings.iter().take(limit).map(|it| self.entry(it));
        Entries {
            entries: entries.collect(),
            names_rules: false,
            total: (sightings.len() > limit).then(|| number(sightings.len())),
        }
    }

    fn entry(&self, sighting: &Sighting) -> Entry {
        let event = &self.events[sighting.event];
        let (class, outcome) = match sighting.what {
            Seen::Overruled => (Fate::OVERRULED.class, "Override"),
            Seen::Flagged(verdict) if is_advice(event, verdict) => ("amber", "Advice"),
            Seen::Flagged(_) => ("amber", "Note"),
            Seen::Caught(_, catch) => {
                let (fate, word) = Fate::of(self.tally.catches[catch].outcome);
                (fate.class, word)
            }
        };
        let (place, detail) = match sighting.what {
            Seen::Caught(verdict, _) | Seen::Flagged(verdict) => {
                (location(event, verdict), detail(event, verdict))
            }
            Seen::Overruled => (
                event.files.as_deref().unwrap_or_default().join(", "),
                event.reason.clone().unwrap_or_default(),
            ),
        };
        Entry {
            time: time(&event.at),
            rule: clean(sighting.rule, 80),
            class,
            outcome,
            place: clean(&place, 160),
            detail: Prose::new(&detail, 160),
            session: clean(event.session_id.as_deref().unwrap_or_default(), 9),
        }
    }
}

fn location(event: &Event, verdict: &Verdict) -> String {
    let line = verdict
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    place(event, verdict)
        .1
        .map(|file| format!("{file}{line}"))
        .unwrap_or_default()
}

fn detail(event: &Event, verdict: &Verdict) -> String {
    let moment = match event.phase {
        Some(Moment::Call) => Some("before a call"),
        Some(Moment::Edit) => Some("after an edit"),
        Some(Moment::Result) => Some("after a command"),
        Some(Moment::Turn) => Some("at the turn's end"),
        _ => None,
    };
    let probability =
        (verdict.probability < 1.0).then(|| format!("probability {:.2}", verdict.probability));
    let said = verdict.detail.as_deref().or(verdict
        .failure
        .as_ref()
        .map(|failure| failure.issue.as_str()));
    [moment, probability.as_deref(), said]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · ")
}
