//! The payload of a hook, which a transcript's lines are also turned into.

use std::path::PathBuf;

use abide_core::{FileEdit, Operation, Outcome, Step, ToolCall, build};
use serde::Deserialize;
use serde_json::Value;

use crate::wire::{KILLED, take};

/// Tools that change no file. Some wait for the user, who may be editing meanwhile.
const READING_TOOLS: &[&str] = &[
    "AskUserQuestion",
    "BashOutput",
    "CronList",
    "EnterPlanMode",
    "ExitPlanMode",
    "Glob",
    "LS",
    "LSP",
    "ListAgents",
    "ListMcpResourcesTool",
    "ReadMcpResourceDirTool",
    "ReadMcpResourceTool",
    "ReadNotifications",
    "Skill",
    "StructuredOutput",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
    "WebFetch",
    "WebSearch",
];

/// The `source` of a prompt that no person wrote. Not every payload has one.
const MACHINE_SOURCES: &[&str] = &["loop_wakeup", "poll_event", "schedule_wakeup", "system"];

#[derive(Default, Deserialize)]
pub(super) struct Payload {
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
    #[serde(default)]
    pub session_crons: Value,
    #[serde(default)]
    pub source: Value,
}

impl Payload {
    pub fn step(&mut self) -> Option<Step> {
        Some(match self.hook_event_name.as_str() {
            "SessionStart" => Step::SessionStart,
            "UserPromptSubmit" => match prompt(self.prompt.take().unwrap_or_default()) {
                Step::Prompt { .. } if MACHINE_SOURCES.iter().any(|it| self.source == *it) => {
                    Step::Notification
                }
                step => step,
            },
            "PreToolUse" => Step::Call { call: self.call() },
            "PostToolUse" => Step::Done {
                call: self.call(),
                outcome: self.success(),
            },
            "PostToolUseFailure" => Step::Done {
                call: self.call(),
                outcome: self.failure(),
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

    pub fn background(&self) -> Vec<String> {
        let commands = self
            .running_tasks()
            .filter_map(|task| task["command"].as_str());
        commands.map(String::from).collect()
    }

    pub fn scheduled(&self) -> Vec<String> {
        let crons = self.session_crons.as_array().into_iter().flatten();
        crons
            .filter_map(|cron| cron["prompt"].as_str())
            .map(String::from)
            .collect()
    }

    pub fn call(&mut self) -> ToolCall {
        let input = &mut self.tool_input;
        let operation = match self.tool_name.as_str() {
            "Bash" | "Monitor" | "PowerShell" => {
                take(input, "command").map(|command| Operation::Shell { command })
            }
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
                file_edit(input, &mut self.tool_response)
                    .map(|file| Operation::Edit { files: vec![file] })
            }
            "Read" | "Grep" => {
                let path = take(input, "file_path").or_else(|| take(input, "path"));
                Some(Operation::Read {
                    paths: path.into_iter().map(PathBuf::from).collect(),
                })
            }
            "Agent" | "Task" | "SendMessage" => Some(Operation::Delegate),
            tool => READING_TOOLS
                .contains(&tool)
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        let (id, tool) = (self.tool_use_id.clone(), self.tool_name.clone());
        build!(ToolCall {
            id,
            tool,
            operation: operation.unwrap_or_default()
        })
        .in_dialect(crate::dialect::of_tool(&self.tool_name))
        .with_input(self.tool_input.take())
    }

    pub fn success(&mut self) -> Outcome {
        let running = self.tool_name == "Monitor"
            || self
                .tool_response
                .get("backgroundTaskId")
                .is_some_and(Value::is_string);
        // This event also follows a command that was interrupted, or whose status the host chose to forgive.
        let is_forgiven = self.tool_response["returnCodeInterpretation"].is_string();
        let status = if self.tool_response["interrupted"] == true {
            KILLED
        } else {
            0
        };
        build!(Outcome {
            status: (!running && !is_forgiven).then_some(status),
            output: take(&mut self.tool_response, "stdout").unwrap_or_default(),
            running,
            duration_ms: self.duration_ms.map(|ms| ms as u64),
        })
    }

    pub fn failure(&self) -> Outcome {
        let error = self.error.as_str().unwrap_or_default();
        let (first, rest) = error.split_once('\n').unwrap_or((error, ""));
        let status = first
            .strip_prefix("Exit code ")
            .and_then(|code| code.parse().ok());
        build!(Outcome {
            status: status.or(Some(1)),
            output: if status.is_some() { rest } else { error }.to_owned(),
            duration_ms: self.duration_ms.map(|ms| ms as u64),
        })
    }
}

/// A finished background task also arrives as a prompt.
pub(super) fn prompt(text: String) -> Step {
    if text.trim().is_empty() {
        return Step::Notification;
    }
    if !text.trim_start().starts_with("<task-notification>") {
        return Step::Prompt { text };
    }
    let element = |name: &str| {
        text.split_once(&format!("<{name}>"))?
            .1
            .split_once('<')
            .map(|(inner, _)| inner)
    };
    let Some(call) = element("tool-use-id") else {
        return Step::Notification;
    };
    let status = element("status").map(|status| i32::from(status != "completed"));
    Step::BackgroundEnd {
        call: call.to_owned(),
        outcome: build!(Outcome { status }),
    }
}

fn file_edit(input: &mut Value, response: &mut Value) -> Option<FileEdit> {
    let replacement =
        |edit: &mut Value| Some((take(edit, "old_string")?, take(edit, "new_string")?));
    let replacements = match input.get_mut("edits").and_then(Value::as_array_mut) {
        Some(edits) => edits.iter_mut().filter_map(replacement).collect(),
        None => replacement(input).into_iter().collect(),
    };
    Some(build!(FileEdit {
        path: take(input, "file_path")
            .or_else(|| take(input, "notebook_path"))?
            .into(),
        creates: response["type"] == "create",
        before: take(response, "originalFile").or_else(|| take(response, "original_file")),
        after: take(input, "content"),
        replacements,
    }))
}
