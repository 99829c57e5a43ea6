//! What any headless run of a coding agent needs. Each host's own part comes as a recipe.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, io};

use abide_core::headless::{Job, Printed, Run};
use regex::Regex;
use serde_json::Value;
use tempfile::TempDir;

use crate::process::Output;

/// The temporary folders of one request.
pub(super) struct Scratch {
    outer: TempDir,
    /// The host runs here, where it finds no repository's instructions or settings.
    empty: PathBuf,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let outer = builder.prefix("abide-").tempdir()?;
        let empty = outer.path().join("empty");
        fs::create_dir(&empty)?;
        Ok(Self { outer, empty })
    }

    pub fn path(&self) -> &Path {
        self.outer.path()
    }

    pub fn job<'a>(&'a self, role: &'a str, text: &'a str, setup: &'a [Printed]) -> Job<'a> {
        Job {
            role,
            text,
            folder: &self.empty,
            scratch: self.path(),
            setup,
        }
    }

    pub fn command(&self, program: &str, run: &Run) -> Command {
        let mut command = crate::process::command_for(program);
        // OpenCode believes `PWD` rather than its working directory.
        command
            .args(&run.arguments)
            .current_dir(&self.empty)
            .env("PWD", &self.empty);
        // Hooks that an administrator imposes cannot be switched off, and one of them may be ours.
        command.env("ABIDE_OFF", "1");
        for (name, value) in &run.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }
}

pub(super) fn printed(output: Output) -> Printed {
    Printed {
        complaint: output.complaint(),
        last_words: last_words(&output),
        stdout: output.stdout,
    }
}

/// What a program printed as lines of JSON.
pub(super) fn events(stdout: &str) -> Vec<Value> {
    let lines = stdout
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    // With `verbose` in its settings, Claude Code prints all of its messages as one list.
    lines
        .flat_map(|it| {
            if let Value::Array(all) = it {
                all
            } else {
                vec![it]
            }
        })
        .collect()
}

/// Warnings come before the cause of a failure, and a stack trace or advice after it.
pub(super) fn last_words(output: &Output) -> String {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("the pattern is valid"));
    let plain = COLOUR.replace_all(&output.stderr, "");
    let lines: Vec<&str> = plain
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let is_error = |line: &&str| !line.starts_with(' ') && line.to_lowercase().contains("error");
    let last = lines
        .len()
        .checked_sub(1)
        .filter(|_| output.status.is_some_and(|status| status != 0));
    let Some(start) = lines.iter().rposition(is_error).or(last) else {
        return String::new();
    };
    let words = lines[start..]
        .iter()
        .take_while(|line| !line.starts_with("    at "))
        .copied();
    let words = words.collect::<Vec<_>>().join(" ");
    // In OpenCode's log, the message is the last of many fields.
    words
        .rsplit("error.error=")
        .next()
        .unwrap_or_default()
        .trim_matches('"')
        .to_owned()
}
