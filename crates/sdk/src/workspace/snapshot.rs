//! The working tree at the start of a turn.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::resume_unwind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::git::{Git, Status};
use super::installed::{is_filled_by_tools, is_installed};
use super::nested::{self, MAX_NESTED};
use super::{Content, DiskWorkspace, Workspace, with_slashes};
use crate::Error;

/// Limit (turns): Uncommitted files that are copied at a turn's start. You are told if a command changes source code
/// among the others, which is unchecked.
const MAX_COPIES: usize = 2000;
/// Limit (turns): One copy of an uncommitted file.
const MAX_COPY_BYTES: u64 = 1 << 20;
/// Limit (turns): All copies of uncommitted files.
const MAX_TOTAL_BYTES: u64 = 64 << 20;

/// Limit (turns): Uncommitted files that are looked at when a turn ends. With more, only those with a copy are, and
/// you are told.
const MAX_WATCHED: usize = 10_000;

pub(crate) const NO_COPY: &str = "no copy was kept at the start of the turn";

/// No path has it, and JSON needs no escape for it.
const BETWEEN: &str = "//";

/// Limit (turns): Entries in a folder that is no git repository. Past it, what commands write is unchecked.
const MAX_WALK: usize = 20_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub at: u64,
    pub head: Option<String>,
    /// The commits at which branches, remote branches and stashes stood.
    pub tips: Vec<String>,
    /// The files that differed from `head`.
    pub dirty: BTreeMap<String, Content>,
    /// The repositories inside it, by path. One that appears later was cloned, and is nobody's work.
    #[serde(default)]
    pub nested: BTreeMap<String, Snapshot>,
    /// Those of them that have no snapshot: there were too many, or git failed.
    #[serde(default)]
    pub omitted: Vec<String>,
    /// One text, since there may be tens of thousands.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    unwatched: String,
}

/// One file then and now.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub path: String,
    pub before: Content,
    pub after: Content,
}

impl Snapshot {
    pub fn take(workspace: &dyn Workspace, at: u64) -> Result<Self, Error> {
        Self::take_while(workspace, at, || {})
    }

    /// Does `meanwhile` as git looks at the files.
    pub fn take_while(
        workspace: &dyn Workspace,
        at: u64,
        meanwhile: impl FnOnce(),
    ) -> Result<Self, Error> {
        let Some(root) = workspace.root() else {
            meanwhile();
            return Ok(Self {
                at,
                ..Self::default()
            });
        };
        let (status, tips) = std::thread::scope(|scope| {
            let status = scope.spawn(|| status(workspace));
            let tips = workspace.git().map(Git::tips).unwrap_or_default();
            meanwhile();
            let status = status.join();
            (status.unwrap_or_else(|it| resume_unwind(it)), tips)
        });
        let Status {
            head,
            dirty,
            clones,
        } = status?;
        let (nested, omitted) = take_nested(workspace, clones, at);

        // When not all can be copied, tracked files come first, then the newest.
        let mut files: Vec<_> = (dirty.into_iter())
            .filter(|(path, tracked)| *tracked || !is_installed(path))
            .map(|(path, tracked)| (tracked, root.join(&path).symlink_metadata().ok(), path))
            .collect();
        files.sort_by_key(|(tracked, meta, _)| {
            std::cmp::Reverse((*tracked, meta.as_ref().map(crate::store::change_time)))
        });
        let watched = match files.len() {
            all @ ..=MAX_WATCHED => all,
            _ => files
                .partition_point(|(tracked, ..)| *tracked)
                .max(MAX_COPIES),
        };
        let unwatched: Vec<String> = files.drain(watched..).map(|(.., path)| path).collect();

        let is_private = !files.is_empty() && workspace.holds_home();
        let (mut copies, mut bytes) = (0, 0);
        let mut copy = |size: Option<u64>, path: &str| match size {
            None => Content::Absent,
            Some(_) if is_private => {
                Content::Opaque("no copies are kept in a home directory".into())
            }
            Some(size)
                if size <= MAX_COPY_BYTES && copies < MAX_COPIES && bytes < MAX_TOTAL_BYTES =>
            {
                (copies, bytes) = (copies + 1, bytes + size);
                Some(workspace.read(path))
                    .filter(|content| !content.is_secret(path))
                    .unwrap_or_else(|| Content::Opaque("no copy is kept of a secret file".into()))
            }
            Some(_) => Content::Opaque(NO_COPY.into()),
        };
        let dirty = files
            .into_iter()
            .map(|(_, meta, path)| (copy(meta.map(|it| it.len()), &path), path));
        Ok(Self {
            at,
            head,
            tips,
            dirty: dirty.map(|(content, path)| (path, content)).collect(),
            nested,
            omitted,
            unwatched: unwatched.join(BETWEEN),
        })
    }

