use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Moment;
use crate::shell::Dialect;

/// One thing that happens in an agent's session, in no host's terms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Action {
    /// The same for all actions of a session, its subagents' included.
    pub session: String,
    /// The host's id of the turn, for the log.
    pub prompt_id: Option<String>,
    /// The subagent that acts; absent for the main agent.
    pub agent: Option<Agent>,
    /// The step of a plan that the agent works on. An approval for the turn holds for one step only.
    pub plan_step: Option<String>,
    /// The folder from which relative paths start; the repository's root if absent.
    pub cwd: Option<PathBuf>,
    /// Whether a person is there.
    pub attendance: Attendance,
    /// The agent may only plan, so it cannot repair anything.
    pub planning: bool,
    /// At a stop, the shell lines that still run in the background. The agent is not sent back while one of them
    /// could change the result, which a server or a watcher cannot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub background: Vec<String>,
    /// At a stop, the prompts that the agent has scheduled for itself. When one arrives, it is not the user's word.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scheduled: Vec<String>,
    /// What happens.
    pub step: Step,
}

impl Action {
    /// A step of the main agent, with nobody there to ask.
    pub fn new(session: impl Into<String>, step: Step) -> Self {
        Self {
            session: session.into(),
            step,
            ..Self::default()
        }
    }

    /// The moment at which this action is judged.
    pub fn moment(&self) -> Moment {
        match &self.step {
            Step::SessionStart | Step::AgentStart | Step::SessionEnd => Moment::Session,
            Step::Prompt { .. } | Step::Notification | Step::BackgroundEnd { .. } => Moment::Prompt,
            Step::Call { .. } => Moment::Call,
            Step::Done {
                call:
                    ToolCall {
                        operation: Operation::Edit { .. },
                        ..
                    },
                ..
            } => Moment::Edit,
            Step::Done { .. } => Moment::Result,
            Step::Stop { .. } => Moment::Turn,
        }
    }
}

/// A subagent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Agent {
    /// Unique in the session.
    pub id: String,
    /// The name under which it is defined.
    pub kind: String,
}

impl Agent {
    /// The subagent `id`, defined under the name `kind`.
    pub fn new(id: impl Into<String>, kind: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            kind: kind.into(),
        }
    }
}

/// Whether a person is there, and would see a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Attendance {
    /// Nobody is there.
    #[default]
    Absent,
    /// A person is there, but the host may not put a question to them.
    Watching,
    /// The host is certain to put a question to a person.
    Askable,
}

/// What happens in a session.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    tag = "type",
    rename_all = "kebab-case",
    rename_all_fields = "camelCase"
)]
#[non_exhaustive]
pub enum Step {
    /// The session starts or is resumed.
    #[default]
    SessionStart,
    /// The user's own words, which start a turn.
    Prompt {
        /// What they typed.
        text: String,
    },
    /// Text that reaches the agent as a prompt but is not the user's.
    Notification,
    /// A call that went on in the background has ended.
    BackgroundEnd {
        /// That call's id.
        call: String,
        /// How it ended.
        outcome: Outcome,
    },
    /// A subagent starts.
    AgentStart,
    /// A tool is about to run.
    Call {
        /// The call.
        call: ToolCall,
    },
    /// A tool has returned.
    Done {
        /// The call.
        call: ToolCall,
        /// How it ended.
        outcome: Outcome,
    },
    /// The agent, or a subagent, wants to stop.
    Stop {
        /// Its last message.
        message: String,
        /// Work that could change the result, such as a subagent, still runs in the background.
        busy: bool,
    },
    /// The session is over.
    SessionEnd,
}

/// A call of one of the agent's tools.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct ToolCall {
    /// The same before and after the call.
    pub id: String,
    /// The host's name for the tool.
    pub tool: String,
    /// What the tool does.
    pub operation: Operation,
    /// The arguments of a tool that Abide does not know, for the person who is asked about it.
    #[serde(skip_serializing_if = "serde_json::Value::is_null")]
    pub input: serde_json::Value,
    /// The language of the shell line that it runs.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub dialect: Dialect,
}

