//! What has changed since a snapshot.

use std::collections::{BTreeMap, HashSet};

use super::content::{MAX_FILE_BYTES, MISNAMED, is_misnamed};
use super::git::Git;
use super::installed::is_installed;
use super::snapshot::{Difference, Snapshot, open, status};
use super::{Content, Workspace, crowd};
use crate::Error;

/// Limit (turns): New untracked files that are judged when a turn ends. With more, only those in the least crowded
/// folders are, and you are told.
const MAX_NEW_FILES: usize = 5000;

/// How many are judged then.
const ROOM_IN_A_CROWD: usize = 1000;

/// Limit (turns): The changed files that are read when a turn ends. The largest are left out, and you are told.
const MAX_READ_BYTES: u64 = 64 << 20;

/// A smaller file is read whatever it is, to tell whether it has changed at all.
const SMALL_BYTES: u64 = 256 << 10;

pub(crate) const TOO_MUCH: &str = "too much has changed to read it all";

type Filter<'a> = &'a dyn Fn(&str) -> bool;

/// What has changed, as far as it was looked at.
#[derive(Default)]
pub(crate) struct Scan {
    /// With the files that git brought and that are gone again.
    pub files: Vec<Difference>,
    /// The files that cannot be opened by their listed name, and why.
    pub unread: Vec<(String, &'static str)>,
    /// How many new files were too many to look at, and one of them.
    pub crowd: Option<(usize, String)>,
    /// Another commit is checked out.
    pub has_moved: bool,
    /// All that git lists as differing from HEAD, unless that is a crowd.
    pub dirty: Option<HashSet<String>>,
}

/// The files that may have changed, each with whether git or the snapshot knows it.
type Candidates = BTreeMap<String, bool>;

impl Snapshot {
    /// The `wanted` files that differ now, whether or not they have been committed meanwhile.
    pub fn differences(
        &self,
        workspace: &dyn Workspace,
        wanted: Filter,
    ) -> Result<Vec<Difference>, Error> {
        let Scan {
            mut files, unread, ..
        } = self.compare(workspace, wanted, None)?;
        files.retain(|file| file.before.exists() || file.after.exists());
        files.extend(unread.into_iter().map(|(path, reason)| Difference {
            path,
            before: Content::Absent,
            after: Content::Opaque(reason.into()),
        }));
        Ok(files)
    }

    /// The same at a bounded cost, and without installed packages. A large new file is read only if it `matters`.
    pub fn scan(
        &self,
        workspace: &dyn Workspace,
        wanted: Filter,
        matters: Filter,
    ) -> Result<Scan, Error> {
        self.compare(
            workspace,
            &|path| !is_installed(path) && wanted(path),
            Some(matters),
        )
    }

    fn compare(
        &self,
        workspace: &dyn Workspace,
        wanted: Filter,
        matters: Option<Filter>,
    ) -> Result<Scan, Error> {
        let mut scan = Scan::default();
        let mut paths = self.candidates(workspace, wanted, matters.is_some(), &mut scan)?;
        paths.retain(|path, _| {
            let is_lost = is_misnamed(path) && !workspace.read(path).exists();
            scan.unread
                .extend(is_lost.then(|| (path.clone(), MISNAMED)));
            !is_lost
        });
        if let Some(matters) = matters {
            scan.files = self.too_large(workspace, &mut paths, matters);
        }
        scan.files
            .extend(self.read(workspace, paths, matters.is_some())?);

        for (folder, snapshot) in &self.nested {
            let Some(inner) = open(workspace, folder) else {
                continue;
            };
            let whole = |path: &str| format!("{folder}/{path}");
            let matters_there = |path: &str| matters.is_none_or(|matters| matters(&whole(path)));
            let matters = matters.and(Some(&matters_there as Filter));
            let inside = snapshot.compare(&inner, &|path| wanted(&whole(path)), matters)?;
            scan.files
                .extend(inside.files.into_iter().map(|file| Difference {
                    path: whole(&file.path),
                    ..file
                }));
            scan.unread
                .extend(inside.unread.iter().map(|(path, why)| (whole(path), *why)));
            scan.crowd = scan
                .crowd
                .or(inside.crowd.map(|(count, path)| (count, whole(&path))));
            scan.has_moved |= inside.has_moved;
        }
        Ok(scan)
    }

