//! Keeps a stored rubric in step with its instruction files.

use std::path::PathBuf;
use std::sync::PoisonError;

use abide_compile::{Document, Outline, find_quote};
use abide_core::text::{fingerprint, sha256};
use abide_core::{Overrides, Problem, ProofStep, Rubric, Rule, Source, build};
use abide_schema::instructions::is_personal;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::policy::Ignored;
use crate::rules::discovery::{self, Reading};
pub(crate) use crate::rules::stored::RUBRIC;
use crate::rules::stored::{self, KEEPS_BOTH, Stored};
use crate::{Engine, Error};

/// The user's own: in the state folder for every repository, and in a working tree's folder there for that one.
pub(crate) const OWN_RUBRIC: &str = "rubric.json";

pub(crate) const IGNORE_FILE: &str = ".abideignore";

/// Whether what the offline patterns and the quick steps of the proof found is stored, to serve while the text stands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcomes {
    Keep,
    Forget,
}

/// Whose rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The repository's, in `.abide/rubric.json`.
    #[default]
    Repository,
    /// The user's, for every repository, in `~/.abide/rubric.json`.
    Global,
    /// The user's, for this repository: `CLAUDE.local.md` and the files in the folders above. Kept with their state.
    Personal,
    /// Those of the texts that the builder was given. The engine keeps their rubric in memory.
    Given,
}

/// A rubric as the instruction files stand now.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compiled {
    /// The stored rules of every sentence that did not change, and new ones for the rest.
    pub rubric: Rubric,
    /// Where it is stored.
    pub path: PathBuf,
    /// The instruction files that are new, changed or gone since it was stored.
    pub stale: Vec<String>,
    /// What is wrong with the stored rubric. While there is any, it is not overwritten.
    pub problems: Vec<Problem>,
    /// Instruction files that were left out.
    pub skipped: Vec<Problem>,
    pub(crate) layer: Layer,
    pub(crate) stored: Option<Rubric>,
    /// The rubric as it was loaded, if the file says just that.
    saved: Option<Rubric>,
    /// The ids of the rules that the offline patterns have just made.
    pub(crate) fresh: Vec<String>,
    pub(crate) documents: Vec<Document>,
    pub(crate) files: Vec<PathBuf>,
}

impl Compiled {
    /// Stores the rubric, unless the file holds just that already. Returns whether it wrote.
    pub fn save(&self) -> Result<bool, Error> {
        self.ensure_sound()?;
        if self.saved.as_ref() == Some(&self.rubric) {
            return Ok(false);
        }
        if self.path.as_os_str().is_empty() {
            return Err(Error::invalid(
                "the engine",
                "it has no folder for this rubric",
            ));
        }
        stored::write(&self.path, &self.rubric, &self.documents)?;
        Ok(true)
    }

    /// Whether a rubric is stored that holds more than overrides.
    #[doc(hidden)]
    pub fn was_compiled(&self) -> bool {
        (self.stored.as_ref()).is_some_and(|it| it.overrides.is_empty() || !it.sources.is_empty())
    }

    pub(crate) fn save_overrides(&self, overrides: &Overrides) -> Result<bool, Error> {
        self.save_settings(|it| it.overrides.clone_from(overrides))
    }

    /// Makes `change` to the rubric as it was stored, so that nothing else in the file changes.
    pub(crate) fn save_settings(&self, change: impl FnOnce(&mut Rubric)) -> Result<bool, Error> {
        let mut rubric = self.stored.clone().unwrap_or_default();
        change(&mut rubric);
        let saved = self.stored.clone();
        Self {
            rubric,
            saved,
            ..self.clone()
        }
        .save()
    }

    /// The instruction files that a model has not read in full, each with the number of passages that wait.
    pub fn unread(&self) -> Vec<(String, usize)> {
        abide_compile::unread(&self.outlines(), &self.rubric)
    }

    /// The rubric with each question's context, as a judge is shown it.
    #[doc(hidden)]
    pub fn with_context(&self) -> Rubric {
        let mut rubric = self.rubric.clone();
        abide_compile::add_context(&self.documents, &mut rubric.rules);
        rubric
    }

    pub(crate) fn ensure_sound(&self) -> Result<(), Error> {
        if let Some(file) = self
            .skipped
            .iter()
            .find(|it| it.cause == discovery::NOT_FETCHED)
        {
            let mend = "the rubric would lose its rules; compile in a full checkout";
            return Err(Error::invalid(
                &file.place,
                format!("{}, and {mend}", file.cause),
            ));
        }
        let Some(problem) = self.problems.first() else {
            return Ok(());
        };
        if problem.cause.ends_with(KEEPS_BOTH) {
            return Err(Error::Invalid(problem.clone()));
        }
        Err(Error::invalid(
            &problem.place,
            format!(
                "{}; mend or delete the file, which is left as it is",
                problem.cause
            ),
        ))
    }

