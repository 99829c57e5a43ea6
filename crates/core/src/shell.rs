//! A shell line as the shell will read it. One parse serves every rule.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::windows::without_ending;

/// The language of a shell line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    /// That of `sh`, `bash` and `zsh`.
    #[default]
    Posix,
    /// That of `powershell` and `pwsh`.
    PowerShell,
    /// That of `cmd.exe`.
    Cmd,
}

impl Dialect {
    /// The language of the shell with this name or path.
    #[doc(hidden)]
    pub fn of_shell(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        match &*without_ending(name).unwrap_or(name).to_ascii_lowercase() {
            "powershell" | "pwsh" => Self::PowerShell,
            "cmd" => Self::Cmd,
            _ => Self::Posix,
        }
    }
}

/// A parsed shell line.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShellLine {
    /// The line as the agent wrote it.
    pub text: String,
    /// Every command that the line may run, wrappers and what they wrap alike, in order.
    pub commands: Vec<Invocation>,
    /// What the line is known to do.
    pub effects: Effects,
    /// Why some of the line could not be read, if so.
    pub unread: Option<String>,
    /// The language in which it was read.
    #[doc(hidden)]
    pub dialect: Dialect,
}

/// One simple command.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Invocation {
    /// The program's name, without its folder.
    pub program: String,
    /// Its arguments, unquoted.
    pub args: Vec<Word>,
    /// The folder that an earlier `cd` leads to, as written; empty for the one in which the line starts.
    pub folder: String,
    /// The program as written, with its folder: `./deploy.sh`.
    pub path: Word,
    /// The variables that the line sets for it: before it, before a wrapper, or by an earlier `export`.
    pub assignments: Vec<(String, Word)>,
    /// The index of the command that starts this one: `sudo`, `uv run`, `sh -c`.
    pub wrapper: Option<usize>,
    /// The indexes of the commands whose output reaches it, through pipes or substitutions.
    pub fed_by: Vec<usize>,
    /// Its standard input, if the line spells that out: a heredoc, a here-string or a piped `echo`.
    pub stdin: Option<Word>,
    /// The indexes of the commands that must have succeeded for it to run.
    pub after: Vec<usize>,
    /// If the line succeeds, this command ran and succeeded: no `||`, `;`, pipe, `!` or `&` hides its failure.
    pub decides_status: bool,
    /// The line does not wait for it.
    pub background: bool,
    /// It runs in a container or on another machine, so the paths that it names are not in [`Effects::files`].
    pub elsewhere: bool,
    /// It stands in a branch, a loop or a function, and so may not run.
    pub conditional: bool,
    /// It stands in a substitution, so what it prints becomes part of the line.
    #[doc(hidden)]
    pub substituted: bool,
    /// The language of the shell that starts it.
    #[doc(hidden)]
    pub dialect: Dialect,
    /// The required commands whose script is this command and nothing more.
    #[doc(hidden)]
    pub spells_out: Vec<String>,
    /// The project's own script that it starts, where a rule looks inside.
    #[doc(hidden)]
    pub script: Option<Box<Script>>,
}

/// What a package script, a make target or the like runs.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// Its commands. Their folders lead from the one in which the agent's line starts.
    pub line: ShellLine,
    /// The required commands that start another script, all of which this one runs too.
    pub repeats: Vec<String>,
}

/// A file that differs from the last commit, as `git status` has it.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uncommitted {
    /// Relative to the repository.
    pub path: String,
    /// The index has new content for it.
    pub staged: bool,
    /// The working tree has content for it that the index lacks.
    pub unstaged: bool,
    /// It is in the index.
    pub tracked: bool,
}

/// The command's words, quoted where they would otherwise run together.
impl std::fmt::Display for Invocation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.path.text)?;
        self.args.iter().try_for_each(|Word { text, .. }| {
            if text.is_empty() || text.contains(char::is_whitespace) {
                write!(out, " \"{}\"", text.replace('"', "\\\""))
            } else {
                write!(out, " {text}")
            }
        })
    }
}

/// One word of a command.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Word {
    /// Without its quotes. An expansion stands as written, unless the line itself gives its value.
    pub text: String,
    /// Part of it is known only at run time.
    pub dynamic: bool,
    /// It has a wildcard outside quotes.
    pub is_glob: bool,
}

impl Word {
    /// A word that stands for itself.
    pub fn literal(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

/// What a line does, as far as its words show.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Effects {
    /// Files that the line names as read, written or deleted.
    pub files: Vec<FileUse>,
    /// Every part of the line is known to only read.
    pub reads_only: bool,
    /// What each of [`ShellLine::commands`] does, at the same index. Its redirects are not counted, nor are the
    /// commands that it starts: `timeout` only reads, whatever it wraps.
    pub activities: Vec<Activity>,
    /// A redirect, or a command that [`Activity::Writes`], changes something that `files` does not name.
    pub unnamed_writes: bool,
}

/// What one command does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// It changes nothing.
    Reads,
    /// It writes or deletes files, and does nothing else.
    Writes,
    /// It runs a script, a build, tests or a package manager.
    RunsCode,
    /// It changes the local git repository or its working tree.
    GitWrite,
    /// It pushes commits, or publishes a package or an image.
    Push,
    /// It sends mail, a chat message or a request with a body.
    Send,
    /// It changes something on another machine: a pull request, a cluster, a cloud account.
    ChangesElsewhere,
    /// Its program or its options are not known.
    #[default]
    Unknown,
}

/// A file or folder that a line names.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FileUse {
    /// Absolute, starting with `~/`, or relative to the folder in which the line starts.
    pub path: String,
    /// The shell will expand wildcards in it.
    pub is_glob: bool,
    /// What is done to it.
    pub kind: UseKind,
    /// For a copy or move: the sources. If `path` is a folder, their names are written inside it.
    pub from: Vec<String>,
    /// The index of the command whose arguments name it; absent for a redirect.
    pub named_by: Option<usize>,
    /// For a redirect: the indexes of the commands whose output goes there.
    pub fed_by: Vec<usize>,
    /// Its whole new text, if the line spells that out: `cat > notes.md <<EOF`.
    pub text: Option<Word>,
}

/// What a line does to a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UseKind {
    /// Its content is read.
    #[default]
    Read,
    /// It is created or changed.
    Write,
    /// It is deleted or moved away, with all below it.
    Delete,
}

/// A stretch of a shell line that is shown in one colour.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// Its bytes in the line.
    pub range: std::ops::Range<usize>,
    /// What the shell takes it for.
    pub role: Role,
}

/// What the shell takes a stretch of a line for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// An operand, an assignment or white space.
    #[default]
    Plain,
    /// The first word of a command.
    Program,
    /// A word that starts with `-`.
    Flag,
    /// Quoted text, or the body of a heredoc.
    String,
    /// An operator, a redirect or a keyword.
    Operator,
    /// A variable, or the brackets of a substitution.
    Expansion,
    /// A comment.
    Comment,
}
