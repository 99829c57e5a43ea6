//! Where a host looks for hooks.

use std::path::{Path, PathBuf};

use crate::Environment;

/// A host's settings file and Abide's part in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The project's file, relative to the repository.
    pub file: &'static str,
    /// The user's own file, relative to their home.
    pub personal: &'static str,
    /// A variable that moves the user's own file, and the part of `personal` that it stands for.
    pub moved_by: (&'static str, &'static str),
    /// What Abide puts there.
    pub form: Form,
    /// What the user must still do, or should know, once the file is written.
    pub advice: Option<&'static str>,
}

impl Settings {
    /// The user's own file.
    pub fn personal_file(&self, home: &Path, environment: Environment) -> PathBuf {
        let (variable, replaced) = self.moved_by;
        let moved = environment(variable).filter(|folder| !folder.is_empty());
        match (moved, Path::new(self.personal).strip_prefix(replaced)) {
            (Some(folder), Ok(rest)) => Path::new(&folder).join(rest),
            _ => home.join(self.personal),
        }
    }
}

/// How a host is made to call Abide.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// One command for each event, under `hooks` in a JSON file that others also write to.
    Entries {
        /// The events to hook; the first is the session's start.
        events: &'static [&'static str],
        /// How long the host is to wait for a hook, in the host's unit. Abide's own deadline comes first.
        timeout: u32,
        /// What the host reads besides plain JSON in UTF-8.
        tolerates: Tolerance,
    },
    /// A file of Abide's own. Its line `const PROGRAM = "abide";` names the binary.
    Plugin(&'static str),
}

/// What a host reads besides plain JSON in UTF-8. None reads a trailing comma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tolerance {
    /// Nothing.
    Nothing,
    /// A byte order mark, and UTF-16.
    Encodings,
    /// Comments.
    Comments,
}
