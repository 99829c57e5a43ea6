//! The types of the table. Each field is the key of the same name, which `programs/README.md` explains.

use abide_core::shell::Activity;

use super::words::listed;

/// A program or a subcommand.
pub(crate) struct Program {
    pub name: &'static str,
    pub aliases: &'static str,
    /// The entry says how its words are read. Otherwise it is only a name.
    pub is_described: bool,
    pub does: Activity,
    pub when: &'static [&'static When],
    pub beyond: Option<&'static Beyond>,
    pub traits: &'static [Trait],
    pub sub: &'static [Program],
    pub implies: &'static str,
    pub bare: &'static str,
    pub spellings: &'static str,
    pub marks: &'static str,
    pub valued: &'static str,
    pub paired: &'static str,
    pub suffixed: &'static str,
    pub version_flags: &'static str,
    pub setting_flags: &'static str,
    pub folder_flags: &'static str,
    pub files: Files,
    pub script_flags: &'static str,
    pub input_flags: &'static str,
    pub output_flags: &'static str,
    pub in_place_flags: &'static str,
    pub inert_flags: &'static str,
    pub active_flags: &'static str,
    pub wraps: Wraps,
    pub clause_flags: &'static str,
    pub line_flags: &'static str,
    pub separator_flags: &'static str,
    pub begins: &'static str,
    pub entry_flags: &'static str,
    pub detach_flags: &'static str,
    pub code_flags: &'static str,
    pub code_calls: &'static [&'static str],
    pub code_comments: &'static str,
    pub cmdlet: Option<&'static Cmdlet>,
    pub makes: Makes,
    pub keeps_tree: bool,
    pub prints: Prints,
    pub stands_for: &'static str,
    pub counterpart: &'static str,
    pub tests: &'static Tests,
    pub scripts: &'static Scripts,
    pub prose: &'static Prose,
}

/// What a program does when it is given one of some flags or operands.
pub(crate) struct When {
    pub given: &'static str,
    pub does: Activity,
}

/// What a program does with more than so many operands.
pub(crate) struct Beyond {
    pub operands: usize,
    pub does: Activity,
}

/// How PowerShell hands a cmdlet its arguments.
pub(crate) struct Cmdlet {
    pub positional: &'static str,
    pub operands: &'static str,
    pub switches: &'static str,
    pub text: &'static str,
}

/// How a test runner is told to run only some tests, or for how long.
pub(crate) struct Tests {
    pub filter_flags: &'static str,
    pub filter_after: &'static str,
    pub exclude_flags: &'static str,
    pub folder: &'static str,
    pub runner: &'static str,
    pub tally: &'static str,
    pub watch_flags: &'static str,
    pub limits_time: bool,
}

/// How a program runs a project's own scripts.
pub(crate) struct Scripts {
    pub manifests: &'static str,
    pub commands: &'static [&'static str],
    pub lock_files: &'static str,
    pub syntax: Syntax,
    pub also: &'static [&'static str],
    pub unless: &'static str,
    pub hooks: bool,
    pub package_flags: &'static str,
}

/// How a manifest writes its scripts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    None,
    /// The first operand names one of its `scripts` or `tasks`, which gets the others.
    Json,
    /// Each operand names some of those, maybe with a wildcard.
    JsonNames,
    Make,
    Just,
    Taskfile,
    Mise,
}

/// How instructions speak of a program.
pub(crate) struct Prose {
    pub name: Option<Naming>,
    pub also: &'static str,
    pub versatile: bool,
    pub purpose: &'static str,
    pub takes_verbs: bool,
    pub rivals: &'static str,
    pub managing_commands: &'static [&'static str],
    pub query_verbs: &'static str,
    pub query: &'static str,
}

/// A word that tells what a command is for: the name of a program, of a subcommand or of a project's script.
pub(super) struct Task {
    pub word: &'static str,
    pub job: Option<Job>,
    pub rewrites: Option<Rewrites>,
}

/// What a command does for a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// It runs tests.
    Test,
    /// It looks for faults in code that it does not run.
    Lint,
    /// It lays code out.
    Format,
    /// It checks types.
    Typecheck,
    /// It compiles.
    Build,
}

/// Which files a command changes without naming them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rewrites {
    /// Files that people edit, and that is what it is for.
    Sources,
    /// Files that it makes itself.
    Outputs,
    /// Files that people edit, with some flags or settings.
    Sometimes,
}

/// How surely a word in prose means the program of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// It means nothing else: `pnpm`.
    Unmistakable,
    /// It also stands in prose or in code: `git`, `black`.
    Mistakable,
    /// It is an everyday word: `make`, `find`.
    English,
}

/// Which operands are files.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Files {
    None,
    Read,
    /// The first is a pattern or a script, unless one of the `script_flags` gives that.
    ReadAfterScript,
    Write,
    Delete,
    /// `uniq IN OUT`.
    InThenOut,
    /// `git checkout REVISION -- FILE`.
    Restore,
    /// `dd if=IN of=OUT`.
    Keyed,
    /// The last is written, and the others are read.
    Copy,
    /// The last is written, and the others are deleted.
    Move,
    /// The last is written.
    Link,
}

