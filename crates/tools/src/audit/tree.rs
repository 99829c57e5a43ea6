//! The repository's files, one after the other.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use abide::{Change, Engine, Unchecked};
use abide_core::text::decode;
use anyhow::{Context, Result, anyhow};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder};

const IGNORE_FILE: &str = ".abideignore";
/// Limit (commands): A file, in `audit`.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// Some files and folders of a repository.
pub(crate) struct Tree {
    root: PathBuf,
    starts: Vec<PathBuf>,
}

impl Tree {
    /// The whole repository if there are no `paths`.
    pub fn new(engine: &Engine, paths: &[PathBuf]) -> Result<Self> {
        let root = engine.root().context("there is no repository")?.to_owned();
        let locate = |path: &PathBuf| match abide::real_path(path) {
            Ok(real) if real.starts_with(&root) => Ok(real),
            Ok(_) => Err(anyhow!("{}: outside the repository", path.display())),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(anyhow!("{}: no such file or folder", path.display()))
            }
            Err(error) => Err(anyhow!("{}: {error}", path.display())),
        };
        let mut starts = paths.iter().map(locate).collect::<Result<Vec<_>>>()?;
        starts.extend(paths.is_empty().then(|| root.clone()));
        starts.sort();
        starts.dedup_by(|later, earlier| later.starts_with(earlier));
        Ok(Self { root, starts })
    }

    /// Each regular file that git and `.abideignore` do not ignore, by name. Nested repositories have their own rules.
    pub fn files(&self) -> impl Iterator<Item = Result<String, Unchecked>> + Send {
        let ignored = self.ignored();
        let is_ours = move |entry: &DirEntry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let nested = || is_folder && entry.path().join(".git").exists();
            let is_listed = ignored.matched(entry.path(), is_folder).is_ignore();
            entry.file_name() != ".git" && entry.file_name() != ".abide" && !is_listed && !nested()
        };
        let mut walk = WalkBuilder::new(&self.starts[0]);
        self.starts[1..]
            .iter()
            .for_each(|start| _ = walk.add(start));
        walk.hidden(false).ignore(false).require_git(false);
        walk.sort_by_file_name(Ord::cmp)
            .filter_entry(is_ours)
            .build()
            .filter_map(|entry| match entry {
                Ok(entry) => entry
                    .file_type()?
                    .is_file()
                    .then(|| Ok(self.name(entry.path()))),
                Err(error) => Some(Err(abide_core::build!(Unchecked {
                    reason: error.to_string()
                }))),
            })
    }

    /// Read here, as a hook reads it: the walker would take no UTF-16 and would hang on a FIFO.
    fn ignored(&self) -> Gitignore {
        let file = self
            .root
            .join(IGNORE_FILE)
            .is_file()
            .then(|| self.read(IGNORE_FILE).ok())
            .flatten();
        let mut builder = GitignoreBuilder::new(&self.root);
        file.iter()
            .flat_map(Change::after)
            .flat_map(str::lines)
            .for_each(|line| drop(builder.add_line(None, line)));
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }

    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.root)
            .unwrap_or(path)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn size(&self, path: &str) -> u64 {
        self.root
            .join(path)
            .metadata()
            .map_or(0, |metadata| metadata.len())
    }

    /// Whether the file starts with `#!`.
    pub fn is_script(&self, path: &str) -> bool {
        let mut start = [0; 2];
        let read = File::open(self.root.join(path)).and_then(|mut it| it.read_exact(&mut start));
        read.is_ok() && start == *b"#!"
    }

    /// The file, as if just written.
    pub fn read(&self, path: &str) -> Result<Change, Unchecked> {
        if self.size(path) > MAX_FILE_BYTES {
            return Err(Unchecked::file(path, "larger than 16 MiB"));
        }
        let bytes = std::fs::read(self.root.join(path))
            .map_err(|error| Unchecked::file(path, error.to_string()))?;
        Ok(Change::created(
            path,
            decode(&bytes).ok_or_else(|| Unchecked::file(path, "a binary file"))?,
        ))
    }
}
