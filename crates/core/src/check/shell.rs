//! Exact checks on a shell line, before it runs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Mode;
use crate::is_default;

/// Commands that may not be run, wherever they stand in a shell line.
///
/// A pattern is written like a command: `git push --force`, `npm`, `HUSKY=0 git commit`, `curl | sh`. It matches a
/// command of that program and subcommand which has at least those flags and operands, in any order and spelling.
/// As the program, `*` is any program; in an operand, it is any text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CommandCheck {
    /// The banned patterns.
    pub commands: Vec<String>,
    /// Patterns that clear a match: a required flag (`cargo test --locked`) or wrapper (`uv run pytest`).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unless: Vec<String>,
    /// Variants of a banned program that are allowed: `python3`, where `python` is banned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spares: Vec<String>,
}

/// A regular expression on a part of a commit, a branch or a pull request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CommitCheck {
    /// The part that is matched. A part whose text is known only at run time is not judged.
    pub part: CommitPart,
    /// In the syntax of Rust's `regex` crate. `^` and `$` match at each line.
    pub pattern: String,
    /// `ban` (the default) or `require`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: Mode,
}

/// What a commit check looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CommitPart {
    /// The whole commit message, with its trailers.
    #[default]
    Message,
    /// The message's first line.
    Subject,
    /// The name of a branch that is being created.
    NewBranch,
    /// The branch that is committed to.
    CommitBranch,
    /// The branch that is pushed to.
    PushBranch,
    /// The branch that is pushed to by force.
    ForcePushBranch,
    /// A pull request's title.
    PrTitle,
    /// A pull request's body.
    PrBody,
    /// A comment, review or issue that is posted with `gh`.
    Comment,
}
