//! Its events, which have Claude Code's names, and its tools, which have Claude Code's names but not their fields.

use std::path::PathBuf;

use abide_core::text::fingerprint;
use abide_core::{FileEdit, Operation, Outcome, Step, ToolCall, build};
use serde_json::{Map, Value};

use crate::envelope::{Contents, Payload};
use crate::wire::{self, KILLED, take};
use crate::{apply_patch, dialect};

/// Tools that change no file. Some wait for the user, who may be editing meanwhile.
const READING_TOOLS: &[&str] = &[
    "AskUserQuestion",
    "Glob",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
    "ask_user",
    "exit_plan_mode",
    "fetch_copilot_cli_documentation",
    "list_agents",
    "list_bash",
    "list_powershell",
    "lsp",
    "read_agent",
    "report_intent",
    "session_store_sql",
    "skill",
    "sql",
    "task_complete",
    "update_todo",
    "web_fetch",
    "web_search",
];

/// Tools that look at a command in the background, or end it.
const WATCHING_TOOLS: &[&str] = &["read_bash", "read_powershell"];
const ENDING_TOOLS: &[&str] = &["stop_bash", "stop_powershell"];

/// Stands before the name of a command in all that the host says of it.
const SHELL_ID: &str = "shellId: ";

/// Some events come in the host's own spelling whatever they are hooked by, and most of those do not name themselves.
pub(super) fn parse(bytes: &[u8]) -> serde_json::Result<Payload> {
    let unnamed = || {
        let mut fields: Map<String, Value> = serde_json::from_slice(bytes).ok()?;
        fields.get("sessionId")?;
        let is_start = fields.contains_key("agentName") && !fields.contains_key("stopReason");
        let event = if is_start { "SubagentStart" } else { "" };
        fields.insert("hook_event_name".into(), event.into());
        serde_json::from_value(fields.into()).ok()
    };
    let mut payload: Payload =
        serde_json::from_slice(bytes).or_else(|error| unnamed().ok_or(error))?;
    if let Some(session) = payload.text("sessionId") {
        payload.session_id = session.to_owned();
    }
    Ok(payload)
}

/// What happens, and the host's name for a command that goes on in the background.
pub(super) fn step(payload: &mut Payload) -> Option<(Step, Option<String>)> {
    let (event, tool) = (payload.hook_event_name.clone(), payload.tool_name.as_str());
    let ending = ending(result(payload)).filter(|_| event == "PostToolUse");
    let job = ending.map(|(_, job, _)| job.to_owned());
    let step = match (event.as_str(), ending) {
        // Its SubagentStop follows, and has the last message.
        ("Stop", _) if payload.agent_id.is_some() => return None,
        ("Notification", _) => notified_end(payload.text("message")?)?,
        (_, Some((_, job, Some(status)))) if WATCHING_TOOLS.contains(&tool) => {
            wire::background_end(job, Some(status))
        }
        ("PostToolUse", _) if ENDING_TOOLS.contains(&tool) => {
            wire::background_end(payload.tool_input["shellId"].as_str()?, Some(KILLED))
        }
        _ => payload.step(&event, &Tools)?,
    };
    let is_running = matches!(&step, Step::Done { outcome, .. } if outcome.running);
    Some((step, job.filter(|_| is_running)))
}

struct Tools;

impl Contents for Tools {
    fn prompt(&self, payload: &mut Payload) -> Step {
        let text = payload.prompt.as_deref().unwrap_or_default();
        if text.trim_start().starts_with("<system_notification>") {
            notified_end(text).unwrap_or(Step::Notification)
        } else if payload.agent_id.is_some() {
            Step::Notification
        } else {
            wire::prompt(text)
        }
    }

