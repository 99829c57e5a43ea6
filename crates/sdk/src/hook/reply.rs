//! An engine's reply in a host's own terms.

use std::collections::BTreeSet;

use abide_core::text::one_line;
use abide_core::{Action, Decision, Effect, Event, EventKind, Moment, build};
use abide_judge::foreign::caught;
use abide_schema::{Host, Request};

use crate::judging::is_untold;
use crate::{Engine, Error};

pub(super) fn host_named(name: &str) -> Result<&'static dyn Host, Error> {
    abide_schema::host(name).ok_or_else(|| Error::invalid(name, "this version knows no such host"))
}

/// Cursor puts a byte order mark before a payload on Windows.
pub(super) fn without_mark(payload: &[u8]) -> &[u8] {
    payload
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(payload)
}

/// A host's reply has no field for what was not checked, and with no disk the stop cannot make up for it.
fn mention_untold(decision: &mut Decision) {
    let misses = decision.unchecked.iter().filter(|miss| is_untold(miss));
    let notes = BTreeSet::from_iter(misses.filter_map(|miss| {
        let (file, reason) = (one_line(miss.file.as_ref()?, 200), &miss.reason);
        Some(format!("Abide: {file} was not checked in full: {reason}."))
    }));
    notes.into_iter().for_each(|note| decision.tell_user(note));
}

impl Engine {
    /// [`handle`](Self::handle) for the payload of a hook of `host`, such as `claude` or `codex`. The result is what
    /// `abide hook HOST` would print; `None` stands for nothing.
    ///
    /// The rules, judges and approver are this engine's. [`Hook`](crate::Hook) finds them as the command does.
    ///
    /// ```
    /// let engine = abide::Engine::builder().instructions("AGENTS.md", "- Never run `git push --force`.").build()?;
    /// let payload = r#"{"hook_event_name": "PreToolUse", "session_id": "1", "cwd": "/srv/app",
    ///                   "tool_name": "Bash", "tool_input": {"command": "git push -f"}}"#;
    ///
    /// let reply = engine.blocking().handle_hook("claude", payload)?;
    ///
    /// assert!(reply.unwrap().contains(r#""permissionDecision":"deny""#));
    /// # Ok::<(), abide::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no host has this name, or the payload is not one of its.
    pub async fn handle_hook(
        &self,
        host: &str,
        payload: impl AsRef<[u8]>,
    ) -> Result<Option<String>, Error> {
        let (owner, payload) = (host_named(host)?, without_mark(payload.as_ref()));
        let variable = |name: &str| self.config.environment.as_ref()?(name);
        let host = abide_schema::borrower(owner, payload, &variable).unwrap_or(owner);
        let request = host.read(payload, &variable);
        let Some(request) = request.map_err(|error| Error::invalid(host.name(), error))? else {
            return Ok(None);
        };
        Ok(caught(self.reply_to(host, &request))
            .await
            .unwrap_or_else(|panic| {
                host.reply(&request, &self.after_panic(&request.action, &panic))
            }))
    }

    pub(super) async fn reply_to(&self, host: &dyn Host, request: &Request) -> Option<String> {
        if let Some(reason) = &request.unread {
            self.note(&request.action, EventKind::Skip, reason);
        }
        let mut decision = Decision::default();
        let action = self.recall(host, request).await;
        for action in request.carried.iter().chain([&*action]) {
            if decision.effect != Effect::Deny {
                decision.merge(self.decide(action).await);
            }
        }
        if self.root().is_none() && request.action.moment() != Moment::Turn {
            mention_untold(&mut decision);
        }
        self.deliver(host.delivery(), &request.action, &mut decision);
        self.log_unknown_tool(host, request);
        if decision.effect != Effect::Deny
            && host.types_unseen()
            && super::unseen::opens_shell(&request.action)
            && !self.rules().is_empty()
        {
            let gap = format!(
                "{} started a shell, and reports nothing that it types there, so those commands are not checked.",
                host.title()
            );
            self.note(&request.action, EventKind::Skip, &gap);
            decision.tell_user(format!(
                "Abide: {gap} Ask it to run each command by itself."
            ));
        }
        host.reply(request, &decision)
    }

    /// Where no rule is in force, Abide writes nothing.
    pub(super) fn note(&self, action: &Action, kind: EventKind, reason: &str) {
        if !self.rules().is_empty() {
            self.log(build!(Event {
                kind,
                phase: Some(action.moment()),
                session_id: Some(action.session.clone()),
                reason: Some(reason.into())
            }));
        }
    }
}
