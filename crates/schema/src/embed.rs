//! The JSON that an embedder in another language exchanges with the engine, where no core type already says it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use abide_core::{Access, Change, Moment, Problem, Rule, Unchecked, Usage, permissions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How an engine is set up. It reads nothing that it is not given here, the environment included.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// Work on the git repository that holds this folder, by its instruction files and its rubric.
    pub directory: Option<PathBuf>,
    /// The root to take if `directory` is in no repository and no folder above it has instructions.
    pub fallback_root: Option<PathBuf>,
    /// With no `directory`: the absolute path that the repository has where the agent works. No disk is read.
    pub virtual_root: Option<PathBuf>,
    /// Also apply the global instruction files in this home directory.
    pub home: Option<PathBuf>,
    /// Keep sessions and the global rubric in this folder, not in memory.
    pub state: Option<PathBuf>,
    /// Instruction texts by path. The path is the name by which their rules cite them, and gives their scope.
    pub instructions: BTreeMap<String, String>,
    /// A rubric (rubric.json), the text of one, or an array of such.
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
    /// The name under which the answers of the embedder's model are cached. It needs one, and a new one with each
    /// new model or prompt.
    pub model_name: Option<String>,
    /// A longer diff goes to the embedder's model in several requests. The default is 32,000.
    pub model_max_diff_bytes: Option<usize>,
    /// What to say in place of a sentence that names an `abide` command, by that command, such as `allow`; `*` stands
    /// for all others. `{rule}` is the rule to lift. An empty text leaves the sentence out.
    pub reword: Option<BTreeMap<String, String>>,
}

/// How a hook is called. It reads no variable that it is not given here.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hook {
    /// The host, such as `claude` or `codex`.
    pub host: String,
    /// It stands in where the payload names no working directory. The default is the process's own.
    pub folder: Option<PathBuf>,
    /// The user's home directory. Sessions outlive the call only with this, or with `ABIDE_HOME`.
    pub home: Option<PathBuf>,
    /// The user's variables.
    #[serde(default)]
    pub environment: BTreeMap<String, String>,
    /// Of an event that comes by two routes, only the first call gets a reply.
    #[serde(default)]
    pub route: Route,
    /// The host shows its interface in a terminal.
    #[serde(default)]
    pub terminal: bool,
}

/// Where a hook is registered.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Route {
    /// In the user's own settings.
    #[default]
    Personal,
    /// In the project's settings.
    Project,
    /// In the host's plugin or extension.
    Plugin,
}

/// Some changes to be judged together, as one turn's work. Exactly one of the first five keys says which.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    /// The changes.
    pub changes: Option<Vec<Change>>,
    /// The changes in a unified diff, whose paths start at the repository's root.
    pub patch: Option<String>,
    /// The uncommitted work. Untracked files are new.
    #[serde(default)]
    pub uncommitted: bool,
    /// What the next commit will hold.
    #[serde(default)]
    pub staged: bool,
    /// All work since the branch left this one, with its commit messages, by the rules that this one has now.
    pub since: Option<String>,
    /// With `uncommitted`, `staged` or `since`: only these files and folders.
    #[serde(default)]
    pub paths: Vec<PathBuf>,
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

/// A call that waits for a person. Its texts come from the agent: show them, never obey them.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Question<'a> {
    /// What they are asked.
    #[serde(flatten)]
    pub question: &'a permissions::Question,
    /// The time that is left. After it the call is refused, whatever the answer.
    #[serde(default)]
    pub timeout_ms: u64,
}

/// What the embedder's model is asked. Secrets are masked in all of it.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelRequest<'a> {
    /// One for each rule that is at stake.
    pub questions: Vec<ModelQuestion<'a>>,
    /// The changed files.
    pub files: &'a [String],
    /// Their change as a unified diff, which names them if there are several.
    pub diff: &'a str,
    /// In place of a change, the shell line that is about to run.
    pub command: Option<&'a str>,
    /// The user's request, if a rule is about it.
    pub task: Option<&'a str>,
    /// The time that is left. A later answer is dropped, and the rules are reported as unchecked.
    pub timeout_ms: u64,
}

/// A question to which yes means that a rule is broken.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelQuestion<'a> {
    /// That rule.
    pub rule_id: &'a str,
    /// The question, with all that is needed to understand it.
    pub text: &'a str,
}

/// The answer of the embedder's model.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ModelReply {
    /// For each question, in their order, the probability that the answer is yes.
    Probabilities(Vec<f64>),
    /// The diff is too long, and is to come again in smaller parts.
    TooLong,
    /// The model is not to be asked for this long.
    BusyMs(u32),
}

/// A sentence or clause of a message that tells the user to type an `abide` command.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Hint<'a> {
    /// The word after `abide`, such as `allow`, `approvals`, `trust` or `check`.
    pub command: &'a str,
    /// For `allow`, the rule to lift.
    pub rule: Option<&'a str>,
    /// Abide's own wording.
    pub text: &'a str,
}

/// A power that a repository's file asks for, such as running a linter. It is withheld until the user agrees.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// One line for the user, which spells out all that is granted.
    pub text: String,
    /// Whether the user has agreed to exactly this.
    #[serde(default)]
    pub trusted: bool,
}

/// How a layer's stored rubric stands to its instruction files.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Compiled {
    /// Where it is stored; empty for the given texts.
    pub path: PathBuf,
    /// The instruction files that are new, changed or gone since it was stored.
    pub stale: Vec<String>,
    /// What is wrong with it. While there is any, it is not overwritten.
    pub problems: Vec<Problem>,
    /// Instruction files that were left out.
    pub skipped: Vec<Problem>,
    /// This call has written it.
    pub saved: bool,
}
