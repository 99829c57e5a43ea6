//! The user's word on the verdicts, and what is left of them for the user and the log.

use std::collections::BTreeSet;

use abide_core::text::{fingerprint, printable};
use abide_core::{
    Band, Change, Check, Effect, Enforcement, Event, EventKind, Judgment, Severity, Subject, Unchecked, Usage, Verdict,
    build,
};

use super::prompt::Orders;
use super::{Session, message};
use crate::judging::{UNTRUSTED, files_of};
use crate::policy::Policy;
use crate::records::lifts::Mode;
use crate::records::mistakes::Mistake;
use crate::stages::markers;
use crate::stages::moves::SourceLines;

/// Limit (storage): Files, and verdicts, that one event names.
const MAX_LOGGED: usize = 200;

impl Session<'_> {
    /// Drops the verdicts on rules that the user has lifted.
    pub(super) fn apply_lifts(&self, verdicts: &mut Vec<Verdict>) {
        if verdicts.iter().all(|verdict| verdict.band == Band::Clear) {
            return;
        }
        let (journal, allowances) = (self.journal(), self.engine.allowances());
        let (turn, session) = journal.allowances_since();
        let lifted = |rule: &str| {
            journal.allows(rule)
                || allowances.iter().any(|it| it.rule == rule && it.at >= if it.session { session } else { turn })
        };
        let used = verdicts.extract_if(.., |verdict| verdict.band != Band::Clear && lifted(&verdict.rule_id));
        self.log_override(used.collect(), "passed while the rule was lifted");
    }

    /// Drops the verdicts on what the user's own prompt asked for.
    pub(super) async fn excuse_ordered(&self, policy: &Policy, subject: &Subject, verdicts: &mut Vec<Verdict>) {
        if verdicts.iter().all(|verdict| verdict.band == Band::Clear) {
            return;
        }
        let orders = Orders::read(self.journal().prompt());
        // A command in the prompt counts for the rules that it breaks itself.
        let mut quoted: Vec<Verdict> = Vec::new();
        for command in orders.commands().filter(|_| subject.shell.is_some()) {
            let call = self.engine.shell_call(policy, command, self.cwd());
            quoted.extend(self.engine.judge(policy, &call.subject, |_| true).await.verdicts);
        }
        let ordered = |verdict: &Verdict| {
            let Some(rule) = (verdict.band != Band::Clear).then(|| policy.rule(&verdict.rule_id)).flatten() else {
                return false;
            };
            let starts_alike = |order: &Verdict| match (&order.excerpt, &verdict.excerpt) {
                (Some(order), Some(actual)) => format!("{actual} ").starts_with(&format!("{order} ")),
                _ => true,
            };
            let same = |it: &Verdict| {
                it.band != Band::Clear && (&it.rule_id, &it.file) == (&rule.id, &verdict.file) && starts_alike(it)
            };
            quoted.iter().any(same)
                || orders.use_its_phrase(rule, verdict)
                || match rule.check {
                    Check::Command(_) | Check::Commit(_) => orders.say_to_run(rule, verdict),
                    _ => rule.enforce == Enforcement::Ask && orders.mention(verdict),
                }
        };
        self.log_override(
            verdicts.extract_if(.., |verdict| ordered(verdict)).collect(),
            "the user's prompt asked for it",
        );
    }

    /// An `abide-allow` comment from before the turn clears its line. One that the agent wrote is an objection.
    pub(super) fn apply_markers(
        &mut self,
        policy: &Policy,
        changes: &[Change],
        turn: &[Change],
        verdicts: &mut Vec<Verdict>,
    ) {
        let (mut cleared, mut objected, mut objections) = (Vec::new(), Vec::new(), Vec::new());
        let source = SourceLines::new(changes);
        verdicts.retain(|verdict| {
            let Some(marker) = markers::find(&source, verdict).filter(|_| verdict.band != Band::Clear) else {
                return true;
            };
            let Some(rule) = policy.rule(&verdict.rule_id) else { return true };
            let whole = turn.iter().find(|change| Some(change.path()) == verdict.file.as_deref());
            if whole.is_some_and(|change| marker.stood_in(change.before(), change.after())) {
                cleared.push(verdict.clone());
            } else if rule.severity != Severity::Critical && !marker.reason.is_empty() {
                objections.push(message::objection(rule, verdict, marker.reason));
                objected.push(verdict.clone());
            } else {
                return true;
            }
            false
        });
        self.log_override(cleared, "an abide-allow comment clears the line");
        self.log_override(objected, "the agent objects in an abide-allow comment");
        // At the stop the user hears of it again: a note in mid-turn has scrolled away by then.
        for objection in objections {
            self.tell_user_once(&format!("{:?}{objection}", self.action.moment()), objection);
        }
    }

    pub(super) fn log_override(&self, verdicts: Vec<Verdict>, reason: &str) {
        if !verdicts.is_empty() {
            let rule_ids = verdicts.iter().map(|it| it.rule_id.clone()).collect::<BTreeSet<_>>().into_iter().collect();
            let files = verdicts.into_iter().filter_map(|it| it.file).collect::<BTreeSet<_>>();
            let files = Some(files.into_iter().take(MAX_LOGGED).collect());
            self.log(build!(Event { kind: EventKind::Override, rule_ids, files, reason: Some(reason.into()) }));
        }
    }

    /// Tells the user, once in a session, of each miss that only they can mend.
    fn mention_setup(&mut self, unchecked: &[Unchecked]) {
        for miss in unchecked {
            let setup = miss.code.as_deref().and_then(|code| code.strip_prefix("model-setup-"));
            let Some(cause) = setup.or((miss.reason == UNTRUSTED).then_some("trust")) else { continue };
            let (store, key) = (&self.engine.store, self.key(&format!("told-{}", fingerprint(cause))));
            if store.written(&key).is_none() && self.stored(store.write(&key, b"")) {
                self.decision.tell_user(format!("Abide: Some rules are not checked: {}.", printable(&miss.reason)));
            }
        }
    }

    /// Hands rules that the agent has not repaired to the user.
    pub(super) fn escalate(&mut self, policy: &Policy, verdicts: &[&Verdict]) {
        if verdicts.is_empty() {
            return;
        }
        if self.decision.effect == Effect::Proceed {
            self.decision.effect = Effect::Escalate;
        }
        self.decision.tell_user(message::escalation(policy, verdicts));
        let rule_ids = message::by_rule(policy, verdicts).into_iter().map(|(rule, _)| rule.id.clone()).collect();
        self.log(build!(Event { kind: EventKind::Escalation, rule_ids }));
    }

    pub(super) fn remember_mistake(&self, against: &str, file: Option<String>, text: Option<String>) {
        let turn = self.journal().turn().first().map_or(0, |record| record.at);
        self.engine.remember_mistake(Mistake { turn, against: against.to_owned(), file, text, ..Mistake::default() });
    }

    /// Gives the user the notes, logs the check, and puts the verdicts into the decision.
    pub(super) fn conclude(&mut self, policy: &Policy, subject: &Subject, judgment: Judgment) {
        let Judgment { verdicts, unchecked, usage, model_time, .. } = judgment;
        let noted = |verdict: &&Verdict| {
            verdict.band == Band::Flag || (verdict.band == Band::Act && self.mode == Mode::Observe)
        };
        let is_given = |verdict: &&Verdict| verdict.advice && self.may_advise();
        let (advice, mut notes): (Vec<&Verdict>, Vec<&Verdict>) = verdicts.iter().filter(noted).partition(is_given);
        // That a question is at stake is no finding.
        notes.retain(|it| {
            !it.advice || policy.rule(&it.rule_id).is_some_and(|rule| rule.enforce == Enforcement::Advise)
        });
        self.advise(policy, &advice);
        for (rule, verdicts) in message::by_rule(policy, &notes) {
            let place = (&rule.id, verdicts[0].file.as_ref().or(verdicts[0].excerpt.as_ref()));
            self.tell_user_once(&format!("{place:?}"), message::note(rule, &verdicts));
        }
        if !verdicts.is_empty() || usage != Usage::default() {
            let for_model = policy.rules.iter().filter(|rule| matches!(rule.check, Check::Model(_)));
            let for_model: BTreeSet<&String> = for_model.map(|rule| &rule.id).collect();
            let tells = |it: &&Verdict| it.probability > 0.0 || for_model.contains(&it.rule_id);
            let telling = verdicts.iter().filter(tells).take(MAX_LOGGED);
            // A source line or a command may hold a secret.
            let logged = telling.cloned().map(|mut verdict| {
                verdict.excerpt = None;
                verdict.failure.iter_mut().for_each(|failure| failure.analysis = None);
                verdict
            });
            self.log(build!(Event {
                files: Some(files_of(subject).into_iter().take(MAX_LOGGED).collect()),
                rules: Some(verdicts.iter().map(|verdict| &verdict.rule_id).collect::<BTreeSet<_>>().len()),
                latency_ms: Some(self.started.elapsed().as_micros() as f64 / 1000.0),
                model_latency_ms: model_time.map(|time| time.as_micros() as f64 / 1000.0),
                usage,
                verdicts: Some(logged.collect()),
                blocked: Some(matches!(self.decision.effect, Effect::Deny | Effect::Repair)),
            }));
        }
        let acts: Vec<&Verdict> = verdicts.iter().filter(|verdict| verdict.band == Band::Act).collect();
        for (rule, verdicts) in message::by_rule(policy, &acts) {
            let quotable = verdicts.first().filter(|_| !rule.check.is_gate());
            let (file, text) = quotable.map(|it| (it.file.clone(), it.excerpt.clone())).unwrap_or_default();
            self.remember_mistake(&rule.id, file, text);
        }
        self.mention_setup(&unchecked);
        self.decision.verdicts.extend(verdicts);
        self.decision.unchecked.extend(unchecked);
    }
}
