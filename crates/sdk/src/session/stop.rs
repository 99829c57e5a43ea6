//! The agent wants to stop: the whole turn's work is judged, however it was written.

use std::collections::{BTreeSet, HashSet};

use abide_core::journal::Fact;
use abide_core::{Band, Check, Effect, Enforcement, Judgment, Moment, Rule, Subject, Verdict};

use super::state::MAX_LOGGED;
use super::{Session, message};
use crate::judging::subject_of;
use crate::policy::Policy;
use crate::stages::{Blame, Occasion, Versions, Work, follow_renames};
use crate::workspace::git::{Git, TOO_SLOW};
use crate::workspace::incoming;
use crate::workspace::snapshot::Snapshot;

impl Session<'_> {
    pub(super) async fn stop(&mut self, policy: &Policy, last_message: &str, busy: bool) {
        self.note_reply(policy, last_message);
        let (mut work, snapshot) = self.work_of_turn(policy);
        self.release_the_host();
        let tests = self.changed_tests(policy, &work, snapshot.as_ref());
        let brought: Vec<Work> = work.extract_if(.., |work| work.is_pulled).collect();
        follow_renames(work.iter_mut().map(|work| &mut work.file));
        // If time runs out, what the edit tools wrote has been judged.
        work.sort_by_key(|work| work.typed.is_empty());
        let (mut subject, mut judgment) = self.judge_work(policy, &work, true, |_| true).await;
        let (mut turn, mut gates) = self.gate_turn(policy, &work, last_message).await;
        let (mut versions, mut pulled) = (Versions::new(), HashSet::new());
        if has_findings(&judgment) || has_findings(&gates) {
            // Asking git costs several processes, so a clean turn never does.
            versions = self.versions(&work, snapshot.as_ref());
            pulled = pulled_files(&work, &versions);
            let count_own = |work: &[Work]| work.iter().filter(|work| work.own).count();
            let files = count_own(&work);
            work.retain(|work| !pulled.contains(&work.file.path));
            self.keep_to_own(&mut work, has_findings(&gates));
            if count_own(&work) < files {
                subject = self
                    .judge_again(policy, &work, &pulled, &mut judgment)
                    .await;
                (turn, gates) = self.gate_turn(policy, &work, last_message).await;
            }
        }
        if !brought.is_empty() {
            // These go on to the stages only so that the log says why they were dropped.
            let some = &brought[..brought.len().min(MAX_LOGGED)];
            let is_quick = |rule: &Rule| rule.check.is_exact() && !spans_files(rule);
            let (_, theirs) = self.judge_work(policy, some, true, is_quick).await;
            judgment.verdicts.extend(
                theirs
                    .verdicts
                    .into_iter()
                    .filter(|it| it.band != Band::Clear),
            );
            pulled.extend(brought.into_iter().map(|work| work.file.path));
        }
        let blame = Blame {
            work: &work,
            versions: &versions,
            pulled: &pulled,
        };
        let mut settled = self
            .settle_with_blame(Occasion::Turn, policy, &subject, &blame, judgment)
            .await;
        let (gates, reminded) = self
            .settle_turn(policy, &turn, gates, !busy && !self.action.planning)
            .await;
        settled.merge(gates);
        settled.merge(self.settle(Occasion::Test, policy, &subject, tests).await);
        self.rule_on_stop(policy, &settled.acts(), busy);
        if reminded {
            self.decision.effect = Effect::Repair;
        }
        self.conclude(policy, &subject, settled);
        self.mention_unreadable(policy, &work);
        self.mention_unowned(policy, work, snapshot.as_ref()).await;
    }

    /// Takes from the agent's work what git ignores, if a gate has asked for more, and what git has had no time to clear.
    fn keep_to_own(&mut self, work: &mut Vec<Work>, has_failed_gate: bool) {
        if has_failed_gate {
            // Only an edit tool can bring a file that git ignores into the turn's work.
            let typed = work.iter().filter(|work| !work.typed.is_empty());
            let ignored = self.ignored_all_turn(typed.map(|work| work.file.path.as_str()));
            let ignored: HashSet<String> = ignored.into_iter().map(String::from).collect();
            work.retain(|work| !ignored.contains(&work.file.path));
        }
        if self.engine.workspace.git().is_some_and(Git::has_stalled) {
            self.mention_no_scan(&format!("git: {TOO_SLOW}"));
            work.iter_mut()
                .for_each(|work| work.own &= !work.typed.is_empty());
        }
    }

    /// After files have left `work`. The verdicts on single files stand, since there may be no time to get them again.
    async fn judge_again(
        &self,
        policy: &Policy,
        work: &[Work],
        pulled: &HashSet<String>,
        judgment: &mut Judgment,
    ) -> Subject {
        let (subject, again) = self.judge_work(policy, work, true, spans_files).await;
        let own: HashSet<&String> = work
            .iter()
            .filter(|it| it.own)
            .map(|it| &it.file.path)
            .collect();
        let stands = |id: &str| policy.rule(id).is_some_and(|rule| !spans_files(rule));
        judgment.verdicts.retain(|verdict| {
            let is_here = |file: &String| own.contains(file) || pulled.contains(file);
            stands(&verdict.rule_id) && verdict.file.iter().all(is_here)
        });
        judgment
            .unchecked
            .retain(|miss| miss.rule_id.as_deref().is_some_and(stands));
        judgment.merge(again);
        subject
    }

    /// Judges the agent's own files, or by the exact rules those that nobody is known to have changed.
    async fn judge_work(
        &self,
        policy: &Policy,
        work: &[Work],
        own: bool,
        only: impl Fn(&Rule) -> bool,
    ) -> (Subject, Judgment) {
        let files = work
            .iter()
            .filter(|work| work.own == own)
            .map(|work| work.file.clone());
        let (mut subject, unreadable) = subject_of(Moment::Turn, files);
        subject.task = Some(self.journal().task());
        let wanted = |rule: &Rule| match rule.check {
            _ if subject.changes.is_empty() && subject.touches.is_empty() => false,
            _ if !only(rule) => false,
            // The changelog entry may be the main agent's to write.
            Check::Together(_) => own && self.agent().is_none(),
            // These were put to the user when they happened.
            _ if rule.enforce == Enforcement::Ask && matches!(rule.check, Check::Path(_)) => false,
            _ => !rule.protects_paths() && (own || rule.check.is_exact()),
        };
        let mut judgment = self.engine.judge(policy, &subject, wanted).await;
        judgment.unchecked.extend(unreadable);
        (subject, judgment)
    }

    pub(super) fn versions(&self, work: &[Work], snapshot: Option<&Snapshot>) -> Versions {
        let paths: Vec<&str> = work
            .iter()
            .filter(|work| work.by_command)
            .map(|work| work.file.path.as_str())
            .collect();
        let Some(snapshot) = snapshot.filter(|_| !paths.is_empty()) else {
            return Versions::new();
        };
        let versions = incoming::versions(&*self.engine.workspace, snapshot, &paths);
        versions
            .inspect_err(|error| self.log_error("git", error.to_string()))
            .unwrap_or_default()
    }

    /// Counts the strike, and sends the agent back or lets it go.
    fn rule_on_stop(&mut self, policy: &Policy, acts: &[&Verdict], busy: bool) {
        if !acts.is_empty() && (busy || self.action.planning) {
            let why = if busy {
                "work still runs in the background"
            } else {
                "it may only plan"
            };
            return self.tell_user_once(why, message::not_sent_back(policy, acts, why));
        }
        let broken: BTreeSet<String> = acts.iter().map(|verdict| verdict.rule_id.clone()).collect();

        let lock = self.engine.store.lock(&self.key("lock"));
        let (journal, is_late) = (self.read_journal(&self.folder), self.is_in_background());
        let ruling = if is_late {
            journal.rule_after_stop(&broken)
        } else {
            journal.rule_on_stop(self.agent(), &broken)
        };
        let sent_back = !ruling.send_back.is_empty();
        // A strike that cannot be counted could be repeated for ever.
        let failed = broken.into_iter().collect();
        let counted = self.record(if is_late {
            Fact::Judged { failed, sent_back }
        } else {
            Fact::Stopped { failed, sent_back }
        });
        drop(lock);

        let of = |wanted: &dyn Fn(&String) -> bool| {
            acts.iter()
                .copied()
                .filter(|it| wanted(&it.rule_id))
                .collect::<Vec<_>>()
        };
        let repairs = of(&|id| counted && ruling.send_back.iter().any(|(rule, _)| rule == id));
        let escalated = of(&|id| !counted || ruling.escalate.contains(id));
        self.escalate(policy, &escalated);
        if !repairs.is_empty() {
            let strike = ruling
                .send_back
                .iter()
                .map(|(_, strike)| *strike)
                .max()
                .unwrap_or(1);
            self.decision.effect = Effect::Repair;
            self.decision
                .tell_agent(message::send_back(policy, &repairs, strike));
            self.decision
                .tell_user(message::way_out("sent the agent back", policy, &repairs));
        }
    }

    /// Judges the files that nobody is known to have changed.
    pub(super) async fn mention_unowned(
        &mut self,
        policy: &Policy,
        mut work: Vec<Work>,
        snapshot: Option<&Snapshot>,
    ) {
        work.retain(|work| !work.own);
        if work.is_empty() {
            return;
        }
        let (subject, mut judgment) = self.judge_work(policy, &work, false, |_| true).await;
        if has_findings(&judgment) {
            let versions = self.versions(&work, snapshot);
            let blame = Blame {
                work: &work,
                versions: &versions,
                pulled: &pulled_files(&work, &versions),
            };
            judgment
                .verdicts
                .retain(|verdict| verdict.band != Band::Clear);
            let settled = self
                .settle_with_blame(Occasion::Unowned, policy, &subject, &blame, judgment)
                .await;
            self.conclude(policy, &subject, settled);
        }
    }
}

/// Whether a verdict on one file may depend on the others. A model's earlier answers are cached.
fn spans_files(rule: &Rule) -> bool {
    matches!(rule.check, Check::Together(_) | Check::Model(_))
}

fn has_findings(judgment: &Judgment) -> bool {
    judgment
        .verdicts
        .iter()
        .any(|verdict| verdict.band != Band::Clear)
}

fn pulled_files(work: &[Work], versions: &Versions) -> HashSet<String> {
    work.iter()
        .filter(|work| work.came_with_git(versions))
        .map(|work| work.file.path.clone())
        .collect()
}