    fn call(&self, payload: &mut Payload) -> ToolCall {
        let creates = result(payload).starts_with("Created file ");
        let (tool, input) = (payload.tool_name.as_str(), &mut payload.tool_input);
        // The host gives calls no id.
        let id = fingerprint(format!("{:?} {tool} {input}", payload.agent_id));
        let operation = match tool {
            _ if is_shell(tool) => {
                take(input, "command").map(|command| Operation::Shell { command })
            }
            "Edit" if input.is_string() => {
                let patch = input.as_str().unwrap_or_default();
                let mut operation = apply_patch::operation(patch, &mut payload.unread);
                if payload.hook_event_name != "PreToolUse" {
                    apply_patch::leave_to_disk(&mut operation);
                }
                Some(operation)
            }
            // Some models have one tool for viewing and editing.
            "Write" | "Edit" if input["command"] != "view" => {
                file_edit(input, creates).map(|file| Operation::Edit { files: vec![file] })
            }
            "Read" | "Grep" | "Edit" => {
                let named = [&input["path"], &input["paths"]].into_iter();
                let paths = named.flat_map(|it| {
                    it.as_array()
                        .map_or(std::slice::from_ref(it), Vec::as_slice)
                });
                Some(Operation::Read {
                    paths: paths.filter_map(Value::as_str).map(PathBuf::from).collect(),
                })
            }
            "Agent" | "Task" | "write_agent" => Some(Operation::Delegate),
            _ => [READING_TOOLS, WATCHING_TOOLS, ENDING_TOOLS]
                .iter()
                .any(|tools| tools.contains(&tool))
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        // On Windows its one shell tool is PowerShell, which it also reports as `Bash`.
        let dialect = match tool {
            "Bash" => dialect::of_system(payload.cwd.as_deref()),
            tool => dialect::of_tool(tool),
        };
        ToolCall::new(id, tool, operation.unwrap_or_default())
            .in_dialect(dialect)
            .with_input(input.take())
    }

    /// A command that failed is a success to the host.
    fn success(&self, payload: &mut Payload) -> Outcome {
        let text = result(payload);
        if payload.field("tool_result")["result_type"]
            .as_str()
            .is_some_and(|it| it != "success")
        {
            return Outcome::new(1, text);
        }
        match ending(text) {
            _ if !is_shell(&payload.tool_name) => Outcome::new(0, ""),
            Some((output, _, status)) => build!(Outcome {
                status,
                output: output.into(),
                running: status.is_none()
            }),
            None => Outcome::new(None, text),
        }
    }

    fn failure(&self, payload: &mut Payload) -> Outcome {
        Outcome::new(1, payload.error.as_str().unwrap_or_default())
    }
}

fn is_shell(tool: &str) -> bool {
    matches!(tool, "Bash" | "bash" | "PowerShell" | "powershell")
}

fn result(payload: &Payload) -> &str {
    let text = &payload.field("tool_result")["text_result_for_llm"];
    text.as_str().unwrap_or_default()
}

/// A command's output, its name and its status, by the mark that ends the host's report:
/// `<shellId: 1 completed with exit code 3>`, or `<command started in background with shellId: 1>`.
fn ending(report: &str) -> Option<(&str, &str, Option<i32>)> {
    let (before, rest) = report.trim_end().strip_suffix('>')?.rsplit_once(SHELL_ID)?;
    let (output, _) = before.rsplit_once('<')?;
    let (job, state) = rest.split_once(' ').unwrap_or((rest, ""));
    (!rest.contains('\n')).then(|| (output.trim_end(), job, exit_code(state)))
}

/// `Shell command "NAME" (shellId: 2) has exited with exit code 4.` The agent chooses `NAME`.
fn notified_end(text: &str) -> Option<Step> {
    let (job, state) = text.rsplit_once(SHELL_ID)?.1.split_once(") has ")?;
    let state = state.lines().next().unwrap_or_default();
    let status = exit_code(state).or(state.starts_with("completed successfully").then_some(0));
    Some(wire::background_end(job, status))
}

fn exit_code(state: &str) -> Option<i32> {
    let code = state.split_once(" with exit code ")?.1;
    code.split([' ', '.']).next()?.parse().ok()
}

fn file_edit(input: &mut Value, creates: bool) -> Option<FileEdit> {
    let old = take(input, "old_str");
    Some(build!(FileEdit {
        path: take(input, "path")?.into(),
        creates,
        after: take(input, "file_text"),
        replacements: old.zip(take(input, "new_str")).into_iter().collect(),
    }))
}
