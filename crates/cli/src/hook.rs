//! `abide hook HOST`: one payload in, at most one reply out, and exit 0 whatever happens.

use std::io::{Read, Write};
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use abide::approvals::Queue;
use abide::{
    Answer, Approver, Attendance, Calls, Decision, Effect, Engine, EngineBuilder, Event, EventKind, Moment, Operation,
    Question, Step,
};
use abide_core::build;
use abide_core::text::one_line;
use abide_schema::{Host, Request};

use crate::commands::Status;
use crate::environment;
use crate::watchdog::{self, Failure, Limit};

/// Limit (files): A hook's payload. It has room for the old and new text of the largest file that is judged.
const MAX_PAYLOAD_BYTES: u64 = 64 << 20;

/// Limit (time): What a hook may take beyond the judges' deadline, for git and the disk. It then exits 0.
const MARGIN: Duration = Duration::from_secs(5);

/// Where a failure is logged, once the payload has told.
static WHERE: OnceLock<(PathBuf, Event)> = OnceLock::new();

/// What a failure leaves unanswered.
static REQUEST: OnceLock<Request> = OnceLock::new();

pub fn run(name: &str) -> Status {
    let Some(host) = abide_schema::host(name) else {
        warn!("abide: {name:?} is no host that this version knows, so nothing was checked");
        return Status::Clean;
    };
    match watchdog::supervise(environment::edit_timeout() + MARGIN, move |limit| answer(host, limit)) {
        Ok(Some(reply)) => drop(writeln!(std::io::stdout(), "{reply}")),
        Ok(None) => {}
        Err(failure) => drop(std::panic::catch_unwind(AssertUnwindSafe(|| {
            fail_closed(host, &failure).inspect(|reply| drop(writeln!(std::io::stdout(), "{reply}")));
            log(failure);
        }))),
    }
    Status::Clean
}

fn answer(host: &dyn Host, limit: &Arc<Limit>) -> Result<Option<String>, Failure> {
    let payload = payload()?;
    let from_project = std::env::args_os().any(|word| word == "--project");
    if environment::state().is_some_and(|state| Calls::new(&state).is_twin(host.name(), from_project, &payload)) {
        return Ok(None);
    }
    let request = host.read(&payload, &environment::variable).map_err(|error| Failure::new("payload", error))?;
    drop(payload);
    let Some(request) = request else { return Ok(None) };
    let request = REQUEST.get_or_init(|| request);
    let action = &request.action;
    let directory = action.cwd.clone().unwrap_or_else(|| ".".into());
    let context = build!(Event { phase: Some(action.moment()), session_id: Some(action.session.clone()) });
    let (directory, context) = WHERE.get_or_init(|| (directory, context));

    let engine = engine_for(request, directory, limit).map_err(|error| Failure::new("workspace", error))?;
    if environment::is_on("ABIDE_OFF") {
        if action.moment() == Moment::Turn && !engine.rules().is_empty() {
            let mut event = context.clone();
            (event.kind, event.reason) = (EventKind::Override, Some("All rules are lifted by ABIDE_OFF.".into()));
            engine.log(event);
        }
        return Ok(None);
    }
    if matches!(action.moment(), Moment::Turn | Moment::Prompt) {
        limit.set(environment::turn_timeout() + MARGIN);
    }
    if request.unread.is_some() && !engine.rules().is_empty() {
        let mut event = context.clone();
        (event.kind, event.reason) = (EventKind::Skip, request.unread.clone());
        engine.log(event);
    }
    let guest = |root: &std::path::Path| builder(root, limit).build().ok();
    let mut decision =
        request.carried.as_ref().map(|edit| pollster::block_on(engine.follow(edit, &guest))).unwrap_or_default();
    if decision.effect != Effect::Deny {
        decision.merge(pollster::block_on(engine.follow(action, &guest)));
    }
    Ok(host.reply(request, &decision))
}

fn engine_for(request: &Request, directory: &std::path::Path, limit: &Arc<Limit>) -> Result<Engine, abide::Error> {
    // A session stays with the tree in which it started, wherever the agent has gone since.
    match request.project.as_ref().filter(|project| project.is_dir()) {
        Some(project) => builder(project, limit).fallback_root(project).build(),
        None => builder(directory, limit).build(),
    }
}

fn builder(directory: &std::path::Path, limit: &Arc<Limit>) -> EngineBuilder {
    let builder = environment::builder(directory).approval_timeout(environment::approval_timeout());
    match environment::state() {
        Some(state) => builder.approver(Patient { queue: Queue::new(&state), limit: limit.clone() }),
        None => builder,
    }
}

/// Asks `abide approvals`. The wait for a person does not count against the hook's own time.
struct Patient {
    queue: Queue,
    limit: Arc<Limit>,
}

#[async_trait::async_trait]
impl Approver for Patient {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        self.limit.extend(environment::approval_timeout());
        self.queue.ask(question).await
    }
}

/// Rules fail open, but where approvals are on, a call that could not be looked at needs a person.
fn fail_closed(host: &dyn Host, failure: &Failure) -> Option<String> {
    let request = REQUEST.get()?;
    let Step::Call { call } = &request.action.step else { return None };
    if matches!(call.operation, Operation::Read { .. } | Operation::Delegate) || environment::is_on("ABIDE_OBSERVE") {
        return None;
    }
    environment::builder(request.project.as_ref().unwrap_or(&WHERE.get()?.0)).build().ok()?.permissions_status()?;
    let effect = if request.action.attendance == Attendance::Askable { Effect::Ask } else { Effect::Deny };
    let cause = one_line(&failure.message, 300);
    let text = Some(format!("Abide: This call needs approval, since it could not be checked: {cause}"));
    host.reply(request, &build!(Decision { effect, to_agent: text.clone(), to_user: text }))
}

fn payload() -> Result<Vec<u8>, Failure> {
    let (mut input, mut payload) = (std::io::stdin().lock(), Vec::new());
    (&mut input)
        .take(MAX_PAYLOAD_BYTES + 1)
        .read_to_end(&mut payload)
        .map_err(|error| Failure::new("payload", error))?;
    if payload.len() as u64 > MAX_PAYLOAD_BYTES {
        // A host reports a broken pipe as a failed hook.
        let _ = std::io::copy(&mut input, &mut std::io::sink());
        return Err(Failure::new("payload", "the hook's payload is larger than 64 MiB"));
    }
    Ok(payload)
}

fn log(Failure { code, message }: Failure) {
    let (directory, mut event) = WHERE.get().cloned().unwrap_or_else(|| (".".into(), Event::default()));
    (event.kind, event.code, event.message) = (EventKind::Error, Some(code.into()), Some(message));
    // Where no rule is in force, Abide writes nothing. After a crash it is not safe to read the rules again.
    let unread = code == "payload";
    if let Some(engine) = environment::builder(&directory).build().ok().filter(|it| !unread || !it.rules().is_empty()) {
        engine.log(event);
    }
}
