//! Each host's latest calls: to judge an event once where Abide is installed twice, and to tell when a host last called.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use abide_core::text::fingerprint;

/// A twin call comes at once, so only the calls that run in parallel lie between the two.
const MAX_CALLS: usize = 64;

/// Where the hook that makes a call is registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Route {
    Personal,
    Project,
    Plugin,
}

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

    /// Notes a call, and tells whether the host has just made it by another route too.
    ///
    /// The same payload by the same route is a new event: an agent may stop twice with the same words.
    /// A route that `is_borrowed` from another host is not the host's own of that kind.
    pub(super) fn is_twin(
        &self,
        host: &str,
        (route, is_borrowed): (Route, bool),
        payload: &[u8],
    ) -> bool {
        if route != Route::Personal {
            let _ = self.keep();
        }
        let digit = char::from(b'0' + route as u8 + if is_borrowed { 5 } else { 0 });
        self.note(host, digit, payload).unwrap_or(false)
    }

    /// Each line is an event: a digit for each route by which it has come, and its payload's fingerprint.
    fn note(&self, host: &str, digit: char, payload: &[u8]) -> io::Result<bool> {
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.folder.join(host))?;
        let name = fingerprint(payload);
        file.lock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut calls: Vec<&str> = text.lines().collect();
        let first = calls.iter().position(|call| {
            call.split_once(' ')
                .is_some_and(|(routes, event)| event == name && !routes.contains(digit))
        });
        let own = match first {
            Some(first) => format!("{digit}{}", calls[first]),
            None => format!("{digit} {name}"),
        };
        match first {
            Some(first) => calls[first] = &own,
            None => calls.push(&own),
        }
        let text = calls[calls.len().saturating_sub(MAX_CALLS)..].join("\n");
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        if text.len() < bytes.len() {
            file.set_len(text.len() as u64)?;
        }
        Ok(first.is_some())
    }
}
