//! What a host tells in one payload and leaves out of a later one: a background job's call, a subagent's type, and the
//! last message.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use abide_core::text::fingerprint;
use abide_core::{Action, Agent, Enforcement, Operation, Rule, Step};
use abide_schema::{Host, LastMessage, Request};
use futures_timer::Delay;

use crate::Engine;
use crate::policy::Policy;
use crate::store::keys::{POLICY, guests_key, session_folder};

/// Limit (time): The wait for the agent's last message, where a host tells it apart from the stop. Rules on the message
/// are then skipped.
const MESSAGE_WAIT: Duration = Duration::from_millis(500);

const POLL: Duration = Duration::from_millis(10);

/// In a session's folder: each subagent's type, the id of each job's call, the lines of this turn's jobs, and the latest message.
const AGENTS: &str = "agent-types";
const JOBS: &str = "jobs";
const RUNNING: &str = "turn/running";
const MESSAGE: &str = "turn/message.json";

impl Engine {
    /// The request's action, with what earlier payloads have told of it. Keeps what later ones will lack.
    pub(super) async fn recall<'a>(
        &self,
        host: &dyn Host,
        request: &'a Request,
    ) -> Cow<'a, Action> {
        let mut action = Cow::Borrowed(&request.action);
        let session = request.action.session.as_str();
        let key = |name: &str| format!("{}/{name}", session_folder(session));
        // Each agent numbers its own jobs.
        let agent = request.action.agent.as_ref().map(|agent| &agent.id);
        let job_keys = |job: &str| {
            let name = fingerprint(format!("{agent:?} {job}"));
            [JOBS, RUNNING].map(|folder| key(&format!("{folder}/{name}")))
        };
        if let Some(Agent { id, kind, .. }) = &request.action.agent {
            let key = key(&format!("{AGENTS}/{}", fingerprint(id)));
            if kind.is_empty() {
                let kind: String = self.store.read_json(&key).unwrap_or_default();
                action.to_mut().agent = Some(Agent::new(id, kind));
            } else if request.action.step == Step::AgentStart && self.follows(session) {
                let _ = self.store.write_json(&key, kind);
            }
        }
        match (&request.action.step, &request.job, &request.last_message) {
            (Step::Done { call, .. }, Some(job), _) if self.follows(session) => {
                let [id, line] = job_keys(job);
                let _ = self.store.write_json(&id, &call.id);
                if let (Operation::Shell { command }, None) = (&call.operation, agent) {
                    let _ = self.store.write_json(&line, command);
                }
            }
            (Step::BackgroundEnd { call: job, outcome }, ..) => {
                let keys = job_keys(job);
                if let Some(call) = self.store.read_json(&keys[0]) {
                    keys.iter().for_each(|key| self.store.remove(key));
                    let outcome = outcome.clone();
                    action.to_mut().step = Step::BackgroundEnd { call, outcome };
                }
            }
            (Step::Stop { busy, .. }, _, place) if agent.is_none() => {
                for name in self.store.children(&key(RUNNING)) {
                    let line = self
                        .store
                        .read_json::<String>(&key(&format!("{RUNNING}/{name}")));
                    action.to_mut().background.extend(line);
                }
                if *place != LastMessage::Given && self.reads_messages(session) {
                    let message = self.last_message(host, place, &key(MESSAGE)).await;
                    let (message, busy) = (message.unwrap_or_default(), *busy);
                    action.to_mut().step = Step::Stop { message, busy };
                }
            }
            (_, _, LastMessage::Apart { said: Some(text) }) if self.reads_messages(session) => {
                let _ = self.store.write_json(&key(MESSAGE), text);
            }
            // The agent has gone on, so what it said before was not its last word.
            (Step::Call { .. } | Step::Notification, _, LastMessage::Apart { .. }) => {
                self.store.remove(&key(MESSAGE));
            }
            _ => {}
        }
        action
    }

    async fn last_message(
        &self,
        host: &dyn Host,
        place: &LastMessage,
        key: &str,
    ) -> Option<String> {
        let deadline = Instant::now() + MESSAGE_WAIT;
        loop {
            let is_late = Instant::now() >= deadline;
            let message = match place {
                LastMessage::Recorded {
                    transcript,
                    stopped_at,
                } => host.recorded_message(transcript, (!is_late).then_some(stopped_at)),
                _ => self
                    .store
                    .read_json(key)
                    .inspect(|_| self.store.remove(key)),
            };
            if message.is_some() || is_late {
                return message;
            }
            Delay::new(POLL).await;
        }
    }

    /// Whether a rule is in force in this session. Where none is, Abide writes nothing.
    pub(super) fn follows(&self, session: &str) -> bool {
        let policy = format!("{}/{POLICY}", session_folder(session));
        self.store.written(&policy).is_some() || self.has_guests(session)
    }

    fn has_guests(&self, session: &str) -> bool {
        self.store.written(&guests_key(session)).is_some()
    }

    fn reads_messages(&self, session: &str) -> bool {
        let key = format!("{}/{POLICY}", session_folder(session));
        let policy = Policy::read_for_call(&*self.store, &key);
        let may_read = |rule: &Rule| rule.check.is_gate() || rule.enforce == Enforcement::Ask;
        policy.is_some_and(|it| it.rules.iter().any(may_read)) || self.has_guests(session)
    }
}
