//! How hard a rule is held to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What breaking a rule leads to.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Enforcement {
    /// Only the user is told.
    Note = 0,
    /// The user must agree. For "ask first" and "unless the user asks".
    Ask = 1,
    /// A call is refused; an edit must be repaired.
    #[default]
    Block = 2,
    /// The agent is shown the rule and decides for itself. For hedged rules, and for checks that are not proved.
    Advise = -1,
}

impl Enforcement {
    /// Whether a breach holds the agent up.
    pub fn interrupts(self) -> bool {
        self >= Self::Ask
    }
}

/// Whether a rule runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It runs.
    #[default]
    Active,
    /// Switched off: its verdicts sit in the middle on everything.
    Weak,
    /// Switched off: it fires on most changes.
    Noisy,
    /// Switched off by the user.
    Disabled,
}
