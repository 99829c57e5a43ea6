//! `permissions.json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Prefix;
use crate::text::{parse_jsonc, shorten};
use crate::{Globs, is_default};

/// Limit (commands): A `permissions.json`. A larger one counts as unreadable, so calls need a person.
const MAX_BYTES: usize = 1 << 20;

/// The only names that `allow_tools` knows.
pub(super) const EDIT_FILE: &str = "edit_file";
pub(super) const WRITE_FILE: &str = "write_file";

/// Who may do what without asking. `{}` turns approvals on with their defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Permissions {
    /// What passes unasked while a person is there. The default is `ask`.
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Option<Mode>,
    /// `edit_file` lets the agent change files and `write_file` create them, also with nobody there.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_tools: Vec<String>,
    /// The first words of commands that run unasked. A prefix covers one command, not what is chained after it.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_commands: Vec<String>,
    /// Whether a change to an existing test that the user did not name asks. The default is true.
    #[serde(skip_serializing_if = "is_default")]
    pub protect_tests: Option<bool>,
    /// The only agents that may write, each with its globs. The main agent is `main`.
    #[serde(skip_serializing_if = "is_default")]
    pub writers: Option<BTreeMap<String, Globs>>,
    /// For a writer, a file in the repository whose existence stands for its lease.
    #[serde(skip_serializing_if = "is_default")]
    pub lock_files: BTreeMap<String, String>,
    /// What tools do that Abide does not know, by name. A name may end in `*`.
    #[serde(skip_serializing_if = "is_default")]
    pub tools: BTreeMap<String, Contract>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: BTreeMap<String, Value>,
}

impl Permissions {
    /// Reads a file's text; comments and trailing commas pass. The error names the place and the cause.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err("it is larger than 1 MiB".into());
        }
        let value = if text.trim().is_empty() {
            Value::Null
        } else {
            parse_jsonc(text)?
        };
        let Value::Object(keys) = value else {
            return Err("it must hold one JSON object; `{}` gives the defaults".into());
        };
        // Each key is tried alone, so that the error can name it.
        for (key, value) in &keys {
            let alone = Value::Object([(key.clone(), value.clone())].into_iter().collect());
            Self::deserialize(alone)
                .map_err(|error| format!("\"{key}\": {}", shorten(&error.to_string(), 200)))?;
        }
        let permissions =
            Self::deserialize(Value::Object(keys)).map_err(|error| error.to_string())?;
        let bad_glob = |(agent, globs): (&String, &Globs)| {
            Some(format!("\"writers\": {agent}: {}", globs.problem()?))
        };
        let problem = permissions.writers.iter().flatten().find_map(bad_glob);
        problem.map_or(Ok(permissions), Err)
    }

    /// Each setting that makes less ask, in words that complete "asks to".
    #[doc(hidden)]
    pub fn powers(&self) -> Vec<String> {
        let mode = self.mode.and_then(|mode| match mode {
            Mode::Ask => None,
            Mode::AcceptEdits => Some("let the agent edit unasked (mode accept-edits)".to_owned()),
            Mode::Auto => {
                Some("let the agent edit and run commands unasked (mode auto)".to_owned())
            }
        });
        let tools = self.allow_tools.iter().filter(|name| is_allowable(name));
        let tools = tools.map(|name| format!("allow {name}, also with nobody there"));
        let commands = self
            .allow_commands
            .iter()
            .map(|prefix| format!("run `{prefix}` unasked"));
        let tests =
            (self.protect_tests == Some(false)).then(|| "leave tests unprotected".to_owned());
        let contracts = self
            .tools
            .iter()
            .filter(|(_, contract)| **contract != Contract::Send);
        let contracts =
            contracts.map(|(name, contract)| format!("declare the tool {name} as \"{contract}\""));
        mode.into_iter()
            .chain(tools)
            .chain(commands)
            .chain(tests)
            .chain(contracts)
            .collect()
    }

    /// What the file holds that has no effect.
    #[doc(hidden)]
    pub fn ignored(&self) -> Vec<String> {
        let keys = self
            .unknown
            .keys()
            .filter(|key| !key.starts_with(['$', '/', '_']));
        let keys = keys.map(|key| format!("\"{key}\" is no setting, and is ignored"));
        let tools = self.allow_tools.iter().filter(|name| !is_allowable(name));
        let tools = tools.map(|name| {
            format!("\"{name}\" in allow_tools is ignored: only {EDIT_FILE} and {WRITE_FILE} count")
        });
        let prefixes = self
            .allow_commands
            .iter()
            .filter(|text| Prefix::parse(text).is_none());
        let prefixes = prefixes
            .map(|text| format!("`{text}` in allow_commands is ignored: it is not one command"));
        let locks = self.lock_files.keys().filter(|it| {
            !self
                .writers
                .as_ref()
                .is_some_and(|all| all.contains_key(*it))
        });
        let locks = locks.map(|agent| {
            format!("\"{agent}\" in lock_files is ignored: it is not among the writers")
        });
        keys.chain(tools).chain(prefixes).chain(locks).collect()
    }
}

fn is_allowable(name: &str) -> bool {
    [EDIT_FILE, WRITE_FILE].contains(&name)
}

/// What passes unasked while a person is there. Each mode includes the one before.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "ApprovalMode")]
#[non_exhaustive]
pub enum Mode {
    /// Only reads.
    #[default]
    Ask,
    /// Also edits in the repository.
    AcceptEdits,
    /// Everything but what always asks, such as a push or a send.
    Auto,
}

impl Mode {
    /// Switches `mode` on, or off if it is on. Switching auto off also switches accept-edits off.
    #[must_use]
    pub fn toggled(self, mode: Self) -> Self {
        if self >= mode { Self::Ask } else { mode }
    }
}

impl std::fmt::Display for Mode {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// What a tool does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Contract {
    /// It only reads, so it never asks.
    Read,
    /// It changes files in the repository.
    Edit,
    /// It runs code.
    Run,
    /// It changes something elsewhere. High risk.
    Remote,
    /// It sends mail or a message. High risk, and it always asks.
    Send,
}

impl std::fmt::Display for Contract {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}
