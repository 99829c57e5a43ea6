//! The file in which a rubric is stored, and what stands in for one that cannot be read.

use std::io;
use std::path::Path;

use abide_compile::{Document, Sides};
use abide_core::text::{decode, normalize};
use abide_core::{Problem, Rubric, RubricError};

use crate::store::{nanoseconds, write_atomically};
use crate::workspace::read_bytes;
use crate::{Engine, Error};

/// The repository's rubric, relative to its root.
pub(crate) const RUBRIC: &str = ".abide/rubric.json";

/// In the store: the rubric's text, as a session last found it sound.
const LAST_GOOD: &str = "good-rubric.json";

/// Ends what is said of a conflict.
pub(crate) const KEEPS_BOTH: &str = "`abide compile` resolves it, and keeps both sides";

/// A layer's rubric as it is stored.
#[derive(Default)]
pub(crate) struct Stored {
    pub rubric: Option<Rubric>,
    pub problems: Vec<Problem>,
    /// The text that gave the rules.
    text: Option<String>,
}

impl Stored {
    pub fn open(path: &Path) -> Self {
        Self::of(&path.display().to_string(), read_bytes(path), Vec::new)
    }

    /// If the file is no rubric, the first of `earlier` texts that is one stands in, or else our side of it.
    fn of(
        name: &str,
        bytes: io::Result<Option<Vec<u8>>>,
        earlier: impl FnOnce() -> Vec<String>,
    ) -> Self {
        let (text, cause) = match text_of(bytes) {
            Ok(None) => return Self::default(),
            Ok(Some(text)) => match Rubric::parse(&text) {
                Ok((rubric, problems)) => {
                    let placed =
                        |it: Problem| Problem::new(format!("{name}: {}", it.place), it.cause);
                    return Self {
                        rubric: Some(rubric),
                        problems: problems.into_iter().map(placed).collect(),
                        text: Some(text),
                    };
                }
                Err(error @ RubricError::Conflict(_)) => (
                    text,
                    format!("{error}, so the last good rules stay in force; {KEEPS_BOTH}"),
                ),
                Err(error) => (text, error.to_string()),
            },
            Err(cause) => (String::new(), cause),
        };
        let mut texts = earlier()
            .into_iter()
            .chain(Sides::of(&text).map(|it| it.ours));
        let good = texts.find_map(|it| Some((Rubric::parse(&it).ok()?.0, it)));
        let (rubric, text) = good.unzip();
        Self {
            rubric,
            problems: vec![Problem::new(name, cause)],
            text,
        }
    }
}

/// Writes `rubric` to the file at `path`, which is left alone if it would say the same.
pub(crate) fn write(path: &Path, rubric: &Rubric, documents: &[Document]) -> Result<(), Error> {
    let old = text_of(read_bytes(path)).ok().flatten();
    let old = old.map(normalize).unwrap_or_default();
    let text = abide_compile::file_text(rubric, documents, &old);
    if text == old {
        return Ok(());
    }
    write_atomically(path, text.as_bytes()).map_err(Error::io(path))
}

pub(crate) fn text_of(bytes: io::Result<Option<Vec<u8>>>) -> Result<Option<String>, String> {
    let bytes = bytes.map_err(|error| error.to_string())?;
    let decoded = bytes.map(|it| decode(&it).ok_or_else(|| "it is not text".to_owned()));
    decoded.transpose()
}

impl Engine {
    pub(crate) fn open_repository_rubric(&self) -> Stored {
        let bytes = self.workspace.read_setting(RUBRIC);
        Stored::of(RUBRIC, bytes, || self.earlier_texts())
    }

    /// Keeps the repository's rubric for the day on which it cannot be read.
    pub(crate) fn remember_rubric(&self, stored: &Stored) {
        if let Some(text) = &stored.text {
            let _ = self.store.write_json(LAST_GOOD, text);
        }
    }

    /// The file as a session last read it and as it is committed, the later first.
    fn earlier_texts(&self) -> Vec<String> {
        let mut earlier = Vec::from_iter(self.store.read_json::<String>(LAST_GOOD));
        if let Some(git) = self.workspace.git() {
            let committed = git.contents(Some("HEAD"), &[RUBRIC]).unwrap_or_default();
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
