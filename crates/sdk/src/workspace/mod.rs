//! The files that the agent works on: a directory, mostly under git, or a map in memory.

mod disk;
pub(crate) mod git;
pub mod history;
pub(crate) mod incoming;
mod memory;
pub(crate) mod nested;
pub(crate) mod snapshot;

use std::path::{Component, Path, PathBuf};

pub(crate) use disk::{DiskWorkspace, read_bytes};
pub(crate) use memory::MemoryWorkspace;
use serde::{Deserialize, Serialize};

use self::git::Git;

/// Paths are relative to the root and use `/`.
pub(crate) trait Workspace: Send + Sync {
    fn root(&self) -> Option<&Path>;

    /// The path inside the workspace to which `path` leads, through `..` and symbolic links. Empty for the root.
    fn locate(&self, path: &Path) -> Option<String>;

    fn read(&self, path: &str) -> Content;

    /// When the file last changed; for one that is gone, when the folder that held it did.
    fn changed(&self, path: &str) -> Option<u64>;

    /// Learns what an edit tool wrote. A disk knows already.
    fn remember(&self, _path: &str, _content: &Content) {}

    fn git(&self) -> Option<&Git> {
        None
    }
}

/// What stands at a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Content {
    Absent,
    /// With LF line ends and no byte order mark.
    Text(String),
    /// Something whose text cannot be judged, and why.
    Opaque(String),
}

impl Content {
    pub fn decode(bytes: &[u8]) -> Self {
        abide_core::text::decode(bytes).map_or_else(|| Self::Opaque("a binary file".into()), Self::of)
    }

    pub fn of(text: String) -> Self {
        Self::Text(abide_core::text::normalize(text))
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn into_text(self) -> Option<String> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn exists(&self) -> bool {
        *self != Self::Absent
    }
}

/// Limit (files): Symbolic links followed in one path.
const MAX_LINKS: usize = 40;

/// Resolves symbolic links and `..`. The part of the path that does not exist yet is taken by its spelling.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let existing = path.ancestors().find_map(|ancestor| Some((ancestor, ancestor.canonicalize().ok()?)));
        let Some((ancestor, real)) = existing else { break };
        let mut rest = path.strip_prefix(ancestor).unwrap_or(&path).components();
        let (missing, Some(first)) = (rest.as_path(), rest.next()) else { return real };
        path = match real.join(first).read_link() {
            // A write through a link to nothing creates its target.
            Ok(target) => real.join(target).components().chain(rest).collect(),
            Err(_) if missing.iter().any(|part| part == "..") => without_dots(&real.join(missing)),
            Err(_) => return without_dots(&real.join(missing)),
        };
    }
    without_dots(&path)
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}

pub(crate) fn with_slashes(path: &Path) -> String {
    let parts: Vec<_> = path.components().map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}
