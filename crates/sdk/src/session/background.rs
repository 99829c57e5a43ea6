//! Lets the user's agent judge a turn while nobody waits.
//!
//! A host starts two hooks at a stop. The one that it waits for decides the exact checks. If it finds the other at
//! work and the stop stands, it leaves it the questions. Otherwise it asks them itself, so that settings without the
//! second hook lose nothing but time.

use std::time::{Duration, Instant};

use abide_core::text::fingerprint;
use abide_core::{Action, Attendance, Decision, Effect, Rule, Step, Unchecked};
use futures_timer::Delay;

use super::Session;
use crate::Engine;
use crate::engine::StopHook;
use crate::judging::skips;
use crate::policy::Policy;
use crate::records::lifts::Mode;

/// The two hooks start together, so one that has not shown itself by now is not installed.
const START_WAIT: Duration = Duration::from_millis(500);

/// The next prompt ends the turn's state, so the host is held until the turn's files have been read.
const PICKUP_WAIT: Duration = Duration::from_secs(3);

/// No awaited hook takes longer.
const RULING_WAIT: Duration = Duration::from_secs(25);

const POLL: Duration = Duration::from_millis(5);

/// The background hook's sign, and the awaited one's answer to it.
const PRESENT: &str = "present";
const RULING: &str = "ruling";

/// What the background hook had for the user. The host would not show it.
const LATE_NOTES: &str = "late-notes.json";

impl Engine {
    /// Asks the questions of the turn that `action` ends, if the awaited hook leaves them.
    pub(crate) async fn judge_after_stop(&self, action: &Action) -> Decision {
        let mut session = Session::new(self, action);
        session.take_over().await;
        for event in skips(&session.decision.unchecked, action.moment()) {
            session.log(event);
        }
        if let Some(notes) = session.decision.to_user.take() {
            session.stored(self.store.write_json(&session.key(LATE_NOTES), &notes));
        }
        session.decision
    }
}

impl Session<'_> {
    pub(super) fn is_in_background(&self) -> bool {
        self.engine.config.stop_hook == StopHook::Background
    }

    /// The stop, without the questions if a slow judge is asked them later.
    pub(super) async fn stop_or_hand_over(&mut self, policy: &Policy, message: &str, busy: bool) {
        if !self.has_slow_questions(policy) {
            return self.stop(policy, message, busy).await;
        }
        // The main agent answers for a subagent's work too, so one call serves both.
        let (is_subagent, store) = (self.agent().is_some(), &self.engine.store);
        let may_hand_over =
            self.engine.config.stop_hook == StopHook::Awaited && self.may_be_woken();
        let (present, ruling) = (self.stop_key(PRESENT), self.stop_key(RULING));
        let hands_over =
            may_hand_over && until(START_WAIT, || store.written(&present).is_some()).await;
        if !hands_over && may_hand_over {
            self.stored(store.write_json(&ruling, &false));
        }
        if !hands_over && !is_subagent {
            return self.stop(policy, message, busy).await;
        }
        let exact = self.part_of(policy, |rule| !rule.is_question());
        let put_off = |id| Unchecked::rule(id, Unchecked::PUT_OFF);
        self.decision
            .unchecked
            .extend(self.set_aside.iter().map(put_off));
        self.stop(&exact, message, busy).await;
        if hands_over {
            let stands = self.decision.effect != Effect::Repair;
            if self.stored(store.write_json(&ruling, &stands)) {
                until(PICKUP_WAIT, || store.written(&ruling).is_none()).await;
            }
        }
    }

    async fn take_over(&mut self) {
        let (Step::Stop { message, busy }, store) = (&self.action.step, &self.engine.store) else {
            return;
        };
        if !self.may_be_woken()
            || matches!(self.mode, Mode::Paused { .. })
            || !self.engine.has_slow_judge()
        {
            return;
        }
        // Pinning and amending the policy are the awaited hook's work.
        let (present, ruling) = (self.stop_key(PRESENT), self.stop_key(RULING));
        if !(self.pinned_policy()).is_some_and(|it| self.has_slow_questions(&it))
            || !self.stored(store.write(&present, b""))
        {
            return;
        }
        until(RULING_WAIT, || {
            store.written(&ruling).is_some() || store.written(&present).is_none()
        })
        .await;
        let Some(policy) =
            (self.pinned_policy()).filter(|_| store.read_json(&ruling) == Some(true))
        else {
            return self.release_the_host();
        };
        let mut questions = self.part_of(&policy, Rule::is_question);
        questions.permissions = Default::default();
        let busy = *busy || self.awaits_command(&policy);
        self.stop(&questions, message, busy).await;
    }

    /// In the background: lets the awaited hook end.
    pub(super) fn release_the_host(&self) {
        if self.is_in_background() {
            [PRESENT, RULING]
                .iter()
                .for_each(|name| self.engine.store.remove(&self.stop_key(name)));
        }
    }

    pub(super) fn pass_on_late_notes(&mut self) {
        if matches!(self.action.step, Step::Prompt { .. } | Step::Notification)
            && let Some(notes) = self.engine.store.read_json::<String>(&self.key(LATE_NOTES))
        {
            self.engine.store.remove(&self.key(LATE_NOTES));
            self.decision.tell_user(notes);
        }
    }

    fn has_slow_questions(&self, policy: &Policy) -> bool {
        policy.rules.iter().any(Rule::is_question) && self.engine.has_slow_judge()
    }

    /// With nobody there, the host may exit as soon as the agent has stopped.
    fn may_be_woken(&self) -> bool {
        self.agent().is_none() && self.action.attendance != Attendance::Absent
    }

    /// The policy with only the `wanted` rules. The others are set aside.
    fn part_of(&mut self, policy: &Policy, wanted: impl Fn(&Rule) -> bool) -> Policy {
        let mut part = policy.clone();
        let others = part.rules.extract_if(.., |rule| !wanted(rule));
        self.set_aside = others.map(|rule| rule.id).collect();
        part
    }

    /// Both hooks get the same payload.
    fn stop_key(&self, name: &str) -> String {
        let stop = fingerprint(format!(
            "{:?} {:?}",
            self.action.prompt_id, self.action.step
        ));
        self.key(&format!("turn/stops/{stop}.{name}"))
    }
}

/// Whether `holds` came true in time.
async fn until(limit: Duration, holds: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + limit;
    while !holds() {
        if Instant::now() >= deadline {
            return false;
        }
        Delay::new(POLL).await;
    }
    true
}
