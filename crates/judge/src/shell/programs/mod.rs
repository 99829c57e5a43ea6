//! What is known of command-line programs. Every list in a row is separated by spaces.

mod files;
mod git;
mod remote;
mod toolchains;
mod wrappers;

use abide_core::shell::{Activity, UseKind, Word};

use super::listed;

/// One or more programs, or subcommands, that behave alike.
pub(super) struct Program {
    /// `install|i` gives a usual name and its alias.
    pub names: &'static str,
    pub does: Activity,
    pub subcommands: &'static [Program],
    /// The subcommand that is meant when the first operand is none.
    pub implies: &'static str,
    /// The subcommand that is meant when there is no operand.
    pub bare: &'static str,
    /// `-f=--force`, or `-D=--delete,--force`. The other lists use the spelling on the right.
    pub spellings: &'static str,
    /// Flags that take a value.
    pub valued: &'static str,
    /// Of those, the flags that take two.
    pub paired: &'static str,
    /// Short flags whose value, if any, is joined to them: `-i.bak`.
    pub suffixed: &'static str,
    /// `+=--force`: an operand that starts so stands for that flag.
    pub marks: &'static str,
    /// Flags, `flag=value,value` or operands that change what it does. The first entry that applies counts.
    pub turns: &'static [(&'static str, Activity)],
    /// What it does with more operands than this.
    pub beyond: Option<(usize, Activity)>,
    pub files: Files,
    pub input_flags: &'static str,
    pub output_flags: &'static str,
    /// With one of these, it rewrites the files that it reads.
    pub in_place_flags: &'static str,
    /// With one of these, its operands are neither run nor changed.
    pub inert_flags: &'static str,
    /// These undo the `inert_flags`.
    pub active_flags: &'static str,
    pub folder_flags: &'static str,
    /// Flags whose value is a `key=value` setting.
    pub setting_flags: &'static str,
    /// Flags whose value is a shell line.
    pub line_flags: &'static str,
    /// Other ways to say `--version`.
    pub version_flags: &'static str,
    pub wraps: Wraps,
    pub script_is_harmless: Option<fn(&Word) -> bool>,
    pub traits: &'static [Trait],
}

/// Which operands are files.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Files {
    None,
    Read,
    /// The first is a pattern or a script, unless one of these flags gives that.
    ReadAfterScript(&'static str),
    Write,
    Delete,
    /// `uniq IN OUT`.
    InThenOut,
    /// `git checkout REVISION -- FILE`.
    Restore,
    /// `dd if=IN of=OUT`.
    Keyed,
    /// The last is written, and this is done to the others.
    Transfer(Option<UseKind>),
}

