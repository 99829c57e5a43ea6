//! Loads the rubrics that the repository's extends. All of them are on disk: nothing here fetches.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use abide_core::text::fingerprint;
use abide_core::{Problem, Rubric, Rule, SharedRubric};

use super::discovery;
use super::overrides::{self, Tier};
use super::rubrics::{Outcomes, RUBRIC};
use crate::approvals::trust::TRUST;
use crate::store::DiskStore;
use crate::store::keys::tree_folder;
use crate::workspace::git::Git;
use crate::workspace::{DiskWorkspace, resolve};
use crate::{Compiled, Engine, Error, Grant, Layer};

/// Limit (instructions): Shared rubrics in a chain, each extending the next. A deeper one is an error.
const MAX_SHARED_DEPTH: usize = 4;

/// Limit (instructions): Shared rubrics in all. One that is reached twice, or in a circle, is read once, at the pin
/// that is met first. A further one is an error.
const MAX_SHARED: usize = 32;

/// In the state folder: a folder for each commit that was fetched, and a file for each source that names its last.
pub(crate) const FETCHED: &str = "shared";

/// What a repository inherits.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Inheritance {
    /// Each shared rubric, before those that it extends.
    pub rubrics: Vec<Inherited>,
    /// Their rules, running or not, before the repository's overrides.
    pub rules: Vec<Rule>,
    pub(crate) wrappers: Vec<String>,
    /// Instruction files that were left out.
    pub(crate) skipped: Vec<Problem>,
    /// The folders outside the repository.
    pub(crate) grants: Vec<Grant>,
    /// Every file that was tried.
    pub(crate) files: Vec<PathBuf>,
}

/// One shared rubric.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inherited {
    /// How it is named.
    pub entry: SharedRubric,
    /// The shared rubric that names it, if the repository's does not.
    pub through: Option<String>,
    /// What keeps some or all of its rules from holding.
    pub problems: Vec<Problem>,
    /// If its commit is still to be fetched: the folder from which a relative URL starts.
    pub(crate) missing: Option<PathBuf>,
}

impl Inheritance {
    /// Those of all its rubrics.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.rubrics.iter().flat_map(|it| &it.problems)
    }
}

impl Inherited {
    /// Whether its pinned commit is still to be fetched.
    pub fn is_missing(&self) -> bool {
        self.missing.is_some()
    }

    fn fail(&mut self, cause: impl Into<String>) {
        self.problems
            .push(Problem::new(title(&self.entry.name), cause));
    }
}

/// What messages call a shared rubric.
pub(crate) fn title(name: &str) -> String {
    format!("shared rubric \"{name}\"")
}

/// The file that names the commit which was last fetched for `entry`.
pub(crate) fn last_fetched(cache: &Path, entry: &SharedRubric) -> PathBuf {
    let source = format!("{:?}", (&entry.git, &entry.path, &entry.name));
    cache.join(format!("last-{}", fingerprint(source)))
}

/// Where a rubric lies.
struct Place {
    folder: PathBuf,
    /// The fetched repository that holds it, which its folders may not leave.
    tree: Option<PathBuf>,
    name: Option<String>,
    depth: usize,
}

struct Walk<'a> {
    engine: &'a Engine,
    root: &'a Path,
    outcomes: Outcomes,
    /// Each by its URL, if it has one, and its folder.
    seen: HashSet<(Option<String>, PathBuf)>,
    found: Inheritance,
}

impl Engine {
    /// The shared rubrics that the repository extends, with their rules.
    #[doc(hidden)]
    pub fn inheritance(&self) -> Inheritance {
        let extends = self.open_repository_rubric().rubric.map(|it| it.extends);
        self.inherit(&extends.unwrap_or_default(), Outcomes::Forget)
    }

    pub(crate) fn inherit(&self, extends: &[SharedRubric], outcomes: Outcomes) -> Inheritance {
        let Some(root) = self.root().filter(|_| !extends.is_empty()) else {
            return Inheritance::default();
        };
        let mut walk = Walk {
            engine: self,
            root,
            outcomes,
            seen: HashSet::from([(None, root.to_owned())]),
            found: Inheritance::default(),
        };
        let top = Place {
            folder: root.to_owned(),
            tree: None,
            name: None,
            depth: 0,
        };
        walk.descend(extends, &top);
        walk.found
    }

