//! The agent wants to stop: the whole turn's work is judged, however it was written.

use std::collections::{BTreeSet, HashMap};

use abide_core::journal::Fact;
use abide_core::{Band, Check, Effect, Enforcement, Judgment, Moment, Rule, Subject, Verdict, build};

use super::blame::Work;
use super::{Session, message};
use crate::judging::{protects_paths, subject_of};
use crate::policy::Policy;
use crate::records::lifts::Mode;
use crate::stages::moves::{self, Lines, SourceLines};
use crate::workspace::snapshot::Snapshot;
use crate::workspace::{Content, incoming};

/// For each file that a command changed, what it holds in commits that are not the turn's own.
type Versions = HashMap<String, Vec<Content>>;

impl Session<'_> {
    pub(super) async fn stop(&mut self, policy: &Policy, last_message: &str, busy: bool) {
        let (mut work, snapshot) = self.work_of_turn(policy);
        let tests = self.changed_tests(policy, &work, snapshot.as_ref());
        moves::follow_renames(work.iter_mut().map(|work| &mut work.file));
        let (mut subject, mut judgment) = self.judge_work(policy, &work, true).await;
        let (mut turn, mut gates) = self.gate_turn(policy, &work, last_message).await;
        if has_findings(&judgment) || has_findings(&gates) {
            // Asking git costs several processes, so a clean turn never does.
            let versions = self.versions(&work, snapshot.as_ref());
            let files = work.len();
            work.retain(|work| !came_with_git(work, &versions));
            if has_findings(&gates) {
                // Only an edit tool can bring a file that git ignores into the turn's work.
                let is_ignored = self.ignored_all_turn();
                work.retain(|work| work.typed.is_empty() || !is_ignored(&work.file.path));
            }
            if work.len() < files {
                (subject, judgment) = self.judge_work(policy, &work, true).await;
                (turn, gates) = self.gate_turn(policy, &work, last_message).await;
            }
            self.excuse_at_stop(policy, &work, &versions, &subject, &mut judgment.verdicts).await;
        }
        let reminded = self.settle_turn(policy, &turn, &mut gates.verdicts, !busy && !self.action.planning).await;
        judgment.merge(gates);
        judgment.verdicts.extend(tests);
        self.rule_on_stop(policy, &judgment.verdicts, busy);
        if reminded {
            self.decision.effect = Effect::Repair;
        }
        self.conclude(policy, &subject, judgment);
        self.mention_unowned(policy, work, snapshot.as_ref()).await;
    }

    /// Judges the agent's own files, or by the exact rules those that nobody is known to have changed.
    async fn judge_work(&self, policy: &Policy, work: &[Work], own: bool) -> (Subject, Judgment) {
        let files = work.iter().filter(|work| work.own == own).map(|work| work.file.clone());
        let (mut subject, unreadable) = subject_of(Moment::Turn, files);
        subject.task = Some(self.journal().prompt().to_owned());
        let wanted = |rule: &Rule| match rule.check {
            _ if subject.changes.is_empty() && subject.touches.is_empty() => false,
            // The changelog entry may be the main agent's to write.
            Check::Together(_) => own && self.agent().is_none(),
            // These were put to the user when they happened.
            _ if rule.enforce == Enforcement::Ask && matches!(rule.check, Check::Path(_)) => false,
            _ => !protects_paths(rule) && (own || rule.check.is_exact()),
        };
        let mut judgment = self.engine.judge(policy, &subject, wanted).await;
        judgment.unchecked.extend(unreadable);
        (subject, judgment)
    }

    pub(super) fn versions(&self, work: &[Work], snapshot: Option<&Snapshot>) -> Versions {
        let paths: Vec<&str> = work.iter().filter(|work| work.by_command).map(|work| work.file.path.as_str()).collect();
        let Some(snapshot) = snapshot.filter(|_| !paths.is_empty()) else {
            return Versions::new();
        };
        let versions = incoming::versions(&*self.engine.workspace, snapshot, &paths);
        versions.inspect_err(|error| self.log_error("git", error.to_string())).unwrap_or_default()
    }

    async fn excuse_at_stop(
        &mut self,
        policy: &Policy,
        work: &[Work],
        versions: &Versions,
        subject: &Subject,
        verdicts: &mut Vec<Verdict>,
    ) {
        let about_line = |verdict: &Verdict| policy.rule(&verdict.rule_id).is_some_and(moves::judges_lines);
        moves::excuse_moved(verdicts, &subject.changes, &moves::departed(&subject.changes), about_line);
        excuse_brought(verdicts, work, versions, subject);
        self.excuse_foreign(policy, work, subject, verdicts).await;
        excuse_done_by_others(policy, work, verdicts);
        self.excuse_ignored(verdicts);
        self.apply_markers(policy, &subject.changes, &subject.changes, verdicts);
        self.excuse_ordered(policy, subject, verdicts).await;
        self.apply_lifts(verdicts);
        // Only the user knows whether they have agreed.
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.band == Band::Act) {
            if policy.rule(&verdict.rule_id).is_some_and(|rule| rule.enforce == Enforcement::Ask) {
                verdict.band = Band::Flag;
            }
        }
    }

    /// Takes away the violations that someone else made in a file on which the agent also worked.
    async fn excuse_foreign(&self, policy: &Policy, work: &[Work], subject: &Subject, verdicts: &mut Vec<Verdict>) {
        for change in work.iter().flat_map(|work| &work.foreign) {
            let here =
                |verdict: &Verdict| verdict.band != Band::Clear && verdict.file.as_deref() == Some(change.path());
            if !verdicts.iter().any(here) {
                continue;
            }
            let theirs = build!(Subject { moment: Moment::Edit, changes: vec![change.clone()] });
            let now = subject.changes.iter().find(|it| it.path() == change.path()).and_then(|it| it.after());
            let judgment = self.engine.judge(policy, &theirs, |rule| rule.check.is_exact()).await;
            for foreign in judgment.verdicts.iter().filter(|verdict| verdict.band != Band::Clear) {
                let text = foreign.excerpt.as_deref().map(str::trim);
                let same_rule = |verdict: &Verdict| here(verdict) && verdict.rule_id == foreign.rule_id;
                let same_line =
                    verdicts.iter().position(|it| same_rule(it) && it.excerpt.as_deref().map(str::trim) == text);
                // If their line is gone, the agent may only have reworded it.
                let gone = text.is_none_or(|text| !now.unwrap_or_default().contains(text));
                if let Some(index) = same_line.or_else(|| verdicts.iter().position(same_rule).filter(|_| gone)) {
                    verdicts.remove(index);
                }
            }
        }
    }

    /// Counts the strike, and sends the agent back or lets it go.
    fn rule_on_stop(&mut self, policy: &Policy, verdicts: &[Verdict], busy: bool) {
        let acts: Vec<&Verdict> = verdicts.iter().filter(|verdict| verdict.band == Band::Act).collect();
        if !acts.is_empty() && self.mode == Mode::Enforce && (busy || self.action.planning) {
            let why = if busy { "work still runs in the background" } else { "it may only plan" };
            return self.tell_user_once(why, message::not_sent_back(policy, &acts, why));
        }
        let enforced = acts.iter().filter(|_| self.mode == Mode::Enforce);
        let broken: BTreeSet<String> = enforced.map(|verdict| verdict.rule_id.clone()).collect();

        let lock = self.engine.store.lock(&self.key("lock"));
        let ruling = self.read_journal(&self.folder).rule_on_stop(self.agent(), &broken);
        let sent_back = !ruling.send_back.is_empty();
        // A strike that cannot be counted could be repeated for ever.
        let counted = self.record(Fact::Stopped { failed: broken.into_iter().collect(), sent_back });
        drop(lock);

        let of = |wanted: &dyn Fn(&String) -> bool| {
            acts.iter().copied().filter(|it| wanted(&it.rule_id)).collect::<Vec<_>>()
        };
        let repairs = of(&|id| counted && ruling.send_back.iter().any(|(rule, _)| rule == id));
        let escalated = of(&|id| !counted || ruling.escalate.contains(id));
        self.escalate(policy, &escalated);
        if !repairs.is_empty() {
            let strike = ruling.send_back.iter().map(|(_, strike)| *strike).max().unwrap_or(1);
            self.decision.effect = Effect::Repair;
            self.decision.tell_agent(message::send_back(policy, &repairs, strike));
            self.decision.tell_user(message::way_out("sent the agent back", policy, &repairs));
        }
    }

    /// When authorship is uncertain, only the user is told.
    async fn mention_unowned(&mut self, policy: &Policy, mut work: Vec<Work>, snapshot: Option<&Snapshot>) {
        work.retain(|work| !work.own);
        let (subject, mut judgment) = self.judge_work(policy, &work, false).await;
        if has_findings(&judgment) {
            let versions = self.versions(&work, snapshot);
            let with_git: Vec<_> =
                work.iter().filter(|it| came_with_git(it, &versions)).map(|it| Some(it.file.path.clone())).collect();
            judgment.verdicts.retain(|verdict| verdict.band != Band::Clear && !with_git.contains(&verdict.file));
            self.excuse_at_stop(policy, &work, &versions, &subject, &mut judgment.verdicts).await;
            judgment.verdicts.retain(|verdict| verdict.band != Band::Clear);
            for verdict in &mut judgment.verdicts {
                (verdict.band, verdict.detail) = (Band::Flag, Some("perhaps not the agent's change".into()));
            }
            self.conclude(policy, &subject, judgment);
        }
    }
}