/// What a program starts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wraps {
    Nothing,
    /// Its operands.
    Command,
    /// Its operands but the first.
    CommandAfterOperand,
    /// The words after `--`.
    AfterSeparator,
    /// An interpreter's script or module.
    Script,
    /// A package's script, or the tool of that name.
    Tool,
    /// Its operands, joined to a shell line.
    Line,
    /// Its first operand, as a shell line.
    FirstLine,
    /// Its operands but the first, joined to a shell line; with no more, its standard input.
    LineAfterOperand,
    /// Each of its operands, as a shell line.
    EachLine,
    /// The line after `-c`, its standard input, or a script.
    Shell,
    /// The words after each of the `clause_flags`, up to `;`.
    Clauses,
    /// A line of PowerShell, be it encoded or on its standard input, or a script.
    PowerShell,
    /// The line of `cmd` after `/c`.
    Cmd,
    /// Its operand or its input, as a line of the shell that it runs in.
    Expression,
    /// Its operands, for which it waits only if told to.
    Process,
}

/// What a command adds to a repository's history, or to its pages on a forge.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Makes {
    Nothing,
    Commit,
    /// A commit that takes its message from another.
    CopiedCommit,
    Push,
    /// It checks out a branch that it names.
    Switch,
    Branch,
    Worktree,
    /// It checks out a branch that it does not name.
    Checkout,
    PullRequest,
    Comment,
    /// Other text on a forge, such as a release's notes.
    Post,
    /// A call of a forge's API, whose fields may be such text.
    Request,
    /// It puts files into the index.
    Stage,
    /// It takes files out of the index.
    Unstage,
}

/// Where a program's output comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prints {
    Other,
    /// Its arguments.
    Words,
    /// Its files, or else its input.
    Files,
    /// Its files or its input, as a script changes them.
    EditedText,
    /// All of its input.
    Input,
    /// The first lines of its files or its input.
    Start,
    /// The last lines of its files or its input.
    End,
    /// Lines of files, or their paths.
    Findings,
    Paths,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trait {
    /// Its flags are whole words in any case, and any start of one will do.
    Abbreviates,
    /// Its script is in awk's language.
    AwkScript,
    /// It runs inside the shell.
    Builtin,
    /// It only takes the shell to another folder.
    ChangesFolder,
    /// It does not wait for what it starts.
    Detaches,
    /// What it starts runs in a container or on another machine.
    Elsewhere,
    /// Its flags select files and act on them, as those of `find` do.
    FindExpression,
    /// It may succeed when what it starts fails or does not run.
    HidesStatus,
    /// Some of its forms only list, and a pattern that names no form does not mean those.
    Lists,
    /// It is a project's own script, or runs one before it reads its arguments.
    Local,
    /// Every word is an operand.
    NoFlags,
    /// `-h` is not help.
    NoShortHelp,
    /// Its first operand names a task, and the others belong to that.
    Ordered,
    /// Its flags stand before the subcommand, and mean nothing after it.
    OwnFlags,
    /// `pnpm NAME` and `yarn NAME` run it, where they take any other name for a script.
    PackageTool,
    /// Its operands are packages, which may carry a version.
    Packages,
    /// It appends its input to the command that it starts.
    PassesInput,
    /// It expands the wildcards in its paths itself.
    Pathspecs,
    /// `+nightly` is a flag too.
    PlusFlags,
    /// Its operands are git refspecs.
    Refspecs,
    /// Its last operand is a new name in the same folder.
    Renames,
    /// Its script is in sed's language.
    SedScript,
    /// Its long flags have one dash.
    SingleDash,
    /// Its flags start with `/`. The entry has them with `-`, in lower case.
    SlashFlags,
    /// It deletes nothing inside a folder, unless it is given `--recursive`.
    SparesFolders,
    /// Its name may end in a version: `python3.12`.
    Versioned,
}

impl Program {
    pub fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn subcommand(&self, name: &str) -> Option<&'static Program> {
        self.sub
            .iter()
            .find(|entry| entry.name == name || listed(entry.aliases, name))
    }

    /// The usual spelling of a flag or an operand, if that is another.
    pub fn usual(&self, word: &str) -> Option<&'static str> {
        pairs(self.spellings)
            .find(|(other, _)| *other == word)
            .map(|(_, usual)| usual)
    }

    /// The flag that `start` stands for, if the entry [`Trait::Abbreviates`] and has one.
    pub fn completed(&self, start: &str) -> Option<&'static str> {
        let spelled = pairs(self.spellings).map(|(_, usual)| usual);
        let mut flags = spelled.chain(self.valued.split_ascii_whitespace());
        let is_open = self.is(Trait::Abbreviates) && self.usual(start).is_none();
        flags.find(|flag| is_open && flag.starts_with(start))
    }

    /// Whether the entry knows this flag well enough to say that it takes no value unless `valued` lists it.
    pub fn spells(&self, flag: &str) -> bool {
        pairs(self.spellings).any(|(_, usual)| usual == flag)
    }

    pub fn marks_of(&self, operand: &str) -> impl Iterator<Item = &'static str> {
        pairs(self.marks)
            .filter(move |(mark, _)| operand.starts_with(mark))
            .map(|(_, flag)| flag)
    }

    pub fn flag_signs(&self) -> &'static [char] {
        if self.wraps == Wraps::Shell || self.is(Trait::PlusFlags) {
            &['-', '+']
        } else {
            &['-']
        }
    }

    /// Whether some argument would make it do more than read.
    pub fn has_risky_flags(&self) -> bool {
        let names_output = !self.output_flags.is_empty() || !self.in_place_flags.is_empty();
        self.does != Activity::Reads
            || self.when.iter().any(|case| case.does != Activity::Reads)
            || names_output
    }
}

fn pairs(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    list.split_ascii_whitespace()
        .filter_map(|pair| pair.rsplit_once('='))
}
