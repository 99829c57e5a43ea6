//! Keeps a stored rubric in step with its instruction files.

use std::path::PathBuf;

use abide_compile::{Document, find_quote};
use abide_core::text::decode;
use abide_core::{Problem, Rubric, Source, build};

use crate::discovery::{self, GLOBAL, PERSONAL, Reading};
use crate::store::write_atomically;
use crate::workspace::read_bytes;
use crate::{Engine, Error};

/// The repository's rubric, relative to its root.
pub(crate) const RUBRIC: &str = ".abide/rubric.json";

/// Whose rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The repository's, in `.abide/rubric.json`.
    Repository,
    /// The user's, for every repository, in `~/.abide/rubric.json`.
    Global,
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
    pub(crate) stored: Option<Rubric>,
    pub(crate) documents: Vec<Document>,
    pub(crate) files: Vec<PathBuf>,
}

impl Compiled {
    /// Stores the rubric, unless the file holds just that already. Returns whether it wrote.
    pub fn save(&self) -> Result<bool, Error> {
        if let Some(problem) = self.problems.first() {
            let cause = format!("{}; mend or delete the file, which is left as it is", problem.cause);
            return Err(Error::invalid(&problem.place, cause));
        }
        if self.stored.as_ref() == Some(&self.rubric) {
            return Ok(false);
        }
        let mut rubric = self.rubric.clone();
        rubric.compiled_at = Some(crate::events::timestamp());
        rubric.compiled_by.get_or_insert_with(|| "abide".into());
        write_atomically(&self.path, rubric.to_json().as_bytes()).map_err(Error::io(&self.path))?;
        Ok(true)
    }

    /// Every rule's faults: a check that cannot run, an example that comes out wrong, a quote that is not in its file.
    pub fn validate(&self) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        let rubric = self.stored.as_ref().unwrap_or(&self.rubric);
        for rule in &rubric.rules {
            let place = format!("{}: rule \"{}\"", self.path.display(), rule.id);
            let source = &rule.source.path;
            let misquote = match self.documents.iter().find(|document| document.path == *source) {
                None => {
                    Some(format!("`source.path` is {source}, which is no instruction file here; add it to `sources`"))
                }
                Some(document) if find_quote(&document.text, &rule.text).is_none() => {
                    Some(format!("`text` does not stand in {source}; quote the sentence as it is written"))
                }
                Some(_) => None,
            };
            let causes = misquote.into_iter().chain(abide_judge::validate(rule));
            problems.extend(causes.map(|cause| Problem::new(&place, cause)));
        }
        problems
    }

    /// Gives each stored source that has no hash its file's present one. Returns whether it wrote.
    pub fn fill_hashes(&self) -> Result<bool, Error> {
        let Some(mut rubric) = self.stored.clone() else { return Ok(false) };
        for source in rubric.sources.iter_mut().filter(|source| source.sha.is_none()) {
            source.sha = self.documents.iter().find(|it| it.path == source.path).map(|it| it.sha.clone());
        }
        Self { rubric, ..self.clone() }.save()
    }
}

impl Engine {
    /// Reads a layer's stored rubric and instruction files, and brings the two in step in memory.
    pub fn compile(&self, layer: Layer) -> Result<Compiled, Error> {
        match layer {
            Layer::Repository => self.compile_repository(&discovery::instruction_files(&*self.workspace)),
            Layer::Global => self.compile_global(),
        }
        .ok_or_else(|| Error::invalid("the engine", "it has no folder for this rubric"))
    }

    pub(crate) fn compile_repository(&self, files: &[String]) -> Option<Compiled> {
        let root = self.root()?;
        let ignored = self.ignore_patterns();
        let ignored = crate::policy::Ignored::new(&ignored);
        let shared = files.iter().filter(|path| !path.ends_with(PERSONAL) && !ignored.hides_nested(path));
        let mut sources: Vec<Source> = shared.map(|path| source(path)).collect();
        let mut compiled = refresh(root.join(RUBRIC), RUBRIC, |stored| {
            // Listing a file in the rubric, such as CONTRIBUTING.md, makes it an instruction file.
            let listed = stored.iter().flat_map(|rubric| &rubric.sources);
            let chosen = |it: &&Source| discovery::folder_of(&it.path).is_none() && !it.path.starts_with('~');
            let mut reading = discovery::read(root, "", sources.clone());
            let by_hand: Vec<Source> = (listed.filter(chosen))
                .filter(|it| !it.imported && !reading.documents.iter().any(|read| read.path == it.path))
                .cloned()
                .collect();
            if !by_hand.is_empty() {
                sources.extend(by_hand);
                reading = discovery::read(root, "", sources);
            }
            reading
        });
        crate::routing::route(root, &mut compiled.rubric, compiled.stored.as_ref());
        Some(compiled)
    }

    pub(crate) fn compile_global(&self) -> Option<Compiled> {
        let path = self.config.state.as_ref()?.join("rubric.json");
        let name = path.display().to_string();
        Some(refresh(path, &name, |_| self.read_global()))
    }

    pub(crate) fn read_global(&self) -> Reading {
        let Some(home) = &self.config.home else { return Reading::default() };
        discovery::read(home, "~/", GLOBAL.iter().map(|path| build!(Source { path: path.to_string() })).collect())
    }
}

pub(crate) fn source(path: &str) -> Source {
    build!(Source { path: path.to_owned(), scope: discovery::scope_of(path) })
}

fn refresh(path: PathBuf, name: &str, read: impl FnOnce(Option<&Rubric>) -> Reading) -> Compiled {
    let (stored, problems) = match load(&path) {
        Ok(Some((rubric, problems))) => (
            Some(rubric),
            problems.into_iter().map(|it| Problem::new(format!("{name}: {}", it.place), it.cause)).collect(),
        ),
        Ok(None) => (None, Vec::new()),
        Err(cause) => (None, vec![Problem::new(name, cause)]),
    };
    let Reading { documents, mut files, skipped, imported } = read(stored.as_ref());
    files.push(path.clone());

    let old = stored.as_ref().map_or(&[][..], |rubric| &rubric.sources);
    let changed =
        documents.iter().filter(|it| !old.iter().any(|old| old.path == it.path && old.sha.as_ref() == Some(&it.sha)));
    let gone = old.iter().filter(|old| !documents.iter().any(|it| it.path == old.path));
    let mut stale: Vec<String> = changed.map(|it| it.path.clone()).chain(gone.map(|it| it.path.clone())).collect();
    let rubric = match &stored {
        Some(stored) if stored.manual || stale.is_empty() => {
            stale.clear();
            stored.clone()
        }
        _ => {
            let mut rubric = abide_compile::compile(&documents, stored.as_ref());
            rubric.sources.iter_mut().for_each(|source| source.imported = imported.contains(&source.path));
            rubric
        }
    };
    Compiled { rubric, path, stale, problems, skipped, stored, documents, files }
}

fn load(path: &std::path::Path) -> Result<Option<(Rubric, Vec<Problem>)>, String> {
    let Some(bytes) = read_bytes(path).map_err(|error| error.to_string())? else { return Ok(None) };
    let text = decode(&bytes).ok_or("it is not text")?;
    Rubric::parse(&text).map(Some).map_err(|error| error.to_string())
}
