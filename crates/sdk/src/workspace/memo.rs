//! Keeps the names of git's content filters from one hook to the next, which spares each a process.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::store::{SECOND, Store, change_time, now};

const KEY: &str = "git-filters.json";

/// Only git knows where the system's settings lie, so a change there is seen this late at worst.
const LIFE: u64 = 1800 * SECOND;

pub(super) struct SettingsMemo {
    pub store: Arc<dyn Store>,
    pub home: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Known {
    at: u64,
    /// When each file of settings had last changed, and its size.
    stamps: Vec<Option<(u64, u64)>>,
    keys: Vec<String>,
}

impl SettingsMemo {
    /// What `ask` gave when the settings of the user and those in git's `folders` were last as they are.
    pub fn keys(
        &self,
        folders: &[&Path],
        ask: impl FnOnce() -> Option<Vec<String>>,
    ) -> Option<Vec<String>> {
        let own = folders
            .iter()
            .flat_map(|it| [it.join("config"), it.join("config.worktree")]);
        let files = own.chain([".gitconfig", ".config/git/config"].map(|it| self.home.join(it)));
        let stamp = |file: PathBuf| file.metadata().ok().map(|it| (change_time(&it), it.len()));
        let stamps: Vec<_> = files.map(stamp).collect();
        let stands = |known: &Known| known.stamps == stamps && now().abs_diff(known.at) < LIFE;
        if let Some(known) = self.store.read_json(KEY).filter(stands) {
            return Some(known.keys);
        }
        let (at, keys) = (now(), ask()?);
        // A file that the settings include may change unseen.
        if !keys.iter().any(|key| key.starts_with("include")) {
            let keys = keys.clone();
            let _ = self.store.write_json(KEY, &Known { at, stamps, keys });
        }
        Some(keys)
    }
}
