//! Follows an agent's session. Each hook is its own process, so all that a session knows is in the store.

mod advice;
mod blame;
mod call;
mod conclude;
mod edit;
mod gates;
mod guard;
mod ignored;
mod message;
mod permit;
mod prompt;
pub(crate) mod retention;
mod start;
mod stop;
mod targets;

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use abide_core::journal::{Fact, Journal, Record};
use abide_core::text::fingerprint;
use abide_core::{Action, Decision, Event, EventKind, Operation, Step, build};
pub(crate) use call::unread;
pub(crate) use permit::protected_tests;

use crate::Engine;
use crate::policy::Policy;
use crate::records::lifts::Mode;
use crate::store::{Tick, now};
use crate::workspace::Content;

pub(crate) const SESSIONS: &str = "sessions";
pub(crate) const JOURNAL: &str = "journal.jsonl";
const POLICY: &str = "policy.json";
const SNAPSHOT: &str = "turn/snapshot.json";

impl Engine {
    /// Decides what follows from one action of an agent. What fails inside is logged, and never stops the agent.
    pub async fn handle(&self, action: &Action) -> Decision {
        let mut session = self.session(action);
        session.run().await;
        for event in crate::records::events::skips(&session.decision.unchecked, action.moment()) {
            session.log(event);
        }
        session.decision
    }

    /// Notes when a call that was made elsewhere ran, since it may write here too.
    pub(crate) fn witness(&self, action: &Action) {
        let mut session = self.session(action);
        match &action.step {
            _ if self.store.written(&session.key(POLICY)).is_none() => {}
            Step::Call { call } => {
                session.record_at(session.tick().start, Fact::Opened { call: call.id.clone() });
            }
            Step::Done { call, outcome } => session.close_window(&call.id, outcome),
            _ => {}
        }
    }

    /// The user's words that began the turn in which `action` happens.
    pub(crate) fn prompt_of(&self, action: &Action) -> String {
        self.session(action).journal().prompt().to_owned()
    }

    fn session<'a>(&'a self, action: &'a Action) -> Session<'a> {
        Session {
            engine: self,
            action,
            folder: format!("{SESSIONS}/{}", fingerprint(&action.session)),
            mode: self.mode(),
            started: Instant::now(),
            journal: OnceLock::new(),
            advised: 0,
            decision: Decision::default(),
        }
    }

    /// Whether a session still holds a rule that has left the instruction files.
    pub(crate) fn is_pinned(&self, rule: &str) -> bool {
        let pinned = |name: &String| self.store.read_json::<Policy>(&format!("{SESSIONS}/{name}/{POLICY}"));
        self.store.children(SESSIONS).iter().filter_map(pinned).any(|policy| policy.rule(rule).is_some())
    }
}

/// One action being handled.
struct Session<'a> {
    engine: &'a Engine,
    action: &'a Action,
    /// The session's key in the store. Its id is hashed, never used as a path.
    folder: String,
    mode: Mode,
    started: Instant,
    /// Read only when something is broken, so that a clean hook costs the same all session long.
    journal: OnceLock<Arc<Journal>>,
    /// How many rules the decision gives as advice.
    advised: usize,
    decision: Decision,
}

