//! Files whose place in the repository, or whose past, is not known. What hangs on that is reported, never passed.

use std::path::Path;

use abide_core::text::path_tails;
use abide_core::{Access, Check, Moment, Rule, Unchecked, build};

use crate::Engine;
use crate::workspace::whole_path;

const OUTSIDE: &str = "it lies outside the repository";
const NO_ROOT: &str = "the rule holds for some folders only, and the engine was not told its root";
const FOREIGN: &str = "the rule holds for some folders only, and the path has a `\\` or a `~`";
const UNSEEN: &str = "it may be new or protected; give the edit's `creates` or `before`";
pub(crate) const NOT_TOLD: &str = "its text is not known; give the edit's `before` or `after`";
pub(crate) const BY_COMMAND: &str =
    "a command has written or deleted it, and the engine has no directory";

/// Whether the check was missed because the engine was told too little of the file.
pub(crate) fn is_untold(miss: &Unchecked) -> bool {
    [OUTSIDE, NO_ROOT, FOREIGN, UNSEEN, NOT_TOLD, BY_COMMAND].contains(&miss.reason.as_str())
}

impl Engine {
    /// Our own root, and the rest of `path`, if that lies below the virtual root of an engine with a directory.
    pub(crate) fn below_virtual_root<'p>(&self, path: &'p Path) -> Option<(&Path, &'p Path)> {
        let inside = path.strip_prefix(self.config.virtual_root.as_ref()?).ok()?;
        Some((self.root().filter(|root| !path.starts_with(root))?, inside))
    }

    /// The checks that the file at `path` misses at `moment`.
    pub(crate) fn unplaced(&self, path: &Path, moment: Moment) -> Vec<Unchecked> {
        let file = path.to_string_lossy();
        let Some(taken) = self.workspace.locate_file(path) else {
            return Vec::from_iter(
                (moment != Moment::Call).then(|| Unchecked::file(file, OUTSIDE)),
            );
        };
        let is_foreign = taken.contains('\\') || taken.split('/').any(|name| name == "~");
        let is_placed = !path.has_root() || self.config.virtual_root.is_some();
        if self.root().is_some() || (is_placed && !is_foreign) {
            return Vec::new();
        }
        // If the root was taken from a session's first folder, the true one may lie above that.
        let whole = whole_path(path).replace('\\', "/");
        let may_be_root = |tail: &&str| is_foreign || taken == whole || tail.len() > taken.len();
        let other_places = || path_tails(&whole).filter(may_be_root);
        let is_in_doubt = |rule: &&Rule| {
            let is_due =
                rule.runs_at(moment) || (moment == Moment::Edit && rule.runs_at(Moment::Turn));
            is_due && !rule.covers(&taken) && other_places().any(|place| rule.covers(place))
        };
        self.misses(
            path,
            if is_foreign { FOREIGN } else { NO_ROOT },
            is_in_doubt,
        )
    }

    /// The checks that a write misses if it is not known whether the file at `path` was there.
    pub(crate) fn unseen(&self, path: &Path) -> Vec<Unchecked> {
        let is_unseen = |taken: &String| !self.workspace.read(taken).exists();
        let Some(taken) = self.workspace.locate_file(path).filter(is_unseen) else {
            return Vec::new();
        };
        self.misses(path, UNSEEN, |rule| {
            matches!(&rule.check, Check::Path(it) if it.protects() && !it.generated && !it.forbid.contains(&Access::Create))
                && rule.covers(&taken)
        })
    }

    fn misses(&self, path: &Path, reason: &str, of: impl Fn(&&Rule) -> bool) -> Vec<Unchecked> {
        let miss = |rule: &Rule| {
            build!(Unchecked {
                rule_id: Some(rule.id.clone()),
                file: Some(path.to_string_lossy().into()),
                reason: reason.into()
            })
        };
        let policy = self.current_policy();
        policy.rules.iter().filter(of).map(miss).collect()
    }
}
