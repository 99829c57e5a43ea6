//! Looks for names in git's index, which spares a hook a process.

use std::borrow::Cow;

use memchr::{memchr, memmem, memrchr};

use super::git::Git;
use super::read_bytes;

/// An index of version 2 or 3. It has each path in full, after two bytes with its length and before a NUL.
pub(crate) struct Index(Vec<u8>);

impl Index {
    pub fn of(git: &Git) -> Option<Self> {
        let bytes = read_bytes(&git.folder().join("index")).ok()??;
        matches!(bytes.get(7), Some(2 | 3)).then_some(Self(bytes))
    }

    /// Whether the index of `git` names every tracked file. A split or a sparse one does not.
    pub fn is_whole(git: &Git) -> bool {
        let is_shared = |it: std::fs::DirEntry| {
            (it.file_name().as_encoded_bytes()).starts_with(b"sharedindex.")
        };
        !git.folder().join("info/sparse-checkout").exists()
            && (git.folder().read_dir()).is_ok_and(|entries| !entries.flatten().any(is_shared))
    }

    /// True only of a tracked file, though not of each.
    pub fn has(&self, path: &str) -> bool {
        let length = (path.len().min(0xFFF) as u16).to_be_bytes();
        memmem::find(&self.0, &[&length, path.as_bytes(), b"\0"].concat()).is_some()
    }

    /// The paths that hold `part`. One of an entry with flags, or of over 255 bytes, may be a few bytes off at its start.
    pub fn paths_with<'a>(&'a self, part: &'a str) -> impl Iterator<Item = Cow<'a, str>> {
        memmem::find_iter(&self.0, part).map(|at| {
            let start = memrchr(0, &self.0[..at]).map_or(0, |nul| at.min(nul + 2));
            let end = memchr(0, &self.0[at..]).map_or(self.0.len(), |nul| at + nul);
            String::from_utf8_lossy(&self.0[start..end])
        })
    }
}
