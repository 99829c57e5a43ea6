//! Git with an index of our own, so that the user's is never touched.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{anyhow, bail};
use tempfile::TempDir;

pub(super) struct Scratch {
    root: PathBuf,
    folder: TempDir,
}

impl Scratch {
    pub fn new(root: &Path) -> anyhow::Result<Self> {
        Ok(Self {
            root: root.to_owned(),
            folder: TempDir::new()?,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The output of a command. The error is git's own text.
    pub fn run(&self, arguments: &[&str], input: &[u8]) -> anyhow::Result<Vec<u8>> {
        let mut stdin = tempfile::tempfile_in(&self.folder)?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let output = Command::new("git")
            .arg("-C")
            .arg(&self.root)
            .args([
                "-c",
                "core.fsmonitor=false",
                "-c",
                "core.splitIndex=false",
                "-c",
                "core.quotePath=false",
            ])
            .args(arguments)
            .env("GIT_INDEX_FILE", self.folder.path().join("index"))
            .env("LC_ALL", "C")
            .env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE")
            .stdin(stdin)
            .output()
            .map_err(|error| anyhow!("git cannot be run: {error}"))?;
        if !output.status.success() {
            bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(output.stdout)
    }

    pub fn line(&self, arguments: &[&str]) -> anyhow::Result<String> {
        Ok(String::from_utf8_lossy(&self.run(arguments, b"")?)
            .trim_end_matches(['\r', '\n'])
            .to_owned())
    }
}

/// The output of a command with `-z`.
pub(super) fn fields(output: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(output)
        .split_terminator('\0')
        .map(String::from)
        .collect()
}
