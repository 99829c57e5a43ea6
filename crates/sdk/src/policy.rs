//! All the rules in force for a repository at one time.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError};

use abide_core::text::fingerprint;
use abide_core::{Examples, Problem, Rubric, Rule, Thresholds};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use crate::approvals::Permits;
use crate::reading::Outcomes;
use crate::rules::discovery::{self, NAMES, PLACES};
use crate::rules::rubrics::RUBRIC;
use crate::store::change_time;
use crate::{Compiled, Engine, Layer};

const IGNORE_FILE: &str = ".abideignore";

/// The version of the rubric whose rules a pinned policy holds.
const FORMAT: u32 = 3;

/// A session pins this at the start of each turn, so that a hook neither searches nor compiles.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Policy {
    pub rules: Vec<Rule>,
    pub thresholds: Thresholds,
    pub wrappers: Vec<String>,
    pub ignored: Ignored,
    #[serde(default)]
    pub permits: Permits,
    /// The instruction files that gave rules or might have.
    pub sources: Vec<String>,
    /// The repository's instruction files that differ from its stored rubric.
    pub stale: Vec<String>,
    /// Those with passages that have changed since a model read the rest, and a hash of what they now say.
    #[serde(default)]
    pub reworded: Option<(Vec<String>, String)>,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Problem>,
    /// The commit at which the repository was last searched for instruction files.
    pub head: Option<String>,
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
    /// With nothing in force, Abide says nothing and writes nothing.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.problems.is_empty() && !self.permits.is_on()
    }

    /// Brings one that an earlier release pinned up to date.
    pub fn migrated(mut self) -> Self {
        if self.format < FORMAT {
            self.rules.iter_mut().for_each(abide_core::wording::spell_out);
            self.format = FORMAT;
        }
        self
    }

    /// Whether none of the files that it was read from has changed. A new nested file goes unnoticed.
    pub fn is_current(&self) -> bool {
        self.watched.iter().all(|(path, changed)| stamp(path) == *changed)
    }

    /// Every file that was tried when it was read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.watched.iter().map(|(path, _)| path.as_path())
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        let protection = self.permits.is_on().then(crate::session::protected_tests);
        self.rules.iter().chain(protection).find(|rule| rule.id == id)
    }

    /// Whether a judge may want to see the user's request.
    pub fn needs_task(&self) -> bool {
        self.rules.iter().any(|rule| matches!(&rule.check, abide_core::Check::Model(check) if check.needs_task()))
    }

    /// This policy without what no hook needs.
    pub fn for_hooks(&self) -> Self {
        let mut lean = self.clone();
        lean.rules.retain(|rule| !matches!(rule.check.kind(), "deferred" | "unenforceable"));
        for rule in &mut lean.rules {
            (rule.examples, rule.calibration, rule.proof) = (Examples::default(), None, None);
            (rule.source.digest, rule.source.passages, rule.source.reader, rule.source.seal) = Default::default();
        }
        lean
    }

    /// Takes in the rules that `newer` adds, and keeps those that it drops or changes. Returns the ids of the latter.
    pub fn absorb(&mut self, newer: Self) -> Vec<String> {
        let moved_only = |old: &Rule, new: &Rule| {
            let mut moved = new.clone();
            (moved.id, moved.source.line) = (old.id.clone(), old.source.line);
            *old == moved
        };
        let still = |old: &&Rule| newer.rules.iter().any(|new| new.text == old.text && moved_only(old, new));
        let loosened = self.rules.iter().filter(|old| !still(old)).map(|rule| rule.id.clone()).collect();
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
            };
            if texts.contains(&rule.text) && self.rules[..known].iter().any(twin) {
                continue;
            }
            if ids.contains(&rule.id) {
                rule.id = (2..).map(|n| format!("{}-{n}", rule.id)).find(|id| !ids.contains(id)).unwrap_or_default();
            }
            ids.insert(rule.id.clone());
            self.rules.push(rule);
        }
    }

    fn add_rubric(&mut self, rubric: &Rubric) {
        if self.thresholds == Thresholds::default() {
            self.thresholds = rubric.thresholds;
        }
        self.wrappers.extend(rubric.wrappers.iter().cloned());
        self.sources.extend(rubric.sources.iter().map(|source| source.path.clone()));
        self.add(rubric.active_rules());
    }

    fn watch(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        for file in files {
            if !self.watched.iter().any(|(watched, _)| *watched == file) {
                let changed = stamp(&file);
                self.watched.push((file, changed));
            }
        }
    }
}

