//! Checks outside any session: of changes, of a diff, of uncommitted work, of a shell line.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use abide_core::{Band, Change, Judgment, Moment, Report, Rule, Section, Unchecked, build};

use super::messages::Message;
use crate::judging::{files_of, subject_of, unread};
use crate::policy::Policy;
use crate::stages::{Case, Occasion, follow_renames, settle};
use crate::workspace::Content;
use crate::workspace::snapshot::{Difference, Snapshot};
use crate::{Engine, Error};

/// Some changes to be judged together, as one turn's work.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Review {
    pub(crate) files: Vec<Difference>,
    /// The rules by which accepted code is judged.
    pub(crate) accepted: Option<Arc<[Rule]>>,
    /// The rules to apply, if not the working tree's.
    pub(crate) policy: Option<Arc<Policy>>,
    /// For a merge: each file's text on the other side.
    pub(crate) merged: HashMap<String, String>,
    /// For a branch: the messages of its commits.
    pub(crate) messages: Vec<Message>,
    pub(crate) only: Option<Moment>,
    pub(crate) task: Option<String>,
}

impl Review {
    /// A review of `changes` by all rules.
    pub fn new(changes: impl IntoIterator<Item = Change>) -> Self {
        let content = |text: Option<&str>| {
            text.map_or(Content::Absent, |text| Content::Text(text.to_owned()))
        };
        let difference = |change: Change| Difference {
            path: change.path().to_owned(),
            before: content(change.before()),
            after: content(change.after()),
        };
        Self {
            files: changes.into_iter().map(difference).collect(),
            ..Self::default()
        }
    }

    /// Applies only the rules that are judged after each edit, or only those of the whole turn.
    pub fn only(self, phase: Moment) -> Self {
        Self {
            only: Some(phase),
            ..self
        }
    }

    /// The request that the changes answer, for rules about it.
    pub fn task(self, task: impl Into<String>) -> Self {
        Self {
            task: Some(task.into()),
            ..self
        }
    }

    /// Leaves out the commit messages of a branch.
    #[doc(hidden)]
    pub fn without_messages(self) -> Self {
        Self {
            messages: Vec::new(),
            ..self
        }
    }

    /// For code that people have accepted: `rules` apply in place of the engine's, and its `abide-allow` comments count.
    #[doc(hidden)]
    pub fn accepted(self, rules: Arc<[Rule]>) -> Self {
        Self {
            accepted: Some(rules),
            ..self
        }
    }
}

impl Engine {
    /// Judges one change by the rules that apply after an edit.
    pub async fn check(&self, change: &Change) -> Report {
        self.review(Review::new([change.clone()]).only(Moment::Edit))
            .await
    }

    /// Judges several changes together. Code that only moves between them is clear.
    pub async fn review(&self, mut review: Review) -> Report {
        let mut policy = review
            .policy
            .take()
            .unwrap_or_else(|| self.current_policy());
        if let Some(rules) = &review.accepted {
            Arc::make_mut(&mut policy).rules = rules.to_vec();
        }
        let mut unplaced = Vec::new();
        review.files.retain_mut(|file| {
            self.place(&mut file.path, &mut unplaced) && !policy.ignored.hides(&file.path)
        });
        follow_renames(&mut review.files);
        let (mut subject, mut unreadable) =
            subject_of(Moment::Edit, std::mem::take(&mut review.files));
        subject.task = review.task.take();
        unreadable.append(&mut unplaced);

        let mut sections = Vec::new();
        for phase in [Moment::Edit, Moment::Turn]
            .into_iter()
            .filter(|it| review.only.is_none_or(|only| only == *it))
        {
            subject.moment = phase;
            let own = |rule: &Rule| phase == Moment::Edit || !rule.runs_at(Moment::Edit);
            let case = Case {
                merged: Some(&review.merged),
                is_accepted: review.accepted.is_some(),
                ..Case::new(Occasion::Review, self, &policy, &subject)
            };
            let mut judgment = settle(&case, self.judge(&policy, &subject, own).await)
                .await
                .judgment;
            judgment.unchecked.append(&mut unreadable);
            sections.push((subject.moment, files_of(&subject), judgment));
        }
        if review.only.is_none() {
            let judgment = self.judge_messages(&policy, &review.messages).await;
            sections.extend(judgment.map(|it| (Moment::Call, Vec::new(), it)));
        }
        self.report(&policy, sections)
    }

