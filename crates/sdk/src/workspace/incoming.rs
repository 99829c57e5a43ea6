//! What git may have brought into the tree during a turn: a switch, pull, merge, rebase, stash or revert.

use std::collections::{HashMap, HashSet};

use super::git::Git;
use super::snapshot::{Snapshot, open};
use super::{Content, Workspace};
use crate::Error;
use crate::store::{SECOND, change_time};

/// Limit (turns): Changed files times commits, to find what git brought in. Past it, only the likeliest commits are
/// consulted.
const MAX_LOOKUPS: usize = 100_000;

/// Limit (turns): Entries of the reflog that are read, to find what git brought in.
const MAX_REFLOG: &str = "--max-count=500";

/// For each path, the distinct contents that it has in commits that are not the turn's own work.
pub(crate) fn versions(
    workspace: &dyn Workspace,
    snapshot: &Snapshot,
    paths: &[&str],
) -> Result<HashMap<String, Vec<Content>>, Error> {
    let (mut own, mut found) = (paths.to_vec(), HashMap::new());
    for (folder, snapshot) in &snapshot.nested {
        let prefix = format!("{folder}/");
        let inside: Vec<&str> = own
            .extract_if(.., |path| path.starts_with(&prefix))
            .map(|it| &it[prefix.len()..])
            .collect();
        if let Some(inner) = open(workspace, folder).filter(|_| !inside.is_empty()) {
            found.extend(
                versions(&inner, snapshot, &inside)?
                    .into_iter()
                    .map(|(path, it)| (prefix.clone() + &path, it)),
            );
        }
    }
    if let Some(git) = workspace.git().filter(|_| !own.is_empty()) {
        found.extend(versions_in(git, snapshot, &own)?);
    }
    Ok(found)
}

fn versions_in(
    git: &Git,
    snapshot: &Snapshot,
    paths: &[&str],
) -> Result<HashMap<String, Vec<Content>>, Error> {
    let mut commits = foreign_commits(git, snapshot);
    commits.truncate((MAX_LOOKUPS / paths.len().max(1)).max(4));
    if commits.is_empty() {
        return Ok(HashMap::new());
    }
    let names: Vec<String> = paths
        .iter()
        .flat_map(|path| commits.iter().map(move |id| format!("{id}:{path}")))
        .collect();
    let ids = git.blob_ids(&names)?;
    let blobs = git.blobs(
        ids.iter()
            .flatten()
            .filter(|(_, small)| *small)
            .map(|(id, _)| id.as_str()),
    )?;
    let contents = |ids: &[Option<(String, bool)>]| {
        let distinct: HashSet<_> = ids.iter().collect();
        let content = |id: &Option<(String, bool)>| {
            id.as_ref()
                .map_or(Some(Content::Absent), |(id, _)| blobs.get(id).cloned())
        };
        distinct.into_iter().filter_map(content).collect()
    };
    Ok(paths
        .iter()
        .zip(ids.chunks(commits.len()))
        .map(|(path, ids)| (path.to_string(), contents(ids)))
        .collect())
}

/// Likeliest first: what was fetched or reverted, older commits that HEAD visited, then the tips of the snapshot.
fn foreign_commits(git: &Git, snapshot: &Snapshot) -> Vec<String> {
    let format = [
        "log",
        "-g",
        "--all",
        MAX_REFLOG,
        "--date=unix",
        "--format=%gd%x00%H %P%x00%gs",
    ];
    let (mut certain, mut visited) = (fetched(git, snapshot.at), Vec::new());
    for entry in git.lines(&format, "").unwrap_or_default() {
        let [selector, ids, subject] = entry.splitn(3, '\0').collect::<Vec<_>>()[..] else {
            continue;
        };
        let second = selector
            .rsplit('{')
            .next()
            .and_then(|time| time.trim_end_matches('}').parse::<u64>().ok());
        if second.is_none_or(|second| second < snapshot.at / SECOND) {
            continue;
        }
        let mut ids = ids.split_whitespace().map(String::from);
        // `pull` also moves the local branch, to a commit that may hold the agent's own work.
        let fetched = subject.starts_with("fetch")
            || (subject.starts_with("pull") && subject.ends_with("-forward"));
        if fetched || subject.starts_with("revert") {
            certain.extend(ids.next());
        } else {
            visited.extend(ids);
        }
    }
    let known = || snapshot.tips.iter().chain(&snapshot.head);
    if !visited.is_empty() {
        let range: String = (visited.iter().map(|id| format!("{id}\n")))
            .chain(known().map(|id| format!("^{id}\n")))
            .collect();
        let new: HashSet<String> =
            match git.lines(&["rev-list", "--ignore-missing", "--stdin"], &range) {
                Ok(commits) => commits.into_iter().collect(),
                Err(_) => visited.iter().cloned().collect(),
            };
        certain.extend(visited.into_iter().filter(|id| !new.contains(id)));
    }
    let mut seen = HashSet::new();
    certain
        .into_iter()
        .chain(known().cloned())
        .filter(|id| seen.insert(id.clone()))
        .collect()
}

/// What the turn's last fetch brought. A pull from a URL leaves no other trace.
fn fetched(git: &Git, since: u64) -> Vec<String> {
    let path = git.folder().join("FETCH_HEAD");
    let fresh = path
        .metadata()
        .is_ok_and(|metadata| change_time(&metadata) >= since);
    let text = if fresh {
        std::fs::read_to_string(path).unwrap_or_default()
    } else {
        String::new()
    };
    text.lines()
        .filter_map(|line| line.split('\t').next())
        .map(String::from)
        .collect()
}
