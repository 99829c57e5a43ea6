//! Its tools, which come from Gemini CLI, in Claude Code's events.

use std::path::PathBuf;

use abide_core::shell::Dialect;
use abide_core::{Operation, Outcome, Step, ToolCall, build};

use crate::envelope::{Contents, Payload};
use crate::wire::{self, KILLED, take};

pub(super) const SHELL: &str = "run_shell_command";

/// It runs a command in the background, and hands its lines to the model.
const MONITOR: &str = "monitor";

/// How `write_file` and `edit` report a new file. Its old text is then given as empty.
const CREATED: [&str; 2] = ["Successfully created", "Created new file"];

/// Tools that change no file. Some wait for the user, who may be editing meanwhile.
const READING_TOOLS: &[&str] = &[
    "ask_user_question",
    "cron_list",
    "display_image",
    "enter_plan_mode",
    "exit_plan_mode",
    "get_goal",
    "glob",
    "list_agents",
    "list_directory",
    "lsp",
    "propose_goal",
    "read_mcp_resource",
    "report_findings",
    "skill",
    "structured_output",
    "task_create",
    "task_list",
    "task_stop",
    "task_update",
    "todo_write",
    "tool_search",
    "update_goal",
    "web_fetch",
    "web_search",
    "zoom_image",
];

/// The dialect is that of its shell.
pub(super) struct Tools(pub Dialect);

impl Contents for Tools {
    /// It also fires after each round of tools, with no text.
    fn prompt(&self, payload: &mut Payload) -> Step {
        let typed = payload.text("submitted_prompt");
        let text = typed.or(payload.prompt.as_deref()).unwrap_or_default();
        if typed.is_some() || !text.contains("<task-notification>") {
            return wire::prompt(text);
        }
        let status = wire::element(text, "exit-code").and_then(|code| code.parse().ok());
        let failed = wire::element(text, "status").map(|it| i32::from(it != "completed"));
        wire::element(text, "task-id").map_or(Step::Notification, |job| {
            wire::background_end(job, status.or(failed))
        })
    }

    fn call(&self, payload: &mut Payload) -> ToolCall {
        let (tool, input) = (payload.tool_name.as_str(), &mut payload.tool_input);
        let operation = match tool {
            SHELL | MONITOR => take(input, "command").map(|command| Operation::Shell { command }),
            "write_file" | "edit" | "notebook_edit" => {
                let response = &mut payload.tool_response;
                let report = response["llmContent"].as_str().unwrap_or_default();
                let creates = CREATED.iter().any(|start| report.starts_with(start));
                wire::shown_edit(input, response, creates)
                    .map(|file| Operation::Edit { files: vec![file] })
            }
            "read_file" | "grep_search" => {
                let path = take(input, "file_path").or_else(|| take(input, "path"));
                Some(Operation::Read {
                    paths: path.into_iter().map(PathBuf::from).collect(),
                })
            }
            "agent" | "send_message" => Some(Operation::Delegate),
            _ => READING_TOOLS
                .contains(&tool)
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        ToolCall::new(&payload.tool_use_id, tool, operation.unwrap_or_default())
            .in_dialect(self.0)
            .with_input(input.take())
    }

    /// It also reports so a command whose status it forgives, such as that of a `grep` that found nothing.
    fn success(&self, payload: &mut Payload) -> Outcome {
        let report = wire::text_of(&payload.tool_response["llmContent"]);
        let mut outcome = match payload.tool_name.as_str() {
            tool if tool == MONITOR || job(payload).is_some() => build!(Outcome { running: true }),
            SHELL => shell_outcome(&report).unwrap_or_else(|| Outcome::new(None, &report)),
            _ => Outcome::new(0, ""),
        };
        outcome.duration_ms = payload.duration();
        outcome
    }

    fn failure(&self, payload: &mut Payload) -> Outcome {
        let report = payload.error.as_str().unwrap_or_default();
        let was_ended =
            report.starts_with("Command timed out") || *payload.field("is_interrupt") == true;
        let reported = shell_outcome(report).filter(|it| it.status.is_some_and(|it| it != 0));
        let mut outcome =
            reported.unwrap_or_else(|| Outcome::new(if was_ended { KILLED } else { 1 }, report));
        outcome.duration_ms = payload.duration();
        outcome
    }
}

/// Where the call runs.
pub(super) fn folder(payload: &Payload) -> Option<PathBuf> {
    let is_command = [SHELL, MONITOR].contains(&payload.tool_name.as_str());
    let named = payload.tool_input["directory"].as_str();
    let cwd = payload.cwd.as_ref()?;
    Some(match named.filter(|_| is_command) {
        Some(folder) => cwd.join(folder),
        None => cwd.clone(),
    })
}

/// The host's name for a command that it has just put in the background.
pub(super) fn job(payload: &Payload) -> Option<&str> {
    let report = payload.tool_response["llmContent"].as_str()?;
    let rest = report.strip_prefix("Background shell started.\nid: ")?;
    rest.lines().next().filter(|_| payload.tool_name == SHELL)
}

/// The output stands between `Output: ` and the lines `Error: `, `Exit Code: ` and `Signal: `. Hints may follow those.
fn shell_outcome(report: &str) -> Option<Outcome> {
    let (before, after) = report.rsplit_once("\nExit Code: ")?;
    let (code, signal) = after.split_once("\nSignal: ")?;
    let output = before.rsplit_once("\nError: ").map_or(before, |it| it.0);
    let output = output.split_once("\nOutput: ").map_or(output, |it| it.1);
    let killed = (!signal.starts_with("(none)")).then_some(KILLED);
    let status: Option<i32> = code.parse().ok();
    Some(Outcome::new(
        status.filter(|it| *it != 0).or(killed).or(status),
        if output == "(empty)" { "" } else { output },
    ))
}