    /// Makes `path` start at the root, however it was spelt. False if it lies elsewhere.
    fn place(&self, path: &mut String, unchecked: &mut Vec<Unchecked>) -> bool {
        let given = Path::new(path.as_str());
        // A plain path needs no look at the disk, and an audit has thousands.
        if !given.has_root() && !path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return true;
        }
        let whole = self.root().unwrap_or(Path::new("")).join(given);
        unchecked.extend(self.unplaced(&whole, Moment::Edit));
        let placed = self.workspace.locate_file(&whole);
        placed.map(|placed| *path = placed).is_some()
    }

    /// Judges a shell line as the hook would before it runs in `folder`. Nothing is run.
    pub async fn check_command(&self, line: &str, folder: &Path) -> Report {
        let policy = self.current_policy();
        let subject = self.shell_call(&policy, line, folder).subject;
        let case = Case::new(Occasion::Call, self, &policy, &subject);
        let mut judgment = settle(&case, self.judge(&policy, &subject, |_| true).await)
            .await
            .judgment;
        judgment.unchecked.extend(unread(&subject));
        self.report(&policy, vec![(Moment::Call, files_of(&subject), judgment)])
    }

    /// The uncommitted work in `paths`, or in the whole repository if there are none. Untracked files are new;
    /// outside a repository, all files are.
    pub fn uncommitted(&self, paths: &[PathBuf]) -> Result<Review, Error> {
        let chosen = self.choice(paths)?;
        let snapshot = self
            .workspace
            .git()
            .map(Snapshot::of_head)
            .unwrap_or_default();
        let files = snapshot.differences(&*self.workspace, &|path| chosen.has(path))?;
        let known = |choice: &&String| {
            self.workspace.read(choice).exists()
                || files
                    .iter()
                    .any(|it| Path::new(&it.path).starts_with(choice))
        };
        match chosen.0.iter().find(|choice| !known(choice)) {
            Some(missing) => Err(Error::invalid(missing, "no such file or folder")),
            None => Ok(Review {
                files,
                ..Review::default()
            }),
        }
    }

    /// The requests that a review would take at most, with their likely tokens and cost. Nothing is sent.
    #[doc(hidden)]
    pub fn estimate(&self, review: Review) -> (usize, abide_core::Usage) {
        use abide_judge::Judge;

        let (Ok(Some(model)), policy) = (self.model_judge(), self.current_policy()) else {
            return Default::default();
        };
        let rules = review.accepted.as_deref().unwrap_or(&policy.rules);
        let rules: Vec<&Rule> = rules
            .iter()
            .filter(|rule| model.accepts(&rule.check))
            .collect();
        model.estimate(&subject_of(Moment::Edit, review.files).0, &rules)
    }

    pub(crate) fn choice(&self, paths: &[PathBuf]) -> Result<Choice, Error> {
        let outside =
            |path: &Path| Error::invalid(path.display().to_string(), "outside the repository");
        let located = paths
            .iter()
            .map(|path| self.workspace.locate(path).ok_or_else(|| outside(path)));
        located.collect::<Result<_, _>>().map(Choice)
    }

    /// The changes in a unified diff, whose paths are relative to the repository's root.
    pub fn patch(&self, diff: &str) -> Result<Review, Error> {
        let read = |path: &str| {
            self.workspace
                .read(&self.workspace.locate(Path::new(path))?)
                .into_text()
        };
        let changes = abide_schema::patch::changes(diff, &read)
            .map_err(|error| Error::invalid("the diff", error))?;
        Ok(Review::new(changes))
    }

    pub(crate) fn report(
        &self,
        policy: &Policy,
        judged: Vec<(Moment, Vec<String>, Judgment)>,
    ) -> Report {
        let mut report = build!(Report {
            root: self.root().map(Path::to_owned),
            problems: policy.problems.clone()
        });
        let mut skipped: Vec<_> = policy
            .skipped
            .iter()
            .map(|it| Unchecked::file(&it.place, &it.cause))
            .collect();
        for (
            phase,
            files,
            Judgment {
                verdicts,
                mut unchecked,
                usage,
                ..
            },
        ) in judged
        {
            report.spend_usd += usage.cost_usd;
            report.usage += usage;
            unchecked.append(&mut skipped);
            self.reword_reasons(&mut unchecked);
            report.sections.push(build!(Section {
                phase,
                files,
                verdicts,
                unchecked
            }));
        }
        let named = |rule: &&Rule| {
            report
                .verdicts()
                .any(|it| it.band != Band::Clear && it.rule_id == rule.id)
        };
        report.rules = policy.rules.iter().filter(named).cloned().collect();
        report
    }
}

/// The files and folders that the user named; with none, all.
pub(crate) struct Choice(pub(super) Vec<String>);

impl Choice {
    pub fn has(&self, path: &str) -> bool {
        self.0.is_empty()
            || self
                .0
                .iter()
                .any(|choice| Path::new(path).starts_with(choice))
    }
}
