//! The user has the last word: lifting one rule, or all of them for a while.

use std::collections::BTreeSet;
use std::time::Duration;

use abide_core::{Event, EventKind, build};
use serde::{Deserialize, Serialize};

use crate::policy::Policy;
use crate::store::keys::{POLICY, SESSIONS, session_folder};
use crate::store::{SECOND, now};
use crate::{Engine, Error};

pub(crate) const PAUSE: &str = "pause.json";
const LIFTS: &str = "allowances.json";
/// When the lifts were last taken back.
const RESUMED: &str = "resumed.json";

/// Limit (storage): An `abide allow` from a terminal that no session has used.
const LIFT_LIFE: u64 = 24 * 3600 * SECOND;

/// What the user can order. From a terminal it holds for the working tree, and from a chat for that session.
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
    /// Ends a pause or observing, and takes back the lifts that were not typed in a chat.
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

/// An `abide allow` from a terminal or an embedder.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredLift {
    pub at: u64,
    pub rule: String,
    pub session: bool,
}

impl Engine {
    /// Carries out the user's order for all sessions, and logs it. Never call this on the agent's word.
    pub fn lift(&self, lift: &Lift) -> Result<(), Error> {
        let sessions = self.store.children(SESSIONS).into_iter();
        let sessions: Vec<String> = sessions.map(|it| format!("{SESSIONS}/{it}/")).collect();
        self.ensure_known(lift, &sessions)?;
        self.store_lift(lift, "")?;
        // The later order holds.
        let outdated: &[&str] = match lift {
            Lift::ForTurn(_) | Lift::ForSession(_) => &[],
            Lift::Pause(_) | Lift::Observe => &[PAUSE],
            Lift::Resume => &[PAUSE, LIFTS],
        };
        for (session, key) in sessions
            .iter()
            .flat_map(|it| outdated.iter().map(move |key| (it, key)))
        {
            self.store.remove(&format!("{session}{key}"));
        }
        self.log(event(lift));
        Ok(())
    }

    /// The same for one session, in this working tree.
    pub(crate) fn lift_here(&self, session: &str, lift: &Lift) -> Result<(), Error> {
        let folder = format!("{}/", session_folder(session));
        self.ensure_known(lift, std::slice::from_ref(&folder))?;
        self.store_lift(lift, &folder)?;
        let mut event = event(lift);
        event.session_id = Some(session.to_owned());
        self.log(event);
        Ok(())
    }

    /// `folder` is a session's, with its slash, or empty for the whole tree.
    fn store_lift(&self, lift: &Lift, folder: &str) -> Result<(), Error> {
        let (lifts_key, pause_key) = (format!("{folder}{LIFTS}"), format!("{folder}{PAUSE}"));
        let stored = match lift {
            Lift::ForTurn(rule) | Lift::ForSession(rule) => {
                let _lock = self.store.lock("lock");
                let mut lifts = self.stored_lifts(folder);
                lifts.push(StoredLift {
                    at: now(),
                    rule: rule.clone(),
                    session: matches!(lift, Lift::ForSession(_)),
                });
                self.store.write_json(&lifts_key, &lifts)
            }
            Lift::Pause(time) => {
                let until = now().saturating_add(time.as_secs().saturating_mul(SECOND));
                self.store.write_json(&pause_key, &Mode::Paused { until })
            }
            Lift::Observe => self.store.write_json(&pause_key, &Mode::Observe),
            Lift::Resume => {
                self.store.remove(&lifts_key);
                (self.store.write_json(&format!("{folder}{RESUMED}"), &now()))
                    .and_then(|()| self.store.write_json(&pause_key, &Mode::Enforce))
            }
        };
        stored.map_err(Error::io(self.config.state.clone().unwrap_or_default()))
    }

    /// A session may still hold a rule that has left the instruction files.
    fn ensure_known(&self, lift: &Lift, sessions: &[String]) -> Result<(), Error> {
        let (Lift::ForTurn(rule) | Lift::ForSession(rule)) = lift else {
            return Ok(());
        };
        let pinned = |folder: &String| Policy::read(&*self.store, &format!("{folder}{POLICY}"));
        let is_known = self.current_policy().rule(rule).is_some()
            || (sessions.iter().filter_map(pinned)).any(|policy| policy.rule(rule).is_some());
        if !is_known {
            return Err(Error::UnknownRule(rule.clone()));
        }
        Ok(())
    }

    /// In words, that the user has paused the rules or only has them observed.
    #[doc(hidden)]
    pub fn suspension(&self) -> Option<&'static str> {
        match self.mode("") {
            Mode::Paused { .. } => Some("all rules are paused"),
            Mode::Observe if !self.config.observe => {
                Some("rules are only observed, so nothing is blocked")
            }
            _ => None,
        }
    }

    /// The mode of the session with this folder and slash, or with an empty one of the whole tree.
    pub(crate) fn mode(&self, folder: &str) -> Mode {
        let ordered = |folder: &str| {
            let mode = self.store.read_json(&format!("{folder}{PAUSE}"));
            mode.filter(|mode| !matches!(mode, Mode::Paused { until } if now() >= *until))
        };
        match ordered(folder).or_else(|| ordered("")) {
            Some(Mode::Enforce) | None if self.config.observe => Mode::Observe,
            mode => mode.unwrap_or(Mode::Enforce),
        }
    }

    /// The rules that are lifted, other than in its chat, for the session in `folder`. A lift for the tree counts if it
    /// was given from the one time on, for the turn, or from the other, for the session.
    pub(crate) fn lifted(&self, folder: &str, (turn, session): (u64, u64)) -> BTreeSet<String> {
        let resumed = self
            .store
            .read_json(&format!("{folder}{RESUMED}"))
            .unwrap_or(0);
        let mut lifts = self.stored_lifts("");
        lifts.retain(|lift| lift.at >= if lift.session { session } else { turn }.max(resumed));
        // Other sessions' work does not use up a lift that was given to this one before its first turn.
        let holds = |lift: &StoredLift| lift.session || lift.at >= turn || turn == session;
        lifts.extend(self.stored_lifts(folder).into_iter().filter(holds));
        lifts.into_iter().map(|lift| lift.rule).collect()
    }

    pub(crate) fn stored_lifts(&self, folder: &str) -> Vec<StoredLift> {
        let key = format!("{folder}{LIFTS}");
        let mut lifts: Vec<StoredLift> = self.store.read_json(&key).unwrap_or_default();
        lifts.retain(|lift| !folder.is_empty() || now().saturating_sub(lift.at) < LIFT_LIFE);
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
