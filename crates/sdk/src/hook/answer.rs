//! From a host's payload to its reply.

use std::path::{Path, PathBuf};

use abide_core::permissions::{Answer, Question};
use abide_core::{Attendance, Decision, Effect, EventKind, Moment, Step, build};
use abide_schema::{Request, UnknownEvent};
use async_trait::async_trait;

use super::calls::Route;
use super::{Calls, HookWatch};
use crate::approvals::Queue;
use crate::engine::StopHook;
use crate::{Approver, Engine, EngineBuilder, Environment, Error};

/// Limit (files): A hook's payload. It has room for the old and new text of the largest file that is judged.
const MAX_PAYLOAD_BYTES: usize = 64 << 20;

/// One call of a host's hook. This is all that `abide hook HOST` does between reading its input and printing.
///
/// It finds the repository from the payload, follows the session into other repositories, answers an event only once
/// where Abide is installed twice, obeys `ABIDE_OFF`, and puts questions to a running `abide approvals`. A host that
/// runs another's hook entries is read and answered as itself.
///
/// ```
/// use abide::{Environment, Hook};
///
/// let repository = tempfile::tempdir()?;
/// std::fs::write(repository.path().join("AGENTS.md"), "- Never run `git push --force`.")?;
/// let payload = r#"{"hook_event_name": "PreToolUse", "session_id": "1",
///                   "tool_name": "Bash", "tool_input": {"command": "git push -f"}}"#;
///
/// let hook = Hook::new("claude", repository.path(), Environment::new(|_| None))?;
/// let reply = hook.answer_blocking(payload).unwrap();
///
/// assert!(reply.contains(r#""permissionDecision":"deny""#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Hook {
    watch: HookWatch,
    route: Route,
    is_background: bool,
    is_at_terminal: Box<dyn Fn() -> bool + Send + Sync>,
}

