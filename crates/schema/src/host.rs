//! All that Abide needs to know of a coding agent.

use std::path::Path;

use abide_core::Decision;
use abide_core::headless::{ChatRecipe, Headless, JudgeRecipe};

use crate::delivery::Delivery;
use crate::environment::Environment;
use crate::package::Package;
use crate::request::{PayloadError, Request};
use crate::settings::{Acceptance, Borrowing, Installed, InstructionFiles, Settings};
use crate::support::Support;
use crate::{transcript, wire};

/// A coding agent's side of the hooks.
pub trait Host: Sync {
    /// The name on the command line.
    fn name(&self) -> &'static str;

    /// The name of the host's program.
    fn program(&self) -> &'static str {
        self.name()
    }

    /// The name for people.
    fn title(&self) -> &'static str;

    /// What it lets Abide do, and which versions that was checked against.
    fn support(&self) -> Support;

    /// Reads one payload. `None` for an event that is nothing to Abide: hosts add new ones.
    fn read(
        &self,
        payload: &[u8],
        environment: Environment,
    ) -> Result<Option<Request>, PayloadError>;

    /// What to print. `None` prints nothing: an "allow" would widen the host's permissions.
    fn reply(&self, request: &Request, decision: &Decision) -> Option<String>;

    /// What becomes of the text in a reply.
    fn delivery(&self) -> Delivery {
        Delivery::default()
    }

    /// Where the hooks are registered, and how.
    fn settings(&self) -> Settings;

    /// The project's and the user's file of general settings, if the hooks are not in them. [`Settings::switch`] holds
    /// there too.
    fn other_settings(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    /// When it passes over a project's hooks, which it does without a word.
    fn project_advice(&self) -> Option<&'static str> {
        None
    }

    /// Another host whose hook entries it also runs.
    fn borrowing(&self) -> Option<Borrowing> {
        None
    }

    /// The instruction files that the host reads, beside `AGENTS.md` in the repository.
    fn instruction_files(&self) -> InstructionFiles;

    /// The arguments that make the host carry out `task` with nobody watching. It may edit files and run `abide`.
    fn task_arguments(&self, task: &str) -> Vec<String>;

    /// The payload that the host sends before it runs `command` in `folder`, for a self-test.
    fn probe(&self, command: &str, folder: &Path) -> String {
        wire::probe("PreToolUse", "Bash", command, folder)
    }

    /// How it is run as a reader of instruction files, if it can be.
    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        None
    }

    /// How it is run as a judge, if it can be. It is then one of the providers of `abide login`.
    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        None
    }

    /// What its own installer finds in Abide's repository, if it has one.
    fn package(&self) -> Option<Package> {
        None
    }

    /// Whether it will run the hooks that are installed, for a host that has the user accept them first.
    fn acceptance(&self, _installed: &Installed) -> Option<Acceptance> {
        None
    }

    /// Whether the variables that it gives to a command say that nobody is watching.
    fn is_unattended(&self, _environment: Environment) -> bool {
        false
    }

    /// Whether the host that started this process shows its interface in a terminal. Only a host that sets
    /// [`Request::is_askable_at_terminal`] need tell.
    fn is_at_terminal(&self) -> bool {
        false
    }

    /// The message that [`LastMessage::Recorded`](crate::LastMessage::Recorded) points to. With `stopped_at`, `None`
    /// until the host has written the transcript that far.
    fn recorded_message(&self, _transcript: &Path, _stopped_at: Option<&str>) -> Option<String> {
        None
    }

    /// Whether its agent can type into a command that still runs, with no hook for what it types.
    fn types_unseen(&self) -> bool {
        false
    }

    /// The host's records of past sessions, if they can be read.
    fn transcripts(&self) -> Option<transcript::Transcripts> {
        None
    }
}

impl dyn Host {
    /// The host as the judge crate runs it.
    pub fn headless(&self) -> Headless {
        Headless {
            name: self.name(),
            program: self.program(),
            title: self.title(),
            chat: self.chat(),
            judge: self.judge(),
        }
    }
}
