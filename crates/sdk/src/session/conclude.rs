//! What is left of the verdicts for the user and the log.

use std::collections::BTreeSet;

use abide_core::text::{fingerprint, printable};
use abide_core::{
    Band, Check, Effect, Enforcement, Event, EventKind, Judgment, Subject, Unchecked, Usage,
    Verdict, build,
};

use super::state::MAX_LOGGED;
use super::{Session, message};
use crate::judging::{NO_MODEL, UNTRUSTED, files_of};
use crate::policy::Policy;
use crate::records::mistakes::Mistake;
use crate::stages::{Settled, Softening};

impl Session<'_> {
    /// Tells the user, once in a session, of each miss that only they can mend.
    fn mention_setup(&mut self, unchecked: &[Unchecked]) {
        for miss in unchecked {
            let setup = miss
                .code
                .as_deref()
                .and_then(|code| code.strip_prefix("model-setup-"));
            let Some(cause) = setup.or((miss.reason == UNTRUSTED).then_some("trust")) else {
                continue;
            };
            let (store, key) = (
                &self.engine.store,
                self.key(&format!("told-{}", fingerprint(cause))),
            );
            if store.written(&key).is_none() && self.stored(store.write(&key, b"")) {
                self.decision.tell_user(format!(
                    "Abide: Some rules are not checked: {}.",
                    printable(&miss.reason)
                ));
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
        self.decision
            .tell_user(message::escalation(policy, verdicts));
        let rule_ids = message::by_rule(policy, verdicts)
            .into_iter()
            .map(|(rule, _)| rule.id.clone())
            .collect();
        self.log(build!(Event {
            kind: EventKind::Escalation,
            rule_ids
        }));
    }

    pub(super) fn remember_mistake(
        &self,
        against: &str,
        file: Option<String>,
        text: Option<String>,
    ) {
        let turn = self.journal().turn().first().map_or(0, |record| record.at);
        self.engine.remember_mistake(Mistake {
            turn,
            against: against.to_owned(),
            file,
            text,
            ..Mistake::default()
        });
    }

    /// Gives the user the notes, logs the check, and puts the verdicts into the decision.
    pub(super) fn conclude(&mut self, policy: &Policy, subject: &Subject, settled: Settled) {
        let is_observed = settled.is_observed();
        let Settled {
            judgment:
                Judgment {
                    verdicts,
                    unchecked,
                    usage,
                    model_time,
                    ..
                },
            softenings,
        } = settled;
        let noted = |verdict: &&Verdict| {
            verdict.band == Band::Flag || (verdict.band == Band::Act && is_observed)
        };
        let is_given = |verdict: &&Verdict| verdict.advice && self.may_advise();
        let (advice, mut notes): (Vec<&Verdict>, Vec<&Verdict>) =
            verdicts.iter().filter(noted).partition(is_given);
        // That a question is at stake is no finding.
        notes.retain(|it| {
            !it.advice
                || policy
                    .rule(&it.rule_id)
                    .is_some_and(|rule| rule.enforce == Enforcement::Advise)
        });
        self.advise(policy, subject, &advice);
        for (rule, verdicts) in message::by_rule(policy, &notes) {
            let place = (
                &rule.id,
                verdicts[0].file.as_ref().or(verdicts[0].excerpt.as_ref()),
            );
            self.tell_user_once(&format!("{place:?}"), message::note(rule, &verdicts));
        }
        if !verdicts.is_empty() || !softenings.is_empty() || usage != Usage::default() {
            let for_model = policy
                .rules
                .iter()
                .filter(|rule| matches!(rule.check, Check::Model(_)));
            let for_model: BTreeSet<&String> = for_model.map(|rule| &rule.id).collect();
            let tells = |it: &&Verdict| it.probability > 0.0 || for_model.contains(&it.rule_id);
            let telling = verdicts.iter().filter(tells).take(MAX_LOGGED);
            // A source line or a command may hold a secret.
            let logged = telling.cloned().map(|mut verdict| {
                verdict.excerpt = None;
                verdict
                    .failure
                    .iter_mut()
                    .for_each(|failure| failure.analysis = None);
                verdict
            });
            // Without a model no question is ever caught, so nothing could take its silence for a repair.
            let missed = unchecked.iter().filter(|it| it.reason != NO_MODEL);
            let unjudged: BTreeSet<&String> = (missed.filter_map(|it| it.rule_id.as_ref()))
                .chain(&self.set_aside)
                .collect();
            self.log(build!(Event {
                rule_ids: unjudged.into_iter().cloned().collect(),
                files: Some(files_of(subject).into_iter().take(MAX_LOGGED).collect()),
                rules: Some(
                    verdicts
                        .iter()
                        .map(|verdict| &verdict.rule_id)
                        .collect::<BTreeSet<_>>()
                        .len()
                ),
                latency_ms: Some(self.started.elapsed().as_micros() as f64 / 1000.0),
                model_latency_ms: model_time.map(|time| time.as_micros() as f64 / 1000.0),
                usage,
                verdicts: Some(logged.collect()),
                softened: softenings
                    .iter()
                    .take(MAX_LOGGED)
                    .map(Softening::for_log)
                    .collect(),
                blocked: Some(matches!(
                    self.decision.effect,
                    Effect::Deny | Effect::Repair
                )),
            }));
        }
        let acts: Vec<&Verdict> = verdicts
            .iter()
            .filter(|verdict| verdict.band == Band::Act)
            .collect();
        let broken = message::by_rule(policy, &acts);
        self.engine
            .remember_alarms(&broken, subject.branch.as_ref());
        for (rule, verdicts) in broken {
            let quotable = verdicts.first().filter(|_| !rule.check.is_gate());
            let (file, text) = quotable
                .map(|it| (it.file.clone(), it.excerpt.clone()))
                .unwrap_or_default();
            self.remember_mistake(&rule.id, file, text);
        }
        self.mention_setup(&unchecked);
        self.mention_misses(policy, &unchecked);
        self.decision.verdicts.extend(verdicts);
        self.decision.unchecked.extend(unchecked);
    }
}