/// Why there is no decision: the `code` and the `message` of an `error` event.
type Failure = (&'static str, String);

impl Hook {
    /// A longer payload is not judged, so a caller need read only one byte more.
    pub const MAX_PAYLOAD_BYTES: usize = MAX_PAYLOAD_BYTES;

    /// A call by `host`, by its name in `abide hook HOST`, such as `claude`. `folder` stands in where the payload names
    /// no working directory. Sessions outlive the call only if `environment` has a [state folder](Environment::state).
    ///
    /// # Errors
    /// If no host has this name.
    pub fn new(
        host: &str,
        folder: impl Into<PathBuf>,
        environment: Environment,
    ) -> Result<Self, Error> {
        let host = super::reply::host_named(host)?;
        let watch = HookWatch::new(host, folder.into(), environment);
        Ok(Self {
            watch,
            route: Route::Personal,
            is_background: false,
            is_at_terminal: Box::new(|| false),
        })
    }

    /// The call comes through the project's settings, not the user's own. Of an event that comes through both, the
    /// second call gets no reply.
    pub fn project(self) -> Self {
        Self {
            route: Route::Project,
            ..self
        }
    }

    /// The call comes through the host's plugin or extension. As with [`project`](Self::project), only the first call
    /// for an event gets a reply.
    pub fn plugin(self) -> Self {
        Self {
            route: Route::Plugin,
            ..self
        }
    }

    /// The call is the second one for a stop, which the host does not wait for. It asks the user's agent as a judge,
    /// and its answer is the plain text with which to wake the agent at work.
    #[doc(hidden)]
    pub fn background(self) -> Self {
        let (host, folder) = (self.watch.host(), self.watch.directory().to_owned());
        Self {
            watch: HookWatch::new(host, folder, self.watch.environment().clone().unhurried())
                .unheard(),
            is_background: true,
            ..self
        }
    }

    /// Tells whether the host shows its interface in a terminal; by default it does not. It is asked only about a host
    /// whose payloads do not tell if it can put a question, such as Gemini CLI.
    pub fn terminal(self, is_at_terminal: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self {
            is_at_terminal: Box::new(is_at_terminal),
            ..self
        }
    }

    /// For a caller that guards [`answer`](Self::answer) against a panic or a missed deadline.
    pub fn watch(&self) -> HookWatch {
        self.watch.clone()
    }

    /// What to print for `payload`; `None` to print nothing.
    ///
    /// A payload or a repository that cannot be read ends as in [`HookWatch::give_up`].
    pub async fn answer(self, payload: impl AsRef<[u8]>) -> Option<String> {
        let answer = match self.read(payload) {
            Ok(request) => self.decide(self.watch.begin(request?)).await,
            Err(failure) => Err(failure),
        };
        answer.unwrap_or_else(|(code, message)| {
            let mut reply = None;
            self.watch
                .give_up(code, &message, |refusal| reply = Some(refusal));
            reply
        })
    }

    /// [`answer`](Self::answer), run to its end on the calling thread.
    pub fn answer_blocking(self, payload: impl AsRef<[u8]>) -> Option<String> {
        pollster::block_on(self.answer(payload))
    }

    /// `None` if there is nothing to judge. The payload may be large, so it is dropped here.
    fn read(&self, payload: impl AsRef<[u8]>) -> Result<Option<Request>, Failure> {
        let (owner, environment, payload) = (
            self.watch.host(),
            self.watch.environment(),
            payload.as_ref(),
        );
        if payload.len() > MAX_PAYLOAD_BYTES {
            return Err((
                HookWatch::PAYLOAD,
                "the hook's payload is larger than 64 MiB".into(),
            ));
        }
        let payload = super::reply::without_mark(payload);
        let variable = |name: &str| environment.variable(name);
        if let Some(borrower) = abide_schema::borrower(owner, payload, &variable) {
            self.watch.note_borrower(borrower);
        }
        let host = self.watch.host();
        let name = match host.delivery().background {
            Some(background) if self.is_background => background.name,
            // A borrower waits for this hook like any other, and the usual one has judged the stop.
            None if self.is_background => return Ok(None),
            _ => host.name(),
        };
        let route = (self.route, host.name() != owner.name());
        if environment
            .state()
            .is_some_and(|state| Calls::new(&state).is_twin(name, route, payload))
        {
            return Ok(None);
        }
        let request = host.read(payload, &variable);
        let mut request = request.map_err(|error| (HookWatch::PAYLOAD, error.to_string()))?;
        if request.is_none()
            && !environment.is_off()
            && let Some(event) = UnknownEvent::of(host, payload)
            && let Ok(engine) = self
                .builder(event.folder.as_deref().unwrap_or(self.watch.directory()))
                .build()
        {
            engine.log_unknown_event(host, event);
        }
        if let Some(request) = request
            .as_mut()
            .filter(|it| it.is_askable_at_terminal && (self.is_at_terminal)())
        {
            request.action.attendance = Attendance::Askable;
        }
        Ok(request)
    }

    async fn decide(&self, request: &Request) -> Result<Option<String>, Failure> {
        let mut engine = self
            .home_engine(request)
            .map_err(|error| ("workspace", error.to_string()))?;
        self.watch.keep_judges(&engine);
        let delivery = self.watch.host().delivery();
        if self.is_background {
            engine.configure().stop_hook = StopHook::Background;
            if self.watch.environment().is_off() {
                return Ok(None);
            }
            let mut decision = engine.judge_after_stop(&request.action).await;
            engine.deliver(delivery, &request.action, &mut decision);
            return Ok(decision
                .to_agent
                .filter(|_| decision.effect == Effect::Repair));
        }
        if delivery.background.is_some() {
            engine.configure().stop_hook = StopHook::Awaited;
        }
        if self.watch.environment().is_off() {
            if request.action.moment() == Moment::Turn {
                engine.note(
                    &request.action,
                    EventKind::Override,
                    "All rules are lifted by ABIDE_OFF.",
                );
            }
            let is_news = request.action.step == Step::SessionStart && !engine.rules().is_empty();
            let to_user =
                is_news.then(|| "Abide: No rule is checked while ABIDE_OFF is set.".into());
            return Ok(self
                .watch
                .host()
                .reply(request, &build!(Decision { to_user }))
                .filter(|_| is_news));
        }
        Ok(engine.reply_to(self.watch.host(), request).await)
    }

    /// A session stays with the tree in which it started, wherever the agent has gone since.
    fn home_engine(&self, request: &Request) -> Result<Engine, Error> {
        match request.project.as_ref().filter(|project| project.is_dir()) {
            Some(project) => self.builder(project).fallback_root(project).build(),
            None => self.builder(self.watch.directory()).build(),
        }
    }

    fn builder(&self, directory: &Path) -> EngineBuilder {
        let environment = self.watch.environment();
        let builder = environment
            .builder(directory)
            .for_one_hook(self.watch.ends_by());
        match environment.state() {
            Some(state) => builder.approver(Patient {
                queue: Queue::new(&state),
                watch: self.watch(),
            }),
            None => builder,
        }
    }
}

/// Asks `abide approvals`. The wait for a person does not count against the hook's own time.
struct Patient {
    queue: Queue,
    watch: HookWatch,
}

#[async_trait]
impl Approver for Patient {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        self.watch.note_question();
        self.queue.ask(question).await
    }
}
