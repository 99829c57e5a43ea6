//! The engine reads no variable by itself. This is where the command hands them over.

use std::path::{Path, PathBuf};
use std::time::Duration;

use abide::{Engine, EngineBuilder};
use anyhow::anyhow;

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether a switch such as `ABIDE_OFF` is on.
pub fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| !["0", "false", "no", "off"].contains(&value.to_lowercase().as_str()))
}

/// The user's home directory.
pub fn home() -> Option<PathBuf> {
    std::env::home_dir()
}

/// `~/.abide`, or where `ABIDE_HOME` moves it.
pub fn state() -> Option<PathBuf> {
    std::env::var_os("ABIDE_HOME")
        .filter(|it| !it.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(home()?.join(".abide")))
}

/// How long the judges may take over a call or an edit.
pub fn edit_timeout() -> Duration {
    timeout("ABIDE_EDIT_CHECK_TIMEOUT_MS", 8)
}

/// How long the judges may take over a turn.
pub fn turn_timeout() -> Duration {
    timeout("ABIDE_TURN_CHECK_TIMEOUT_MS", 15)
}

/// How long a model may take over one request to read instruction files.
pub fn read_timeout() -> Duration {
    timeout("ABIDE_READ_TIMEOUT_MS", 900)
}

/// How long a call waits for `abide approvals`. A hook may wait twice, and must end before its host gives up on it.
pub fn approval_timeout() -> Duration {
    /// Limit (time): The wait for `abide approvals`, in seconds. The call is then refused.
    const LONGEST: u64 = 240;
    timeout("ABIDE_APPROVAL_TIMEOUT_MS", LONGEST).min(Duration::from_secs(LONGEST))
}

fn timeout(name: &str, default_seconds: u64) -> Duration {
    let milliseconds = variable(name).and_then(|value| value.trim().parse::<u32>().ok());
    milliseconds.map_or(Duration::from_secs(default_seconds), |it| Duration::from_millis(it.into()))
}

/// An engine for the repository around `directory`, with the user's settings.
pub fn builder(directory: &Path) -> EngineBuilder {
    let mut builder = Engine::builder().directory(directory).edit_timeout(edit_timeout()).turn_timeout(turn_timeout());
    builder = builder.environment(variable);
    if let Some(home) = home() {
        builder = builder.home(home);
    }
    if let Some(state) = state() {
        builder = builder.state(state);
    }
    if is_on("ABIDE_OBSERVE") { builder.observe() } else { builder }
}

/// The folder in which the command was started.
pub fn current_folder() -> anyhow::Result<PathBuf> {
    std::env::current_dir().map_err(|error| anyhow!("the current folder cannot be read: {error}"))
}

/// The engine for the repository around the current folder.
pub fn engine() -> anyhow::Result<Engine> {
    Ok(builder(&current_folder()?).build()?)
}

/// The same for work in bulk, whose many requests wait in line. A hook's deadlines hold only if the user set them.
pub fn patient_engine() -> anyhow::Result<Engine> {
    let (edit, turn) = (timeout("ABIDE_EDIT_CHECK_TIMEOUT_MS", 600), timeout("ABIDE_TURN_CHECK_TIMEOUT_MS", 600));
    Ok(builder(&current_folder()?).edit_timeout(edit).turn_timeout(turn).build()?)
}
