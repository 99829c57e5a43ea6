//! Takes each action to the step for its moment.

use abide_core::journal::Fact;
use abide_core::{Action, Decision, Operation, Step};

use super::Session;
use crate::Engine;
use crate::judging::skips;
use crate::records::lifts::Mode;
use crate::store::keys::POLICY;

impl Engine {
    /// Decides on an action by this working tree's rules.
    pub(crate) async fn handle_here(&self, action: &Action) -> Decision {
        let mut session = Session::new(self, action);
        session.run().await;
        session.pass_on_late_notes();
        for file in std::mem::take(&mut session.attached) {
            session.decision.tell_agent(file);
        }
        session.mention_unsaved();
        for event in skips(&session.decision.unchecked, action.moment()) {
            session.log(event);
        }
        session.decision
    }

    /// Notes when a call that was made elsewhere ran, since it may write here too.
    pub(crate) fn note_call_elsewhere(&self, action: &Action) {
        let mut session = Session::new(self, action);
        match &action.step {
            _ if self.store.written(&session.key(POLICY)).is_none() => {}
            Step::Call { call } => {
                session.record_at(
                    session.tick().start,
                    Fact::Opened {
                        call: call.id.clone(),
                    },
                );
            }
            Step::Done { call, outcome } => session.close_window(&call.id, outcome),
            _ => {}
        }
    }

    /// The user's words that began the turn in which `action` happens.
    pub(crate) fn prompt_of(&self, action: &Action) -> String {
        Session::new(self, action).journal().prompt().to_owned()
    }
}

impl Session<'_> {
    async fn run(&mut self) {
        let step = &self.action.step;
        match step {
            Step::Prompt { text } if self.is_scheduled(text) => return self.wake(),
            Step::Prompt { text } if self.action.agent.is_none() => return self.prompt(text).await,
            Step::AgentStart => {
                self.wake();
                return self.pin_rules();
            }
            Step::Notification => return self.wake(),
            Step::SessionEnd => return self.engine.forget(&self.action.session),
            _ if matches!(self.mode, Mode::Paused { .. }) => return self.note_pause(),
            Step::SessionStart => {
                self.announce();
                return self.pin_rules();
            }
            Step::Call { .. }
            | Step::Done { .. }
            | Step::Stop { .. }
            | Step::BackgroundEnd { .. } => {}
            _ => return,
        }
        let policy = match step {
            Step::Call { .. } => self.policy_for_call(),
            Step::Done { call, .. } if !matches!(call.operation, Operation::Edit { .. }) => {
                self.policy_for_call()
            }
            _ => self.policy(),
        };
        let Some(policy) = policy else { return };
        match step {
            Step::Call { call } => self.before_call(&policy, call).await,
            Step::Done { call, outcome } => match &call.operation {
                Operation::Edit { files } => self.after_edit(&policy, call, files, outcome).await,
                operation => {
                    if matches!(operation, Operation::Shell { .. } | Operation::Unknown) {
                        self.close_window(&call.id, outcome);
                    }
                    self.gate_result(&policy, call, outcome).await;
                    self.advise_on_named_files(&policy, call, outcome).await;
                }
            },
            Step::BackgroundEnd { call, outcome } => {
                self.close_window(call, outcome);
                self.end_background_runs(&policy, call, outcome);
            }
            Step::Stop { message, busy } => {
                self.keep_schedule();
                let busy = *busy || self.awaits_command(&policy);
                self.note_heeded_advice();
                self.stop_or_hand_over(&policy, message, busy).await
            }
            _ => {}
        }
        self.follow_permissions(&policy);
    }
}
