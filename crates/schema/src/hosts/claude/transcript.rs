//! `~/.claude/projects/*/*.jsonl`.

use std::collections::HashMap;

use abide_core::{Operation, Step};
use serde_json::Value;

use super::payload::{Tools, prompt};
use crate::envelope::{Contents, Payload};
use crate::transcript::{Log, Reader, from_parts};
use crate::wire::{take, text_of};

#[derive(Default)]
pub(super) struct Lines {
    /// The calls that wait for their results, by id.
    pending: HashMap<String, Value>,
}

impl Reader for Lines {
    fn take(&mut self, mut line: Value, log: &mut Log) {
        if !matches!(line["type"].as_str(), Some("user" | "assistant"))
            || !line["message"].is_object()
        {
            return;
        }
        log.cwd = take(&mut line, "cwd").map(Into::into).or(log.cwd.take());
        log.transcript.session = take(&mut line, "sessionId").unwrap_or_default();
        log.transcript.delegated = line["isSidechain"] == true;
        let content = line["message"]["content"].take();
        let said = text_of(&content);
        if line["type"] == "user"
            && line["isMeta"] != true
            && line["isCompactSummary"] != true
            && !said.is_empty()
        {
            log.push(if log.transcript.delegated {
                Step::Notification
            } else {
                prompt(said)
            });
        }
        let Value::Array(blocks) = content else {
            return;
        };
        for mut block in blocks {
            if block["type"] == "tool_use" {
                self.pending
                    .insert(take(&mut block, "id").unwrap_or_default(), block);
            } else if let Some((id, call)) = block["tool_use_id"]
                .as_str()
                .and_then(|id| self.pending.remove_entry(id))
            {
                finish_call(id, call, &block, line["toolUseResult"].take(), log);
            }
        }
    }
}

fn finish_call(id: String, mut call: Value, result: &Value, response: Value, log: &mut Log) {
    let (failed, text) = (result["is_error"] == true, text_of(&result["content"]));
    // Any other error means that the call was refused, or changed nothing.
    if failed && !text.starts_with("Exit code ") {
        return;
    }
    let mut payload = Payload {
        tool_name: take(&mut call, "name").unwrap_or_default(),
        tool_use_id: id,
        tool_input: call["input"].take(),
        tool_response: response,
        error: text.into(),
        ..Payload::default()
    };
    let mut call = Tools.call(&mut payload);
    if let Operation::Edit { files } = &mut call.operation {
        files.iter_mut().for_each(from_parts);
    }
    log.done(
        call,
        if failed {
            Tools.failure(&mut payload)
        } else {
            Tools.success(&mut payload)
        },
    );
}