    pub(crate) fn outlines(&self) -> Vec<Outline<'_>> {
        self.documents.iter().map(Outline::of).collect()
    }

    pub(crate) fn place_of(&self, rule: &Rule) -> String {
        format!("{}: rule \"{}\"", self.path.display(), rule.id)
    }

    /// Every rule's faults: a check that cannot run, an example that comes out wrong, a quote that is not in its file.
    pub fn validate(&self) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        let rubric = self.stored.as_ref().unwrap_or(&self.rubric);
        for rule in &rubric.rules {
            let place = self.place_of(rule);
            let source = &rule.source.path;
            let misquote = match self
                .documents
                .iter()
                .find(|document| document.path == *source)
            {
                // Its reader follows the change, which is reported as such.
                _ if rule.is_untouched() && self.stale.contains(source) => None,
                None => Some(format!(
                    "`source.path` is {source}, which is no instruction file here; add it to `sources`"
                )),
                Some(document) if find_quote(&document.text, &rule.text).is_none() => {
                    Some(format!(
                        "`text` does not stand in {source}; quote the sentence as it is written"
                    ))
                }
                Some(_) => None,
            };
            // What a rule failed when it was proved is a warning: it only advises, or the user has overruled that.
            let is_known = (rule.failure().is_some() && rule.is_untouched())
                || rule.failed(ProofStep::Examples);
            let faults = if is_known {
                Vec::new()
            } else {
                abide_judge::validate(rule)
            };
            let causes = misquote.into_iter().chain(faults);
            problems.extend(causes.map(|cause| Problem::new(&place, cause)));
        }
        problems
    }

    /// Gives each stored source that has neither a hash nor passages its file's present hash. Returns whether it wrote.
    pub fn fill_hashes(&self) -> Result<bool, Error> {
        let Some(mut rubric) = self.stored.clone() else {
            return Ok(false);
        };
        let is_bare = |it: &&mut Source| {
            it.sha.is_none() && it.read_by_model.is_empty() && it.read_offline.is_empty()
        };
        for source in rubric.sources.iter_mut().filter(is_bare) {
            let document = self
                .documents
                .iter()
                .find(|it| it.path == source.path && !it.text.trim().is_empty());
            source.sha = document.map(|it| it.sha.clone());
        }
        Self {
            rubric,
            saved: self.stored.clone(),
            ..self.clone()
        }
        .save()
    }
}

impl Engine {
    /// Reads a layer's stored rubric and instruction files, and brings the two in step in memory.
    pub fn compile(&self, layer: Layer) -> Result<Compiled, Error> {
        let has_folder = match layer {
            Layer::Repository => self.root().is_some(),
            Layer::Global => self.config.state.is_some(),
            Layer::Personal => self.root().is_some() && self.config.state.is_some(),
            Layer::Given => true,
        };
        if !has_folder {
            return Err(Error::invalid(
                "the engine",
                "it has no folder for this rubric",
            ));
        }
        let is_here = matches!(layer, Layer::Repository | Layer::Personal);
        let files = if is_here {
            discovery::instruction_files(&*self.workspace)
        } else {
            Vec::new()
        };
        let mut compiled = self.unproved(layer, &files, Outcomes::Forget);
        compiled.fresh = self.prove_offline(&mut compiled, Outcomes::Forget);
        Ok(compiled)
    }

    /// `files` are the repository's instruction files. A layer with no folder has no stored rubric.
    pub(crate) fn unproved(&self, layer: Layer, files: &[String], outcomes: Outcomes) -> Compiled {
        let (root, state) = (self.root(), self.config.state.as_deref());
        let path = match layer {
            Layer::Repository => root.map(|root| root.join(RUBRIC)),
            Layer::Global => state.map(|state| state.join(OWN_RUBRIC)),
            Layer::Personal => root
                .and(state)
                .map(|state| crate::store::keys::tree_folder(state, root).join(OWN_RUBRIC)),
            Layer::Given => None,
        };
        let opened = match &path {
            Some(_) if layer == Layer::Repository => self.open_repository_rubric(),
            Some(path) => Stored::open(path),
            None => Stored::default(),
        };
        if layer == Layer::Repository && outcomes == Outcomes::Keep {
            self.remember_rubric(&opened);
        }
        let problems = opened.problems;
        let stored = match layer {
            Layer::Given => self.given_rubric(),
            _ => opened.rubric,
        };
        let Reading {
            documents,
            mut files,
            skipped,
            imported,
        } = match layer {
            Layer::Repository => self.read_repository(files, stored.as_ref()),
            Layer::Global => self.read_global(),
            Layer::Personal => self.read_personal(files),
            Layer::Given => Reading {
                documents: self.given_documents(),
                ..Reading::default()
            },
        };
        files.extend(path.clone());

        let (mut rubric, stale) = match stored.clone().filter(|stored| stored.manual) {
            Some(mut manual) => {
                abide_compile::locate(&documents, &mut manual);
                (manual, Vec::new())
            }
            None => {
                let stale =
                    abide_compile::stale(&documents, stored.as_ref().unwrap_or(&Rubric::default()));
                let mut rubric = if outcomes == Outcomes::Keep && !stale.is_empty() {
                    self.compile_once(layer, &documents, stored.as_ref())
                } else {
                    abide_compile::compile(&documents, stored.as_ref())
                };
                rubric
                    .sources
                    .iter_mut()
                    .for_each(|source| source.imported = imported.contains(&source.path));
                (rubric, stale)
            }
        };
        root.filter(|_| layer == Layer::Repository)
            .inspect(|root| crate::rules::routing::route(root, &mut rubric));
        let saved = (stored.is_some() && stale.is_empty()).then(|| rubric.clone());
        let (path, fresh) = (path.unwrap_or_default(), Vec::new());
        Compiled {
            rubric,
            path,
            stale,
            problems,
            skipped,
            layer,
            stored,
            saved,
            fresh,
            documents,
            files,
        }
    }

