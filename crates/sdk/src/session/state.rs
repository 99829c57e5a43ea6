//! What every step of a session shares: the action, the decision so far, the journal and the log.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use abide_core::journal::{Fact, Journal, Record};
use abide_core::text::fingerprint;
use abide_core::{Action, Decision, Event, EventKind, build};

use crate::Engine;
use crate::records::lifts::Mode;
use crate::store::keys::{JOURNAL, TICK, session_folder};
use crate::store::{Tick, now};
use crate::workspace::Content;

/// Limit (storage): Files, and verdicts, that one event names.
pub(super) const MAX_LOGGED: usize = 200;

/// The name of each text that is not known.
pub(super) const OPAQUE: &str = "opaque";

/// One action being handled.
pub(super) struct Session<'a> {
    pub engine: &'a Engine,
    pub action: &'a Action,
    /// The session's key in the store. Its id is hashed, never used as a path.
    pub folder: String,
    pub mode: Mode,
    pub started: Instant,
    /// Read only when something is broken, so that a clean hook costs the same all session long.
    pub journal: OnceLock<Arc<Journal>>,
    /// How many rules the decision gives as advice.
    pub advised: usize,
    /// The files that come with reminders. They follow all else, since a host may cut the end of a message.
    pub attached: Vec<String>,
    /// The rules that this hook leaves to another.
    pub set_aside: Vec<String>,
    /// The files that differed from HEAD when this hook looked for the turn's work.
    pub dirty: Option<HashSet<String>>,
    /// Why the state could not be saved, if it could not.
    pub unsaved: OnceLock<String>,
    pub decision: Decision,
}

impl<'a> Session<'a> {
    pub fn new(engine: &'a Engine, action: &'a Action) -> Self {
        let folder = session_folder(&action.session);
        Self {
            engine,
            action,
            mode: engine.mode(&format!("{folder}/")),
            folder,
            started: Instant::now(),
            journal: OnceLock::new(),
            advised: 0,
            attached: Vec::new(),
            set_aside: Vec::new(),
            dirty: None,
            unsaved: OnceLock::new(),
            decision: Decision::default(),
        }
    }

    pub fn key(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    pub fn agent(&self) -> Option<&str> {
        self.action.agent.as_ref().map(|agent| agent.id.as_str())
    }

    pub fn cwd(&self) -> &Path {
        self.action
            .cwd
            .as_deref()
            .or(self.engine.root())
            .unwrap_or(Path::new(""))
    }

    pub fn tick(&self) -> Tick {
        self.engine.store.tick(&self.key(TICK))
    }

    pub fn journal(&self) -> Arc<Journal> {
        self.journal
            .get_or_init(|| Arc::new(self.read_journal(&self.folder)))
            .clone()
    }

    /// Enough of the journal to tell the prompt, the notes and the reminders, for hooks in which nothing is broken.
    pub fn notes(&self) -> Journal {
        Journal::parse_notes(
            &self
                .engine
                .store
                .read(&self.key(JOURNAL))
                .unwrap_or_default(),
        )
    }

    pub fn read_journal(&self, folder: &str) -> Journal {
        Journal::parse(
            &self
                .engine
                .store
                .read(&format!("{folder}/{JOURNAL}"))
                .unwrap_or_default(),
        )
    }

    /// Appends to the journal. Returns whether that worked.
    pub fn record(&mut self, fact: Fact) -> bool {
        self.record_at(now(), fact)
    }

    pub fn record_at(&mut self, at: u64, fact: Fact) -> bool {
        self.journal.take();
        let line = serde_json::to_vec(&Record {
            at,
            agent: self.agent().map(String::from),
            fact,
        })
        .unwrap_or_default();
        self.stored(self.engine.store.append_line(&self.key(JOURNAL), &line))
    }

    /// Keeps a file's text for the turn, unless it is secret, and returns the name by which the journal refers to it.
    pub fn keep(&self, path: &str, content: &Content) -> Option<String> {
        let name = name_of(content)?;
        let key = self.key(&format!("turn/texts/{name}"));
        if let Some(text) = content
            .text()
            .filter(|_| !content.is_secret(path) && self.engine.store.written(&key).is_none())
        {
            self.stored(self.engine.store.write(&key, text.as_bytes()));
        }
        Some(name)
    }

    pub fn kept(&self, name: Option<&str>) -> Content {
        let Some(name) = name else {
            return Content::Absent;
        };
        let text = self
            .engine
            .store
            .read(&self.key(&format!("turn/texts/{name}")))
            .and_then(|it| String::from_utf8(it).ok());
        text.map_or_else(
            || Content::Opaque("its earlier text was not kept".into()),
            Content::Text,
        )
    }

    pub fn stored(&self, result: std::io::Result<()>) -> bool {
        result
            .inspect_err(|error| {
                self.unsaved.get_or_init(|| error.to_string());
                self.log_error(
                    "state",
                    format!("the session's state cannot be saved: {error}"),
                )
            })
            .is_ok()
    }

    pub fn log(&self, mut event: Event) {
        event.phase = Some(self.action.moment());
        event.session_id = Some(self.action.session.clone());
        event.prompt_id = self.action.prompt_id.clone();
        self.engine.log(event);
    }

    pub fn log_error(&self, code: &str, message: String) {
        self.log(build!(Event {
            kind: EventKind::Error,
            code: Some(code.into()),
            message: Some(message)
        }));
    }

    /// Tells the user something, unless they have been told it in this turn.
    pub fn tell_user_once(&mut self, key: &str, text: String) {
        let key = fingerprint(key);
        if !self.journal().has_told(&key) {
            self.record(Fact::Told { key });
            self.decision.tell_user(text);
        }
    }
}

pub(super) fn name_of(content: &Content) -> Option<String> {
    match content {
        Content::Absent => None,
        Content::Text(text) => Some(fingerprint(text)),
        Content::Opaque(_) => Some(OPAQUE.into()),
    }
}
