//! Its events, most of which stand for one of Claude Code's, and its tools.

use std::path::PathBuf;

use abide_core::text::fingerprint;
use abide_core::windows::is_windows_path;
use abide_core::{FileEdit, Operation, Outcome, Step, ToolCall, build};
use serde_json::Value;

use crate::envelope::{Contents, Payload};
use crate::environment::Environment;
use crate::wire::{self, KILLED, take};
use crate::{apply_patch, dialect};

/// The event that tells what the agent has said. Its stop does not.
pub(super) const RESPONSE: &str = "afterAgentResponse";

/// The events of a turn at which it takes a text for the model.
pub(super) const LISTENING: &[&str] = &["beforeSubmitPrompt", "postToolUse", "postToolUseFailure"];

/// Tools that change no file. Some wait for the user, who may be editing meanwhile.
const READING_TOOLS: &[&str] = &[
    "AskQuestion",
    "FetchMcpResource",
    "Glob",
    "List",
    "ListMcpResources",
    "ReadLints",
    "SemanticSearch",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
];

/// Gives the payload its session and the folder of its call, and returns that of its workspace. The user's own hooks
/// run in `~/.cursor`, and only some payloads have a `cwd`, which may be empty.
pub(super) fn locate(payload: &mut Payload, environment: Environment) -> Option<PathBuf> {
    if let Some(session) = payload.text("conversation_id") {
        payload.session_id = session.to_owned();
    }
    payload.prompt_id = payload.text("generation_id").map(String::from);
    let root = payload.field("workspace_roots")[0].as_str().map(path);
    let project = root.or_else(|| environment("CURSOR_PROJECT_DIR").map(PathBuf::from));
    let input = &payload.tool_input;
    let named = [&input["working_directory"], &input["cwd"]].map(Value::as_str);
    let named = named.into_iter().filter(|_| payload.tool_name == "Shell");
    let steps = [payload.cwd.as_ref().and_then(|it| it.to_str())]
        .into_iter()
        .chain(named);
    // A relative folder may be given twice, so only the last counts.
    let last = steps.flatten().rfind(|it| !it.is_empty()).map(path);
    payload.cwd = match (&project, last) {
        (Some(project), Some(folder)) => Some(project.join(folder)),
        (project, folder) => folder.or_else(|| project.clone()),
    };
    project
}

pub(super) fn step(payload: &mut Payload) -> Option<Step> {
    let event = match payload.hook_event_name.as_str() {
        "sessionStart" => "SessionStart",
        "beforeSubmitPrompt" => "UserPromptSubmit",
        "preToolUse" => "PreToolUse",
        "postToolUse" => "PostToolUse",
        // The call never ran, so it says nothing of a test.
        "postToolUseFailure" if *payload.field("failure_type") == "permission_denied" => {
            return Some(Step::Done {
                call: ToolCall::new(&payload.tool_use_id, "", Operation::Unknown),
                outcome: Outcome::new(1, ""),
            });
        }
        "postToolUseFailure" => "PostToolUseFailure",
        // Abide does not hook this, but an older Cursor has nothing else before a command.
        "beforeShellExecution" => {
            let command = payload.text("command")?;
            let call = ToolCall::shell(fingerprint(command), command);
            return Some(Step::Call {
                call: call.in_dialect(dialect::of_system(payload.cwd.as_deref())),
            });
        }
        // A subagent's calls are not told from the main agent's, which answers for them.
        RESPONSE | "subagentStart" | "subagentStop" => return Some(Step::Notification),
        // An agent that the user has interrupted is not sent back. The next turn takes its work over.
        "stop" if payload.text("status").is_some_and(|it| it != "completed") => return None,
        "stop" => "Stop",
        "sessionEnd" => "SessionEnd",
        _ => return None,
    };
    payload.duration_ms = payload.field("duration").as_f64();
    payload.step(event, &Tools)
}

struct Tools;

impl Contents for Tools {
    fn prompt(&self, payload: &mut Payload) -> Step {
        wire::prompt(payload.prompt.as_deref().unwrap_or_default())
    }

    fn call(&self, payload: &mut Payload) -> ToolCall {
        let (tool, mut input) = (
            payload.tool_name.as_str(),
            opened(payload.tool_input.take()),
        );
        let file = |input: &mut Value| {
            let keys = ["file_path", "path", "target_file"];
            keys.iter()
                .find_map(|key| take(input, key))
                .map(|it| path(&it))
        };
        let edit = |file: FileEdit| Operation::Edit { files: vec![file] };
        let operation = match tool {
            "Shell" => take(&mut input, "command").map(|command| Operation::Shell { command }),
            "Write" | "Edit" | "StrReplace" => file(&mut input).map(|path| {
                let old = take(&mut input, "old_string");
                edit(build!(FileEdit {
                    path,
                    after: take(&mut input, "content").or_else(|| take(&mut input, "contents")),
                    replacements: old
                        .zip(take(&mut input, "new_string"))
                        .into_iter()
                        .collect(),
                }))
            }),
            "Delete" => file(&mut input).map(|path| edit(FileEdit::delete(path))),
            "Read" | "Grep" => Some(Operation::Read {
                paths: file(&mut input).into_iter().collect(),
            }),
            "Task" => Some(Operation::Delegate),
            _ => READING_TOOLS
                .contains(&tool)
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        let mut operation = operation.unwrap_or_default();
        // Its docs do not say whether the text of a `Write` is the whole file.
        if payload.hook_event_name != "preToolUse" {
            apply_patch::leave_to_disk(&mut operation);
        }
        ToolCall::new(&payload.tool_use_id, tool, operation)
            .in_dialect(dialect::of_system(payload.cwd.as_deref()))
            .with_input(input)
    }

    fn success(&self, payload: &mut Payload) -> Outcome {
        let duration_ms = payload.duration();
        if payload.tool_name != "Shell" {
            return build!(Outcome {
                status: Some(0),
                duration_ms
            });
        }
        let result = opened(payload.own.remove("tool_output").unwrap_or_default());
        let streams = [
            &result,
            &result["stdout"],
            &result["output"],
            &result["stderr"],
        ];
        let streams = streams.into_iter().filter_map(Value::as_str);
        build!(Outcome {
            status: result["exitCode"]
                .as_i64()
                .and_then(|it| it.try_into().ok()),
            output: streams
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join("\n"),
            duration_ms,
        })
    }

    fn failure(&self, payload: &mut Payload) -> Outcome {
        let was_ended =
            *payload.field("failure_type") == "timeout" || *payload.field("is_interrupt") == true;
        build!(Outcome {
            status: Some(if was_ended { KILLED } else { 1 }),
            output: payload.text("error_message").unwrap_or_default().into(),
            duration_ms: payload.duration(),
        })
    }
}

/// A tool's result, and an MCP tool's input, come as JSON inside a string.
fn opened(value: Value) -> Value {
    let inner = value
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok());
    inner.filter(Value::is_object).unwrap_or(value)
}

/// On Windows it writes some paths as in a URI: `/c:/code`.
fn path(text: &str) -> PathBuf {
    let bare = text.strip_prefix('/').filter(|it| is_windows_path(it));
    bare.unwrap_or(text).into()
}