fn has_findings(judgment: &Judgment) -> bool {
    judgment.verdicts.iter().any(|verdict| verdict.band != Band::Clear)
}

/// Whether all that happened to a file is explained by one version of it that git holds.
pub(super) fn came_with_git(work: &Work, versions: &Versions) -> bool {
    let (before, after) = (work.file.before.text().unwrap_or_default(), work.file.after.text().unwrap_or_default());
    let explains = |version: &Content| {
        let Some(text) = version.text().filter(|_| work.file.after.text().is_some()) else {
            return *version == work.file.after;
        };
        let (old, new, theirs) = (Lines::of(before), Lines::of(after), Lines::of(text));
        let (mut added, mut removed) = (new.beyond(&old).peekable(), old.beyond(&new).peekable());
        let differs = added.peek().is_some() || removed.peek().is_some();
        text == after
            || (differs
                && added.all(|line| theirs.count(line) >= new.count(line) || is_conflict_marker(line))
                && removed.all(|line| theirs.count(line) < old.count(line)))
    };
    work.typed.is_empty() && versions.get(&work.file.path).is_some_and(|versions| versions.iter().any(explains))
}

/// Drops the verdicts on lines that a command brought in from a commit, and that no edit tool typed.
fn excuse_brought(verdicts: &mut Vec<Verdict>, work: &[Work], versions: &Versions, subject: &Subject) {
    let source = SourceLines::new(&subject.changes);
    for work in work.iter().filter(|work| work.by_command) {
        let here = |verdict: &Verdict| verdict.band != Band::Clear && verdict.file.as_ref() == Some(&work.file.path);
        if !verdicts.iter().any(here) {
            continue;
        }
        let texts = versions.get(&work.file.path).into_iter().flatten().filter_map(Content::text);
        let (theirs, old): (Vec<Lines>, _) =
            (texts.map(Lines::of).collect(), Lines::of(work.file.before.text().unwrap_or_default()));
        let typed: Lines = work.typed.iter().flat_map(|change| change.added_lines()).map(|(_, line)| line).collect();
        let brought = |line: &str| typed.count(line) == 0 && theirs.iter().any(|it| it.count(line) > old.count(line));
        // A verdict with no line is about the file as a whole, which git created.
        let whole =
            !work.file.before.exists() && !theirs.is_empty() && work.typed.iter().all(|it| it.before().is_some());
        verdicts
            .retain(|it| !here(it) || !source.of(it).map_or(whole, |line| is_conflict_marker(line) || brought(line)));
    }
}

/// A file that had to change in the same turn may have been changed by the user.
fn excuse_done_by_others(policy: &Policy, work: &[Work], verdicts: &mut Vec<Verdict>) {
    verdicts.retain(|verdict| match policy.rule(&verdict.rule_id).map(|rule| &rule.check) {
        Some(Check::Together(check)) if verdict.band != Band::Clear => {
            let changed = |glob: &String| {
                let glob: abide_core::Globs = [glob].into_iter().collect();
                work.iter().any(|work| glob.matches(&work.file.path))
            };
            !check.needs.as_slice().iter().all(changed)
        }
        _ => true,
    });
}

fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<< ", "||||||| ", ">>>>>>> "].iter().any(|marker| line.starts_with(marker)) || line == "======="
}
