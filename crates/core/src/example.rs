//! Cases that a rule must fire on, or pass.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Cases that pin down what a rule means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Examples {
    /// Each of these breaks the rule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fire: Vec<Example>,
    /// None of these does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pass: Vec<Example>,
}

/// A shell line, or a change to one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Example {
    /// The shell line. For an `evidence` check, it is run after the change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// What it prints; with no command, the agent's last message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The branch that is checked out while it runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The changed file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Its old text; absent for a new file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// Its new text; absent for a deleted file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Other files that change in the same turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<String>,
}
