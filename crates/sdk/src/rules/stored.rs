//! The files in which a rubric is stored, and what stands in for one that cannot be read.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use abide_compile::{Document, Sides};
use abide_core::text::{decode, fingerprint};
use abide_core::{Problem, Rubric, RubricError, Source};

use crate::store::{nanoseconds, write_atomically};
use crate::workspace::read_bytes;
use crate::{Engine, Error};

/// The repository's rubric, relative to its root.
pub(crate) const RUBRIC: &str = ".abide/rubric.json";

/// Two branches that each add an instruction file would both add to the end of one list, which git cannot merge. So a
/// file that comes after the first compile has its part of the rubric here.
pub(crate) const PARTS: &str = ".abide/rubric.d";

/// In the store: the text of each file, as a session last found it sound.
const LAST_GOOD: &str = "good-rubric.json";

/// Ends what is said of a conflict.
pub(crate) const KEEPS_BOTH: &str = "`abide compile` resolves it, and keeps both sides";

/// A layer's rubric as it is stored.
#[derive(Default)]
pub(crate) struct Stored {
    pub rubric: Option<Rubric>,
    pub problems: Vec<Problem>,
    pub homes: Homes,
    /// The text that gave the rules, by the name of each file.
    texts: BTreeMap<String, String>,
}

/// Which file holds each source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Homes {
    /// The path of each source in its stored order, with the name of its part if it has one.
    sources: Vec<(String, Option<String>)>,
    /// The parts that exist, relative to the root.
    pub parts: Vec<String>,
    /// Whether a new source gets a part.
    is_growing: bool,
}

impl Stored {
    /// One that has no parts.
    pub fn open(path: &Path) -> Self {
        let mut stored = Self::default();
        stored.add(&path.display().to_string(), read_bytes(path), Vec::new);
        stored
    }

    /// Adds one file. If it is no rubric, the first of `earlier` texts that is one stands in, or else our side of it.
    fn add(
        &mut self,
        name: &str,
        bytes: io::Result<Option<Vec<u8>>>,
        earlier: impl FnOnce() -> Vec<String>,
    ) {
        let (text, cause) = match text_of(bytes) {
            Ok(None) => return,
            Ok(Some(text)) => match Rubric::parse(&text) {
                Ok((rubric, problems)) => {
                    let placed =
                        |it: Problem| Problem::new(format!("{name}: {}", it.place), it.cause);
                    self.problems.extend(problems.into_iter().map(placed));
                    return self.take(name, text, rubric);
                }
                Err(error @ RubricError::Conflict(_)) => (
                    text,
                    format!("{error}, so the last good rules stay in force; {KEEPS_BOTH}"),
                ),
                Err(error) => (text, error.to_string()),
            },
            Err(cause) => (String::new(), cause),
        };
        self.problems.push(Problem::new(name, cause));
        let mut texts = earlier()
            .into_iter()
            .chain(Sides::of(&text).map(|it| it.ours));
        if let Some((rubric, text)) = texts.find_map(|it| Some((Rubric::parse(&it).ok()?.0, it))) {
            self.take(name, text, rubric);
        }
    }

    fn take(&mut self, name: &str, text: String, rubric: Rubric) {
        let part = name.starts_with(PARTS).then(|| name.to_owned());
        let homes = rubric
            .sources
            .iter()
            .map(|it| (it.path.clone(), part.clone()));
        self.homes.sources.extend(homes);
        self.texts.insert(name.into(), text);
        if part.is_none() {
            self.homes.is_growing = name == RUBRIC && !rubric.sources.is_empty();
            self.rubric = Some(rubric);
            return;
        }
        let mut settings = rubric.clone();
        (settings.sources, settings.rules) = Default::default();
        if settings != Rubric::default() {
            let cause = format!("a part holds only sources and rules; move the rest to {RUBRIC}");
            self.problems.push(Problem::new(name, cause));
        }
        abide_compile::join(self.rubric.get_or_insert_default(), rubric);
    }
}

impl Homes {
    /// The part that holds the source at `path`.
    pub fn part_of(&self, path: &str) -> Option<&str> {
        self.sources.iter().find(|it| it.0 == path)?.1.as_deref()
    }

    /// Leaves each renamed source where it stands, so that only its name changes.
    pub fn rename(&mut self, renamed: Vec<(String, String)>) {
        for (old, new) in renamed {
            let homes = self.sources.iter_mut().filter(|it| it.0 == old);
            homes.for_each(|it| it.0.clone_from(&new));
        }
    }

