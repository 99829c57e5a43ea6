//! The JSON that an embedder in another language exchanges with the engine, where no core type already says it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use abide_core::{Access, Change, Moment, Rule, Unchecked, Usage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How an engine is set up. It reads nothing that it is not given here, the environment included.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// Work on the git repository that holds this folder, by its instruction files and its rubric.
    pub directory: Option<PathBuf>,
    /// Also apply the global instruction files in this home directory.
    pub home: Option<PathBuf>,
    /// Keep sessions and the global rubric in this folder, not in memory.
    pub state: Option<PathBuf>,
    /// Instruction texts by path. The path is the name by which their rules cite them, and gives their scope.
    pub instructions: BTreeMap<String, String>,
    /// A rubric (rubric.json), or the text of one.
    pub rubric: Option<Value>,
    /// Permissions (permissions.json), or the text of them. `{}` turns approvals on.
    pub permissions: Option<Value>,
    /// The variables that hold a model's settings. Without this key, nothing is ever sent.
    pub environment: Option<BTreeMap<String, String>>,
    /// Judge and log, but never refuse or send back.
    pub observe: bool,
    /// How long the judges may take over a call or an edit. The default is 8 seconds.
    pub edit_timeout_ms: Option<u32>,
    /// How long the judges may take over a whole turn. The default is 15 seconds.
    pub turn_timeout_ms: Option<u32>,
    /// How long the approver may take before the call is refused. The default is 4 minutes.
    pub approval_timeout_ms: Option<u32>,
    /// The types of check that go to the embedder's judge. The default is `["model"]`.
    pub judge_types: Option<Vec<String>>,
}

/// Some changes to be judged together, as one turn's work.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    /// The changes.
    pub changes: Vec<Change>,
    /// The request that they answer, for rules about it.
    pub task: Option<String>,
    /// `edit` applies only the rules that are judged after each edit, `turn` only those of the whole turn.
    pub only: Option<Moment>,
}

/// What the user can order.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Lift {
    /// Lifts a rule for the present turn, or between turns for the next one.
    ForTurn {
        /// Its id.
        rule: String,
    },
    /// Lifts a rule for the rest of the session.
    ForSession {
        /// Its id.
        rule: String,
    },
    /// Lifts all rules for a while.
    Pause {
        /// How long.
        seconds: u32,
    },
    /// Judges and logs, but never blocks, until further notice.
    Observe,
    /// Ends a pause or observing, and takes back the lifted rules.
    Resume,
}

/// What a judge is asked to decide.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Docket<'a> {
    /// The point in the agent's work.
    pub moment: Moment,
    /// The rules.
    pub rules: Vec<&'a Rule>,
    /// After an edit, the changed files that a rule covers; at the end of a turn, all of the turn's.
    pub changes: Vec<Diff<'a>>,
    /// Before a call, the files that it names. Later, changed files that are not text.
    pub touches: BTreeMap<&'a str, Vec<Access>>,
    /// The shell line, if there is one.
    pub command: Option<&'a str>,
    /// The user's request, if a rule is about it.
    pub task: Option<&'a str>,
    /// The end of the turn will judge these changes again, so a slow judge may wait for that.
    pub provisional: bool,
    /// The time that is left.
    pub timeout_ms: u64,
}

/// A change with the lines that it adds. Only those can break a rule.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diff<'a> {
    /// The change.
    #[serde(flatten)]
    pub change: &'a Change,
    /// The ids of the rules whose scope holds this file.
    pub rule_ids: Vec<&'a str>,
    /// Each added line after its number in the new text, from 1.
    pub added_lines: Vec<(usize, &'a str)>,
}

/// A judge's answer. A rule that it does not name is kept.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Judgment {
    /// One for each place at which a rule is or may be broken.
    pub findings: Vec<Finding>,
    /// What could not be judged.
    pub unchecked: Vec<Unchecked>,
    /// What a model was paid.
    pub usage: Usage,
}

/// A place at which a rule is or may be broken.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Finding {
    /// The rule.
    pub rule_id: String,
    /// That it is broken, from 0 to 1. The default is 1.
    pub probability: Option<f64>,
    /// The file, as the docket names it.
    pub file: Option<String>,
    /// The line in the new text, from 1.
    pub line: Option<usize>,
    /// What the line alone does not show.
    pub detail: Option<String>,
}
