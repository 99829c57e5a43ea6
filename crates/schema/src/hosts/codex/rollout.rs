//! What only Codex's transcript tells a hook.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

/// How much of a transcript's end is searched: first a little, then enough for a command with much output.
const TAILS: [u64; 2] = [64 << 10, 16 << 20];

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
    let read = open(transcript)
        .map(|file| BufReader::new(file.take(MAX_FIRST_LINE)).read_until(b'\n', &mut first));
    let line = read.and_then(|_| serde_json::from_slice::<Line>(&first).ok());
    line.is_some_and(|line| matches!(line.payload.source.as_str(), Some("cli" | "vscode")))
}

/// The status with which the command of `call` ended.
pub(super) fn exit_status(transcript: &Path, call: &str) -> Option<i32> {
    let mut file = open(transcript)?;
    let size = file.metadata().ok()?.len();
    TAILS.into_iter().find_map(|length| {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(size.saturating_sub(length)))
            .ok()?;
        file.by_ref().take(length).read_to_end(&mut tail).ok()?;
        let tail = String::from_utf8_lossy(&tail);
        let lines = tail.rsplit('\n').filter(|line| line.contains(call));
        let mut items =
            lines.filter_map(|line| serde_json::from_str::<Line>(line).ok()?.payload.item);
        items.find(|item| item.id == call)?.exit_code
    })
}

/// Opening a FIFO would hang.
fn open(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}
