//! All the rules in force for a repository at one time.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError};

use abide_core::{Examples, Problem, Rubric, Rule, Thresholds};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use crate::Engine;
use crate::approvals::Permits;
use crate::discovery::{self, NAMES, PERSONAL, PLACES};
use crate::rubrics::{RUBRIC, source};
use crate::store::change_time;

const IGNORE_FILE: &str = ".abideignore";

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
    pub problems: Vec<Problem>,
    pub skipped: Vec<Problem>,
    /// The commit at which the repository was last searched for instruction files.
    pub head: Option<String>,
    /// It holds rules that have since been removed, so it must not outlive its turn.
    pub amended: bool,
    /// The files that the policy depends on, with their change times.
    watched: Vec<(PathBuf, Option<u64>)>,
}

impl Policy {
    /// With nothing in force, Abide says nothing and writes nothing.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.problems.is_empty() && !self.permits.is_on()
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
            (rule.examples, rule.calibration, rule.source.digest) = (Examples::default(), None, None);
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
        let mut policy = Policy::default();
        if let Some(root) = self.root() {
            let places = PLACES.iter().map(|(place, _)| place);
            policy.watch(NAMES.iter().chain(places).chain(&[RUBRIC, IGNORE_FILE]).map(|path| root.join(path)));
        }
        policy.watch(self.permissions_files().into_iter().flatten());
        policy.permits = self.read_permits();
        policy.ignored = Ignored::new(&self.ignore_patterns());

        let files = discovery::instruction_files(&*self.workspace);
        let (repository, global) =
            (self.compile_repository(&files), self.compile_global().filter(|_| !self.config.covered));
        policy.stale = repository.as_ref().map(|compiled| compiled.stale.clone()).unwrap_or_default();
        let mut unstored = Vec::new();
        if let Some(root) = self.root() {
            let personal = files.iter().filter(|path| path.ends_with(PERSONAL));
            unstored.push(discovery::read(root, "", personal.map(|path| source(path)).collect()));
        }
        if global.is_none() && !self.config.covered {
            unstored.push(self.read_global());
        }
        for compiled in repository.into_iter().chain(global) {
            policy.add_rubric(&compiled.rubric);
            policy.problems.extend(compiled.problems);
            policy.skipped.extend(compiled.skipped);
            policy.watch(compiled.files);
        }
        let mut documents = self.config.documents.clone();
        for reading in unstored {
            documents.extend(reading.documents);
            policy.skipped.extend(reading.skipped);
            policy.watch(reading.files);
        }
        self.config.rubric.iter().for_each(|rubric| policy.add_rubric(rubric));
        if !documents.is_empty() {
            policy.add_rubric(&abide_compile::compile(&documents, None));
        }

        let policy = Arc::new(policy);
        *self.policy.lock().unwrap_or_else(PoisonError::into_inner) = Some(policy.clone());
        policy
    }

    pub(crate) fn ignore_patterns(&self) -> String {
        self.workspace.read(IGNORE_FILE).into_text().unwrap_or_default()
    }
}
