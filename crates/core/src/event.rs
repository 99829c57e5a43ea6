use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Band, Moment, Usage, Verdict, is_default};

/// One line of `events.jsonl`. Which fields are present depends on the kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// When, in RFC 3339.
    pub at: String,
    /// The moment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Moment>,
    /// The host's id of the session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// The host's id of the turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt_id: Option<String>,
    /// The files concerned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<String>>,
    /// How many rules were judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<usize>,
    /// The rules that were skipped, lifted, escalated or advised. In a check, those that it did not judge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rule_ids: Vec<String>,
    /// How long the check took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<f64>,
    /// How much of that was the model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_latency_ms: Option<f64>,
    /// What a model was paid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub usage: Usage,
    /// The verdicts. An exact rule that was kept has none here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdicts: Option<Vec<Verdict>>,
    /// The verdicts that were dropped or softened before the decision, each with the reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub softened: Vec<Softened>,
    /// Whether the agent was refused or sent back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked: Option<bool>,
    /// Why a check was skipped, a rule lifted or a compile needed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What `abide rule` did: `off`, `on`, `weaken`, `force`, `include`, `exclude`, `wrong` or `reset`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mend: Option<String>,
    /// An error's kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// An error's text, or the note with which the user refused a call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The instruction files that are new or changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sources: Option<Vec<String>>,
}

/// Why a broken rule did not hold up the agent. It quotes no source text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Softened {
    /// The rule.
    pub rule_id: String,
    /// The file, relative to the repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in the new text, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The name of the stage that decided, such as `moved` or `lifted`.
    pub stage: String,
    /// Its reason, in words.
    pub reason: String,
    /// Who was still told: nobody, or the user.
    pub band: Band,
}

/// What an event records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EventKind {
    /// Rules were judged.
    #[default]
    Check,
    /// A check did not run.
    Skip,
    /// Something failed.
    Error,
    /// The instruction files differ from the rubric's.
    CompileNeeded,
    /// A rule was lifted, or the agent objected to it.
    Override,
    /// The agent was let go with a rule still broken, and the user told.
    Escalation,
    /// A trigger put a rule before the agent.
    Reminder,
    /// A call that needs approval ran, by a person's answer or a grant in a permissions file.
    Allowed,
    /// A call that needs approval was refused.
    Refused,
    /// The agent was shown a rule as advice.
    Advice,
    /// By the end of the turn, the lines beside which the agent was advised had changed.
    Heeded,
    /// The user changed a rule with `abide rule`.
    RuleChanged,
}
