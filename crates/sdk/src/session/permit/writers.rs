//! Only the named agents write, each within its globs and while it holds a lease.

use abide_core::permissions::{Lease, MAIN_AGENT, Need, Terms, Writers};
use abide_core::text::{fingerprint, one_line};
use abide_core::{Effect, EventKind, Step};

use super::needs::PendingCall;
use crate::Engine;
use crate::judging::Call;
use crate::policy::Policy;
use crate::session::Session;

impl Session<'_> {
    /// Why this agent may not make the call's writes. A write to its own lock file becomes a need.
    pub(super) fn objection_of_writers(
        &self,
        terms: &Terms,
        pending: &mut PendingCall,
    ) -> Option<String> {
        if terms.writers.is_empty() || !pending.needs.writes {
            return None;
        }
        let (workspace, agent) = (&self.engine.workspace, self.writer());
        let mut paths = Vec::new();
        for target in &pending.call.written {
            let path = self.in_any_worktree(&target.path);
            let is_lock_of = |writers: &Writers, name: &str| {
                path.is_some()
                    && writers
                        .lock_file(name)
                        .and_then(|file| workspace.locate(file.as_ref()))
                        == path
            };
            if !target.deletes
                && terms
                    .writers
                    .iter()
                    .any(|writers| is_lock_of(writers, agent))
            {
                pending
                    .needs
                    .all
                    .push(Need::UsersOwn("takes the agent's own write lock".into()));
            }
            let is_lock = terms
                .writers
                .iter()
                .any(|writers| writers.names().any(|name| is_lock_of(writers, name)));
            // Hosts keep their plans outside the repository.
            if !(is_lock || (path.is_none() && self.action.planning)) {
                paths.push(path);
            }
        }
        if paths.is_empty() && !pending.call.written.is_empty() {
            return None;
        }
        terms.writers.iter().find_map(|writers| {
            writers
                .objection(agent, &paths)
                .or_else(|| self.lacks_lease(writers))
        })
    }

    pub(super) fn refuse_write(&mut self, call: &Call, objection: &str) {
        let objection = one_line(objection, 600);
        self.decision.effect = Effect::Deny;
        self.decision.tell_agent(format!(
            "Abide: This call writes, and {objection}. It did not run. Leave the change to an agent that may make it, \
             or tell the user."
        ));
        self.decision.tell_user(format!(
            "Abide refused a write: {objection}. See `writers` and `abide lock status`."
        ));
        self.log_approval(EventKind::Refused, call, objection);
    }

    /// A write renews the lease that the agent got at its start.
    fn lacks_lease(&self, writers: &Writers) -> Option<String> {
        let agent = self.writer();
        if let Some(exists) = self.engine.has_lock_file(writers, agent) {
            let file = writers.lock_file(agent).unwrap_or_default();
            return (!exists).then(|| {
                format!("\"{agent}\" holds no lease: its lock file {file} does not exist")
            });
        }
        match self.engine.leases().held(agent, &self.holder()) {
            Some(Lease {
                holder: Some(_), ..
            }) => self.take_lease(),
            Some(_) => {}
            None => {
                return Some(format!(
                    "\"{agent}\" holds no lease (the user can run `abide lock acquire {agent}`)"
                ));
            }
        }
        None
    }

    /// A writer holds its lease from its start, for the main agent a turn's, until it has stopped.
    pub(super) fn keep_lease(&self, policy: &Policy) {
        let Some(terms) = self.engine.terms(&policy.permissions) else {
            return;
        };
        if !terms
            .writers
            .iter()
            .any(|writers| writers.globs(self.writer()).is_some())
        {
            return;
        }
        let holder = Some(self.holder());
        match self.action.step {
            Step::Stop { .. } if self.decision.effect == Effect::Repair => {}
            Step::Stop { .. } => drop(
                self.engine
                    .change_leases(|leases| leases.release(|it| it.holder == holder)),
            ),
            _ => self.take_lease(),
        }
    }

    fn take_lease(&self) {
        if let Err(error) =
            self.engine
                .take_lease(self.writer(), Some(self.holder()), Engine::LEASE_TIME)
        {
            self.log_error("state", format!("a lease cannot be saved: {error}"));
        }
    }

    fn writer(&self) -> &str {
        self.action
            .agent
            .as_ref()
            .map_or(MAIN_AGENT, |agent| &agent.kind)
    }

    fn holder(&self) -> String {
        fingerprint(format!("{:?}", (&self.action.session, self.agent())))
    }
}
