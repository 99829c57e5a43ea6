//! Where a host looks for hooks and for instructions.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::environment::Environment;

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
    /// A JSON pointer into these files, and the value there that switches all hooks off.
    pub switch: Option<(&'static str, bool)>,
    /// What Abide puts there.
    pub form: Form,
    /// What the user must still do, or should know, once the file is written.
    pub advice: Option<&'static str>,
}

impl Settings {
    /// How the entries are laid out, if there are any.
    pub fn layout(&self) -> Layout {
        match self.form {
            Form::Entries { layout, .. } => layout,
            _ => Layout::default(),
        }
    }

    /// The user's own file.
    pub fn personal_file(&self, home: &Path, environment: Environment) -> PathBuf {
        let moved = environment(self.moved_by.0).filter(|folder| !folder.is_empty());
        self.locate(self.personal, home, moved.as_deref().map(Path::new))
    }

    /// Where the host keeps what is usually at `path` below `home`, if its variable is set to `moved`.
    pub fn locate(&self, path: &str, home: &Path, moved: Option<&Path>) -> PathBuf {
        match (moved, Path::new(path).strip_prefix(self.moved_by.1)) {
            (Some(folder), Ok(rest)) if rest.as_os_str().is_empty() => folder.to_owned(),
            (Some(folder), Ok(rest)) => folder.join(rest),
            _ => home.join(path),
        }
    }
}

/// The instruction files that a host reads.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct InstructionFiles {
    /// Files that speak for the folder that they are in.
    pub names: &'static [&'static str],
    /// The same, but for one user alone.
    pub personal: &'static [&'static str],
    /// Files and folders that speak for the folder above them, with the ending of the files in such a folder.
    pub places: &'static [(&'static str, &'static str)],
    /// Folders below `places` that hold no rules.
    pub except: &'static [&'static str],
    /// Files that it also reads in each folder above the repository.
    pub above: &'static [&'static str],
    /// Its own folder, relative to the user's home. [`Settings::moved_by`] moves it too.
    pub folder: &'static str,
    /// The files there. `rules/` stands for the Markdown files below it, and `a|b` for the first that exists.
    pub global: &'static [&'static str],
}

/// One hook of Abide's in a settings file.
pub struct Entry<'a> {
    /// The host's name for the event.
    pub event: &'a str,
    /// Its group's place in the event's list, and its own in the group. A flat list has no groups, and only the first counts.
    pub position: (usize, usize),
    /// The hook as it is written.
    pub hook: &'a Value,
}

/// Abide's hooks in one of a host's settings files.
pub struct Installed<'a> {
    /// That file.
    pub file: &'a Path,
    /// The hooks in it.
    pub entries: &'a [Entry<'a>],
    /// Reads the file of this name beside the user's own settings.
    pub read_personal: &'a dyn Fn(&str) -> Option<String>,
}

/// Whether a host will run the hooks that are installed. A `fix` says what the user can do.
pub enum Acceptance {
    /// It runs them all.
    Accepted,
    /// It runs none.
    Off {
        /// Why not.
        cause: &'static str,
        /// What switches them on.
        fix: &'static str,
    },
    /// The user has not accepted some.
    Skipped {
        /// Their events.
        events: Vec<String>,
        /// How they are accepted.
        fix: &'static str,
    },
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
        /// What runs a command on Windows.
        on_windows: WindowsShell,
        /// How the file differs from Claude Code's.
        layout: Layout,
    },
    /// A file of Abide's own. Its line `const PROGRAM = "abide";` names the binary, and `const HOST = "opencode";`
    /// the host, where several load the same file.
    Plugin(&'static str),
}

/// How a file of hook entries differs from Claude Code's.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Layout {
    /// An event's list holds the hooks themselves, not groups of them.
    pub is_flat: bool,
    /// The version of its format, beside `hooks`.
    pub version: Option<Version>,
    /// A hook's key that says whether its line is for `bash` or `powershell`.
    pub shell_key: Option<&'static str>,
    /// An event, and its hook's key that `null` frees of the host's limit on sending back. Abide has its own.
    pub unlimited: Option<(&'static str, &'static str)>,
}

/// The version of a settings file's format.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Version {
    /// Its key.
    pub key: &'static str,
    /// Its value.
    pub number: u32,
    /// It is also added to a file that has other settings.
    pub is_required: bool,
}

impl Version {
    pub(crate) const fn required(key: &'static str, number: u32) -> Self {
        Self {
            key,
            number,
            is_required: true,
        }
    }

    pub(crate) const fn for_new_files(key: &'static str, number: u32) -> Self {
        Self {
            is_required: false,
            ..Self::required(key, number)
        }
    }
}

/// A host's habit of also running the hook entries of another.
#[derive(Clone, Copy)]
pub struct Borrowing {
    /// The name of that other host.
    pub owner: &'static str,
    /// Whether a payload is the borrower's, by which keys it has and by the hook's variables.
    pub is_sender: fn(HasKey, Environment) -> bool,
}

type HasKey<'a> = &'a dyn Fn(&str) -> bool;

/// What runs a hook's command on Windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowsShell {
    /// Git's Bash, which reads the same lines as elsewhere.
    Bash,
    /// PowerShell.
    PowerShell {
        /// A hook's key for the command that takes the place of `command` there.
        key: Option<&'static str>,
    },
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