    /// The rubric of `folder`, in step with its instruction files as if it were a repository.
    fn read_shared(&self, folder: &Path, outcomes: Outcomes) -> Result<Compiled, Error> {
        let mut reader = Engine::builder().build()?;
        reader.workspace = Arc::new(DiskWorkspace::plain(folder.to_owned()));
        if let Some(state) = &self.config.state {
            reader.store = Arc::new(DiskStore::new(tree_folder(state, Some(folder))));
        }
        let files = discovery::instruction_files(&*reader.workspace);
        let mut compiled = reader.unproved(Layer::Repository, &files, outcomes);
        reader.prove_offline(&mut compiled, outcomes);
        // A rubric may be shared without the files that it was made of.
        if compiled.documents.is_empty() {
            compiled.rubric = compiled.stored.clone().unwrap_or_default();
        } else if compiled.rubric.rules.iter().any(Rule::is_question) && self.has_judge() {
            compiled.rubric = compiled.with_context();
        }
        Ok(compiled)
    }
}

impl Walk<'_> {
    fn descend(&mut self, extends: &[SharedRubric], from: &Place) {
        // All are claimed before any is read, so that a rubric's own pin outranks that of one which it extends.
        let is_new = |entry: &&SharedRubric| {
            let path = Path::new(entry.path.as_deref().unwrap_or_default());
            let source = match &entry.git {
                Some(url) => (Some(url.clone()), path.to_owned()),
                None => (None, resolve(&from.folder.join(path))),
            };
            entry.fault().is_some() || self.seen.insert(source)
        };
        let entries: Vec<&SharedRubric> = extends.iter().filter(is_new).collect();
        for entry in entries {
            let mut own = Inherited {
                entry: entry.clone(),
                through: from.name.clone(),
                problems: Vec::new(),
                missing: None,
            };
            let is_too_many = self.found.rubrics.len() >= MAX_SHARED;
            let read = match entry.fault() {
                Some(fault) => Err(fault),
                None if is_too_many => Err(format!("only {MAX_SHARED} shared rubrics are read")),
                None if from.depth == MAX_SHARED_DEPTH => Err(format!(
                    "it lies more than {MAX_SHARED_DEPTH} deep, so it is not read"
                )),
                None => self.read(&mut own, from),
            };
            let read = read.map_err(|cause| own.fail(cause));
            self.found.rubrics.push(own);
            if let Ok((rubric, place)) = read {
                self.take(rubric, &entry.name, &place);
            }
        }
    }

    /// Adds the rules of `rubric` under its name, and those that it inherits, with its overrides.
    fn take(&mut self, rubric: Rubric, name: &str, place: &Place) {
        let start = self.found.rules.len();
        self.found.rules.extend(rubric.placed_rules());
        self.descend(&rubric.extends, place);
        self.found.wrappers.extend(rubric.wrappers);
        let rules = &mut self.found.rules[start..];
        let tier = Tier {
            layer: Some(Layer::Repository),
            rules: 0..rules.len(),
            overrides: rubric.overrides,
        };
        overrides::apply(&[tier], rules);
        for rule in &mut rules[..rubric.rules.len()] {
            rule.id = format!("{name}-{}", rule.id);
            rule.source.path = format!("{name}:{}", rule.source.path);
            rule.source.shared = Some(name.to_owned());
        }
    }

    fn read(&mut self, own: &mut Inherited, from: &Place) -> Result<(Rubric, Place), String> {
        let path = own.entry.path.clone().unwrap_or_default();
        let (folder, tree) = match (&own.entry.git, &from.tree) {
            (Some(_), _) => {
                let tree = self.fetched(own, from)?;
                (resolve(&tree.join(&path)), Some(tree))
            }
            (None, Some(tree)) => (resolve(&from.folder.join(&path)), Some(tree.clone())),
            (None, None) => (self.local(&path, from)?, None),
        };
        if tree.as_ref().is_some_and(|tree| !folder.starts_with(tree)) {
            return Err(format!(
                "{path} leads out of the fetched repository, so it is not read"
            ));
        }
        self.found
            .files
            .extend([folder.clone(), folder.join(RUBRIC)]);
        let compiled =
            (self.engine.read_shared(&folder, self.outcomes)).map_err(|it| it.to_string())?;
        let name = own.entry.name.clone();
        let placed =
            |it: &Problem| Problem::new(format!("{}: {}", title(&name), it.place), &it.cause);
        own.problems.extend(compiled.problems.iter().map(placed));
        self.found
            .skipped
            .extend(compiled.skipped.iter().map(placed));
        self.found.files.extend(compiled.files);
        if compiled.stored.is_none()
            && compiled.documents.is_empty()
            && compiled.problems.is_empty()
        {
            let entry = &own.entry;
            return Err(if folder.is_dir() {
                format!("{entry} has neither an instruction file nor {RUBRIC}")
            } else {
                format!(
                    "{entry} is no folder with rules, so none of them hold; check it out, or run `abide shared remove {name}`"
                )
            });
        }
        let place = Place {
            folder,
            tree,
            name: Some(name),
            depth: from.depth + 1,
        };
        Ok((compiled.rubric, place))
    }

    /// The files of the pinned commit, or until that is fetched, those of the one before.
    fn fetched(&mut self, own: &mut Inherited, from: &Place) -> Result<PathBuf, String> {
        let config = &self.engine.config;
        let state = config
            .state
            .as_ref()
            .ok_or("the engine has no state folder to fetch it into")?;
        let cache = resolve(&state.join(FETCHED));
        let pinned = cache.join(
            own.entry
                .commit
                .as_deref()
                .unwrap_or_default()
                .to_lowercase(),
        );
        self.found.files.push(pinned.clone());
        if pinned.is_dir() {
            return Ok(pinned);
        }
        own.missing = Some(from.folder.clone());
        let flag = config.copy_of.as_ref().map_or("", |_| " --base REF");
        let entry = &own.entry;
        let missing = |outcome: &str| {
            format!("{entry} is not fetched, so {outcome}; run `abide shared fetch{flag}`")
        };
        let last = std::fs::read_to_string(last_fetched(&cache, entry)).ok();
        let Some(commit) = last.filter(|it| !it.is_empty() && cache.join(it).is_dir()) else {
            return Err(missing("its rules are not checked"));
        };
        let cause = missing(&format!("the rules of {commit:.12} stay in force"));
        own.fail(cause);
        Ok(cache.join(commit))
    }

    /// A folder on this machine. One outside the repository needs the user's trust.
    fn local(&mut self, path: &str, from: &Place) -> Result<PathBuf, String> {
        let config = &self.engine.config;
        let real_root = config.copy_of.as_deref().unwrap_or(self.root);
        let mut folder = resolve(&from.folder.join(path));
        // A copy of a commit has neither its neighbours nor its submodules.
        if let (Some(_), Ok(inner)) = (&config.copy_of, from.folder.strip_prefix(self.root)) {
            let real = resolve(&real_root.join(inner).join(path));
            let mut above = real.ancestors().take_while(|it| *it != real_root);
            if !real.starts_with(real_root) || above.any(|it| Git::at(it).is_some()) {
                folder = real;
            }
        }
        if folder.starts_with(self.root) || folder.starts_with(real_root) {
            return Ok(folder);
        }
        let grant = folder_grant(&folder);
        let is_trusted = self.engine.trusts(&grant);
        self.found.grants.push(grant);
        let trust = config
            .state
            .as_ref()
            .map(|it| tree_folder(it, Some(real_root)).join(TRUST));
        self.found.files.extend(trust);
        if is_trusted {
            Ok(folder)
        } else {
            Err(format!(
                "{path} lies outside the repository, so it is not read until you run `abide trust`"
            ))
        }
    }
}

pub(crate) fn folder_grant(folder: &Path) -> Grant {
    Grant::new(
        RUBRIC,
        format!("read the shared rules in {}", folder.display()),
    )
}
