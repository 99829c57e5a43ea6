//! Removes the state that nobody will need again.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use crate::Engine;
use crate::approvals::choices::CHOICES;
use crate::approvals::trust::TRUST;
use crate::records::lifts::PAUSE;
use crate::store::keys::{GUESTS, JOURNAL, SESSIONS, TREES, guests_key, session_folder};
use crate::store::{DiskStore, SECOND, Store, now};

/// A store's working tree, written when a session starts there.
const ROOT: &str = "root.json";

/// Written when all stores are looked at.
const SWEPT: &str = "swept";

const DAY: u64 = 24 * 3600 * SECOND;
/// Limit (storage): A silent session.
const SESSION_LIFE: u64 = 7 * DAY;

/// Limit (storage): All state of a silent working tree that no longer exists. It may be on a disk that is not plugged
/// in.
const GONE_TREE_LIFE: u64 = 30 * DAY;

/// Limit (storage): The state of a silent working tree, with its log under `~/.abide`. Trust, saved approvals and
/// observe mode stay.
const SILENT_TREE_LIFE: u64 = 180 * DAY;

/// Limit (storage): Ended sessions of an engine with no state folder whose journals are kept, so that what they wrote is
/// not blamed on a session that goes on.
const MAX_ENDED: u64 = 32;

impl Engine {
    /// Frees the memory of a session that is over. What is on a disk stays, since a host may resume it.
    pub(crate) fn forget(&self, session: &str) {
        let folder = session_folder(session);
        self.held.files().remove(&folder);
        if self.config.state.is_none() {
            let slot = self.held.ended.fetch_add(1, Ordering::Relaxed) % MAX_ENDED;
            let kept = format!("{SESSIONS}/ended-{slot}/{JOURNAL}");
            self.store.rename(&format!("{folder}/{JOURNAL}"), &kept);
            self.store.remove(&folder);
            self.store.remove(&guests_key(session));
        }
    }

    /// Removes this tree's old sessions and, once a day, what is old in all the others.
    pub(crate) fn remove_old_state(&self) {
        let Some(folder) = &self.config.state else {
            // One engine in memory may have thousands of sessions.
            if is_sweep_due(&*self.store) {
                self.remove_silent_sessions();
            }
            return;
        };
        self.remove_silent_sessions();
        let _ = self.store.write_json(ROOT, &self.root());
        let state = DiskStore::new(folder.clone());
        if !is_sweep_due(&state) {
            return;
        }
        for name in state.children(TREES) {
            sweep_tree(&DiskStore::new(folder.join(TREES).join(name)));
        }
    }

    fn remove_silent_sessions(&self) {
        for folder in remove_old_sessions(&*self.store) {
            self.held.files().remove(&folder);
        }
    }
}

fn is_sweep_due(store: &dyn Store) -> bool {
    store.written(SWEPT).is_none_or(|at| age(at) >= DAY) && store.write(SWEPT, b".").is_ok()
}

fn sweep_tree(store: &dyn Store) {
    remove_old_sessions(store);
    // Checks and commits log without any session.
    let keys = store.children("");
    let last = keys
        .iter()
        .filter(|key| store.size(key).is_some())
        .filter_map(|key| store.written(key))
        .max();
    let Some(silence) = last
        .filter(|_| store.children(SESSIONS).is_empty())
        .map(age)
    else {
        return;
    };
    let is_gone = || {
        store
            .read_json::<PathBuf>(ROOT)
            .is_some_and(|root| root.try_exists().is_ok_and(|is| !is))
    };
    if silence > GONE_TREE_LIFE && is_gone() {
        store.remove("");
    } else if silence > SILENT_TREE_LIFE {
        keys.iter()
            .filter(|key| {
                ![
                    ROOT,
                    TRUST,
                    CHOICES,
                    PAUSE,
                    crate::rules::rubrics::OWN_RUBRIC,
                ]
                .contains(&key.as_str())
            })
            .for_each(|key| store.remove(key));
    }
}

/// Gives the keys that it has removed.
fn remove_old_sessions(store: &dyn Store) -> Vec<String> {
    let mut removed = Vec::new();
    let is_old = |last: Option<u64>| last.is_some_and(|last| age(last) > SESSION_LIFE);
    let journal_of = |name: &str| store.written(&format!("{SESSIONS}/{name}/{JOURNAL}"));
    for folder in [GUESTS, SESSIONS] {
        for name in store.children(folder) {
            let key = format!("{folder}/{name}");
            if is_old(journal_of(&name).or_else(|| store.written(&key))) {
                store.remove(&key);
                removed.push(key);
            }
        }
    }
    removed
}

fn age(at: u64) -> u64 {
    now().saturating_sub(at)
}
