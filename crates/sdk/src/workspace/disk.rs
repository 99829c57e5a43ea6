use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::git::Git;
use super::memo::SettingsMemo;
use super::{Content, Workspace, read_bytes, resolve, with_slashes};
use crate::Error;
use crate::store::{Store, change_time};

pub(crate) struct DiskWorkspace {
    root: PathBuf,
    git: Option<Git>,
    home: Option<PathBuf>,
    deadline: Option<Instant>,
}

impl DiskWorkspace {
    /// The repository that holds `directory`; outside git, the nearest folder with a rubric or instructions.
    pub fn around(directory: &Path, fallback: Option<&Path>) -> Result<Self, Error> {
        // The agent may have removed the folder that it stands in.
        let start = resolve(&std::path::absolute(directory).map_err(Error::io(directory))?);
        if let Some(git) = start.ancestors().find_map(Git::at) {
            return Ok(Self::of(git));
        }
        let fallback = fallback.map(resolve).filter(|root| start.starts_with(root));
        let has_rules = |folder: &&Path| {
            abide_schema::instructions::MAIN
                .iter()
                .any(|it| folder.join(it).exists())
        };
        let root = fallback
            .as_deref()
            .unwrap_or(&start)
            .ancestors()
            .find(has_rules)
            .map(Path::to_owned);
        let root = root.or(fallback).unwrap_or(start);
        fs::metadata(&root).map_err(Error::io(directory))?;
        Ok(Self::plain(root))
    }

    pub fn of(git: Git) -> Self {
        let plain = Self::plain(git.root().to_owned());
        Self {
            git: Some(git),
            ..plain
        }
    }

    /// A folder that is taken for no repository.
    pub fn plain(root: PathBuf) -> Self {
        Self {
            root,
            git: None,
            home: None,
            deadline: None,
        }
    }

    /// For the user with this home directory.
    pub fn of_user(self, home: Option<PathBuf>) -> Self {
        Self { home, ..self }
    }

    /// What git says of its settings is kept in `store`.
    pub fn remembering(mut self, store: Arc<dyn Store>) -> Self {
        if let Some(home) = self.home.clone() {
            self.git = self
                .git
                .map(|git| git.remembering(SettingsMemo { store, home }));
        }
        self
    }

    /// Git is ended at `deadline`.
    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self {
            git: self.git.map(|git| git.until(deadline)),
            deadline,
            ..self
        }
    }
}

impl Workspace for DiskWorkspace {
    fn root(&self) -> Option<&Path> {
        Some(&self.root)
    }

    fn locate(&self, path: &Path) -> Option<String> {
        resolve(&self.root.join(path))
            .strip_prefix(&self.root)
            .ok()
            .map(with_slashes)
    }

    fn read(&self, path: &str) -> Content {
        let path = self.root.join(path);
        // Git keeps a link's target as its text, and the target may lie outside the repository.
        if path.is_symlink() {
            return Content::Opaque("a symbolic link".into());
        }
        match read_bytes(&path) {
            Ok(Some(bytes)) => Content::decode(&bytes),
            Ok(None) => Content::Absent,
            Err(error) => Content::Opaque(error.to_string()),
        }
    }

    fn changed(&self, path: &str) -> Option<u64> {
        self.root
            .join(path)
            .ancestors()
            .find_map(|path| path.symlink_metadata().ok())
            .as_ref()
            .map(change_time)
    }

    fn git(&self) -> Option<&Git> {
        self.git.as_ref()
    }

    fn repository(&self, folder: &str) -> Option<Git> {
        Git::at(&self.root.join(folder)).map(|git| git.until(self.deadline))
    }

    fn holds_home(&self) -> bool {
        (self.home.as_deref()).is_some_and(|home| resolve(home).starts_with(&self.root))
    }
}
