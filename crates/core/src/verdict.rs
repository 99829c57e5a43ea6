use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Failure, Usage};

/// A judge's answer on one rule, at one place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verdict {
    /// The rule.
    pub rule_id: String,
    /// That the rule is broken. An exact check gives 1 or 0.
    pub probability: f64,
    /// Who is told. The engine sets it from the probability, but a judge's own `Flag` is never raised.
    pub band: Band,
    /// In a session, the agent is shown the rule beside the line and decides for itself. The band is then `flag`.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub advice: bool,
    /// A model's own answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<serde_json::Value>,
    /// The file, relative to the repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in the new text, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The first character of the match in that line, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The character after the match's last one in that line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_column: Option<usize>,
    /// The id of the commit whose message breaks the rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The source line, or the command, that breaks the rule. It is never written to the event log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// What the excerpt does not show: "211 lines, the limit is 200".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// For a gate, what the agent is to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
}

impl Verdict {
    /// The rule is certainly broken.
    pub fn broken(rule_id: impl Into<String>) -> Self {
        Self {
            rule_id: rule_id.into(),
            probability: 1.0,
            band: Band::Act,
            ..Self::default()
        }
    }

    /// The rule is certainly kept.
    pub fn clear(rule_id: impl Into<String>) -> Self {
        Self {
            rule_id: rule_id.into(),
            ..Self::default()
        }
    }

    /// The rule is broken with this probability, from which the engine sets the band.
    pub fn likely(rule_id: impl Into<String>, probability: f64) -> Self {
        Self {
            probability,
            ..Self::clear(rule_id)
        }
    }

    /// The same verdict at a line of a file. `excerpt` is that line's text.
    #[must_use]
    pub fn at(self, file: impl Into<String>, line: usize, excerpt: impl Into<String>) -> Self {
        Self {
            file: Some(file.into()),
            line: Some(line),
            excerpt: Some(excerpt.into()),
            ..self
        }
    }
}

/// Who is told of a verdict.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Band {
    /// Nobody.
    #[default]
    Clear,
    /// Only the user.
    Flag,
    /// The agent.
    Act,
}

/// A check that did not run. That is neither a pass nor a violation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unchecked {
    /// The rule; absent if no rule could be judged on the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_id: Option<String>,
    /// The file; absent if the rule could be judged on none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Why.
    pub reason: String,
    /// Present if something failed: the `code` of the `error` event.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

impl Unchecked {
    /// The reason of a question that is still to be asked.
    #[doc(hidden)]
    pub const PUT_OFF: &'static str = "it is put off to the end of the turn";

    /// A rule that was not judged.
    pub fn rule(id: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            rule_id: Some(id.into()),
            reason: reason.into(),
            ..Self::default()
        }
    }

    /// A file that was not judged.
    pub fn file(path: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            file: Some(path.into()),
            reason: reason.into(),
            ..Self::default()
        }
    }
}

/// All that a judge has to say about a subject.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Judgment {
    /// One for each place at which a rule is broken, or one clear verdict for a rule that is kept.
    pub verdicts: Vec<Verdict>,
    /// What could not be judged.
    pub unchecked: Vec<Unchecked>,
    /// What a model was paid.
    pub usage: Usage,
    /// How long a model was waited for, if one was asked.
    pub model_time: Option<std::time::Duration>,
}

impl Judgment {
    /// What was found, and what could not be judged.
    pub fn new(verdicts: Vec<Verdict>, unchecked: Vec<Unchecked>) -> Self {
        Self {
            verdicts,
            unchecked,
            ..Self::default()
        }
    }

    /// Adds another judge's findings.
    pub fn merge(&mut self, other: Self) {
        self.verdicts.extend(other.verdicts);
        self.unchecked.extend(other.unchecked);
        self.usage += other.usage;
        self.model_time = self.model_time.max(other.model_time);
    }
}
