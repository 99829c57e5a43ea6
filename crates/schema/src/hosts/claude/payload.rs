//! Its tools and prompts, in a hook's payload. A transcript's lines are also turned into that.

use std::path::PathBuf;

use abide_core::{FileEdit, Operation, Outcome, Step, ToolCall, build};
use serde_json::Value;

use crate::envelope::{Contents, Payload};
use crate::wire::{self, KILLED, take};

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

pub(super) struct Tools;

impl Contents for Tools {
    fn prompt(&self, payload: &mut Payload) -> Step {
        let is_machines = MACHINE_SOURCES
            .iter()
            .any(|it| payload.field("source") == it);
        match prompt(payload.prompt.take().unwrap_or_default()) {
            Step::Prompt { .. } if is_machines => Step::Notification,
            step => step,
        }
    }

    fn call(&self, payload: &mut Payload) -> ToolCall {
        let input = &mut payload.tool_input;
        let operation = match payload.tool_name.as_str() {
            "Bash" | "Monitor" | "PowerShell" => {
                take(input, "command").map(|command| Operation::Shell { command })
            }
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
                file_edit(input, &mut payload.tool_response)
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
        let (id, tool) = (payload.tool_use_id.clone(), payload.tool_name.clone());
        build!(ToolCall {
            id,
            tool,
            operation: operation.unwrap_or_default()
        })
        .in_dialect(crate::dialect::of_tool(&payload.tool_name))
        .with_input(payload.tool_input.take())
    }

    fn success(&self, payload: &mut Payload) -> Outcome {
        let running = payload.tool_name == "Monitor"
            || payload
                .tool_response
                .get("backgroundTaskId")
                .is_some_and(Value::is_string);
        // This event also follows a command that was interrupted, or whose status the host chose to forgive.
        let is_forgiven = payload.tool_response["returnCodeInterpretation"].is_string();
        let status = if payload.tool_response["interrupted"] == true {
            KILLED
        } else {
            0
        };
        build!(Outcome {
            status: (!running && !is_forgiven).then_some(status),
            output: take(&mut payload.tool_response, "stdout").unwrap_or_default(),
            running,
            duration_ms: payload.duration(),
        })
    }

    fn failure(&self, payload: &mut Payload) -> Outcome {
        let error = payload.error.as_str().unwrap_or_default();
        let (first, rest) = error.split_once('\n').unwrap_or((error, ""));
        let status = first
            .strip_prefix("Exit code ")
            .and_then(|code| code.parse().ok());
        build!(Outcome {
            status: status.or(Some(1)),
            output: if status.is_some() { rest } else { error }.to_owned(),
            duration_ms: payload.duration(),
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
    let status = wire::element(&text, "status").map(|status| i32::from(status != "completed"));
    wire::element(&text, "tool-use-id").map_or(Step::Notification, |call| {
        wire::background_end(call, status)
    })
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
