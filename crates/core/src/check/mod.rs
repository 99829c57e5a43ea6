//! The ways in which a rule can be decided.

mod content;
mod files;
mod gates;
mod model;
mod shell;

pub use content::{CodeCheck, ImportCheck, Measure, Mode, Region, SizeCheck, Structure, TextCheck};
pub use files::{PathCheck, TogetherCheck};
pub use gates::{ConfidenceCheck, EvidenceCheck, OutputCheck, RemindCheck, Trigger};
pub use model::{LintCheck, Linter, ModelCheck, Question};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use shell::{CommandCheck, CommitCheck, CommitPart};

/// How a rule is decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Check {
    /// Calls, names and constructs in the syntax tree.
    Code(CodeCheck),
    /// Imported modules, and dependencies added to a manifest.
    Import(ImportCheck),
    /// A regular expression on a file's text.
    Text(TextCheck),
    /// Files that may not be read, created, changed or deleted.
    Path(PathCheck),
    /// A limit on lines, width or parameters.
    Size(SizeCheck),
    /// Files that must change in the same turn.
    Together(TogetherCheck),
    /// A program with, or without, certain arguments.
    Command(CommandCheck),
    /// Commit messages, branches and pull requests.
    Commit(CommitCheck),
    /// A command or subagent that must have passed.
    Evidence(EvidenceCheck),
    /// What a command must or must not print.
    Output(OutputCheck),
    /// Text to put before the agent at some moment.
    Remind(RemindCheck),
    /// A scored table in the last message.
    Confidence(ConfidenceCheck),
    /// A linter's finding.
    Lint(LintCheck),
    /// A question to a decision model.
    Model(ModelCheck),
    /// Could be checked, but is not.
    Deferred(Reason),
    /// Cannot be told from what a hook sees.
    Unenforceable(Reason),
}

impl Check {
    /// The `type` of the check in a rubric.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Code(_) => "code",
            Self::Import(_) => "import",
            Self::Text(_) => "text",
            Self::Path(_) => "path",
            Self::Size(_) => "size",
            Self::Together(_) => "together",
            Self::Command(_) => "command",
            Self::Commit(_) => "commit",
            Self::Evidence(_) => "evidence",
            Self::Output(_) => "output",
            Self::Remind(_) => "remind",
            Self::Confidence(_) => "confidence",
            Self::Lint(_) => "lint",
            Self::Model(_) => "model",
            Self::Deferred(_) => "deferred",
            Self::Unenforceable(_) => "unenforceable",
        }
    }

    /// Whether the check is decided exactly, in process and with no key.
    pub fn is_exact(&self) -> bool {
        !matches!(self, Self::Lint(_) | Self::Model(_) | Self::Deferred(_) | Self::Unenforceable(_))
    }

    /// Whether the check is on the course of a session, and so has nothing to say of a change alone.
    pub fn is_gate(&self) -> bool {
        matches!(self, Self::Evidence(_) | Self::Output(_) | Self::Remind(_) | Self::Confidence(_))
    }

    /// Whether the check looks at what is inside a file.
    pub fn reads_content(&self) -> bool {
        matches!(self, Self::Code(_) | Self::Import(_) | Self::Text(_) | Self::Size(_) | Self::Lint(_) | Self::Model(_))
    }
}

impl Default for Check {
    fn default() -> Self {
        Self::Deferred(Reason::default())
    }
}

/// Why a rule is not checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Reason {
    /// In a few words, for the user.
    pub reason: String,
}