fn reworded(compiled: &Compiled) -> Option<(Vec<String>, String)> {
    let sources = &compiled.rubric.sources;
    let was_read = sources.iter().any(|source| !source.read_by_model.is_empty());
    let unread = if was_read && !compiled.stale.is_empty() { compiled.unread() } else { Vec::new() };
    let digests: String = sources.iter().flat_map(|source| &source.read_offline).map(String::as_str).collect();
    (!unread.is_empty()).then(|| (unread.into_iter().map(|(path, _)| path).collect(), fingerprint(digests)))
}

fn stamp(path: &Path) -> Option<u64> {
    path.metadata().ok().as_ref().map(change_time)
}

/// The paths that are never checked: `.abideignore`, in the syntax of `.gitignore`, and Abide's own folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ignored {
    pub patterns: String,
    #[serde(skip)]
    matcher: OnceLock<Gitignore>,
}

impl Ignored {
    pub fn new(patterns: &str) -> Self {
        Self { patterns: patterns.to_owned(), matcher: OnceLock::new() }
    }

    pub fn hides(&self, path: &str) -> bool {
        let build = || {
            let mut builder = GitignoreBuilder::new("");
            // As in git, a line that is no pattern matches nothing.
            self.patterns.lines().for_each(|line| drop(builder.add_line(None, line)));
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        };
        let listed =
            || self.matcher.get_or_init(build).matched_path_or_any_parents(path.trim_start_matches('/'), false);
        path.starts_with(".abide/") || (!self.patterns.is_empty() && listed().is_ignore())
    }

    /// Whether an instruction file lies in an ignored folder. `*.md` must not switch off all rules.
    pub fn hides_nested(&self, path: &str) -> bool {
        discovery::folder_of(path).is_some_and(|folder| !folder.is_empty() && self.hides(&format!("{folder}/_")))
    }
}

impl Engine {
    /// The rules in force: the repository's, the user's own for it, the global ones, and those given to the builder.
    pub fn rules(&self) -> Vec<Rule> {
        self.current_policy().rules.clone()
    }

    /// The last policy that was loaded, if its files have not changed.
    pub(crate) fn current_policy(&self) -> Arc<Policy> {
        let known = self.policy.lock().unwrap_or_else(PoisonError::into_inner).clone();
        known.filter(|policy| policy.is_current()).unwrap_or_else(|| self.load_policy())
    }

    pub(crate) fn load_policy(&self) -> Arc<Policy> {
        self.load(Outcomes::Forget)
    }

    /// The same for a session, whose every start and changed turn would prove the same rules again.
    pub(crate) fn load_policy_for_session(&self) -> Arc<Policy> {
        self.load(Outcomes::Keep)
    }

    fn load(&self, outcomes: Outcomes) -> Arc<Policy> {
        let mut policy = Policy { format: FORMAT, revision: self.revision(), ..Policy::default() };
        if let Some(root) = self.root() {
            let places = PLACES.iter().map(|(place, _)| place);
            policy.watch(NAMES.iter().chain(places).chain(&[RUBRIC, IGNORE_FILE]).map(|path| root.join(path)));
        }
        policy.watch(self.permissions_files().into_iter().flatten());
        policy.permits = self.read_permits();
        policy.ignored = Ignored::new(&self.ignore_patterns());

        let files = discovery::instruction_files(&*self.workspace);
        for layer in [Layer::Repository, Layer::Global, Layer::Personal, Layer::Given] {
            if layer == Layer::Given && !self.rubric_is_of_given_texts() {
                self.config.rubric.iter().for_each(|rubric| policy.add_rubric(rubric));
            } else if layer == Layer::Global && self.config.covered {
                continue;
            }
            let mut compiled = self.unproved(layer, &files);
            self.prove_offline(&mut compiled, outcomes);
            if layer == Layer::Repository {
                policy.stale.clone_from(&compiled.stale);
                policy.reworded = reworded(&compiled);
            }
            policy.add_rubric(&compiled.rubric);
            policy.problems.extend(compiled.problems);
            policy.skipped.extend(compiled.skipped);
            policy.watch(compiled.files);
        }

        let policy = Arc::new(policy);
        *self.policy.lock().unwrap_or_else(PoisonError::into_inner) = Some(policy.clone());
        policy
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revisions.load(std::sync::atomic::Ordering::Relaxed)
    }

    pub(crate) fn ignore_patterns(&self) -> String {
        self.workspace.read(IGNORE_FILE).into_text().unwrap_or_default()
    }
}
