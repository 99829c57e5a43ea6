//! Paths that cannot be placed in the repository. What hangs on their place is reported, never passed.

use std::path::Path;

use abide_core::text::path_tails;
use abide_core::{Moment, Rule, Unchecked, build};

use crate::Engine;
use crate::workspace::whole_path;

const OUTSIDE: &str = "it lies outside the repository";
const NO_ROOT: &str = "the rule holds for some folders only, and the engine was not told its root";

impl Engine {
    /// The checks that the file at `path` misses at `moment`.
    pub(crate) fn unplaced(&self, path: &Path, moment: Moment) -> Vec<Unchecked> {
        let file = path.to_string_lossy();
        let Some(taken) = self.workspace.locate_file(path) else {
            return Vec::from_iter(
                (moment != Moment::Call).then(|| Unchecked::file(file, OUTSIDE)),
            );
        };
        if !path.has_root() || self.root().is_some() || self.config.virtual_root.is_some() {
            return Vec::new();
        }
        // If the root was taken from a session's first folder, the true one may lie above that.
        let whole = whole_path(path);
        let other_places =
            || path_tails(&whole).filter(|tail| taken == whole || tail.len() > taken.len());
        let is_in_doubt = |rule: &&Rule| {
            let is_due =
                rule.runs_at(moment) || (moment == Moment::Edit && rule.runs_at(Moment::Turn));
            is_due && !rule.covers(&taken) && other_places().any(|place| rule.covers(place))
        };
        let miss = |rule: &Rule| {
            build!(Unchecked {
                rule_id: Some(rule.id.clone()),
                file: Some(file.to_string()),
                reason: NO_ROOT.into()
            })
        };
        let policy = self.current_policy();
        policy.rules.iter().filter(is_in_doubt).map(miss).collect()
    }
}
