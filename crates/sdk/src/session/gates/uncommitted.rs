//! The part of the agent's work that no commit holds.

use std::collections::HashMap;

use crate::Error;
use crate::session::Session;
use crate::stages::Work;
use crate::store::keys::SNAPSHOT;
use crate::workspace::snapshot::{Difference, Snapshot};

impl Session<'_> {
    /// The files with uncommitted changes of this agent's, or `None` where git cannot tell.
    pub(super) fn uncommitted(&self, work: &[Work]) -> Option<Vec<String>> {
        let own: HashMap<&str, &Work> = work
            .iter()
            .filter(|work| work.own && !work.is_by_product())
            .map(|work| (work.file.path.as_str(), work))
            .collect();
        if own.is_empty() {
            return Some(Vec::new());
        }
        let workspace = &*self.engine.workspace;
        let git = workspace.git()?;
        let log = |error: &Error| self.log_error("git", error.to_string());
        let start = self.engine.store.read_json::<Snapshot>(&self.key(SNAPSHOT));
        let is_shared = |path: &str| {
            start.iter().any(|it| it.dirty.contains_key(path)) || !own[path].by_others.is_empty()
        };
        let mut files: Vec<String> = match &self.dirty {
            Some(dirty) => dirty.iter().cloned().collect(),
            None => {
                let dirty = git.status().inspect_err(log).ok()?.dirty.into_iter();
                dirty.map(|(path, _)| path).collect()
            }
        };
        files.retain(|path| own.contains_key(path.as_str()));
        // Only in a file that others have changed too do the lines have to be compared.
        let shared: Vec<String> = files.extract_if(.., |path| is_shared(path)).collect();
        if !shared.is_empty() {
            let pending = Snapshot::of_head(git)
                .differences(workspace, &|path| shared.iter().any(|it| it == path));
            let is_agents = |file: &Difference| has_own_lines(file, own[file.path.as_str()]);
            files.extend(
                pending
                    .inspect_err(log)
                    .ok()?
                    .into_iter()
                    .filter(is_agents)
                    .map(|file| file.path),
            );
        }
        files.sort();
        Some(files)
    }
}

/// Whether `pending`, in a file that others have changed too, adds or removes a line as the agent did.
fn has_own_lines(pending: &Difference, work: &Work) -> bool {
    let mut own = HashMap::new();
    count(&mut own, work.file.before.text(), work.file.after.text());
    for change in &work.by_others {
        count(&mut own, change.after(), change.before());
    }
    let mut left = HashMap::new();
    count(&mut left, pending.before.text(), pending.after.text());
    left.iter()
        .any(|(line, gain)| own.get(line).is_some_and(|own| own * gain > 0))
}

/// Adds to `gains` how much more often each line stands in `after` than in `before`.
fn count<'a>(gains: &mut HashMap<&'a str, i64>, before: Option<&'a str>, after: Option<&'a str>) {
    for (text, sign) in [(before, -1), (after, 1)] {
        for line in text.unwrap_or_default().lines() {
            *gains.entry(line).or_default() += sign;
        }
    }
}
