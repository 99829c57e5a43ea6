//! `~/.codex/sessions/Y/M/D/rollout-*.jsonl`.

use abide_core::{Action, FileEdit, Operation, Outcome, Step, ToolCall, build};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::prompt::is_users;
use crate::transcript::{Log, Reader, from_parts};
use crate::wire::{take, text_of};
use crate::{apply_patch, patch};

/// What the model is told of a call that did not run or changed nothing.
const REFUSALS: &[&str] = &["verification failed", "rejected", "blocked by", "aborted"];

/// What ran is recorded as completed items. Older versions recorded only what the model asked for.
#[derive(Default)]
pub(super) struct Lines {
    asked: Vec<Action>,
    has_items: bool,
}

impl Reader for Lines {
    fn take(&mut self, mut line: Value, log: &mut Log) {
        let mut payload = line["payload"].take();
        match (line["type"].as_str(), payload["type"].as_str()) {
            (Some("session_meta"), _) => {
                log.transcript.delegated = payload["source"].get("subagent").is_some();
                let session = take(&mut payload, "session_id").or_else(|| take(&mut payload, "id"));
                (log.transcript.session, log.cwd) = (
                    session.unwrap_or_default(),
                    take(&mut payload, "cwd").map(Into::into),
                );
            }
            (Some("turn_context"), _) => {
                log.cwd = take(&mut payload, "cwd").map(Into::into).or(log.cwd.take())
            }
            (Some("event_msg"), Some("item_completed")) => {
                self.has_items = true;
                completed(payload["item"].take(), log);
            }
            (Some("response_item"), _) if !self.has_items => self.response_item(payload, log),
            _ => {}
        }
    }

    fn finish(&mut self, log: &mut Log) {
        if !self.has_items {
            log.transcript.actions = std::mem::take(&mut self.asked);
        }
    }
}

impl Lines {
    fn response_item(&mut self, mut item: Value, log: &Log) {
        let id = take(&mut item, "call_id").unwrap_or_default();
        let step = match item["type"].as_str().unwrap_or_default() {
            "message" if item["role"] == "user" => Some(prompt(text_of(&item["content"]), log)),
            "function_call" | "custom_tool_call" => asked_for(&mut item).map(|operation| {
                let status = matches!(operation, Operation::Edit { .. }).then_some(0);
                Step::Done {
                    call: build!(ToolCall { id, operation })
                        .in_dialect(crate::dialect::of_system(log.cwd.as_deref())),
                    outcome: build!(Outcome { status }),
                }
            }),
            "function_call_output" | "custom_tool_call_output" => {
                let output = text_of(&item["output"]);
                let refused = REFUSALS
                    .iter()
                    .any(|words| output.lines().next().is_some_and(|it| it.contains(words)));
                self.asked.pop_if(|last| {
                    refused && matches!(&last.step, Step::Done { call, .. } if call.id == id)
                });
                None
            }
            _ => None,
        };
        self.asked.extend(step.map(|step| log.action(step)));
    }
}

fn asked_for(item: &mut Value) -> Option<Operation> {
    let arguments: Value = serde_json::from_str(item["arguments"].as_str().unwrap_or("{}")).ok()?;
    let text = match item["name"].as_str()? {
        "apply_patch" => item["input"]
            .as_str()
            .or(arguments["input"].as_str())?
            .to_owned(),
        "exec_command" | "shell" | "shell_command" => {
            shell_line(arguments.get("cmd").or(arguments.get("command"))?)?
        }
        "spawn_agent" => return Some(Operation::Delegate),
        _ => return None,
    };
    if item["name"] != "apply_patch"
        && !text.starts_with("*** Begin")
        && apply_patch::in_shell(&text).is_none()
    {
        return Some(Operation::Shell { command: text });
    }
    let mut files = apply_patch::edits(&text).ok()?;
    files.iter_mut().for_each(from_parts);
    Some(Operation::Edit { files })
}

fn completed(mut item: Value, log: &mut Log) {
    let (id, mut status) = (take(&mut item, "id").unwrap_or_default(), Some(0));
    let operation = match item["type"].as_str().unwrap_or_default() {
        "UserMessage" => return log.push(prompt(text_of(&item["content"]), log)),
        "CommandExecution" if item["status"] != "declined" && item["source"] != "user_shell" => {
            status = item["exit_code"]
                .as_i64()
                .and_then(|code| code.try_into().ok());
            let Some(command) = shell_line(&item["command"]) else {
                return;
            };
            Operation::Shell { command }
        }
        "FileChange" if item["status"] == "completed" => {
            let changes = item["changes"].as_object().into_iter().flatten();
            Operation::Edit {
                files: changes
                    .filter_map(|(path, change)| file_edit(path, change))
                    .collect(),
            }
        }
        "CollabAgentToolCall" => Operation::Delegate,
        _ => return,
    };
    let outcome = build!(Outcome {
        status,
        output: take(&mut item, "aggregated_output").unwrap_or_default()
    });
    let mut action = log.action(Step::Done {
        call: build!(ToolCall { id, operation })
            .in_dialect(crate::dialect::of_system(log.cwd.as_deref())),
        outcome,
    });
    if let Some(folder) = item["cwd"]
        .as_str()
        .and_then(|address| address.strip_prefix("file://"))
    {
        action.cwd = Some(
            percent_decode_str(folder)
                .decode_utf8_lossy()
                .as_ref()
                .into(),
        );
    }
    log.transcript.actions.push(action);
}

/// The instruction files also arrive in the user's name.
fn prompt(text: String, log: &Log) -> Step {
    let typed = is_users(&text)
        && !log.transcript.delegated
        && !text.starts_with("# AGENTS.md instructions");
    if typed {
        Step::Prompt { text }
    } else {
        Step::Notification
    }
}

/// A line, or the last word of `["bash", "-c", line]` or `["apply_patch", patch]`.
fn shell_line(command: &Value) -> Option<String> {
    let words: Vec<&str> = command
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect();
    match words[..] {
        [] => command.as_str().map(String::from),
        [_, "-c" | "-lc", line] | [_, .., "-Command", line] | ["apply_patch", line] => {
            Some(line.to_owned())
        }
        _ => Some(
            words
                .iter()
                .map(|word| abide_core::text::shell_word(word))
                .collect::<Vec<_>>()
                .join(" "),
        ),
    }
}

fn file_edit(path: &str, change: &Value) -> Option<FileEdit> {
    let text = |key: &str| change[key].as_str().map(String::from);
    let (before, after) = match change["type"].as_str()? {
        "add" => (None, text("content")),
        "delete" => (text("content"), None),
        _ => patch::parts(change["unified_diff"].as_str()?)
            .map(|(before, after)| (Some(before), Some(after)))?,
    };
    let path = change["move_path"].as_str().unwrap_or(path).into();
    Some(build!(FileEdit {
        path,
        creates: before.is_none(),
        deletes: after.is_none(),
        before,
        after
    }))
}
