//! Checks that another program decides.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A typed question to a decision model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelCheck {
    /// What the model is asked about a change.
    pub question: Question,
    /// A linter rule that covers part of the same ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overlaps: Option<Value>,
    /// What the model needs to see beside the diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<Value>,
}

impl ModelCheck {
    /// A yes-or-no question, to which "yes" means that the rule is broken.
    pub fn asking(instructions: impl Into<String>) -> Self {
        Self { question: Question::Boolean { instructions: instructions.into(), criteria: None }, ..Self::default() }
    }
}

/// A question whose answer gives the probability that a rule is broken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Question {
    /// Yes or no; yes means broken.
    Boolean {
        /// The question.
        instructions: String,
        /// What `true` and `false` stand for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        criteria: Option<Map<String, Value>>,
    },
    /// One of several named answers.
    Choice {
        /// The question.
        instructions: String,
        /// Each answer's description, by name.
        criteria: Map<String, Value>,
        /// The answers that mean broken.
        violating: Vec<String>,
    },
    /// A level on a scale.
    Score {
        /// The question.
        instructions: String,
        /// The levels, from best to worst.
        criteria: Vec<String>,
        /// The index of the first level that means broken.
        violating_from: usize,
    },
}

impl Default for Question {
    fn default() -> Self {
        Self::Boolean { instructions: String::new(), criteria: None }
    }
}

/// A rule that belongs to a linter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct LintCheck {
    /// How a linter could check the rule, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub how: Option<String>,
    /// A hint from a version 1 rubric. It is never run: these are loose JavaScript expressions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// The linter rule that covers this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlaps: Option<Value>,
}
