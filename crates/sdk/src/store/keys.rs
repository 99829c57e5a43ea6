//! The keys that several modules share.

use std::path::{Path, PathBuf};

use abide_core::text::fingerprint;

/// The folder, in the state folder, with a store for each working tree.
pub(crate) const TREES: &str = "trees";

/// A folder for each session, by the hash of its id.
pub(crate) const SESSIONS: &str = "sessions";

/// The key below which each session has its list of guests.
pub(crate) const GUESTS: &str = "guests";

/// In a session's folder.
pub(crate) const JOURNAL: &str = "journal.jsonl";
pub(crate) const POLICY: &str = "policy.json";
pub(crate) const SNAPSHOT: &str = "turn/snapshot.json";
pub(crate) const TICK: &str = "turn/tick";

/// The folder of the session with this id, which is hashed and never used as a path.
pub(crate) fn session_folder(id: &str) -> String {
    format!("{SESSIONS}/{}", fingerprint(id))
}

/// Where the session with this id lists its guests.
pub(crate) fn guests_key(id: &str) -> String {
    format!("{GUESTS}/{}", fingerprint(id))
}

/// Where all that belongs to one working tree is kept.
pub(crate) fn tree_folder(state: &Path, root: Option<&Path>) -> PathBuf {
    state.join(TREES).join(fingerprint(
        root.unwrap_or(Path::new("")).as_os_str().as_encoded_bytes(),
    ))
}
