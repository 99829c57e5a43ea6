//! Tells the user, once, whenever checks are off or cut short: what is not checked, why, and how to mend it.

use std::collections::BTreeSet;

use abide_core::text::{count, fingerprint, one_line};
use abide_core::{Check, Language, Moment, Problem, Rule, Unchecked, build};
use abide_judge::{OUT_OF_TIME, TOO_LARGE};

use super::Session;
use crate::Engine;
use crate::judging::UNTRUSTED;
use crate::policy::Policy;
use crate::stages::Work;
use crate::workspace::Content;
use crate::workspace::differences::{Scan, TOO_MUCH};
use crate::workspace::snapshot::{NO_COPY, Snapshot};

/// Past so many faults, `abide rubric validate` is the better list.
const MAX_PROBLEMS: usize = 5;

/// For how long the user is not told the same again.
#[derive(Clone, Copy)]
enum Once {
    /// It lasts until they mend it.
    InSession,
    /// It says something of this turn's work.
    InTurn,
}

impl Engine {
    /// Why git cannot tell what commands write here, and how to mend that.
    #[doc(hidden)]
    pub fn git_fault(&self) -> Option<String> {
        Some(self.workspace.git()?.status().err()?.to_string())
    }
}

impl Session<'_> {
    /// Where nothing can be saved it would come with every hook, so [`Self::mention_unsaved`] speaks for it.
    fn notice(&mut self, once: Once, topic: &str, text: &str) {
        if self.is_first_mention(once, topic) == Some(true) {
            self.decision
                .tell_user(format!("Abide: {}", one_line(text, 600)));
        }
    }

    /// `None` if that cannot be remembered.
    fn is_first_mention(&self, once: Once, topic: &str) -> Option<bool> {
        let folder = match once {
            Once::InSession => "",
            Once::InTurn => "turn/",
        };
        let (store, key) = (
            &self.engine.store,
            self.key(&format!("{folder}told-{}", fingerprint(topic))),
        );
        if store.written(&key).is_some() {
            return Some(false);
        }
        self.stored(store.write(&key, b"")).then_some(true)
    }

    /// The faults of the rubrics that this session has not told of yet. From now on they count as told.
    pub(super) fn untold_problems<'p>(&self, policy: &'p Policy) -> Vec<&'p Problem> {
        // A line that moves while the user mends the file is no news.
        let topic =
            |it: &Problem| format!("{}{}", it.place, it.cause.replace(char::is_numeric, ""));
        (policy.problems.iter().take(MAX_PROBLEMS))
            .filter(|it| self.is_first_mention(Once::InSession, &topic(it)) == Some(true))
            .collect()
    }

    /// A merge or a pull may break a rubric in mid-session.
    pub(super) fn mention_problems(&mut self, policy: &Policy) {
        for problem in self.untold_problems(policy) {
            self.decision
                .tell_user(format!("Abide: {}", one_line(&problem.to_string(), 600)));
        }
    }

    /// With no memory, the main agent's stop is the one thing that comes once in a turn.
    pub(super) fn mention_unsaved(&mut self) {
        let is_due = self.action.moment() == Moment::Turn && self.agent().is_none();
        let Some(cause) = self.unsaved.get().filter(|_| is_due).cloned() else {
            return;
        };
        if self.is_first_mention(Once::InSession, "unsaved") != Some(false) {
            let folder = self.engine.config.state.clone().unwrap_or_default();
            let text = format!(
                "Abide: This turn was not checked as a whole, since nothing can be saved in {}: {cause}. \
                 Make room there, or set ABIDE_HOME to a folder that you can write.",
                folder.display()
            );
            self.decision.tell_user(one_line(&text, 600));
        }
    }

    pub(super) fn mention_no_snapshot(&mut self, cause: &str) {
        let text = format!("What commands write is not checked: {cause}.");
        self.notice(Once::InSession, "snapshot", &text);
    }

    /// The turn's work cannot be told, or not whose it is.
    pub(super) fn mention_no_scan(&mut self, cause: &str) {
        let text = format!(
            "What commands wrote in this turn was not checked: {cause}. `abide check` judges the uncommitted work."
        );
        self.notice(Once::InTurn, "scan", &text);
    }

    pub(super) fn mention_unwatched(&mut self, snapshot: &Snapshot) {
        if let Some(example) = snapshot.unwatched().next() {
            let text = format!(
                "What commands change in {}, such as {example}, is not checked: they are too many. \
                 Commit them, or list them in .gitignore.",
                count(snapshot.unwatched().count(), "untracked file")
            );
            self.notice(Once::InSession, "unwatched", &text);
        }
        if let Some(folder) = snapshot.omitted.first() {
            let text = format!(
                "What commands write in {} inside this folder, such as {folder}, is not checked: there are too many, \
                 or git fails there. Start the agent in the one that it works on.",
                count(snapshot.omitted.len(), "git repo")
            );
            self.notice(Once::InSession, "omitted", &text);
        }
    }

    /// Logs what `scan` has left out, and tells of a crowd.
    pub(super) fn mention_left_out(&mut self, scan: &Scan) {
        let unread = scan
            .unread
            .iter()
            .map(|(path, reason)| Unchecked::file(path, *reason));
        self.decision.unchecked.extend(unread);
        if let Some((number, example)) = &scan.crowd {
            let reason = format!("{} were too many to check", count(*number, "new file"));
            let text = format!(
                "{reason}, such as {example}. If a tool writes them, list them in .gitignore."
            );
            self.notice(Once::InTurn, "crowd", &text);
            self.decision.unchecked.push(build!(Unchecked { reason }));
        }
    }

    /// Only of source code, since a rule on all text is not meant for an image.
    pub(super) fn mention_unreadable(&mut self, policy: &Policy, work: &[Work]) {
        let Some(root) = self.engine.root() else {
            return;
        };
        for file in work.iter().filter(|it| it.own).map(|it| &it.file) {
            let ((_, Content::Opaque(reason)) | (Content::Opaque(reason), _)) =
                (&file.before, &file.after)
            else {
                continue;
            };
            let reads = |rule: &Rule| rule.check.reads_content() && rule.concerns(&file.path);
            if reason != TOO_MUCH
                && Language::of(&file.path).is_some()
                && policy.rules.iter().any(reads)
                && root
                    .join(&file.path)
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_file())
            {
                self.mention_unjudged_file(&file.path, reason);
            }
        }
    }

    fn mention_unjudged_file(&mut self, path: &str, reason: &str) {
        let mend = match reason {
            NO_COPY => "`abide check` judges it; with less uncommitted work, Abide copies it all",
            _ => "Review it yourself; .abideignore takes files that need no checks",
        };
        let text = format!("The change to {path} was not checked: {reason}. {mend}.");
        self.notice(Once::InSession, reason, &text);
    }

    /// Of a shell line that is let through, though only a part of it was read.
    pub(super) fn mention_unread_line(&mut self, policy: &Policy, cause: &str) {
        if policy.rules.iter().any(|rule| rule.runs_at(Moment::Call)) {
            let text = format!(
                "Part of a shell line was not checked: {cause}. Ask the agent for shorter, plainer lines."
            );
            self.notice(Once::InSession, "line", &text);
        }
    }

    /// Those that were left out at the session's start have been announced.
    pub(super) fn mention_newly_skipped(&mut self, before: &[Problem], policy: &Policy) {
        let new = policy.skipped.iter().filter(|it| !before.contains(it));
        for problem in new.take(MAX_PROBLEMS) {
            self.decision
                .tell_user(format!("Abide: {}", one_line(&problem.to_string(), 600)));
        }
    }

    pub(super) fn mention_deletion(&mut self) {
        let text =
            "A folder that the agent deletes has too many files to look at all for protected ones.";
        self.notice(Once::InTurn, "deletion", text);
    }

    pub(super) fn mention_not_taken_over(&mut self, files: usize) {
        let text = format!(
            "{} of the interrupted turn will not be checked: they are too many. `abide check` judges them.",
            count(files, "file")
        );
        self.notice(Once::InTurn, "interrupted", &text);
    }

    /// What an edit misses is judged again at the stop, so only the stop's misses are told.
    pub(super) fn mention_misses(&mut self, policy: &Policy, unchecked: &[Unchecked]) {
        if self.action.moment() != Moment::Turn {
            return;
        }
        for (reason, mend) in [
            (OUT_OF_TIME, "ABIDE_TURN_CHECK_TIMEOUT_MS allows more time"),
            (TOO_MUCH, ".abideignore takes those that need no checks"),
        ] {
            let misses = unchecked.iter().filter(|miss| miss.reason == reason);
            let files: BTreeSet<&str> = misses.filter_map(|miss| miss.file.as_deref()).collect();
            if let Some(example) = files.first() {
                let text = format!(
                    "Some rules were not checked on {}, such as {example}: {reason}. `abide check` judges them; {mend}.",
                    count(files.len(), "file")
                );
                self.notice(Once::InTurn, reason, &text);
            }
        }
        let too_large = unchecked.iter().find(|miss| miss.reason == TOO_LARGE);
        if let Some(path) = too_large.and_then(|miss| miss.file.as_deref()) {
            self.mention_unjudged_file(path, TOO_LARGE);
        }
        let is_of_linter = |miss: &Unchecked| {
            let rule = miss.rule_id.as_deref().and_then(|id| policy.rule(id));
            rule.is_some_and(|rule| matches!(&rule.check, Check::Lint(it) if it.runs()))
                && miss.reason != UNTRUSTED
                && self.engine.root().is_some()
        };
        let topic = |miss: &Unchecked| match miss.code.as_deref() {
            Some(code) => (!code.starts_with("model-setup-")).then(|| code.to_owned()),
            None => is_of_linter(miss).then(|| "linter".to_owned()),
        };
        let mut failures: Vec<_> = (unchecked.iter())
            .filter_map(|it| Some((topic(it)?, &it.reason)))
            .collect();
        failures.dedup_by(|a, b| a.0 == b.0);
        for (topic, reason) in failures {
            let text =
                format!("Some rules were not checked: {reason}. `abide check` tries them again.");
            self.notice(Once::InSession, &topic, &text);
        }
    }
}
