//! Each host's latest calls: to judge an event once where Abide is installed twice, and to tell when a host last called.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use abide_core::text::fingerprint;

/// A twin call comes at once, so only the calls that run in parallel lie between the two.
const MAX_CALLS: usize = 64;

/// The record of calls. It is kept only once Abide has been installed, so a hook that was set up by hand writes nothing.
#[derive(Debug)]
pub struct Calls {
    folder: PathBuf,
}

impl Calls {
    /// The record in the user's state folder.
    pub fn new(state: &Path) -> Self {
        Self {
            folder: state.join("calls"),
        }
    }

    /// Starts to keep the record.
    pub fn keep(&self) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)
    }

    /// When `host` last called.
    pub fn last(&self, host: &str) -> Option<SystemTime> {
        fs::metadata(self.folder.join(host)).ok()?.modified().ok()
    }

    /// Notes a call, and tells whether the host has just made it through its other settings file too.
    ///
    /// The same payload through the same file is a new event: an agent may stop twice with the same words.
    pub(super) fn is_twin(&self, host: &str, from_project: bool, payload: &[u8]) -> bool {
        if from_project {
            let _ = self.keep();
        }
        self.note(host, from_project, payload).unwrap_or(false)
    }

    fn note(&self, host: &str, from_project: bool, payload: &[u8]) -> io::Result<bool> {
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.folder.join(host))?;
        let name = fingerprint(payload);
        let [own, twin] =
            [from_project, !from_project].map(|side| format!("{} {name}", u8::from(side)));
        file.lock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut calls: Vec<&str> = text.lines().collect();
        let first = calls.iter().position(|call| *call == twin);
        match first {
            Some(first) => drop(calls.remove(first)),
            None => calls.push(&own),
        }
        let text = calls[calls.len().saturating_sub(MAX_CALLS)..].join("\n");
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)?;
        Ok(first.is_some())
    }
}
