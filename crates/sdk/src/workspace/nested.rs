//! Repositories inside a working tree: submodules, clones, and the children of a folder that is none itself.

use std::path::{Path, PathBuf};

use super::git::Git;
use super::{Workspace, read_bytes, with_slashes};

/// Limit (turns): Nested repositories and submodules. Each costs three git processes at both ends of a turn, and the
/// others are unchecked.
pub(crate) const MAX_NESTED: usize = 24;

/// Of a folder that is no repository, no more entries than this are looked at for one.
const MAX_ENTRIES: usize = 500;

/// The submodules that are checked out, or the repositories up to two levels below a folder that is none.
pub(crate) fn repositories(workspace: &dyn Workspace) -> Vec<String> {
    let Some(root) = workspace.root() else {
        return Vec::new();
    };
    let candidates = if workspace.git().is_some() {
        submodules(root)
    } else {
        folders_below(root)
    };
    let inside = |folder: &PathBuf| workspace.locate(folder).filter(|path| !path.is_empty());
    let mut found: Vec<String> = candidates
        .iter()
        .filter(|folder| Git::at(folder).is_some())
        .filter_map(inside)
        .collect();
    found.sort();
    found
}

fn submodules(root: &Path) -> Vec<PathBuf> {
    let bytes = read_bytes(&root.join(".gitmodules"))
        .ok()
        .flatten()
        .unwrap_or_default();
    let path = |line: &str| {
        let (key, value) = line.split_once('=')?;
        (key.trim() == "path").then(|| root.join(value.trim().trim_matches('"')))
    };
    String::from_utf8_lossy(&bytes)
        .lines()
        .filter_map(path)
        .collect()
}

fn folders_below(root: &Path) -> Vec<PathBuf> {
    let folders = |parent: &Path| {
        let entries = parent
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .take(MAX_ENTRIES);
        let visible =
            entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        visible
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| entry.path())
    };
    let near: Vec<PathBuf> = folders(root).collect();
    let far = near
        .iter()
        .filter(|folder| !folder.join(".git").exists())
        .flat_map(|folder| folders(folder));
    far.take(MAX_ENTRIES)
        .collect::<Vec<_>>()
        .into_iter()
        .chain(near)
        .collect()
}

/// The innermost repository below the root that holds `path`, and the path from there.
pub(crate) fn holder(workspace: &dyn Workspace, path: &str) -> Option<(Git, String)> {
    let (root, path) = (workspace.root()?, Path::new(path));
    let mut folders = path
        .ancestors()
        .skip(1)
        .filter(|folder| !folder.as_os_str().is_empty());
    folders.find_map(|folder| {
        Some((
            Git::at(&root.join(folder))?,
            with_slashes(path.strip_prefix(folder).ok()?),
        ))
    })
}

/// Whether `path` lies in a linked worktree inside a repository. That is a copy of its own, with its own rules.
pub(crate) fn in_other_worktree(workspace: &dyn Workspace, path: &str) -> bool {
    workspace.git().is_some() && holder(workspace, path).is_some_and(|(git, _)| git.is_linked())
}
