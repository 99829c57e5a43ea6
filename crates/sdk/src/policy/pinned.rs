//! All the rules in force for a repository at one time.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use abide_core::{Examples, Overrides, Problem, Rubric, Rule, Status, Thresholds};
use serde::{Deserialize, Serialize};

use super::{Ignored, PinnedPermissions, protected_tests};
use crate::store::change_time;

/// The version of the rubric whose rules a pinned policy holds.
const FORMAT: u32 = 3;

/// A session pins this at the start of each turn, so that a hook neither searches nor compiles.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Policy {
    pub rules: Vec<Rule>,
    /// It was read for a call, and lacks the rules on what files hold.
    #[serde(skip)]
    pub is_partial: bool,
    /// While it is loaded: the overrides of the layer that was added last.
    #[serde(skip)]
    pub overrides: Overrides,
    pub thresholds: Thresholds,
    pub wrappers: Vec<String>,
    pub ignored: Ignored,
    #[serde(default, rename = "permits")]
    pub permissions: PinnedPermissions,
    /// The instruction files that gave rules or might have.
    pub sources: Vec<String>,
    /// The repository's instruction files that differ from its stored rubric.
    pub stale: Vec<String>,
    /// Those with passages that have changed since a model read the rest, and a hash of what they now say.
    #[serde(default)]
    pub reworded: Option<(Vec<String>, String)>,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Problem>,
    /// The instruction files that the last search of the repository found, and a hash of those in git's index then.
    #[serde(default)]
    pub found: Vec<String>,
    #[serde(default)]
    pub index: Option<u64>,
    /// It holds rules that have since been removed, so it must not outlive its turn.
    pub amended: bool,
    /// The files that the policy depends on, with their change times.
    watched: Vec<(PathBuf, Option<u64>)>,
    /// The state of the rules that the engine holds in memory.
    #[serde(default)]
    pub revision: u64,
    #[serde(default)]
    format: u32,
}

impl Policy {
    /// One with no rules yet, for this state of those that the engine holds in memory.
    pub fn new(revision: u64) -> Self {
        Self {
            format: FORMAT,
            revision,
            ..Self::default()
        }
    }

    /// With nothing in force, Abide says nothing and writes nothing.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.is_empty_but_for_chat()
    }

    pub fn is_empty_but_for_chat(&self) -> bool {
        self.rules.iter().all(|rule| rule.source.is_chat())
            && self.problems.is_empty()
            && !self.permissions.is_on()
    }

    /// Puts `rules` in the place of those from the chat. Returns whether they differ.
    pub fn set_chat_rules(&mut self, rules: Vec<Rule>) -> bool {
        let old = Vec::from_iter(self.rules.extract_if(.., |rule| rule.source.is_chat()));
        let differs = old != rules;
        self.rules.extend(rules);
        differs
    }

    /// Brings one that an earlier release pinned up to date.
    pub(super) fn migrated(mut self) -> Self {
        if self.format < FORMAT {
            self.rules
                .iter_mut()
                .for_each(abide_core::wording::spell_out);
            self.format = FORMAT;
        }
        self
    }

    /// Whether none of the files that it was read from has changed. A new nested file goes unnoticed.
    pub fn is_current(&self) -> bool {
        self.watched
            .iter()
            .all(|(path, changed)| stamp(path) == *changed)
    }

    /// Every file that was tried when it was read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.watched.iter().map(|(path, _)| path.as_path())
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        let protection = self.permissions.is_on().then(protected_tests);
        self.rules
            .iter()
            .chain(protection)
            .find(|rule| rule.id == id)
    }

    /// Whether a judge may want to see the user's request.
    pub fn needs_task(&self) -> bool {
        self.rules.iter().any(
            |rule| matches!(&rule.check, abide_core::Check::Model(check) if check.needs_task()),
        )
    }

    /// This policy without what no hook needs.
    pub fn for_hooks(&self) -> Self {
        let mut lean = self.clone();
        // A subagent is shown the critical rules, checked or not.
        lean.rules.retain(|rule| {
            !matches!(rule.check.kind(), "deferred" | "unenforceable")
                || rule.severity == abide_core::Severity::Critical
        });
        for rule in &mut lean.rules {
            (rule.examples, rule.calibration, rule.proof) = (Examples::default(), None, None);
            (
                rule.source.digest,
                rule.source.passages,
                rule.source.reader,
                rule.source.seal,
            ) = Default::default();
        }
        lean
    }

    /// Takes in the rules that `newer` adds, and keeps those that it drops or changes. Returns the ids of the latter.
    pub fn absorb(&mut self, newer: Self) -> Vec<String> {
        let moved_only = |old: &Rule, new: &Rule| {
            let mut moved = new.clone();
            (moved.id, moved.source.line) = (old.id.clone(), old.source.line);
            moved.source.context.clone_from(&old.source.context);
            *old == moved
        };
        let still = |old: &&Rule| {
            newer
                .rules
                .iter()
                .any(|new| new.text == old.text && moved_only(old, new))
        };
        let loosened = self
            .rules
            .iter()
            .filter(|old| !old.source.is_chat() && !still(old))
            .map(|rule| rule.id.clone())
            .collect();
        self.add(newer.rules);
        (self.sources, self.watched, self.amended) = (newer.sources, newer.watched, true);
        self.revision = newer.revision;
        loosened
    }

    /// Adds `rules`, but not one that is here already in all but name. A taken id gets a number.
    fn add(&mut self, rules: impl IntoIterator<Item = Rule>) {
        let known = self.rules.len();
        let mut ids: HashSet<String> = self.rules.iter().map(|rule| rule.id.clone()).collect();
        let texts: HashSet<String> = self.rules.iter().map(|rule| rule.text.clone()).collect();
        for mut rule in rules {
            let twin = |old: &Rule| {
                (&old.text, &old.check, &old.scope, &old.source.scope)
                    == (&rule.text, &rule.check, &rule.scope, &rule.source.scope)
                    && old.enforce >= rule.enforce
                    && (old.status == Status::Active || rule.status != Status::Active)
            };
            if texts.contains(&rule.text) && self.rules[..known].iter().any(twin) {
                continue;
            }
            if ids.contains(&rule.id) {
                rule.id = (2..)
                    .map(|n| format!("{}-{n}", rule.id))
                    .find(|id| !ids.contains(id))
                    .unwrap_or_default();
            }
            ids.insert(rule.id.clone());
            self.rules.push(rule);
        }
    }

    pub fn add_rubric(&mut self, rubric: &Rubric) {
        if self.thresholds == Thresholds::default() {
            self.thresholds = rubric.thresholds;
        }
        self.wrappers.extend(rubric.wrappers.iter().cloned());
        self.sources
            .extend(rubric.sources.iter().map(|source| source.path.clone()));
        self.overrides.extend(rubric.overrides.clone());
        self.add(rubric.placed_rules());
    }

    pub fn watch(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        for file in files {
            if !self.watched.iter().any(|(watched, _)| *watched == file) {
                let changed = stamp(&file);
                self.watched.push((file, changed));
            }
        }
    }
}

fn stamp(path: &Path) -> Option<u64> {
    path.metadata().ok().as_ref().map(change_time)
}
