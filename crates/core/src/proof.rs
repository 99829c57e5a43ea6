//! What is stored of a check's proof. Only the outcome is, so that nothing replays history later.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Enforcement, is_default};

/// Why a check only advises, or what stood against one that blocks all the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Proof {
    /// The step that it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed: Option<ProofStep>,
    /// The cause, for the user.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cause: String,
    /// The force that its reader gave it.
    #[serde(skip_serializing_if = "is_default")]
    pub wanted: Enforcement,
    /// How often accepted commits broke it, if that is often.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<HistoryRate>,
}

/// What a check must get through before it may block.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ProofStep {
    /// It can be run at all.
    Form,
    /// Its examples come out as they say.
    Examples,
    /// The repository's files do not contradict it.
    Tree,
    /// It refuses nothing that the instructions hold up as right, and no everyday work.
    Instructions,
    /// It would not have stopped many accepted commits.
    History,
    /// A model that read its lines found the same rule there.
    Reader,
    /// Its passage still says what was read.
    Passage,
}

/// How a check fared on the commits that were accepted since its line was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct HistoryRate {
    /// How many it would have stopped.
    pub stopped: usize,
    /// How many there were.
    pub commits: usize,
}

impl std::fmt::Display for HistoryRate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "it would have stopped {} of {} accepted commits",
            self.stopped, self.commits
        )
    }
}
