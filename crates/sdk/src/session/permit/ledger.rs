//! What the user has said and approved in a session. Unlike the journal, it is never compacted.

use std::collections::HashSet;

use abide_core::permissions::{Request, Scope};
use abide_core::text::shorten;
use serde::{Deserialize, Serialize};

use crate::Engine;
use crate::session::{Session, prompt};
use crate::store::keys::{JOURNAL, SESSIONS};
use crate::store::{SECOND, now};

const LEDGER: &str = "approvals.jsonl";
/// It goes with the turn's folder.
const TURN_LEDGER: &str = "turn/approvals.jsonl";
const WORDS: &str = "words.txt";

const MAX_WORDS_CHARS: usize = 20_000;

/// A session that has been silent for longer is not the one that a coder's change belongs to.
const RECENT: u64 = 12 * 3600 * SECOND;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Entry {
    /// The host was told to ask about a call that touches these tests.
    Pending {
        call: String,
        tests: Vec<String>,
    },
    /// These tests are new or were approved, so they are free for the session.
    Cleared {
        tests: Vec<String>,
    },
    ForTurn {
        scopes: Vec<Scope>,
        asker: String,
    },
    ForSession {
        scopes: Vec<Scope>,
    },
}

impl Session<'_> {
    pub(super) fn enter(&self, entry: &Entry) {
        let file = if matches!(entry, Entry::ForTurn { .. }) {
            TURN_LEDGER
        } else {
            LEDGER
        };
        self.stored(self.engine.store.append_line(
            &self.key(file),
            &serde_json::to_vec(entry).unwrap_or_default(),
        ));
    }

    fn entries(&self, file: &str) -> Vec<Entry> {
        let bytes = self.engine.store.read(&self.key(file)).unwrap_or_default();
        bytes
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    /// Tells apart those for whom an answer for the turn holds.
    pub(super) fn asker_key(&self) -> String {
        format!("{:?}", (self.agent(), &self.action.plan_step))
    }

    pub(super) fn answered(&self) -> Vec<Scope> {
        let scopes = |entry| match entry {
            Entry::ForTurn { scopes, asker } if asker == self.asker_key() => scopes,
            Entry::ForSession { scopes } => scopes,
            _ => Vec::new(),
        };
        [LEDGER, TURN_LEDGER]
            .into_iter()
            .flat_map(|file| self.entries(file))
            .flat_map(scopes)
            .collect()
    }

    pub(super) fn cleared_tests(&self) -> HashSet<String> {
        let tests = |entry| {
            if let Entry::Cleared { tests } = entry {
                tests
            } else {
                Vec::new()
            }
        };
        self.entries(LEDGER).into_iter().flat_map(tests).collect()
    }

    pub(super) fn clear_tests(&self, tests: &[String]) {
        if !tests.is_empty() {
            self.enter(&Entry::Cleared {
                tests: tests.to_vec(),
            });
        }
    }

    /// A call that ran after the host asked about it was approved.
    pub(super) fn settle_pending(&self, done: &str) {
        let pending = self
            .entries(LEDGER)
            .into_iter()
            .rev()
            .find_map(|entry| match entry {
                Entry::Pending { call, tests } if call == done => Some(tests),
                _ => None,
            });
        self.clear_tests(&pending.unwrap_or_default());
    }

    pub(super) fn keep_words(&self, prompt: &str) {
        let words = prompt::own_words(prompt);
        self.stored(self.engine.store.append_line(
            &self.key(WORDS),
            shorten(&words, MAX_WORDS_CHARS).as_bytes(),
        ));
    }

    /// The present prompt is added, since approvals may have been turned on after it.
    pub(super) fn request(&self) -> Request {
        Request::new(
            &(self.engine.words_in(&self.folder) + &prompt::own_words(self.journal().prompt())),
        )
    }
}

impl Engine {
    /// The user's words in the session that was active last.
    pub(crate) fn latest_request(&self) -> Request {
        let folders = self
            .store
            .children(SESSIONS)
            .into_iter()
            .map(|name| format!("{SESSIONS}/{name}"));
        let active = folders.filter_map(|folder| {
            Some((self.store.written(&format!("{folder}/{JOURNAL}"))?, folder))
        });
        let latest = active
            .max()
            .filter(|(at, _)| now().saturating_sub(*at) < RECENT);
        latest
            .map(|(_, folder)| Request::new(&self.words_in(&folder)))
            .unwrap_or_default()
    }

    fn words_in(&self, folder: &str) -> String {
        String::from_utf8_lossy(
            &self
                .store
                .read(&format!("{folder}/{WORDS}"))
                .unwrap_or_default(),
        )
        .into_owned()
    }
}