    /// Writes `rubric` to the file `main` and its parts. A file that would say the same is left alone.
    pub fn write(
        &self,
        main: &Path,
        mut rubric: Rubric,
        documents: &[Document],
    ) -> Result<(), Error> {
        let rank = |source: &Source| self.sources.iter().position(|it| it.0 == source.path);
        rubric
            .sources
            .sort_by_cached_key(|it| rank(it).unwrap_or(usize::MAX));
        let mut parts: BTreeMap<String, Rubric> = BTreeMap::new();
        for source in std::mem::take(&mut rubric.sources) {
            let home = match rank(&source) {
                Some(at) => self.sources[at].1.clone(),
                None => self.is_growing.then(|| part_name(&source.path)),
            };
            let Some(name) = home else {
                rubric.sources.push(source);
                continue;
            };
            let part = parts.entry(name).or_default();
            part.rules.extend(
                rubric
                    .rules
                    .extract_if(.., |it| it.source.path == source.path),
            );
            part.sources.push(source);
        }

        let root = main.ancestors().nth(2).unwrap_or(main);
        if !parts.is_empty() && root.join(PARTS).is_symlink() {
            return Err(Error::invalid(
                PARTS,
                "it is a link, so nothing is written there",
            ));
        }
        let files = parts.iter().map(|(name, part)| (root.join(name), part));
        for (path, rubric) in files.chain([(main.to_owned(), &rubric)]) {
            let text = abide_compile::file_text(rubric, documents);
            let old = text_of(read_bytes(&path)).ok().flatten();
            if old.map(abide_core::text::normalize).as_ref() != Some(&text) {
                write_atomically(&path, text.as_bytes()).map_err(Error::io(&path))?;
            }
        }
        for name in self.parts.iter().filter(|it| !parts.contains_key(*it)) {
            match std::fs::remove_file(root.join(name)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io(name)(error));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A name that any file system takes, and that no tool mistakes for an instruction file.
fn part_name(path: &str) -> String {
    let words = path.split(|c: char| !c.is_ascii_alphanumeric());
    let name = Vec::from_iter(words.filter(|it| !it.is_empty())).join("-");
    format!("{PARTS}/{name:.80}-{:.6}.json", fingerprint(path))
}

pub(crate) fn text_of(bytes: io::Result<Option<Vec<u8>>>) -> Result<Option<String>, String> {
    let bytes = bytes.map_err(|error| error.to_string())?;
    let decoded = bytes.map(|it| decode(&it).ok_or_else(|| "it is not text".to_owned()));
    decoded.transpose()
}

impl Engine {
    pub(crate) fn open_repository_rubric(&self) -> Stored {
        let (mut stored, parts) = (Stored::default(), self.rubric_parts());
        for name in [RUBRIC].into_iter().chain(parts.iter().map(String::as_str)) {
            stored.add(name, self.workspace.read_setting(name), || {
                self.earlier_texts(name)
            });
        }
        stored.homes.parts = parts;
        stored
    }

    /// Keeps the repository's rubric for the day on which it cannot be read.
    pub(crate) fn remember_rubric(&self, stored: &Stored) {
        if !stored.texts.is_empty() {
            let _ = self.store.write_json(LAST_GOOD, &stored.texts);
        }
    }

    fn rubric_parts(&self) -> Vec<String> {
        let folder = self.root().map(|root| root.join(PARTS));
        let entries = folder
            .filter(|it| !it.is_symlink())
            .and_then(|it| it.read_dir().ok());
        let names = entries.into_iter().flatten().flatten();
        let mut parts: Vec<String> = names
            .filter_map(|it| Some(format!("{PARTS}/{}", it.file_name().to_str()?)))
            .collect();
        if let Some(git) = self.workspace.git().filter(|git| git.is_sparse()) {
            parts.extend(
                git.entries(&["ls-files", "-z", "--", PARTS])
                    .unwrap_or_default(),
            );
        }
        parts.retain(|name| name.ends_with(".json"));
        parts.sort();
        parts.dedup();
        parts
    }

    /// The file as a session last read it and as it is committed, the later first.
    fn earlier_texts(&self, name: &str) -> Vec<String> {
        let texts = self.store.read_json::<BTreeMap<String, String>>(LAST_GOOD);
        let mut earlier = Vec::from_iter(texts.and_then(|mut it| it.remove(name)));
        if let Some(git) = self.workspace.git() {
            let committed = git.contents(Some("HEAD"), &[name]).unwrap_or_default();
            earlier.extend(committed.into_iter().filter_map(|it| it.into_text()));
            let moved = git
                .folder()
                .join("logs/HEAD")
                .metadata()
                .and_then(|it| it.modified());
            if moved.ok().map(nanoseconds) > self.store.written(LAST_GOOD) {
                earlier.reverse();
            }
        }
        earlier
    }
}
