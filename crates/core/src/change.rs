use std::ops::Range;
use std::sync::OnceLock;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use similar::{Algorithm, DiffTag, TextDiff};

use crate::text::normalize;

/// Limit (time): Comparing two versions of a file. The changed lines are then taken more coarsely.
const DIFF_PATIENCE: Duration = Duration::from_millis(500);

/// One file before and after. Line ends are held as LF, with no byte order mark.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// Relative to the repository, with `/`.
    path: String,
    /// Absent if the file is new.
    #[serde(default, deserialize_with = "normalized")]
    before: Option<String>,
    /// Absent if the file is deleted.
    #[serde(default, deserialize_with = "normalized")]
    after: Option<String>,
    #[serde(skip)]
    hunks: OnceLock<Vec<Hunk>>,
}

/// A run of changed lines. Lines count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hunk {
    /// The lines of the old text that are gone.
    pub removed: Range<usize>,
    /// The lines of the new text that stand in their place.
    pub added: Range<usize>,
}

impl Change {
    /// A change to `path`; `None` stands for a file that does not exist.
    pub fn new(path: impl Into<String>, before: Option<String>, after: Option<String>) -> Self {
        Self {
            path: path.into(),
            before: before.map(normalize),
            after: after.map(normalize),
            hunks: OnceLock::new(),
        }
    }

    /// A new file.
    pub fn created(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(path, None, Some(text.into()))
    }

    /// An existing file with new content.
    pub fn modified(
        path: impl Into<String>,
        before: impl Into<String>,
        after: impl Into<String>,
    ) -> Self {
        Self::new(path, Some(before.into()), Some(after.into()))
    }

    /// The file's path, relative to the repository.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The old text, if the file existed.
    pub fn before(&self) -> Option<&str> {
        self.before.as_deref()
    }

    /// The new text, if the file still exists.
    pub fn after(&self) -> Option<&str> {
        self.after.as_deref()
    }

    /// The changed lines, in order. They are worked out once, on first use.
    pub fn hunks(&self) -> &[Hunk] {
        self.hunks.get_or_init(|| {
            let (old, new) = self.lines();
            let diff = TextDiff::configure()
                .algorithm(Algorithm::Myers)
                .timeout(DIFF_PATIENCE)
                .diff_slices(&old, &new);
            let mut hunks: Vec<Hunk> = Vec::new();
            // Positions are counted here: an insertion's old index is not reliable after the differ's clean-up.
            let (mut old_at, mut new_at) = (0, 0);
            for op in diff.ops() {
                let removed = old_at..old_at + op.old_range().len();
                let added = new_at..new_at + op.new_range().len();
                (old_at, new_at) = (removed.end, added.end);
                match hunks.last_mut() {
                    _ if op.tag() == DiffTag::Equal => {}
                    Some(last)
                        if last.added.end == added.start && last.removed.end == removed.start =>
                    {
                        (last.removed.end, last.added.end) = (removed.end, added.end);
                    }
                    _ => hunks.push(Hunk { removed, added }),
                }
            }
            hunks
        })
    }

    /// Each added line with its number in the new text, from 1.
    pub fn added_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        pick(
            self.after(),
            self.hunks().iter().map(|hunk| hunk.added.clone()),
        )
    }

    /// Each removed line with its number in the old text, from 1.
    pub fn removed_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        pick(
            self.before(),
            self.hunks().iter().map(|hunk| hunk.removed.clone()),
        )
    }

    fn lines(&self) -> (Vec<&str>, Vec<&str>) {
        (
            self.before().unwrap_or_default().lines().collect(),
            self.after().unwrap_or_default().lines().collect(),
        )
    }
}

fn pick(
    text: Option<&str>,
    ranges: impl Iterator<Item = Range<usize>>,
) -> impl Iterator<Item = (usize, &str)> {
    let mut lines = text.unwrap_or_default().lines().enumerate();
    ranges.flatten().filter_map(move |wanted| {
        lines
            .find(|(at, _)| *at == wanted)
            .map(|(at, line)| (at + 1, line))
    })
}

fn normalized<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(deserializer)?.map(normalize))
}
