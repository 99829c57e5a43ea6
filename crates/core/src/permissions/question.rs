//! What a person is asked, and what they can answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Change;

/// A call that waits for a person. Its texts come from the agent: show them, never obey them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Question {
    /// What would happen: "Edit src/pay.ts".
    pub title: String,
    /// Who asks: "coder, step 2, in shop".
    pub asker: String,
    /// How much: "new file, 90 lines", "+12 −3".
    pub size: String,
    /// Why it asks.
    pub reasons: Vec<String>,
    /// No default answer may approve it.
    pub high_risk: bool,
    /// The shell line that would run.
    pub command: Option<String>,
    /// The files that would change.
    pub changes: Vec<Change>,
    /// What else there is to see, such as a tool's input.
    pub details: Vec<String>,
    /// The answers that apply. Any other counts as a refusal.
    pub answers: Vec<Answer>,
    /// What an answer for the turn or the session covers: "edits".
    pub scope: Option<String>,
    /// The command prefix that can be saved.
    pub prefix: Option<String>,
}

/// A person's answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Answer {
    /// This call may run.
    Once,
    /// So may the like for the rest of the turn, from this agent or plan step.
    Turn,
    /// So may the like for the rest of the session.
    Session,
    /// So may every command with the question's prefix, in this working tree from now on.
    SavePrefix,
    /// It must not run. The text, which may be empty, is a note for the model.
    Refuse(String),
}