    /// The files that were touched since the snapshot. Asking the disk about each untracked one costs more than
    /// `git status` does, so a bounded scan does not ask about a crowd.
    fn candidates(
        &self,
        workspace: &dyn Workspace,
        wanted: Filter,
        is_bounded: bool,
        scan: &mut Scan,
    ) -> Result<Candidates, Error> {
        let is_touched = |path: &str| workspace.changed(path).is_none_or(|at| at >= self.at);
        let (now, mut paths, unwatched) = std::thread::scope(|scope| {
            let now = scope.spawn(|| status(workspace));
            let unwatched: HashSet<&str> = self.unwatched().collect();
            let known = self.dirty.keys().map(String::as_str);
            let paths: Candidates = known
                .chain(unwatched.iter().copied().filter(|_| !is_bounded))
                .filter(|path| wanted(path) && is_touched(path))
                .map(|path| (path.to_owned(), true))
                .collect();
            let now = now
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            (now, paths, unwatched)
        });
        let now = now?;
        let is_open = |path: &str| {
            !unwatched.contains(path) && wanted(path) && !self.dirty.contains_key(path)
        };

        if workspace.git().is_some()
            && now.dirty.len() <= ROOM_IN_A_CROWD
            && !workspace.holds_home()
        {
            scan.dirty = Some(now.dirty.iter().map(|(path, _)| path.clone()).collect());
        }
        scan.has_moved = now.head != self.head;
        let committed = match workspace.git().filter(|_| scan.has_moved) {
            Some(git) => between(git, self.head.as_deref(), now.head.as_deref())?,
            None => Vec::new(),
        };
        let (mut tracked, mut new) = (
            Vec::from_iter(committed.iter().map(String::as_str)),
            Vec::new(),
        );
        tracked.retain(|path| is_open(path));
        for (path, is_tracked) in now.dirty.iter().filter(|(path, _)| is_open(path)) {
            if *is_tracked {
                tracked.push(path);
            } else if is_bounded || !is_installed(path) {
                new.push(path.as_str());
            }
        }
        if is_bounded && new.len() > MAX_NEW_FILES {
            let (count, middle) = (new.len(), new[new.len() / 2].to_owned());
            new = crowd::apart(new, ROOM_IN_A_CROWD);
            scan.crowd = Some((count - new.len(), middle));
        }
        let found = (new.into_iter().map(|path| (path, false)))
            .chain(tracked.into_iter().map(|path| (path, true)));
        paths.extend(
            found
                .filter(|(path, _)| is_touched(path))
                .map(|(path, it)| (path.to_owned(), it)),
        );
        Ok(paths)
    }

    /// Takes the files that are not to be read out of `paths`.
    fn too_large(
        &self,
        workspace: &dyn Workspace,
        paths: &mut Candidates,
        matters: Filter,
    ) -> Vec<Difference> {
        let size =
            |path: &String| Some(workspace.root()?.join(path).symlink_metadata().ok()?.len());
        let mut sizes: Vec<(u64, String, bool)> = (paths.iter())
            .filter_map(|(path, is_known)| Some((size(path)?, path.clone(), *is_known)))
            .collect();
        sizes.sort();
        let (mut total, mut left_out) = (0, Vec::new());
        for (size, path, is_known) in sizes {
            let reason = if size > SMALL_BYTES && !is_known && !matters(&path) {
                "it is large, and no rule is about its text"
            } else if size > MAX_FILE_BYTES {
                continue;
            } else if total + size > MAX_READ_BYTES {
                TOO_MUCH
            } else {
                total += size;
                continue;
            };
            paths.remove(&path);
            let after = Content::Opaque(reason.into());
            let before = if is_known {
                after.clone()
            } else {
                Content::Absent
            };
            left_out.push(Difference {
                path,
                before,
                after,
            });
        }
        left_out
    }

    /// Each of `paths` then and now, if it differs or is in neither.
    fn read(
        &self,
        workspace: &dyn Workspace,
        paths: Candidates,
        is_bounded: bool,
    ) -> Result<Vec<Difference>, Error> {
        let is_known = |path: &String| self.dirty.contains_key(path);
        let mut clean: Vec<&str> = paths
            .keys()
            .filter(|path| !is_known(path))
            .map(String::as_str)
            .collect();
        let mut earlier = BTreeMap::new();
        let unwatched = (!is_bounded)
            .then(|| self.unwatched())
            .into_iter()
            .flatten();
        for path in unwatched.filter(|path| paths.contains_key(*path)) {
            earlier.insert(
                path.to_owned(),
                Content::Opaque("no copy was kept of it".into()),
            );
        }
        clean.retain(|path| !earlier.contains_key(*path));
        if let Some(git) = workspace.git().filter(|_| !clean.is_empty()) {
            let committed = git.contents(self.head.as_deref(), &clean)?;
            earlier.extend(clean.iter().map(|path| path.to_string()).zip(committed));
            for path in git.filtered(&clean) {
                if let Some(content) = earlier.get_mut(&path).filter(|content| content.exists()) {
                    *content = Content::Opaque("git stores it through a filter".into());
                }
            }
        }
        let difference = |path: String| {
            let before = self
                .dirty
                .get(&path)
                .cloned()
                .or_else(|| earlier.remove(&path));
            let (before, after) = (before.unwrap_or(Content::Absent), workspace.read(&path));
            (before != after || after.text().is_none()).then_some(Difference {
                path,
                before,
                after,
            })
        };
        Ok(paths.into_keys().filter_map(difference).collect())
    }
}

/// The files in which two commits differ. `None` stands for the time before the first.
fn between(git: &Git, old: Option<&str>, new: Option<&str>) -> Result<Vec<String>, Error> {
    let listing = ["-r", "-z", "--name-only"];
    match (old, new) {
        (Some(old), Some(new)) => {
            git.entries(&[&["diff-tree", "--no-renames"], &listing[..], &[old, new]].concat())
        }
        _ => git.entries(
            &[
                &["ls-tree"],
                &listing[..],
                &[old.or(new).unwrap_or_default()],
            ]
            .concat(),
        ),
    }
}