/// What a program starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wraps {
    Nothing,
    /// Its operands, after `skip` of its own.
    Command {
        skip: usize,
    },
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
    /// The line after `-c`, its standard input, or a script.
    Shell,
    /// The words after each of these flags, up to `;`.
    Clauses(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trait {
    /// It runs inside the shell.
    Builtin,
    /// It does not wait for what it starts.
    Detaches,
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
    /// Its operands are packages, which may carry a version.
    Packages,
    /// It appends its input to the command that it starts.
    PassesInput,
    /// Its operands are git refspecs.
    Refspecs,
    /// Its long flags have one dash.
    SingleDash,
}

const TABLES: [&[Program]; 5] =
    [git::PROGRAMS, files::PROGRAMS, wrappers::PROGRAMS, toolchains::PROGRAMS, remote::PROGRAMS];

pub(super) static UNKNOWN: Program = row("", Activity::Unknown).traits(&[Trait::Ordered]);
pub(super) static USERS_WRAPPER: Program = row("", Activity::Reads).wraps(Wraps::Command { skip: 0 });

/// The usual name and the row of a program. `pip3.12` and `git.exe` are `pip` and `git`.
pub(super) fn find(name: &str) -> Option<(&'static str, &'static Program)> {
    let lookup = |name: &str| TABLES.iter().find_map(|table| find_in(table, name));
    let name = name.strip_suffix(".exe").or(name.strip_suffix(".cmd")).unwrap_or(name);
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    lookup(if listed("python pip ruby php perl", unversioned) { unversioned } else { name })
}

pub(super) fn is_javascript_tool(name: &str) -> bool {
    listed(toolchains::JAVASCRIPT_TOOLS, name)
}

fn find_in(rows: &'static [Program], name: &str) -> Option<(&'static str, &'static Program)> {
    rows.iter().filter(|row| row.names.contains(name)).find_map(|row| {
        let entry = row.names.split_ascii_whitespace().find(|entry| entry.split('|').any(|alias| alias == name))?;
        Some((entry.split('|').next()?, row))
    })
}

fn pairs(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    list.split_ascii_whitespace().filter_map(|pair| pair.rsplit_once('='))
}

impl Program {
    pub fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn subcommand(&self, name: &str) -> Option<(&'static str, &'static Program)> {
        find_in(self.subcommands, name)
    }

    /// The usual spelling of a flag or an operand, if that is another.
    pub fn usual(&self, word: &str) -> Option<&'static str> {
        pairs(self.spellings).find(|(other, _)| *other == word).map(|(_, usual)| usual)
    }

    /// Whether the row knows this flag well enough to say that it takes no value unless `valued` lists it.
    pub fn spells(&self, flag: &str) -> bool {
        pairs(self.spellings).any(|(_, usual)| usual == flag)
    }

    pub fn marks_of(&self, operand: &str) -> impl Iterator<Item = &'static str> {
        pairs(self.marks).filter(move |(mark, _)| operand.starts_with(mark)).map(|(_, flag)| flag)
    }

    /// `cargo +nightly` and `bash +e` are flags too.
    pub fn flag_signs(&self) -> &'static [char] {
        if self.wraps == Wraps::Shell || self.names == "cargo" { &['-', '+'] } else { &['-'] }
    }

    /// Whether some argument would make it do more than read.
    pub fn has_risky_flags(&self) -> bool {
        self.does != Activity::Reads
            || self.turns.iter().any(|(_, activity)| *activity != Activity::Reads)
            || !self.output_flags.is_empty()
            || !self.in_place_flags.is_empty()
    }

    const fn beyond(mut self, operands: usize, does: Activity) -> Self {
        self.beyond = Some((operands, does));
        self
    }

    const fn script(mut self, is_harmless: fn(&Word) -> bool) -> Self {
        self.script_is_harmless = Some(is_harmless);
        self
    }
}

/// Declares `row`, which leaves these fields empty, and a method to set each.
macro_rules! columns {
    ($($field:ident: $type:ty = $empty:expr,)*) => {
        const fn row(names: &'static str, does: Activity) -> Program {
            Program { names, does, beyond: None, script_is_harmless: None, $($field: $empty),* }
        }

        impl Program {
            $(const fn $field(mut self, value: $type) -> Self {
                self.$field = value;
                self
            })*
        }
    };
}

columns! {
    subcommands: &'static [Program] = &[],
    implies: &'static str = "",
    bare: &'static str = "",
    spellings: &'static str = "",
    valued: &'static str = "",
    paired: &'static str = "",
    suffixed: &'static str = "",
    marks: &'static str = "",
    turns: &'static [(&'static str, Activity)] = &[],
    files: Files = Files::None,
    input_flags: &'static str = "",
    output_flags: &'static str = "",
    in_place_flags: &'static str = "",
    inert_flags: &'static str = "",
    active_flags: &'static str = "",
    folder_flags: &'static str = "",
    setting_flags: &'static str = "",
    line_flags: &'static str = "",
    version_flags: &'static str = "",
    wraps: Wraps = Wraps::Nothing,
    traits: &'static [Trait] = &[],
}
