//! What needs a person: a call that no rule refuses is granted, put to the user, or refused for want of one.

mod integration;
mod ledger;
mod needs;
mod protected;
mod question;
mod writers;

use abide_core::permissions::{Answer, Circumstances, Need, Question, Ruling, Scope, Terms};
use abide_core::text::one_line;
use abide_core::{Attendance, Effect, Event, EventKind, Step, ToolCall, Verdict, build};

use self::ledger::Entry;
use self::needs::{Needs, PendingCall};
use super::state::MAX_LOGGED;
use super::{Session, message};
use crate::approvals::{Reply, wording};
use crate::judging::Call;
use crate::policy::{Policy, REPORT_THE_TEST};

impl Session<'_> {
    /// Decides on a call that breaks no rule but those in `rules`, which say to ask first.
    pub(super) async fn permit(
        &mut self,
        policy: &Policy,
        tool: &ToolCall,
        call: &Call,
        rules: &[&Verdict],
    ) {
        let mut pending = PendingCall {
            policy,
            tool,
            call,
            rules,
            needs: Needs::default(),
        };
        if let Some(terms) = self.engine.terms(&policy.permissions) {
            pending.needs = self.needs(&terms, &pending);
            if let Some(objection) = self.objection_of_writers(&terms, &mut pending) {
                return self.refuse_write(call, &objection);
            }
            self.protect_tests(&terms, &mut pending).await;
            self.drop_granted(&terms, &mut pending.needs);
            if let Some(problem) = policy
                .permissions
                .unreadable()
                .filter(|_| !pending.needs.all.is_empty())
            {
                pending
                    .needs
                    .all
                    .insert(0, Need::Unreadable(problem.to_string()));
            }
        }
        pending
            .needs
            .all
            .splice(..0, self.guard(call, &tool.operation).map(Need::UsersOwn));

        if pending.needs.all.is_empty() && rules.is_empty() {
            self.let_through(&pending);
        } else if self.action.attendance == Attendance::Askable {
            self.leave_to_host(&pending);
        } else {
            let question = self.question(&pending);
            let reply = self.engine.ask(&question).await;
            // Other hooks of the session have run meanwhile.
            self.journal.take();
            self.follow_reply(&pending, &question, &reply);
        }
    }

    /// Keeps track of what the permissions need to know: the user's words, what they approved, who is running.
    pub(super) fn follow_permissions(&mut self, policy: &Policy) {
        if !policy.permissions.is_on() {
            return;
        }
        match &self.action.step {
            Step::Call { .. } => {}
            Step::Done { call, .. } => self.settle_pending(&call.id),
            Step::Prompt { text } if self.agent().is_none() => {
                self.keep_words(text);
                self.keep_lease(policy);
            }
            _ => self.keep_lease(policy),
        }
    }

    /// An agent starts, or goes on after a notification.
    pub(super) fn wake(&mut self) {
        if self.engine.read_permissions().is_on()
            && let Some(policy) = self.policy()
        {
            self.keep_lease(&policy);
        }
    }

    /// Tells the user at a session's start what they should know of the permissions.
    pub(super) fn announce_permissions(&mut self, policy: &Policy) {
        let Some(status) = self.engine.status_of(&policy.permissions) else {
            return;
        };
        let summary = wording::summary(&status);
        if self.is_new("permissions-announced", &summary) || !status.unreadable.is_empty() {
            self.decision.tell_user(summary);
        }
        status
            .unreadable
            .iter()
            .for_each(|problem| self.log_error("permissions", problem.to_string()));
    }

    fn drop_granted(&self, terms: &Terms, needs: &mut Needs) {
        if needs.all.is_empty() {
            return;
        }
        let answered = self.answered();
        let circumstances = Circumstances {
            attended: self.action.attendance != Attendance::Absent,
            answered: &answered,
        };
        needs.all.retain(|need| {
            let ruling = terms.rule_on(need, circumstances);
            if ruling == Ruling::Allowed {
                needs.granted_by = Some("allow_tools");
            }
            ruling == Ruling::Ask
        });
    }

    fn let_through(&mut self, pending: &PendingCall) {
        self.clear_tests(&pending.needs.tests);
        let Some(grant) = pending.needs.granted_by else {
            return;
        };
        self.log_approval(EventKind::Allowed, pending.call, format!("by {grant}"));
        // A line for each `npm test` would only be noise to a person who watches.
        if self.action.attendance == Attendance::Absent || pending.call.subject.shell.is_none() {
            let title = one_line(&self.title(pending), 200);
            self.decision
                .tell_user(format!("Abide allowed by {grant}: {title}"));
        }
    }

    /// The host does not tell the answer; that the call ran does.
    fn leave_to_host(&mut self, pending: &PendingCall) {
        self.decision.effect = Effect::Ask;
        if !pending.rules.is_empty() {
            self.decision
                .tell_user(message::question(pending.policy, pending.rules));
        }
        if !pending.needs.all.is_empty() {
            let reasons = wording::list(&pending.needs.reasons());
            self.decision
                .tell_user(format!("Abide: This call needs your approval.{reasons}"));
        }
        if !pending.needs.tests.is_empty() {
            self.enter(&Entry::Pending {
                call: pending.tool.id.clone(),
                tests: pending.needs.tests.clone(),
            });
        }
    }

    fn follow_reply(&mut self, pending: &PendingCall, question: &Question, reply: &Reply) {
        let scopes = || {
            pending
                .needs
                .all
                .iter()
                .filter_map(Need::scope)
                .collect::<Vec<Scope>>()
        };
        let extent = match reply {
            Reply::Answered(Answer::Once) => "once",
            Reply::Answered(Answer::Turn) => {
                self.enter(&Entry::ForTurn {
                    scopes: scopes(),
                    asker: self.asker_key(),
                });
                "for the turn"
            }
            Reply::Answered(Answer::Session) => {
                self.enter(&Entry::ForSession { scopes: scopes() });
                "for the session"
            }
            Reply::Answered(Answer::SavePrefix) => {
                if let Some(Err(error)) = question
                    .prefix
                    .as_ref()
                    .map(|prefix| self.engine.save_prefix(prefix))
                {
                    self.log_error("state", format!("the prefix cannot be saved: {error}"));
                }
                "with a saved prefix"
            }
            _ => return self.refuse(pending, question, reply),
        };
        self.clear_tests(&pending.needs.tests);
        self.log_approval(
            EventKind::Allowed,
            pending.call,
            format!("by the user, {extent}"),
        );
    }

    fn refuse(&mut self, pending: &PendingCall, question: &Question, reply: &Reply) {
        let (policy, needs, why) = (pending.policy, &pending.needs, wording::why_refused(reply));
        let is_shell = pending.call.subject.shell.is_some();
        self.decision.effect = Effect::Deny;
        if *reply == Reply::Nobody && !pending.rules.is_empty() {
            self.decision
                .tell_agent(message::refusal(policy, pending.rules, is_shell, true));
            return self.decision.tell_user(message::way_out(
                "refused a call",
                policy,
                pending.rules,
            ));
        }
        let note = if let Reply::Answered(Answer::Refuse(note)) = reply {
            note.trim()
        } else {
            ""
        };
        self.log_refusal(pending.call, why, note);
        let outcome = if is_shell {
            "No part of the line ran"
        } else {
            "It did not run"
        };
        let reasons = wording::list(&question.reasons);
        self.decision.tell_agent(format!(
            "Abide: This call needs approval, and {why}. {outcome}.{reasons}"
        ));
        if needs.all.iter().any(|need| matches!(need, Need::Test(_))) {
            self.decision.tell_agent(REPORT_THE_TEST);
        }
        match reply {
            Reply::Answered(_) if !note.is_empty() => {
                self.decision.tell_agent(format!("The user's note: {note}"))
            }
            Reply::Answered(_) => self
                .decision
                .tell_agent("Do not try it another way. Ask the user how to go on."),
            _ => {
                let awaits_trust = self
                    .engine
                    .status_of(&policy.permissions)
                    .is_some_and(|it| it.awaits_trust);
                let way = wording::way_to_allow(&needs.all, needs.prefix.as_ref(), awaits_trust);
                self.decision.tell_agent(format!(
                    "Do not try it another way; say what you wanted to do. To allow it, the user can {way}."
                ));
                let title = one_line(&question.title, 200);
                self.decision.tell_user(format!(
                    "Abide refused, since {why}: {title}{reasons}\nTo allow it, {way}."
                ));
            }
        }
    }

    fn log_approval(&self, kind: EventKind, call: &Call, reason: String) {
        self.log(self.approval_event(kind, call, reason));
    }

    /// A refusal with a note is what `abide learn` makes a rule of.
    fn log_refusal(&self, call: &Call, why: &str, note: &str) {
        let mut event = self.approval_event(EventKind::Refused, call, why.into());
        if !note.is_empty() {
            let note = abide_judge::secrets::redact(note);
            let command = call.subject.shell.as_ref().map(|line| line.text.clone());
            let file = event
                .files
                .iter()
                .flatten()
                .next()
                .filter(|_| command.is_none())
                .cloned();
            self.remember_mistake(&note, file, command);
            event.message = Some(note);
        }
        self.log(event);
    }

    /// The command is left out: it may hold a secret.
    fn approval_event(&self, kind: EventKind, call: &Call, reason: String) -> Event {
        let files = call
            .written
            .iter()
            .filter_map(|target| self.engine.workspace.locate(&target.path));
        let files = Some(files.take(MAX_LOGGED).collect());
        build!(Event {
            kind,
            files,
            reason: Some(reason),
            blocked: Some(kind == EventKind::Refused)
        })
    }
}
