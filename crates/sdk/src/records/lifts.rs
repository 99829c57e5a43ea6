//! The user has the last word: lifting one rule, or all of them for a while.

use std::time::Duration;

use abide_core::{Event, EventKind, build};
use serde::{Deserialize, Serialize};

use crate::policy::Policy;
use crate::store::keys::{POLICY, SESSIONS};
use crate::store::{SECOND, now};
use crate::{Engine, Error};

pub(crate) const PAUSE: &str = "pause.json";
const LIFTS: &str = "allowances.json";

/// Limit (storage): An `abide allow` from a terminal that no session has used.
const LIFT_LIFE: u64 = 24 * 3600 * SECOND;

/// What the user can order, from a terminal or in the chat. It holds for one working tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lift {
    /// Lifts the rule with this id for the present turn, or between turns for the next one.
    ForTurn(String),
    /// Lifts the rule with this id for the rest of the session.
    ForSession(String),
    /// Lifts all rules for this long.
    Pause(Duration),
    /// Judges and logs, but never blocks, until further notice.
    Observe,
    /// Ends a pause or observing, and takes back every lift given from a terminal.
    Resume,
}

impl Lift {
    /// How long a pause lasts unless the user says.
    pub const DEFAULT_PAUSE: Duration = Duration::from_secs(30 * 60);

    /// Reads `90s`, `30m`, `2h` or `1d`; a bare number is minutes.
    pub fn parse_duration(text: &str) -> Result<Duration, Error> {
        let (number, unit) = text.split_at(
            text.find(|c: char| !c.is_ascii_digit())
                .unwrap_or(text.len()),
        );
        let unit: Option<u64> = match unit.to_ascii_lowercase().as_str() {
            "s" => Some(1),
            "" | "m" | "min" => Some(60),
            "h" => Some(3600),
            "d" => Some(24 * 3600),
            _ => None,
        };
        let seconds = number
            .parse::<u32>()
            .ok()
            .zip(unit)
            .map(|(number, unit)| u64::from(number) * unit);
        seconds
            .map(Duration::from_secs)
            .ok_or_else(|| Error::invalid(text, "write a time like 90s, 30m, 2h or 1d"))
    }
}

impl std::fmt::Display for Lift {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::ForTurn(rule) => write!(out, "Rule \"{rule}\" is lifted for one turn."),
            Self::ForSession(rule) => write!(
                out,
                "Rule \"{rule}\" is lifted for the rest of the session."
            ),
            Self::Pause(time) => {
                let minutes =
                    abide_core::text::count(time.as_secs().div_ceil(60) as usize, "minute");
                write!(
                    out,
                    "All rules are lifted for {minutes}. `abide resume` ends the pause."
                )
            }
            Self::Observe => {
                write!(
                    out,
                    "Rules are judged and logged, but nothing is blocked. `abide resume` ends that."
                )
            }
            Self::Resume => write!(out, "All rules hold again."),
        }
    }
}

/// Whether rules are enforced.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "mode", rename_all = "lowercase")]
pub(crate) enum Mode {
    Enforce,
    Observe,
    Paused { until: u64 },
}

/// An `abide allow` from a terminal, which does not know which session it is for.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredLift {
    pub at: u64,
    pub rule: String,
    pub session: bool,
}

impl Engine {
    /// Carries out the user's order, and logs it. Never call this on the agent's word.
    pub fn lift(&self, lift: &Lift) -> Result<(), Error> {
        let stored = match lift {
            Lift::ForTurn(rule) | Lift::ForSession(rule) => {
                if self.current_policy().rule(rule).is_none() && !self.is_pinned(rule) {
                    return Err(Error::UnknownRule(rule.clone()));
                }
                let _lock = self.store.lock("lock");
                let mut lifts = self.stored_lifts();
                lifts.push(StoredLift {
                    at: now(),
                    rule: rule.clone(),
                    session: matches!(lift, Lift::ForSession(_)),
                });
                self.store.write_json(LIFTS, &lifts)
            }
            Lift::Pause(time) => {
                let until = now().saturating_add(time.as_secs().saturating_mul(SECOND));
                self.store.write_json(PAUSE, &Mode::Paused { until })
            }
            Lift::Observe => self.store.write_json(PAUSE, &Mode::Observe),
            Lift::Resume => {
                self.store.remove(LIFTS);
                self.store.write_json(PAUSE, &Mode::Enforce)
            }
        };
        stored.map_err(Error::io(self.config.state.clone().unwrap_or_default()))?;
        self.log(event(lift));
        Ok(())
    }

    /// In words, that the user has paused the rules or only has them observed.
    #[doc(hidden)]
    pub fn suspension(&self) -> Option<&'static str> {
        match self.mode() {
            Mode::Paused { .. } => Some("all rules are paused"),
            Mode::Observe if !self.config.observe => {
                Some("rules are only observed, so nothing is blocked")
            }
            _ => None,
        }
    }

    /// Whether a session still holds a rule that has left the instruction files.
    fn is_pinned(&self, rule: &str) -> bool {
        let pinned = |name: &String| {
            self.store
                .read_json::<Policy>(&format!("{SESSIONS}/{name}/{POLICY}"))
        };
        self.store
            .children(SESSIONS)
            .iter()
            .filter_map(pinned)
            .any(|policy| policy.rule(rule).is_some())
    }

    pub(crate) fn mode(&self) -> Mode {
        match self.store.read_json(PAUSE) {
            Some(Mode::Paused { until }) if now() < until => Mode::Paused { until },
            Some(Mode::Observe) => Mode::Observe,
            _ if self.config.observe => Mode::Observe,
            _ => Mode::Enforce,
        }
    }

    pub(crate) fn stored_lifts(&self) -> Vec<StoredLift> {
        let mut lifts: Vec<StoredLift> = self.store.read_json(LIFTS).unwrap_or_default();
        lifts.retain(|lift| now().saturating_sub(lift.at) < LIFT_LIFE);
        lifts
    }
}

pub(crate) fn event(lift: &Lift) -> Event {
    let rule_ids = match lift {
        Lift::ForTurn(rule) | Lift::ForSession(rule) => vec![rule.clone()],
        _ => Vec::new(),
    };
    build!(Event {
        kind: EventKind::Override,
        rule_ids,
        reason: Some(lift.to_string())
    })
}
