//! How long a hook may take, and what is said when it does not finish.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use abide_core::text::{fingerprint, one_line};
use abide_core::{Decision, Event, EventKind, Moment, build};
use abide_schema::{Host, Request};

use crate::rules::discovery::has_instructions;
use crate::store::keys::{POLICY, session_folder};
use crate::{Engine, Environment, Judge};

/// Limit (time): What a hook may take beyond the judges' deadline, for git and the disk. It then exits 0.
const MARGIN: Duration = Duration::from_secs(5);

/// The part of it in which a prompt or a stop still gathers verdicts. The rest is for the reply.
const OVERTIME: Duration = Duration::from_secs(3);

/// A view of one [`Hook`](crate::Hook) from another thread, which stays of use when the hook has hung or crashed.
#[derive(Clone)]
pub struct HookWatch(Arc<Progress>);

struct Progress {
    host: &'static dyn Host,
    /// The host that has called through `host`'s entry, if another has.
    borrower: OnceLock<&'static dyn Host>,
    folder: PathBuf,
    environment: Environment,
    /// Set once the payload has been read, with the time of that.
    request: OnceLock<(Request, Instant)>,
    /// How often the hook has waited for a person.
    questions: AtomicU32,
    /// The host shows the user nothing of its reply.
    is_unheard: AtomicBool,
    /// A process that ends with its watch alive is spared freeing their patterns and syntax trees.
    judges: OnceLock<Vec<Arc<dyn Judge>>>,
}

impl HookWatch {
    /// The code of a failure to get or to read the payload.
    pub const PAYLOAD: &str = "payload";

    /// How long the hook may take in all, and never under 5 seconds. It changes once the payload shows a prompt or a
    /// stop, and with each wait for a person.
    pub fn limit(&self) -> Duration {
        let environment = self.environment();
        let judging = match self.request().map(|request| request.action.moment()) {
            Some(Moment::Turn | Moment::Prompt) => environment.turn_timeout(),
            _ => environment.edit_timeout(),
        };
        judging + MARGIN + environment.approval_timeout() * self.0.questions.load(Ordering::SeqCst)
    }

    /// Ends a hook that has failed, and logs an `error` event with this `code` and `message`.
    ///
    /// Rules fail open, and the user is told so once in a turn. Where approvals are on, a call that could not be looked
    /// at needs a person. `send` gets the reply that says either. It gets it before the log is written, since the failed
    /// work may hold the log's lock.
    pub fn give_up(&self, code: &str, message: &str, send: impl FnOnce(String)) {
        if let Some(reply) = self
            .fail_closed(message)
            .or_else(|| self.fail_open(code, message))
        {
            send(reply);
        }
        let Ok(engine) = self.environment().builder(self.directory()).build() else {
            return;
        };
        // Where no rule is in force, Abide writes nothing. After a crash it is not safe to read the rules again.
        if code != Self::PAYLOAD || !engine.rules().is_empty() {
            let mut event = self.event(EventKind::Error);
            (event.code, event.message) = (Some(code.into()), Some(message.into()));
            engine.log(event);
        }
    }

    /// Whether the host that calls has started this process from its interface in a terminal.
    #[doc(hidden)]
    pub fn is_host_at_terminal(&self) -> bool {
        self.host().is_at_terminal()
    }

    fn fail_open(&self, code: &str, cause: &str) -> Option<String> {
        let request = self
            .request()
            .filter(|_| !self.0.is_unheard.load(Ordering::SeqCst))?;
        let home = request.project.as_deref().unwrap_or(self.directory());
        let engine = self.environment().builder(home).build().ok()?;
        let session = session_folder(&request.action.session);
        let has_rules = engine
            .store
            .written(&format!("{session}/{POLICY}"))
            .is_some()
            || engine.root().is_some_and(has_instructions);
        let (what, setting) = match request.action.moment() {
            Moment::Turn => ("This turn was not checked", "TURN"),
            Moment::Prompt => ("What commands write in this turn is not checked", "TURN"),
            _ => ("A step of the agent was not checked", "EDIT"),
        };
        let told = format!("{session}/turn/told-{}", fingerprint(what));
        if !has_rules || engine.store.written(&told).is_some() {
            return None;
        }
        let _ = engine.store.write(&told, b"");
        let mend = match code {
            "timeout" => format!("ABIDE_{setting}_CHECK_TIMEOUT_MS allows more time"),
            "workspace" => "start the agent in a folder that exists".into(),
            _ => "please report this fault".into(),
        };
        let cause = one_line(cause, 300);
        let to_user = Some(format!(
            "Abide: {what}: {cause}. `abide check` judges the uncommitted work; {mend}."
        ));
        self.host().reply(request, &build!(Decision { to_user }))
    }

    fn fail_closed(&self, cause: &str) -> Option<String> {
        let request = self.request()?;
        let home = request.project.as_deref().unwrap_or(self.directory());
        let engine = self.environment().builder(home).build().ok()?;
        (self.host()).reply(request, &engine.needs_person(&request.action, cause)?)
    }

    pub(super) fn new(host: &'static dyn Host, folder: PathBuf, environment: Environment) -> Self {
        Self(Arc::new(Progress {
            host,
            borrower: OnceLock::new(),
            folder,
            environment,
            request: OnceLock::new(),
            questions: AtomicU32::new(0),
            is_unheard: AtomicBool::new(false),
            judges: OnceLock::new(),
        }))
    }

    pub(super) fn unheard(self) -> Self {
        self.0.is_unheard.store(true, Ordering::SeqCst);
        self
    }

    pub(super) fn begin(&self, request: Request) -> &Request {
        &self.0.request.get_or_init(|| (request, Instant::now())).0
    }

    /// When a prompt or a stop must make do with the verdicts that are in. Only calls wait for a person.
    pub(super) fn ends_by(&self) -> Option<Instant> {
        let (request, began) = self.0.request.get()?;
        matches!(request.action.moment(), Moment::Turn | Moment::Prompt)
            .then(|| *began + self.environment().turn_timeout() + OVERTIME)
    }

    pub(super) fn keep_judges(&self, engine: &Engine) {
        self.0.judges.get_or_init(|| engine.judges.clone());
    }

    pub(super) fn note_question(&self) {
        self.0.questions.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn host(&self) -> &'static dyn Host {
        self.0.borrower.get().copied().unwrap_or(self.0.host)
    }

    pub(super) fn note_borrower(&self, host: &'static dyn Host) {
        let _ = self.0.borrower.set(host);
    }

    pub(super) fn environment(&self) -> &Environment {
        &self.0.environment
    }

    /// Where the agent stands.
    pub(super) fn directory(&self) -> &Path {
        self.request()
            .and_then(|request| request.action.cwd.as_deref())
            .unwrap_or(&self.0.folder)
    }

    /// An event with the moment and the session, if the payload has told them.
    pub(super) fn event(&self, kind: EventKind) -> Event {
        let action = self.request().map(|request| &request.action);
        build!(Event {
            kind,
            phase: action.map(|it| it.moment()),
            session_id: action.map(|it| it.session.clone())
        })
    }

    fn request(&self) -> Option<&Request> {
        self.0.request.get().map(|(request, _)| request)
    }
}
