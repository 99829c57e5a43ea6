//! A shell line as the shell will read it. One parse serves every rule.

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
}

/// One word of a command.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Word {
    /// Without its quotes. An expansion stands as written.
    pub text: String,
    /// Part of it is known only at run time.
    pub dynamic: bool,
}

/// What a line does, as far as its words show.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Effects {
    /// Files that the line names as read, written or deleted.
    pub files: Vec<FileUse>,
    /// Every part of the line is known to only read.
    pub reads_only: bool,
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
