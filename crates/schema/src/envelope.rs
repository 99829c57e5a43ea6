//! Claude Code's events and their fields, which other hosts have taken over. Their tools and prompts are their own.

use std::path::PathBuf;

use abide_core::{Action, Agent, Attendance, Outcome, Step, ToolCall, build};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::request::Request;

/// The events that Abide hooks. The first is the session's start.
pub(crate) const EVENTS: &[&str] = &[
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStart",
    "SubagentStop",
    "Stop",
];

/// How one host fills the envelope.
pub(crate) trait Contents {
    /// Whether a prompt is the user's, or what else it tells.
    fn prompt(&self, payload: &mut Payload) -> Step;

    /// It may take the call's input and the texts of its files.
    fn call(&self, payload: &mut Payload) -> ToolCall;

    /// How a call ended that the host reports as a success, which need not be one.
    fn success(&self, payload: &mut Payload) -> Outcome;

    fn failure(&self, payload: &mut Payload) -> Outcome;
}

#[derive(Default, Deserialize)]
pub(crate) struct Payload {
    pub hook_event_name: String,
    #[serde(default)]
    pub session_id: String,
    pub prompt_id: Option<String>,
    pub cwd: Option<PathBuf>,
    pub permission_mode: Option<String>,
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    pub prompt: Option<String>,
    #[serde(default)]
    pub tool_name: String,
    #[serde(default)]
    pub tool_use_id: String,
    #[serde(default)]
    pub tool_input: Value,
    #[serde(default)]
    pub tool_response: Value,
    #[serde(default)]
    pub error: Value,
    pub duration_ms: Option<f64>,
    pub last_assistant_message: Option<String>,
    #[serde(default)]
    pub background_tasks: Value,
    #[serde(default, alias = "crons")]
    pub session_crons: Value,
    /// Why a part of it was not understood.
    #[serde(skip)]
    pub unread: Option<String>,
    /// The fields that not every host has.
    #[serde(flatten)]
    pub own: Map<String, Value>,
}

impl Payload {
    /// What happens at `event`, which is Claude Code's name for this payload's.
    pub fn step(&mut self, event: &str, contents: &dyn Contents) -> Option<Step> {
        Some(match event {
            "SessionStart" => Step::SessionStart,
            "UserPromptSubmit" => contents.prompt(self),
            "PreToolUse" => Step::Call {
                call: contents.call(self),
            },
            "PostToolUse" => Step::Done {
                call: contents.call(self),
                outcome: contents.success(self),
            },
            "PostToolUseFailure" => Step::Done {
                call: contents.call(self),
                outcome: contents.failure(self),
            },
            "SubagentStart" => Step::AgentStart,
            // Compaction ends in a SubagentStop with no type.
            "SubagentStop" if self.agent_type.as_deref().is_none_or(str::is_empty) => return None,
            "Stop" | "SubagentStop" => Step::Stop {
                message: self.last_assistant_message.take().unwrap_or_default(),
                busy: self.is_busy(),
            },
            "SessionEnd" => Step::SessionEnd,
            _ => return None,
        })
    }

    pub fn into_request(self, step: Step, attendance: Attendance) -> Request {
        let (background, scheduled) = (self.background(), self.scheduled());
        let action = build!(Action {
            session: self.session_id,
            prompt_id: self.prompt_id,
            agent: self.agent_id.map(|id| build!(Agent {
                id,
                kind: self.agent_type.unwrap_or_default()
            })),
            cwd: self.cwd,
            attendance,
            planning: self.permission_mode.as_deref() == Some("plan"),
            background,
            scheduled,
            step,
        });
        Request {
            action,
            event: self.hook_event_name,
            unread: self.unread,
            ..Request::default()
        }
    }

    /// One of the host's own fields.
    pub fn field(&self, name: &str) -> &Value {
        self.own.get(name).unwrap_or(&Value::Null)
    }

    /// The same as a text that is not empty.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.field(name).as_str().filter(|text| !text.is_empty())
    }

    pub fn duration(&self) -> Option<u64> {
        self.duration_ms.map(|ms| ms as u64)
    }

    /// A subagent's list is the whole session's, and holds the subagent itself.
    fn running_tasks(&self) -> impl Iterator<Item = &Value> {
        let tasks = self
            .background_tasks
            .as_array()
            .filter(|_| self.agent_id.is_none());
        tasks
            .into_iter()
            .flatten()
            .filter(|task| task["status"] == "running")
    }

    /// A monitor only listens, and whether a command matters depends on the rules.
    fn is_busy(&self) -> bool {
        self.running_tasks()
            .any(|task| task["type"] != "monitor" && !task["command"].is_string())
    }

    fn background(&self) -> Vec<String> {
        let commands = self
            .running_tasks()
            .filter_map(|task| task["command"].as_str());
        commands.map(String::from).collect()
    }

    fn scheduled(&self) -> Vec<String> {
        let crons = self.session_crons.as_array().into_iter().flatten();
        crons
            .filter_map(|cron| cron["prompt"].as_str())
            .map(String::from)
            .collect()
    }
}
