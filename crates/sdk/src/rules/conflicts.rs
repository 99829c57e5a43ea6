//! Resolves a conflict that git has left in a rubric.

use abide_compile::{Document, Sides};
use abide_core::text::conflict_marker;
use abide_core::{Rubric, RubricError};

use super::stored::text_of;
use crate::store::write_atomically;
use crate::workspace::read_bytes;
use crate::{Engine, Error, Layer};

impl Engine {
    /// Gives the layer's rubric, if it has conflict markers, the rules and settings of both sides, and says
    /// what it did. If something would be lost, nothing is changed.
    #[doc(hidden)]
    pub fn resolve_conflicts(&self, layer: Layer) -> Result<Vec<String>, Error> {
        let _lock = self.store.lock("rubric.lock");
        let compiled = self.compile(layer)?;
        let path = &compiled.path;
        let text = text_of(read_bytes(path)).ok().flatten().unwrap_or_default();
        let Err(RubricError::Conflict(line)) = Rubric::parse(&text) else {
            return Ok(Vec::new());
        };
        ensure_merged(&compiled.documents)?;
        let tracked = self
            .workspace
            .locate(path)
            .filter(|_| layer == Layer::Repository);
        let name = tracked
            .clone()
            .unwrap_or_else(|| path.display().to_string());
        // The index has each side whole. The text has what the user has settled since.
        let all = [tracked.and_then(|it| self.unmerged(&it)), Sides::of(&text)];
        let mut outcome = Err("its markers do not pair up".to_owned());
        for sides in all.iter().flatten() {
            outcome =
                outcome.or_else(|_| Ok((reconcile(sides, &compiled.documents)?, &sides.ours)));
        }
        let ((rubric, twins), ours) = outcome.map_err(|cause| {
            let cause = format!("the conflict from line {line} is left as it is, since {cause}");
            Error::invalid(
                &name,
                format!("{cause}; settle that by hand, and compile again"),
            )
        })?;
        let mut notes = vec![format!(
            "The conflict in {name} is resolved, with both sides kept. `git add` it."
        )];
        notes.extend(twins.iter().map(|[ours, theirs]| {
                format!(
                    "The two sides differ on rule \"{ours}\". Both versions hold, theirs as \"{theirs}\"; \
                 `abide rule off` turns one off."
                )
            }));
        let text = abide_compile::file_text(&rubric, &compiled.documents, ours);
        write_atomically(path, text.as_bytes()).map_err(Error::io(path))?;
        Ok(notes)
    }

    /// The sides of the file `name`, while git's index holds them.
    fn unmerged(&self, name: &str) -> Option<Sides<String>> {
        let git = self.workspace.git()?;
        let stage = |stage: &str| git.contents(Some(stage), &[name]).ok()?.pop()?.into_text();
        Some(Sides {
            base: stage(":1"),
            ours: stage(":2")?,
            theirs: stage(":3")?,
        })
    }
}

fn reconcile(
    sides: &Sides<String>,
    documents: &[Document],
) -> Result<(Rubric, Vec<[String; 2]>), String> {
    let whole = |whose: &str, text: &str| match Rubric::parse(text) {
        Ok((rubric, problems)) => match problems.first() {
            None => Ok(rubric),
            Some(problem) => Err(format!("{whose} side has a fault ({problem})")),
        },
        Err(error) => Err(format!("{whose} side cannot be read ({error})")),
    };
    let sides = Sides {
        base: sides
            .base
            .as_ref()
            .and_then(|it| whole("the common", it).ok()),
        ours: whole("our", &sides.ours)?,
        theirs: whole("their", &sides.theirs)?,
    };
    sides
        .reconcile(documents)
        .map_err(|setting| format!("the sides differ on {setting}"))
}

/// Which readings are still wanted depends on how the instructions are merged.
fn ensure_merged(documents: &[Document]) -> Result<(), Error> {
    for document in documents.iter().filter(|it| Sides::of(&it.text).is_some()) {
        let mut is_sample = false;
        for (line, number) in document.text.lines().zip(1..) {
            is_sample ^= line.trim_start().starts_with("```");
            if !is_sample && conflict_marker(line) == Some('<') {
                let cause =
                    format!("line {number} has a conflict marker; resolve that before the rubric");
                return Err(Error::invalid(&document.path, cause));
            }
        }
    }
    Ok(())
}