    fn given_documents(&self) -> Vec<Document> {
        let document = |(path, text): (String, String)| Document {
            sha: sha256(&text),
            scope: discovery::scope_of(&path),
            path,
            text,
        };
        self.config.texts.iter().cloned().map(document).collect()
    }

    /// Reading sentences is most of a session's first hook, so sessions share the result while the texts stand.
    fn compile_once(
        &self,
        layer: Layer,
        documents: &[Document],
        stored: Option<&Rubric>,
    ) -> Rubric {
        let texts: Vec<_> = documents
            .iter()
            .map(|it| (&it.path, &it.sha, &it.scope))
            .collect();
        let key = format!("compiled-{layer:?}.json").to_lowercase();
        self.cached(&key, (texts, stored), Outcomes::Keep, || {
            abide_compile::compile(documents, stored)
        })
    }

    /// What is stored under `key`, if this version made it of the same `input`, and else what `make` gives.
    pub(crate) fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        input: impl Serialize,
        outcomes: Outcomes,
        make: impl FnOnce() -> T,
    ) -> T {
        let input = serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), input)).unwrap_or_default();
        let digest = fingerprint(input);
        match self.store.read_json::<(String, T)>(key) {
            Some((known, value)) if known == digest => value,
            _ => {
                let entry = (digest, make());
                if outcomes == Outcomes::Keep {
                    let _ = self.store.write_json(key, &entry);
                }
                entry.1
            }
        }
    }

    /// What has been read of the given texts: by this engine, or by one whose rubric the builder was given.
    fn given_rubric(&self) -> Option<Rubric> {
        let own = self
            .given
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        own.or_else(|| {
            let read = self
                .config
                .rubrics
                .iter()
                .filter(|it| self.is_of_given_texts(it));
            read.cloned().reduce(|mut all, next| {
                all.sources.extend(next.sources);
                all.rules.extend(next.rules);
                all.wrappers.extend(next.wrappers);
                all
            })
        })
    }

    pub(crate) fn is_of_given_texts(&self, rubric: &Rubric) -> bool {
        let is_given = |path: &str| self.config.texts.iter().any(|(given, _)| given == path);
        let sources = &rubric.sources;
        sources.iter().any(|it| !it.read_by_model.is_empty())
            && sources.iter().all(|it| is_given(&it.path))
    }

    /// In memory there are only the files of one session, which have no say.
    pub(crate) fn ignore_patterns(&self) -> String {
        let text = |_| self.workspace.read(IGNORE_FILE).into_text();
        self.root().and_then(text).unwrap_or_default()
    }

    fn read_repository(&self, files: &[String], stored: Option<&Rubric>) -> Reading {
        let Some(root) = self.root() else {
            return Reading::default();
        };
        let ignored = Ignored::new(&self.ignore_patterns());
        let shared = files
            .iter()
            .filter(|path| !is_personal(path) && !is_in_ignored_folder(path, &ignored));
        let mut sources: Vec<Source> = shared.map(|path| source(path)).collect();
        let reading = discovery::read_tracked(&*self.workspace, root, sources.clone());
        // Listing a file in the rubric, such as CONTRIBUTING.md, makes it an instruction file.
        let is_by_hand = |it: &&Source| {
            discovery::folder_of(&it.path).is_none()
                && !(it.path.starts_with('~') || it.imported)
                && reading.documents.iter().all(|read| read.path != it.path)
        };
        let found = sources.len();
        sources.extend(
            stored
                .iter()
                .flat_map(|rubric| &rubric.sources)
                .filter(is_by_hand)
                .cloned(),
        );
        if sources.len() == found {
            reading
        } else {
            discovery::read_tracked(&*self.workspace, root, sources)
        }
    }
}

pub(crate) fn source(path: &str) -> Source {
    build!(Source {
        path: path.to_owned(),
        scope: discovery::scope_of(path)
    })
}

/// Only the folder counts, since `*.md` must not switch off all rules.
fn is_in_ignored_folder(path: &str, ignored: &Ignored) -> bool {
    discovery::folder_of(path)
        .is_some_and(|folder| !folder.is_empty() && ignored.hides(&format!("{folder}/_")))
}
