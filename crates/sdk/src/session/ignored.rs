//! Files that git ignores are not judged, unless it began to ignore them in this turn.

use std::collections::BTreeSet;

use abide_core::Language;

use super::Session;
use crate::policy::Ignored;
use crate::store::keys::SNAPSHOT;
use crate::workspace::snapshot::{Difference, Snapshot};
use crate::workspace::{Content, ignored};

impl Session<'_> {
    /// Those of `files` that git ignores by a line that stood at the turn's start.
    pub(super) fn ignored_all_turn<'f>(
        &self,
        files: impl IntoIterator<Item = &'f str>,
    ) -> BTreeSet<&'f str> {
        let workspace = &*self.engine.workspace;
        let is_listed = |file: &str| self.dirty.as_ref().is_some_and(|it| it.contains(file));
        let unlisted = files.into_iter().filter(|file| !is_listed(file));
        let mut files = BTreeSet::from_iter(ignored(workspace, unlisted));
        let changed_lists = || {
            let snapshot = self
                .engine
                .store
                .read_json::<Snapshot>(&self.key(SNAPSHOT))?;
            snapshot
                .differences(workspace, &|path| folder_of_list(path).is_some())
                .ok()
        };
        if !files.is_empty() {
            let lists = changed_lists().unwrap_or_default();
            files.retain(|file| !lists.iter().any(|list| begins_to_hide(list, file)));
        }
        files
    }

    /// The new source files that a `.gitignore` among `changed` has begun to hide by name. A folder or a wildcard is
    /// taken for build output.
    pub(super) fn hidden_by_name<'a>(
        &self,
        changed: impl Iterator<Item = &'a Difference>,
        since: u64,
    ) -> Vec<Difference> {
        let (workspace, mut hidden) = (&*self.engine.workspace, Vec::new());
        for (list, folder) in changed.filter_map(|file| Some((file, folder_of_list(&file.path)?))) {
            let lines = list.after.text().unwrap_or_default().lines();
            let paths =
                lines.map(|line| format!("{folder}{}", line.trim().trim_start_matches('/')));
            for path in paths.filter(|path| Language::of(path).is_some() && !path.contains("..")) {
                if workspace.changed(&path).is_some_and(|at| at >= since)
                    && let after @ Content::Text(_) = workspace.read(&path)
                    && begins_to_hide(list, &path)
                    && workspace.git().is_some_and(|git| git.ignores(&path))
                {
                    hidden.push(Difference {
                        path,
                        before: Content::Absent,
                        after,
                    });
                }
            }
        }
        hidden
    }
}

/// The folder of a `.gitignore`, with its closing slash.
fn folder_of_list(path: &str) -> Option<&str> {
    path.strip_suffix(".gitignore")
        .filter(|folder| folder.is_empty() || folder.ends_with('/'))
}

fn begins_to_hide(list: &Difference, file: &str) -> bool {
    let Some(inside) = folder_of_list(&list.path).and_then(|folder| file.strip_prefix(folder))
    else {
        return false;
    };
    let hides = |content: &Content| Ignored::new(content.text().unwrap_or_default()).hides(inside);
    hides(&list.after) && !hides(&list.before)
}
