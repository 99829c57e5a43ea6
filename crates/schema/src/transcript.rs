//! The records that hosts keep of past sessions, read as the actions that the hooks would have reported.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use abide_core::{Action, Outcome, Step, ToolCall, build};
use serde_json::Value;

/// Limit (commands): A line of a transcript, in `replay`. A longer one is counted as corrupt.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// Where a host keeps its transcripts, and how they are read.
#[derive(Clone, Copy, Debug)]
pub struct Transcripts {
    /// They are the `.jsonl` files below this folder, which stands beside the host's personal settings.
    pub folder: &'static str,
    pub(crate) reader: fn() -> Box<dyn Reader>,
}

/// One past session, or one subagent's part of it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Transcript {
    /// The session's id.
    pub session: String,
    /// It is a subagent's.
    pub delegated: bool,
    /// The prompts and the calls that really ran, each as a [`Step::Done`]. An edit holds its old and new text, or
    /// as much of them as was recorded.
    pub actions: Vec<Action>,
    /// How many lines could not be read.
    pub corrupt_lines: usize,
}

/// One host's format.
pub(crate) trait Reader {
    fn take(&mut self, line: Value, log: &mut Log);

    fn finish(&mut self, _log: &mut Log) {}
}

/// A transcript being read.
#[derive(Default)]
pub(crate) struct Log {
    pub transcript: Transcript,
    pub cwd: Option<PathBuf>,
}

impl Log {
    pub fn action(&self, step: Step) -> Action {
        build!(Action {
            session: self.transcript.session.clone(),
            cwd: self.cwd.clone(),
            step
        })
    }

    pub fn push(&mut self, step: Step) {
        self.transcript.actions.push(self.action(step));
    }

    pub fn done(&mut self, call: ToolCall, outcome: Outcome) {
        self.push(Step::Done { call, outcome });
    }
}

impl Transcripts {
    /// Reads one file. Stops early, with `None`, if the session was started in a folder that is not `wanted`.
    pub fn read(
        &self,
        mut input: impl BufRead,
        wanted: &dyn Fn(&Path) -> bool,
    ) -> io::Result<Option<Transcript>> {
        let (mut reader, mut log, mut line) = ((self.reader)(), Log::default(), Vec::new());
        while input
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)?
            > 0
        {
            if !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            let located = log.cwd.is_some();
            match serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line))
            {
                Ok(value @ Value::Object(_)) => reader.take(value, &mut log),
                _ => log.transcript.corrupt_lines += usize::from(!line.trim_ascii().is_empty()),
            }
            if !located && log.cwd.as_deref().is_some_and(|cwd| !wanted(cwd)) {
                return Ok(None);
            }
            line.clear();
        }
        reader.finish(&mut log);
        Ok(log.cwd.is_some().then_some(log.transcript))
    }
}

/// Gives an edit whose whole texts were not recorded the replaced parts in their place.
pub(crate) fn from_parts(file: &mut abide_core::FileEdit) {
    if file.before.is_none() && file.after.is_none() && !file.deletes {
        let (old, new): (Vec<_>, Vec<_>) =
            std::mem::take(&mut file.replacements).into_iter().unzip();
        (file.before, file.after) = (Some(old.join("\n")), Some(new.join("\n")));
    }
}
