//! The start of a session and of a turn, and the policy that a turn is judged by.

use std::borrow::Cow;

use abide_core::journal::{Fact, Record};
use abide_core::text::{fingerprint, shorten};
use abide_core::{Attendance, Event, EventKind, Moment, ReadBy, Step, build};

use super::{Session, message, prompt};
use crate::policy::Policy;
use crate::records::lifts::{self, Lift, Mode};
use crate::rules::discovery::{folder_of, indexed_instructions, instruction_files};
use crate::store::keys::{JOURNAL, POLICY, SESSIONS, SNAPSHOT, TICK};
use crate::workspace::snapshot::Snapshot;

/// The policy that was loaded when the session started, which spares its first turn the same work.
const ANNOUNCED: &str = "announced-policy.json";

/// Limit (turns): Characters kept of a prompt. The rest is taken for pasted text, and orders nothing.
const MAX_PROMPT_CHARS: usize = 20_000;

impl Session<'_> {
    /// Tells the user what was found, once for each state of the rules.
    pub(super) fn announce(&mut self) {
        let policy = self.engine.load_policy_for_session();
        if policy.is_empty() && policy.skipped.is_empty() {
            return;
        }
        self.engine.remove_old_state();
        self.stored((policy.for_hooks()).write(&*self.engine.store, &self.key(ANNOUNCED)));
        if self.engine.store.written(&self.key(JOURNAL)).is_some() {
            self.record(Fact::Forgot);
        }
        self.announce_permissions(&policy);
        if policy.rules.is_empty() && policy.problems.is_empty() && policy.skipped.is_empty() {
            return;
        }
        let summary = message::summary(&policy, &self.engine.standings(&policy.rules));
        let rules = serde_json::to_string(&policy.rules).unwrap_or_default();
        let has_faults = !self.untold_problems(&policy).is_empty();
        if self.is_new("announced", &format!("{summary}{rules}")) || has_faults {
            self.decision.tell_user(summary);
            if !policy.stale.is_empty() {
                let (reason, sources) = (
                    Some("instruction files are new or changed".into()),
                    Some(policy.stale.clone()),
                );
                self.log(build!(Event {
                    kind: EventKind::CompileNeeded,
                    reason,
                    sources
                }));
            }
        }
        self.mention_rewording(&policy);
        let habits = self.engine.habits(&policy);
        if !habits.is_empty() && self.mode == Mode::Enforce {
            self.decision.tell_agent(message::habits(&habits));
        }
        let adopted =
            self.engine.repository_log().is_some() && self.action.attendance != Attendance::Absent;
        let worth_it = !policy.stale.is_empty()
            && policy.problems.is_empty()
            && (policy.reworded.is_some()
                || policy
                    .rules
                    .iter()
                    .any(|it| !it.check.is_exact() && it.source.reader != Some(ReadBy::Model)));
        if adopted && worth_it && self.is_new("refinement-asked", &rules) {
            self.decision
                .tell_agent(message::reading_request(&policy.stale));
        }
    }

    fn mention_rewording(&mut self, policy: &Policy) {
        if let Some((files, _)) = policy
            .reworded
            .as_ref()
            .filter(|(_, state)| self.is_new("reworded", state))
        {
            self.decision.tell_user(message::reworded(files));
        }
    }

    pub(super) fn pinned_policy(&self) -> Option<Policy> {
        Policy::read(&*self.engine.store, &self.key(POLICY))
    }

    fn is_current(&self, policy: &Policy) -> bool {
        policy.revision == self.engine.revision() && policy.is_current()
    }

    /// Whether `state` differs from the last one stored under `key` for this working tree.
    pub(super) fn is_new(&self, key: &str, state: &str) -> bool {
        let state = fingerprint(state).into_bytes();
        // In memory, each session has a tree of its own.
        let key = &(self.engine.root()).map_or_else(|| self.key(key), |_| key.to_owned());
        let store = &self.engine.store;
        store.read(key).is_none_or(|known| known != state) && self.stored(store.write(key, &state))
    }

    pub(super) async fn prompt(&mut self, text: &str) {
        let unjudged = self.unjudged_work().await;
        self.mend_rules(text);
        let lifted = self.hear(text);
        let Some(policy) = self.begin_turn(text) else {
            return;
        };
        for rule in lifted {
            self.record(Fact::Allowed {
                rule,
                session: false,
            });
        }
        unjudged.into_iter().for_each(|work| self.resume(work));
        self.note_prompt(&policy, text);
        self.follow_permissions(&policy);
        self.mention_problems(&policy);
        self.mention_rewording(&policy);
        for lift in prompt::lifts(text) {
            let done = match &lift {
                Lift::ForTurn(rule) | Lift::ForSession(rule) if policy.rule(rule).is_some() => {
                    self.record(Fact::Allowed {
                        rule: rule.clone(),
                        session: matches!(lift, Lift::ForSession(_)),
                    });
                    self.log(lifts::event(&lift));
                    Ok(())
                }
                _ => self.engine.lift_here(&self.action.session, &lift),
            };
            match done {
                Ok(()) => {
                    self.decision.tell_user(format!("Abide: {lift}"));
                    self.decision.tell_agent(format!(
                        "Abide has carried out the user's order; do not run it. {lift}"
                    ));
                }
                Err(error) => self.decision.tell_user(format!(
                    "Abide: {}",
                    abide_core::text::printable(&self.engine.error_words(&error))
                )),
            }
        }
        if !matches!(self.engine.mode(&self.key("")), Mode::Paused { .. }) {
            self.gate_prompt(&policy, text).await;
        }
    }

    /// The policy that stood at the turn's start, with the rules added since. `None` if nothing is in force.
    pub(super) fn policy(&mut self) -> Option<Policy> {
        let Some(mut policy) = self.pinned_policy() else {
            // The turn's start was missed: Abide was installed, or the first rule written, in mid-turn.
            let policy = self.begin_turn("")?;
            if self.action.moment() == Moment::Turn && self.engine.root().is_some() {
                self.mention_no_scan("Abide has no record of its start");
            }
            return Some(policy);
        };
        if !self.is_current(&policy) {
            self.take_in_changes(&mut policy);
        }
        Some(policy)
    }

    /// The same, but perhaps without the rules on what files hold.
    pub(super) fn policy_for_call(&mut self) -> Option<Policy> {
        let pinned = Policy::read_for_call(&*self.engine.store, &self.key(POLICY));
        pinned
            .filter(|it| self.is_current(it))
            .or_else(|| self.policy())
    }

    /// `policy` with all its rules, for a call that turns out to write files.
    pub(super) fn whole<'p>(&self, policy: &'p Policy) -> Cow<'p, Policy> {
        let whole = policy.is_partial.then(|| self.pinned_policy()).flatten();
        whole.map_or(Cow::Borrowed(policy), Cow::Owned)
    }

    pub(super) fn take_in_changes(&mut self, policy: &mut Policy) {
        let newer = self.engine.load_policy_for_session().for_hooks();
        self.mention_problems(&newer);
        if newer.ignored.patterns != policy.ignored.patterns {
            self.tell_user_once(
                ".abideignore",
                "Abide: .abideignore changed; that applies from the next turn.".into(),
            );
        }
        if policy.permissions.absorb(newer.permissions.clone()) {
            self.tell_user_once("permissions", crate::approvals::wording::CHANGED.into());
        }
        self.engine.release_mended(policy, &newer);
        let loosened = policy.absorb(newer);
        self.stored(policy.write(&*self.engine.store, &self.key(POLICY)));
        if !loosened.is_empty() {
            self.tell_user_once(&loosened.join(" "), message::loosened(&loosened));
        }
    }

    /// Pins the policy, takes the snapshot and starts the journal anew.
    fn begin_turn(&mut self, prompt: &str) -> Option<Policy> {
        let store = &self.engine.store;
        let announced = Policy::read(&**store, &self.key(ANNOUNCED));
        let is_first = announced.is_some();
        let known = announced.or_else(|| self.pinned_policy());
        let skipped = known.as_ref().map(|it| it.skipped.clone());
        let known = known.filter(|it| self.is_current(it) && !it.amended);
        let (mut policy, mut searched) = match known {
            Some(policy) => (policy, false),
            None => (self.engine.load_policy_for_session().for_hooks(), true),
        };
        if let Some(skipped) = skipped {
            self.mention_newly_skipped(&skipped, &policy);
        }
        let said = self.said_rules();
        if policy.is_empty_but_for_chat() && said.is_empty() {
            store.remove(&self.folder);
            return None;
        }

        let at = self.tick().start;
        let workspace = &*self.engine.workspace;
        let (mut index, mut has_others) = (None, false);
        let snapshot = Snapshot::take_while(workspace, at, || {
            self.clear_turn();
            // A new instruction file is either uncommitted or in the index; only then is a search needed.
            index = workspace.git().and_then(indexed_instructions);
            has_others =
                !searched && policy.index != index && instruction_files(workspace) != policy.found;
        });
        let unknown = |path: &String| folder_of(path).is_some() && !policy.sources.contains(path);
        if !searched
            && (has_others
                || snapshot
                    .as_ref()
                    .map_or(true, |it| it.dirty.keys().any(unknown)))
        {
            (policy, searched) = (self.engine.load_policy_for_session().for_hooks(), true);
        }
        match snapshot {
            Ok(snapshot) => {
                self.stored(store.write_json(&self.key(SNAPSHOT), &snapshot));
                self.mention_unwatched(&snapshot);
            }
            Err(error) => {
                let message = format!("what commands write in this turn is not checked: {error}");
                self.log_error("snapshot", message);
                self.mention_no_snapshot(&error.to_string());
            }
        }
        self.restart_journal(at, prompt);
        if policy.set_chat_rules(said) || searched || policy.index != index {
            policy.index = index;
            self.stored(policy.write(&**store, &self.key(POLICY)));
            store.remove(&self.key(ANNOUNCED));
        } else if is_first {
            store.rename(&self.key(ANNOUNCED), &self.key(POLICY));
        }
        if searched || is_first {
            for problem in policy.problems.iter().chain(&policy.skipped) {
                self.log_error("rubric", problem.to_string());
            }
        }
        Some(policy)
    }

    /// Removes what the last turn kept. The clock's file is in use.
    fn clear_turn(&self) {
        let store = &self.engine.store;
        let keys = (store.children(&self.key("turn")).into_iter()).map(|it| format!("turn/{it}"));
        keys.filter(|key| key != TICK)
            .for_each(|key| store.remove(&self.key(&key)));
    }

    fn restart_journal(&mut self, at: u64, prompt: &str) {
        let store = &self.engine.store;
        let _lock = store.lock(&self.key("lock"));
        let journal = self.read_journal(&self.folder);
        // Without a prompt this is no new turn, only a late start; a parallel hook may have made it already.
        if !matches!(self.action.step, Step::Prompt { .. }) && !journal.records().is_empty() {
            return;
        }
        // A lift is for the turn in which it is given. One given after that turn's last sign of life is for this.
        let others = || {
            let has_lifts = !self.engine.stored_lifts("").is_empty();
            let names = has_lifts.then(|| store.children(SESSIONS));
            (names.into_iter().flatten())
                .filter_map(|it| store.written(&format!("{SESSIONS}/{it}/{JOURNAL}")))
        };
        let since = journal
            .records()
            .last()
            .map(|record| record.at)
            .or_else(|| others().max())
            .unwrap_or(0);
        let mut records = journal.compacted();
        let prompt = shorten(prompt, MAX_PROMPT_CHARS).into_owned();
        records.push(Record {
            at,
            agent: None,
            fact: Fact::Turn { prompt, since },
        });
        let lines: String = records
            .iter()
            .filter_map(|it| serde_json::to_string(it).ok())
            .map(|line| line + "\n")
            .collect();
        self.stored(store.write(&self.key(JOURNAL), lines.as_bytes()));
        self.journal.take();
    }

    pub(super) fn note_pause(&mut self) {
        if self.action.step == Step::SessionStart {
            self.decision
                .tell_user("Abide: All rules are paused. `abide resume` ends that.");
        }
        if matches!(self.action.step, Step::Stop { .. })
            && self.engine.store.written(&self.key(POLICY)).is_some()
        {
            self.log(build!(Event {
                kind: EventKind::Skip,
                reason: Some("paused by the user".into())
            }));
            // The user has let this work go, so no later turn takes it over.
            self.record(Fact::Stopped {
                failed: Vec::new(),
                sent_back: false,
            });
        }
    }
}
