//! The permissions files, as a turn pins them.

use abide_core::Problem;
use abide_core::permissions::Permissions;
use serde::{Deserialize, Serialize};

/// The repository's file, relative to its root.
pub const PERMISSIONS_FILE: &str = ".abide/permissions.json";

/// Each state that the files had in a turn, oldest first. With none, approvals are off.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PinnedPermissions(pub Vec<PermissionFiles>);

/// The files at one time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PermissionFiles {
    /// The user's own, and the embedder's.
    pub own: Vec<Permissions>,
    pub repository: Option<Permissions>,
    pub unreadable: Vec<Problem>,
    pub ignored: Vec<Problem>,
}

impl PinnedPermissions {
    pub fn is_on(&self) -> bool {
        !self.0.is_empty()
    }

    /// While there is one, nothing is granted.
    pub fn unreadable(&self) -> Option<&Problem> {
        self.0.iter().flat_map(|files| &files.unreadable).next()
    }

    /// Takes in a later state, which can only narrow this one. Returns whether a file changed or went.
    pub fn absorb(&mut self, newer: Self) -> bool {
        let changed = self.is_on() && self.0.last() != newer.0.last();
        if changed || !self.is_on() {
            self.0.extend(newer.0);
        }
        changed
    }
}