impl Session<'_> {
    async fn run(&mut self) {
        let step = &self.action.step;
        match step {
            Step::Prompt { text } if self.action.agent.is_none() => return self.prompt(text).await,
            Step::AgentStart | Step::Notification => return self.wake(),
            _ if matches!(self.mode, Mode::Paused { .. }) => return self.note_pause(),
            Step::SessionStart => return self.announce(),
            Step::Call { .. } | Step::Done { .. } | Step::Stop { .. } | Step::BackgroundEnd { .. } => {}
            _ => return,
        }
        let Some(policy) = self.policy() else { return };
        match step {
            Step::Call { call } => self.before_call(&policy, call).await,
            Step::Done { call, outcome } => match &call.operation {
                Operation::Edit { files } => self.after_edit(&policy, call, files, outcome).await,
                operation => {
                    if matches!(operation, Operation::Shell { .. } | Operation::Unknown) {
                        self.close_window(&call.id, outcome);
                    }
                    self.gate_result(&policy, call, outcome).await;
                }
            },
            Step::BackgroundEnd { call, outcome } => {
                self.close_window(call, outcome);
                self.end_background_runs(&policy, call, outcome);
            }
            Step::Stop { message, busy } => self.stop(&policy, message, *busy).await,
            _ => {}
        }
        self.follow_permissions(&policy);
    }

    fn key(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    fn agent(&self) -> Option<&str> {
        self.action.agent.as_ref().map(|agent| agent.id.as_str())
    }

    fn cwd(&self) -> &Path {
        self.action.cwd.as_deref().or(self.engine.root()).unwrap_or(Path::new(""))
    }

    fn tick(&self) -> Tick {
        self.engine.store.tick(&self.key("turn/tick"))
    }

    fn journal(&self) -> Arc<Journal> {
        self.journal.get_or_init(|| Arc::new(self.read_journal(&self.folder))).clone()
    }

    /// Enough of the journal to tell the prompt, the notes and the reminders, for hooks in which nothing is broken.
    fn notes(&self) -> Journal {
        Journal::parse_notes(&self.engine.store.read(&self.key(JOURNAL)).unwrap_or_default())
    }

    fn read_journal(&self, folder: &str) -> Journal {
        Journal::parse(&self.engine.store.read(&format!("{folder}/{JOURNAL}")).unwrap_or_default())
    }

    /// Appends to the journal. Returns whether that worked.
    fn record(&mut self, fact: Fact) -> bool {
        self.record_at(now(), fact)
    }

    fn record_at(&mut self, at: u64, fact: Fact) -> bool {
        self.journal.take();
        let line = serde_json::to_vec(&Record { at, agent: self.agent().map(String::from), fact }).unwrap_or_default();
        self.stored(self.engine.store.append_line(&self.key(JOURNAL), &line))
    }

    /// Keeps a file's text for the turn, and returns the name by which the journal refers to it.
    fn keep(&self, content: &Content) -> Option<String> {
        let name = name_of(content)?;
        let key = self.key(&format!("turn/texts/{name}"));
        if let Some(text) = content.text().filter(|_| self.engine.store.written(&key).is_none()) {
            self.stored(self.engine.store.write(&key, text.as_bytes()));
        }
        Some(name)
    }

    fn kept(&self, name: Option<&str>) -> Content {
        let Some(name) = name else { return Content::Absent };
        let text =
            self.engine.store.read(&self.key(&format!("turn/texts/{name}"))).and_then(|it| String::from_utf8(it).ok());
        text.map_or_else(|| Content::Opaque("its earlier text was not kept".into()), Content::Text)
    }

    fn stored(&self, result: std::io::Result<()>) -> bool {
        result
            .inspect_err(|error| self.log_error("state", format!("the session's state cannot be saved: {error}")))
            .is_ok()
    }

    fn log(&self, mut event: Event) {
        event.phase = Some(self.action.moment());
        event.session_id = Some(self.action.session.clone());
        event.prompt_id = self.action.prompt_id.clone();
        self.engine.log(event);
    }

    fn log_error(&self, code: &str, message: String) {
        self.log(build!(Event { kind: EventKind::Error, code: Some(code.into()), message: Some(message) }));
    }

    /// Tells the user something, unless they have been told it in this turn.
    fn tell_user_once(&mut self, key: &str, text: String) {
        let key = fingerprint(key);
        if !self.journal().has_told(&key) {
            self.record(Fact::Told { key });
            self.decision.tell_user(text);
        }
    }
}

fn name_of(content: &Content) -> Option<String> {
    match content {
        Content::Absent => None,
        Content::Text(text) => Some(fingerprint(text)),
        Content::Opaque(_) => Some("opaque".into()),
    }
}
