//! What only Codex's transcript tells a hook.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::tail;

/// The first line also holds the model's instructions.
const MAX_FIRST_LINE: u64 = 1 << 20;

#[derive(Deserialize)]
struct Line {
    payload: Payload,
}

#[derive(Deserialize)]
struct Payload {
    #[serde(default)]
    source: Value,
    item: Option<Item>,
}

#[derive(Deserialize)]
struct Item {
    id: String,
    exit_code: Option<i32>,
}

/// Whether the session was started in the terminal interface or an editor.
pub(super) fn is_interactive(transcript: &Path) -> bool {
    let mut first = Vec::new();
    let read = tail::open(transcript)
        .map(|file| BufReader::new(file.take(MAX_FIRST_LINE)).read_until(b'\n', &mut first));
    let line = read.and_then(|_| serde_json::from_slice::<Line>(&first).ok());
    line.is_some_and(|line| matches!(line.payload.source.as_str(), Some("cli" | "vscode")))
}

/// The status with which the command of `call` ended.
pub(super) fn exit_status(transcript: &Path, call: &str) -> Option<i32> {
    tail::search(transcript, |tail| {
        let lines = tail.rsplit('\n').filter(|line| line.contains(call));
        let mut items =
            lines.filter_map(|line| serde_json::from_str::<Line>(line).ok()?.payload.item);
        items.find(|item| item.id == call)?.exit_code
    })
}
