//! Removes the state that nobody will need again.

use std::path::PathBuf;

use crate::Engine;
use crate::approvals::choices::CHOICES;
use crate::approvals::trust::TRUST;
use crate::records::lifts::PAUSE;
use crate::store::keys::{GUESTS, JOURNAL, SESSIONS, TREES};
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

impl Engine {
    /// Removes this tree's old sessions and, once a day, what is old in all the others.
    pub(crate) fn remove_old_state(&self) {
        remove_old_sessions(&*self.store);
        let Some(folder) = &self.config.state else {
            return;
        };
        let _ = self.store.write_json(ROOT, &self.root());
        let state = DiskStore::new(folder.clone());
        if state.written(SWEPT).is_some_and(|at| age(at) < DAY) || state.write(SWEPT, b".").is_err()
        {
            return;
        }
        for name in state.children(TREES) {
            sweep_tree(&DiskStore::new(folder.join(TREES).join(name)));
        }
    }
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

fn remove_old_sessions(store: &dyn Store) {
    let is_old = |last: Option<u64>| last.is_some_and(|last| age(last) > SESSION_LIFE);
    let journal_of = |name: &str| store.written(&format!("{SESSIONS}/{name}/{JOURNAL}"));
    for folder in [GUESTS, SESSIONS] {
        for name in store.children(folder) {
            let key = format!("{folder}/{name}");
            if is_old(journal_of(&name).or_else(|| store.written(&key))) {
                store.remove(&key);
            }
        }
    }
}

fn age(at: u64) -> u64 {
    now().saturating_sub(at)
}
