//! Figures and outcomes as the page says them.

use abide::EventKind;
use abide_core::text::{one_line, shorten};
use jiff::Timestamp;

use crate::report::tally::{Catch, Outcome};

/// Stands for a figure that has nothing to be measured on.
pub(super) const UNKNOWN: &str = "–";

/// The outcomes that share a colour.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fate {
    pub class: &'static str,
    pub name: &'static str,
}

impl Fate {
    pub const REPAIRED: Self = Self {
        class: "green",
        name: "Repaired",
    };
    pub const STOPPED: Self = Self {
        class: "blue",
        name: "Stopped",
    };
    pub const OVERRULED: Self = Self {
        class: "violet",
        name: "Overruled",
    };
    pub const OPEN: Self = Self {
        class: "grey",
        name: "Not followed up",
    };
    pub const LEFT: Self = Self {
        class: "red",
        name: "Left broken",
    };
    pub const ALL: [Self; 5] = [
        Self::REPAIRED,
        Self::STOPPED,
        Self::OVERRULED,
        Self::LEFT,
        Self::OPEN,
    ];

    /// With the word for this very outcome.
    pub fn of(outcome: Outcome) -> (Self, &'static str) {
        match outcome {
            Outcome::Repaired => (Self::REPAIRED, "Repaired"),
            Outcome::Stopped => (Self::STOPPED, "Stopped"),
            Outcome::Told => (Self::OPEN, "Not stopped"),
            Outcome::Broken => (Self::LEFT, "Left broken"),
            Outcome::Hidden(EventKind::Escalation) => (Self::LEFT, "Escalated"),
            Outcome::Hidden(EventKind::Override) => (Self::OVERRULED, "Overruled"),
            Outcome::Hidden(_) => (Self::OPEN, "Not judged again"),
        }
    }

    /// How many of `catches` ended so.
    pub fn among(self, catches: &[Catch]) -> usize {
        catches
            .iter()
            .filter(|catch| Self::of(catch.outcome).0 == self)
            .count()
    }
}

/// Text from a file or the log: at most `limit` characters, none of which hides or reorders others.
pub(super) fn clean(text: &str, limit: usize) -> String {
    shorten(&one_line(&text.replace('\n', " "), limit), limit).into_owned()
}

/// "12,345".
pub(super) fn number(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", self::number(number / 1000), number % 1000),
    }
}

/// "1 rule", "1,200 rules".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        number(count),
        if count == 1 { "" } else { "s" }
    )
}

/// Only none is 0%, and only all is 100%.
pub(super) fn percent(part: usize, whole: usize) -> String {
    let share = 100.0 * part as f64 / whole as f64;
    match part {
        _ if whole == 0 => UNKNOWN.into(),
        0 => "0%".into(),
        _ if part >= whole => "100%".into(),
        _ if share < 1.0 => "<1%".into(),
        _ => format!("{:.0}%", share.min(99.0)),
    }
}

pub(super) fn duration(milliseconds: f64) -> String {
    match milliseconds {
        ..10.0 => format!("{:.1} ms", milliseconds.max(0.0)),
        ..1000.0 => format!("{milliseconds:.0} ms"),
        ..1e6 => format!("{:.1} s", milliseconds / 1000.0),
        _ => "over 1,000 s".into(),
    }
}

/// An event's time in UTC, to the minute.
pub(super) fn time(at: &str) -> String {
    at.parse::<Timestamp>().map_or_else(
        |_| clean(at, 24),
        |time| time.strftime("%Y-%m-%d %H:%M").to_string(),
    )
}
