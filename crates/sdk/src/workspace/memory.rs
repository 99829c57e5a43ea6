use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::paths::without_dots;
use super::{Content, Workspace, with_slashes};

/// Knows a file only from the edits that it is told of.
#[derive(Default)]
pub(crate) struct MemoryWorkspace {
    files: Mutex<HashMap<String, Content>>,
    branch: OnceLock<String>,
    /// The folder, on no disk of ours, from which its paths start.
    base: OnceLock<PathBuf>,
}

impl MemoryWorkspace {
    /// Takes `folder` for the root, if it is absolute and there is none yet.
    pub fn start_at(&self, folder: &Path) {
        if folder.has_root() {
            self.base.get_or_init(|| without_dots(folder));
        }
    }
}

/// An absolute path with `/`, and without a drive.
pub(crate) fn whole_path(path: &Path) -> String {
    let plain = without_dots(path);
    let names = (plain.components()).filter(|part| matches!(part, Component::Normal(_)));
    format!("/{}", with_slashes(&PathBuf::from_iter(names)))
}

impl Workspace for MemoryWorkspace {
    fn root(&self) -> Option<&Path> {
        None
    }

    fn locate(&self, path: &Path) -> Option<String> {
        let plain = without_dots(path);
        let inside = match self.base.get() {
            Some(base) => without_dots(&base.join(plain))
                .strip_prefix(base)
                .ok()?
                .to_owned(),
            None => plain,
        };
        (!inside.has_root() && !inside.starts_with("..")).then(|| with_slashes(&inside))
    }

    fn locate_file(&self, path: &Path) -> Option<String> {
        let is_unplaced = path.has_root() && self.base.get().is_none();
        (self.locate(path)).or_else(|| is_unplaced.then(|| whole_path(path)))
    }

    fn read(&self, path: &str) -> Content {
        self.files
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(path)
            .cloned()
            .unwrap_or(Content::Absent)
    }

    fn changed(&self, _path: &str) -> Option<u64> {
        None
    }

    fn tracked(&self) -> Vec<String> {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let existing = files.iter().filter(|(_, content)| content.exists());
        let mut paths: Vec<String> = existing.map(|(path, _)| path.clone()).collect();
        paths.sort();
        paths
    }

    fn branch(&self) -> Option<String> {
        self.branch.get().cloned()
    }

    fn remember_branch(&self, branch: &str) {
        self.branch.get_or_init(|| branch.to_owned());
    }

    fn remember(&self, path: &str, content: &Content) {
        self.files
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path.to_owned(), content.clone());
    }
}