    /// The tree as it is committed, from which all uncommitted work differs.
    pub fn of_head(git: &Git) -> Self {
        let head = git
            .lines(&["rev-parse", "-q", "--verify", "HEAD"], "")
            .unwrap_or_default()
            .pop();
        Self {
            head,
            ..Self::default()
        }
    }

    /// The tree as `commit` has it.
    pub fn of_commit(commit: String) -> Self {
        Self {
            head: Some(commit),
            ..Self::default()
        }
    }

    /// The untracked files that were too many to look at.
    pub fn unwatched(&self) -> impl Iterator<Item = &str> {
        self.unwatched
            .split(BETWEEN)
            .filter(|path| !path.is_empty())
    }
}

/// The repository at `folder`, if there still is one.
pub(crate) fn open(workspace: &dyn Workspace, folder: &str) -> Option<DiskWorkspace> {
    workspace.repository(folder).map(DiskWorkspace::of)
}

fn take_nested(
    workspace: &dyn Workspace,
    clones: Vec<String>,
    at: u64,
) -> (BTreeMap<String, Snapshot>, Vec<String>) {
    let mut folders: BTreeSet<String> = nested::repositories(workspace)
        .into_iter()
        .chain(clones)
        .collect();
    folders.retain(|folder| !nested::in_other_worktree(workspace, &format!("{folder}/_")));
    let taken: BTreeMap<String, Snapshot> = std::thread::scope(|scope| {
        let take = |folder| {
            scope.spawn(move || {
                Some((
                    String::clone(folder),
                    Snapshot::take(&open(workspace, folder)?, at).ok()?,
                ))
            })
        };
        let threads: Vec<_> = folders.iter().take(MAX_NESTED).map(take).collect();
        threads
            .into_iter()
            .filter_map(|thread| thread.join().ok()?)
            .collect()
    });
    let omitted = folders
        .iter()
        .filter(|folder| !taken.contains_key(*folder))
        .cloned()
        .collect();
    (taken, omitted)
}

/// Outside a repository every file counts as untracked. A home directory's hidden files are its programs', and private.
pub(super) fn status(workspace: &dyn Workspace) -> Result<Status, Error> {
    let Some(root) = workspace.root() else {
        return Ok(Status::default());
    };
    let is_home = workspace.holds_home();
    if let Some(git) = workspace.git() {
        let mut status = git.status()?;
        if is_home {
            let is_hidden = |path: &str| path.split('/').any(|part| part.starts_with('.'));
            status
                .dirty
                .retain(|(path, tracked)| *tracked || !is_hidden(path));
            status.clones.retain(|path| !is_hidden(path));
        }
        return Ok(status);
    }
    match walk_with(root, !is_home) {
        (files, true) => Ok(Status {
            dirty: files.into_iter().map(|path| (path, false)).collect(),
            ..Status::default()
        }),
        (_, false) => Err(Error::invalid(
            root.display().to_string(),
            format!(
                "over {MAX_WALK} files and not a git repository; start the agent in a project's folder"
            ),
        )),
    }
}

/// The files below `folder` that no `.gitignore` hides and no other repository holds, and whether those are all.
pub(crate) fn walk(folder: &Path) -> (Vec<String>, bool) {
    walk_with(folder, true)
}

fn walk_with(folder: &Path, hidden_files: bool) -> (Vec<String>, bool) {
    let mut walker = ignore::WalkBuilder::new(folder);
    walker
        .hidden(!hidden_files)
        .require_git(false)
        .git_global(false)
        .parents(false);
    walker.filter_entry(|entry| {
        let is_repository = || {
            entry.file_type().is_some_and(|kind| kind.is_dir()) && Git::at(entry.path()).is_some()
        };
        let name = entry.file_name().to_str().unwrap_or_default();
        !(matches!(name, ".git" | ".abide") || is_filled_by_tools(name) || is_repository())
    });
    let mut entries = walker.build().flatten();
    let files = entries
        .by_ref()
        .take(MAX_WALK)
        .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
    let files = files
        .filter_map(|entry| entry.path().strip_prefix(folder).ok().map(with_slashes))
        .collect();
    (files, entries.next().is_none())
}