impl ToolCall {
    /// A call of the tool named `tool`.
    pub fn new(id: impl Into<String>, tool: impl Into<String>, operation: Operation) -> Self {
        Self {
            id: id.into(),
            tool: tool.into(),
            operation,
            ..Self::default()
        }
    }

    /// A call that runs a shell line.
    pub fn shell(id: impl Into<String>, command: impl Into<String>) -> Self {
        Self::new(
            id,
            "shell",
            Operation::Shell {
                command: command.into(),
            },
        )
    }

    /// A call that writes or deletes files.
    pub fn edit(id: impl Into<String>, files: impl IntoIterator<Item = FileEdit>) -> Self {
        Self::new(
            id,
            "edit",
            Operation::Edit {
                files: files.into_iter().collect(),
            },
        )
    }

    /// The same call, with its shell line read as `dialect`. Any other call stays as it is.
    #[must_use]
    pub fn in_dialect(self, dialect: Dialect) -> Self {
        match self.operation {
            Operation::Shell { .. } => Self { dialect, ..self },
            _ => self,
        }
    }

    /// Keeps `input` if the operation tells nothing of the call.
    #[doc(hidden)]
    #[must_use]
    pub fn with_input(self, input: serde_json::Value) -> Self {
        if self.operation == Operation::Unknown {
            Self { input, ..self }
        } else {
            self
        }
    }
}

/// What a tool does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Operation {
    /// It runs a shell line.
    Shell {
        /// The line.
        command: String,
    },
    /// It writes or deletes files.
    Edit {
        /// Those files.
        files: Vec<FileEdit>,
    },
    /// It only reads.
    Read {
        /// The files whose content it reads, as far as they are named.
        paths: Vec<PathBuf>,
    },
    /// It hands work to a subagent.
    Delegate,
    /// Nothing is known of it.
    #[default]
    Unknown,
}

/// One file of an edit. What a host does not tell is read from the disk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct FileEdit {
    /// Absolute, or relative to the action's `cwd`.
    pub path: PathBuf,
    /// The file is deleted.
    pub deletes: bool,
    /// The file is known not to have existed.
    pub creates: bool,
    /// The whole old text.
    pub before: Option<String>,
    /// The whole new text.
    pub after: Option<String>,
    /// For an edit of parts: each old text with its new one.
    pub replacements: Vec<(String, String)>,
}

impl FileEdit {
    /// The file gets `text` as its whole content.
    pub fn write(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            after: Some(text.into()),
            ..Self::default()
        }
    }

    /// In the file, `old` becomes `new`.
    pub fn replace(
        path: impl Into<PathBuf>,
        old: impl Into<String>,
        new: impl Into<String>,
    ) -> Self {
        Self {
            path: path.into(),
            replacements: vec![(old.into(), new.into())],
            ..Self::default()
        }
    }

    /// Whether it changes a part of a file, which must then be there.
    #[doc(hidden)]
    pub fn needs_file(&self) -> bool {
        self.replacements.iter().any(|(old, _)| !old.is_empty())
    }

    /// The file is deleted.
    pub fn delete(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            deletes: true,
            ..Self::default()
        }
    }
}

/// How a call ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outcome {
    /// The exit status. Unknown is not success.
    pub status: Option<i32>,
    /// What it printed.
    pub output: String,
    /// It goes on in the background.
    pub running: bool,
    /// How long it ran, without the wait for the user's permission.
    pub duration_ms: Option<u64>,
}

impl Outcome {
    /// A call that has ended. `None` is a status that is not known.
    pub fn new(status: impl Into<Option<i32>>, output: impl Into<String>) -> Self {
        Self {
            status: status.into(),
            output: output.into(),
            ..Self::default()
        }
    }
}
