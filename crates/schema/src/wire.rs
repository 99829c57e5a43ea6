//! What the hosts' formats have in common.

use std::path::Path;

use abide_core::{FileEdit, Outcome, Step, build};
use serde_json::{Value, json};

use crate::request::Request;

/// Limit (time): The timeout that `abide init` gives the host. The host then ends the hook.
///
/// Room for two waits on `abide approvals`: a host that gives up runs the call. Codex asks the user to accept a hook
/// again when this changes.
pub(crate) const TIMEOUT_SECONDS: u32 = 600;

/// The status of a command that its host ended, and gave none for. What it had printed by then is no pass.
pub(crate) const KILLED: i32 = 143;

/// Ends a send-back that the host hands to the next hook as a prompt, which must not start a new turn.
const SIGNATURE: &str = "(This message is from Abide's hook, not from the user.)";

/// Elements that a host may put before the user's words: what hooks have said, and its own reminders.
const PREFACES: [&str; 2] = ["hook_context", "system-reminder"];

/// After this line of a prompt, the host has put the files that the user named with `@`.
const ATTACHMENTS: &str = "--- Content from referenced files ---";

/// An answer to a call that is about to run.
pub(crate) fn permission(request: &Request, answer: &str, reason: &Option<String>) -> Value {
    json!({"hookSpecificOutput": {
        "hookEventName": request.event, "permissionDecision": answer, "permissionDecisionReason": reason,
    }})
}

/// Text for the model. At a stop there is none: it would send the agent back, or void the reply.
pub(crate) fn context(request: &Request, text: &Option<String>) -> Value {
    match text {
        Some(text) if !is_stop(request) => {
            json!({"hookSpecificOutput": {"hookEventName": request.event, "additionalContext": text}})
        }
        _ => Value::Null,
    }
}

/// A send-back that [`prompt`] will know again.
pub(crate) fn signed(reason: &str) -> String {
    format!("{reason}\n{SIGNATURE}")
}

pub(crate) fn signed_block(reason: &str) -> Value {
    json!({"decision": "block", "reason": signed(reason)})
}

/// The user's words in a prompt, if it has any.
pub(crate) fn prompt(mut text: &str) -> Step {
    while let Some((_, rest)) = PREFACES.iter().find_map(|name| {
        let inner = text.strip_prefix(&format!("<{name}>"))?;
        inner.split_once(&format!("</{name}>"))
    }) {
        text = rest.trim_start();
    }
    if let Some((typed, _)) = text.split_once(ATTACHMENTS) {
        text = typed.trim_end();
    }
    if text.trim().is_empty() || text.contains(SIGNATURE) {
        Step::Notification
    } else {
        Step::Prompt { text: text.into() }
    }
}

/// The text of the first element of this name in a host's notification.
pub(crate) fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    rest.split_once('<').map(|(inner, _)| inner)
}

pub(crate) fn background_end(call: &str, status: Option<i32>) -> Step {
    Step::BackgroundEnd {
        call: call.to_owned(),
        outcome: build!(Outcome { status }),
    }
}

/// An edit by a tool of Gemini CLI's kind, whose response shows the file's whole texts.
pub(crate) fn shown_edit(
    input: &mut Value,
    response: &mut Value,
    creates: bool,
) -> Option<FileEdit> {
    let shown = &mut response
        .get_mut("returnDisplay")
        .map(Value::take)
        .unwrap_or_default();
    Some(build!(FileEdit {
        path: take(shown, "filePath")
            .or_else(|| take(input, "file_path"))
            .or_else(|| take(input, "notebook_path"))?
            .into(),
        creates,
        before: take(shown, "originalContent").filter(|_| !creates),
        after: take(shown, "newContent").or_else(|| take(input, "content")),
        replacements: take(input, "old_string")
            .zip(take(input, "new_string"))
            .into_iter()
            .collect(),
    }))
}

pub(crate) fn is_stop(request: &Request) -> bool {
    matches!(request.action.step, Step::Stop { .. })
}

/// The reply as it is printed, with the note for the user.
pub(crate) fn with_note(mut reply: Value, note: &Option<String>) -> Option<String> {
    if let Some(note) = note {
        reply["systemMessage"] = json!(note);
    }
    (!reply.is_null()).then(|| reply.to_string())
}

pub(crate) fn probe(event: &str, tool: &str, command: &str, folder: &Path) -> String {
    let (cwd, input) = (folder.to_string_lossy(), json!({"command": command}));
    json!({"session_id": "probe", "cwd": cwd, "hook_event_name": event, "tool_name": tool, "tool_input": input})
        .to_string()
}

/// Moves a string out of an object, since it may hold a whole file.
pub(crate) fn take(object: &mut Value, key: &str) -> Option<String> {
    match object.get_mut(key)?.take() {
        Value::String(text) => Some(text),
        _ => None,
    }
}

/// The texts of a message's content, which is a string or a list of parts.
pub(crate) fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts
            .iter()
            .filter_map(|part| part["text"].as_str())
            .collect::<Vec<_>>()
            .join("\n"),
        _ => String::new(),
    }
}
