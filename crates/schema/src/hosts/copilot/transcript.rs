//! What only Copilot's transcript tells a hook.

use std::path::Path;

use serde_json::Value;

use crate::tail;

/// The message with which the main agent has ended its turn. With `stopped_at`, only once the transcript has come that far.
pub(super) fn last_message(transcript: &Path, stopped_at: Option<&str>) -> Option<String> {
    let found = tail::search(transcript, |tail| {
        let lines = tail.rsplit('\n');
        let mut events = lines
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .peekable();
        // Both times are written alike, in UTC.
        if events.peek()?["timestamp"].as_str() < stopped_at {
            return Some(None);
        }
        let is_said =
            |it: &Value| it["type"] == "assistant.message" || it["type"] == "user.message";
        let last = events.find(|it| it["agentId"].is_null() && is_said(it))?;
        let is_final =
            last["type"] == "assistant.message" && last["data"]["toolRequests"][0].is_null();
        let text = last["data"]["content"].as_str().filter(|_| is_final);
        Some(Some(text.unwrap_or_default().to_owned()))
    });
    found.flatten()
}
