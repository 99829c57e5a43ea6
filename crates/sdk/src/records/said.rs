//! The rules that the user says in session after session. Their words are private, so they are kept apart from the log.

use std::collections::{BTreeMap, BTreeSet};

use abide_core::text::fingerprint;
use abide_judge::secrets::redact;

use crate::Engine;

const SAID: &str = "said.json";

/// A rule that was said in this many sessions belongs in an instruction file.
pub(crate) const OFTEN: usize = 3;

/// Limit (storage): Rules from the chat that are kept for `learn`, each once a session. The oldest are forgotten.
const MAX_KEPT: usize = 300;

/// A sentence, and the hash of the session in which it was said.
type Entry = (String, String);

impl Engine {
    /// Each rule that the user keeps saying, as a sentence for an instruction file, with the number of its sessions.
    #[doc(hidden)]
    pub fn often_said(&self) -> Vec<(String, usize)> {
        let mut sessions: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (sentence, session) in self.all_said() {
            sessions.entry(sentence).or_default().insert(session);
        }
        let counted = sessions.into_iter().map(|(it, all)| (it, all.len()));
        counted.filter(|it| it.1 >= OFTEN).collect()
    }

    /// Returns whether it has just become often said.
    pub(crate) fn remember_said(&self, sentence: &str, session: &str) -> bool {
        let entry = (sentence.to_owned(), fingerprint(session));
        let _lock = self.store.lock("lock");
        let mut all = self.all_said();
        if all.contains(&entry) || redact(sentence) != sentence {
            return false;
        }
        all.push(entry);
        all.drain(..all.len().saturating_sub(MAX_KEPT));
        let sessions = all.iter().filter(|it| it.0 == sentence).count();
        self.store.write_json(SAID, &all).is_ok() && sessions == OFTEN
    }

    fn all_said(&self) -> Vec<Entry> {
        self.store.read_json(SAID).unwrap_or_default()
    }
}
