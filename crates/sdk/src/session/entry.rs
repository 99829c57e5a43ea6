//! Where an embedder's action comes in, and its decision goes out.

use std::path::Path;
use std::sync::Arc;

use abide_core::text::one_line;
use abide_core::{Action, Attendance, Decision, Effect, Operation, Step, Unchecked, build};
use abide_judge::foreign::{Mishap, caught};

use super::Session;
use crate::Engine;
use crate::engine::reworded;
use crate::judging::skips;
use crate::store::keys::session_folder;

impl Engine {
    /// Decides what follows from one action of an agent, in this repository and in any other that it works in.
    ///
    /// What fails inside, even by a panic, is reported as unchecked and does not stop the agent. Only where approvals
    /// are on does a call that could not be looked at need a person.
    pub async fn handle(&self, action: &Action) -> Decision {
        let decision = caught(self.decide(action)).await;
        decision.unwrap_or_else(|panic| self.after_panic(action, &panic))
    }

    /// The same, for a caller that has its own guard against a panic.
    pub(crate) async fn decide(&self, action: &Action) -> Decision {
        let mut decision = match self.root() {
            Some(_) => self.follow(action).await,
            None => {
                self.in_session(&action.session, action.cwd.as_deref())
                    .handle_in_memory(action)
                    .await
            }
        };
        if let Some(wording) = &self.config.wording {
            for message in [&mut decision.to_agent, &mut decision.to_user] {
                let text = message.take().map(|text| reworded(&text, &**wording));
                *message = text.filter(|text| !text.is_empty());
            }
        }
        self.reword_reasons(&mut decision.unchecked);
        decision
    }

    /// This engine in memory, with only the files of one session. The first `folder` that is named is their root.
    fn in_session(&self, session: &str, folder: Option<&Path>) -> Self {
        let mut sessions = self.held.files();
        let new = || Arc::new(self.config.workspace_in_memory());
        let workspace = sessions
            .entry(session_folder(session))
            .or_insert_with(new)
            .clone();
        drop(sessions);
        folder
            .into_iter()
            .for_each(|folder| workspace.start_at(folder));
        Self {
            workspace,
            ..self.clone()
        }
    }

    async fn handle_in_memory(&self, action: &Action) -> Decision {
        let mut decision = self.handle_here(action).await;
        let (call, has_run) = match &action.step {
            Step::Call { call } => (call, false),
            Step::Done { call, .. } => (call, true),
            _ => return decision,
        };
        let paths = match &call.operation {
            Operation::Edit { files } => files.iter().map(|file| &file.path).collect(),
            Operation::Read { paths } if !has_run => paths.iter().collect(),
            _ => Vec::new(),
        };
        let (cwd, moment) = (action.cwd.clone().unwrap_or_default(), action.moment());
        let misses = paths
            .iter()
            .flat_map(|path| self.unplaced(&cwd.join(path), moment));
        let misses: Vec<Unchecked> = misses.collect();
        skips(&misses, moment).for_each(|event| Session::new(self, action).log(event));
        decision.unchecked.extend(misses);
        decision
    }

    /// Rules fail open, and permissions fail closed.
    pub(crate) fn after_panic(&self, action: &Action, panic: &Mishap) -> Decision {
        let cause = &format!("Abide {panic}");
        let mut session = Session::new(self, action);
        session.log_error("panic", cause.to_owned());
        session.tell_user_once(cause, format!("Abide: A step was not checked: {cause}"));
        let mut decision = self.needs_person(action, cause).unwrap_or(session.decision);
        decision.unchecked.push(build!(Unchecked {
            reason: cause.to_owned(),
            code: Some("panic".into())
        }));
        decision
    }

    /// The decision on a call that could not be looked at, if approvals are on and it may do harm.
    pub(crate) fn needs_person(&self, action: &Action, cause: &str) -> Option<Decision> {
        let Step::Call { call } = &action.step else {
            return None;
        };
        let is_harmless = matches!(call.operation, Operation::Read { .. } | Operation::Delegate);
        if is_harmless || self.config.observe {
            return None;
        }
        self.permissions_status()?;
        let effect = match action.attendance {
            Attendance::Askable => Effect::Ask,
            _ => Effect::Deny,
        };
        let cause = one_line(cause, 300);
        let text =
            format!("Abide: This call needs approval, since it could not be checked: {cause}");
        Some(build!(Decision {
            effect,
            to_agent: Some(text.clone()),
            to_user: Some(text)
        }))
    }
}
