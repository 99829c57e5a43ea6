//! Other people's wire formats. Everything here translates, and nothing decides.
//!
//! A [`Host`] turns a hook's payload into an [`Action`] and a [`Decision`] into the reply that the host expects.
//! [`patch`] reads unified diffs, and [`published`] gives the JSON Schemas of Abide's own formats.
//!
//! ```
//! use abide_core::{Decision, Step};
//!
//! let host = abide_schema::host("claude").unwrap();
//! let payload = br#"{"session_id": "s", "hook_event_name": "UserPromptSubmit", "prompt": "Fix it."}"#;
//! let request = host.read(payload, &|_| None)?.unwrap();
//!
//! assert_eq!(request.action.step, Step::Prompt { text: "Fix it.".into() });
//! assert_eq!(host.reply(&request, &Decision::default()), None);
//! # Ok::<(), abide_schema::PayloadError>(())
//! ```

mod apply_patch;
mod claude;
mod codex;
pub mod embed;
mod gemini;
pub mod notebook;
mod opencode;
pub mod patch;
mod published;
mod settings;
pub mod transcript;
mod wire;

use std::path::{Path, PathBuf};

use abide_core::{Action, Decision};
pub use published::published;
pub use settings::{Form, Settings, Tolerance};

/// Every host that Abide hooks into.
pub const HOSTS: &[&dyn Host] = &[&claude::Claude, &codex::Codex, &gemini::Gemini, &opencode::OpenCode];

/// The host that `abide hook NAME` speaks to.
pub fn host(name: &str) -> Option<&'static dyn Host> {
    HOSTS.iter().copied().find(|host| host.name() == name)
}

/// Looks up a variable of the hook's environment.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A coding agent's side of the hooks.
pub trait Host: Sync {
    /// The name on the command line, which is also that of the host's program.
    fn name(&self) -> &'static str;

    /// The name for people.
    fn title(&self) -> &'static str;

    /// Reads one payload. `None` for an event that is nothing to Abide: hosts add new ones.
    fn read(&self, payload: &[u8], environment: Environment) -> Result<Option<Request>, PayloadError>;

    /// What to print. `None` prints nothing: an "allow" would widen the host's permissions.
    fn reply(&self, request: &Request, decision: &Decision) -> Option<String>;

    /// Where the hooks are registered, and how.
    fn settings(&self) -> Settings;

    /// The arguments that make the host carry out `task` with nobody watching. It may edit files and run `abide`.
    fn headless(&self, task: &str) -> Vec<String>;

    /// The payload that the host sends before it runs `command` in `folder`, for a self-test.
    fn probe(&self, command: &str, folder: &Path) -> String {
        wire::probe("PreToolUse", "Bash", command, folder)
    }

    /// Whether the host that started this process shows its interface in a terminal. Only a host that sets
    /// [`Request::is_askable_at_terminal`] need tell.
    fn is_at_terminal(&self) -> bool {
        false
    }

    /// The host's records of past sessions, if they can be read.
    fn transcripts(&self) -> Option<transcript::Transcripts> {
        None
    }
}

/// One payload, understood.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// What happens.
    pub action: Action,
    /// The host's name for the event.
    pub event: String,
    /// The folder in which the session was started, if the host tells.
    pub project: Option<PathBuf>,
    /// What happens together with `action` and has no event of its own, such as a patch inside a shell line.
    pub carried: Option<Action>,
    /// Why a part of the payload was not understood, for the log.
    pub unread: Option<String>,
    /// The host can put a question if it runs in a terminal, which its payload does not tell.
    pub is_askable_at_terminal: bool,
}

/// Why a payload could not be read.
#[derive(Debug, thiserror::Error)]
#[error("the hook's payload cannot be read: {0}")]
pub struct PayloadError(#[from] serde_json::Error);

/// `ABIDE_UNATTENDED` overrides a host's guess at whether a person is there.
fn attended(environment: Environment, guess: impl FnOnce() -> bool) -> bool {
    match environment("ABIDE_UNATTENDED").as_deref() {
        Some("0") => true,
        Some("1") => false,
        _ => guess(),
    }
}
