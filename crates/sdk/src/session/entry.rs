//! Where an embedder's action comes in, and its decision goes out.

use std::borrow::Cow;
use std::path::PathBuf;

use abide_core::text::one_line;
use abide_core::{Action, Attendance, Decision, Effect, Operation, Step, Unchecked, build};
use abide_judge::foreign::{Mishap, caught};

use super::Session;
use crate::Engine;
use crate::engine::reworded;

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
            Some(_) => self.follow(&self.on_our_disk(action)).await,
            None => self.handle_in_memory(action).await,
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

    /// `action`, with its paths below the virtual root moved to ours.
    fn on_our_disk<'a>(&self, action: &'a Action) -> Cow<'a, Action> {
        if self.config.virtual_root.is_none() {
            return Cow::Borrowed(action);
        }
        let place = |path: &mut PathBuf| {
            if let Some((root, inside)) = self.below_virtual_root(path) {
                *path = root.join(inside);
            }
        };
        let mut action = action.clone();
        action.cwd.iter_mut().for_each(place);
        if let Step::Call { call } | Step::Done { call, .. } = &mut action.step {
            match &mut call.operation {
                Operation::Edit { files } => files.iter_mut().for_each(|it| place(&mut it.path)),
                Operation::Read { paths } => paths.iter_mut().for_each(place),
                _ => {}
            }
        }
        Cow::Owned(action)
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
