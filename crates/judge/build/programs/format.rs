//! The keys of the program files. `programs/README.md` explains them, and `src/programs/entry.rs` has their types.

use Kind::*;
use Place::*;

/// What a key holds.
pub enum Kind {
    /// `true` or `false`.
    Switch,
    Count,
    Text,
    /// A string of words.
    Words,
    /// A string of words that start with `-` or `+`.
    Flags,
    /// A string of `this=that`.
    Pairs,
    /// An array of strings.
    Texts,
    /// An array of regular expressions.
    Patterns,
    /// A variant of an enum.
    Choice(&'static Enum),
    /// A string of variants.
    Choices(&'static Enum),
    /// The name of one of the `[purposes]`.
    Purpose,
    Table(&'static Record),
    /// An array of tables.
    Tables(&'static Record),
    /// An array of strings in which a word may be `this|that`. It becomes one string, with a line for each way.
    Lines,
    /// A string of phrases, which commas part.
    Phrases,
    /// A table of subcommands.
    Subcommands,
    /// A table of shell lines. Only a test reads them.
    Examples,
}

/// Where a key's value goes.
#[derive(PartialEq)]
pub enum Place {
    /// The field of the same name, which is empty if the key is left out.
    Field,
    /// The field of the same name, which is an `Option`.
    Optional,
    /// The field of the same name. The key must be there.
    Required,
    /// One static list for all programs, which is named after the key.
    Pool,
    /// Its field, and that list too.
    Both,
    /// No field of its own.
    Elsewhere,
}

impl Place {
    pub fn is_pooled(&self) -> bool {
        matches!(self, Self::Pool | Self::Both)
    }
}

pub struct Enum {
    pub name: &'static str,
    /// In kebab case. The first is the default.
    pub variants: &'static str,
}

pub struct Record {
    /// The struct; empty if the table has none.
    pub name: &'static str,
    pub groups: &'static [&'static [Key]],
}

pub type Key = (&'static str, Kind, Place);

impl Record {
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> {
        self.groups.iter().copied().flatten()
    }
}

const ACTIVITY: Enum = Enum {
    name: "Activity",
    variants: "unknown reads writes runs-code git-write push send changes-elsewhere",
};
const FILES: Enum = Enum {
    name: "Files",
    variants: "none read read-after-script write delete in-then-out restore keyed copy move link",
};
const WRAPS: Enum = Enum {
    name: "Wraps",
    variants: "nothing command command-after-operand after-separator script tool line \
        line-after-operand first-line each-line shell clauses power-shell cmd expression process",
};
const TRAIT: Enum = Enum {
    name: "Trait",
    variants: "abbreviates awk-script builtin changes-folder detaches elsewhere find-expression hides-status lists local \
        no-flags no-short-help ordered own-flags package-tool packages passes-input pathspecs plus-flags refspecs renames \
        sed-script single-dash slash-flags spares-folders versioned",
};
const MAKES: Enum = Enum {
    name: "Makes",
    variants: "nothing commit copied-commit push switch branch worktree checkout pull-request comment post \
        request stage unstage",
};
const SYNTAX: Enum = Enum {
    name: "Syntax",
    variants: "none json json-names make just taskfile mise",
};
const PRINTS: Enum = Enum {
    name: "Prints",
    variants: "other words files edited-text input start end findings paths",
};
const JOB: Enum = Enum {
    name: "Job",
    variants: "test lint format typecheck build",
};
const REWRITES: Enum = Enum {
    name: "Rewrites",
    variants: "sources outputs sometimes",
};
const NAMING: Enum = Enum {
    name: "Naming",
    variants: "unmistakable mistakable english",
};
const RUN_END: Enum = Enum {
    name: "RunEnd",
    variants: "passed failed empty hidden not-found not-run",
};

/// How a command's words are read. `like` copies these.
pub static USAGE: &[Key] = &[
    ("does", Choice(&ACTIVITY), Field),
    ("when", Tables(&WHEN), Field),
    ("beyond", Table(&BEYOND), Optional),
    ("traits", Choices(&TRAIT), Field),
    ("sub", Subcommands, Field),
    ("implies", Text, Field),
    ("bare", Text, Field),
    ("spellings", Pairs, Field),
    ("marks", Pairs, Field),
    ("valued", Flags, Field),
    ("paired", Flags, Field),
    ("suffixed", Flags, Field),
    ("version_flags", Flags, Field),
    ("setting_flags", Flags, Field),
    ("folder_flags", Flags, Field),
    ("files", Choice(&FILES), Field),
    ("script_flags", Flags, Field),
    ("input_flags", Flags, Field),
    ("output_flags", Flags, Field),
    ("in_place_flags", Flags, Field),
    ("inert_flags", Flags, Field),
    ("active_flags", Flags, Field),
    ("wraps", Choice(&WRAPS), Field),
    ("clause_flags", Flags, Field),
    ("line_flags", Flags, Field),
    ("separator_flags", Flags, Field),
    ("begins", Words, Field),
    ("entry_flags", Flags, Field),
    ("detach_flags", Flags, Field),
    ("code_flags", Words, Field),
    ("code_calls", Texts, Field),
    ("code_comments", Words, Field),
    ("cmdlet", Table(&CMDLET), Optional),
];

static IDENTITY: &[Key] = &[
    ("like", Words, Elsewhere),
    ("aliases", Words, Field),
    ("makes", Choice(&MAKES), Field),
    ("keeps_tree", Switch, Field),
    ("job", Choice(&JOB), Elsewhere),
    ("rewrites", Choice(&REWRITES), Elsewhere),
];

static OF_PROGRAMS: &[Key] = &[
    ("prints", Choice(&PRINTS), Field),
    ("stands_for", Text, Field),
    ("counterpart", Text, Field),
    ("powershell_names", Words, Elsewhere),
    ("cmd_names", Words, Elsewhere),
    ("launchers", Texts, Pool),
    ("never_flags", Texts, Pool),
    ("tests", Table(&TESTS), Field),
    ("reports", Table(&REPORTS), Elsewhere),
    ("scripts", Table(&SCRIPTS), Field),
    ("prose", Table(&PROSE), Field),
    ("examples", Examples, Elsewhere),
];

pub static PROGRAM: Record = Record {
    name: "Program",
    groups: &[USAGE, IDENTITY, OF_PROGRAMS],
};
pub static SUBCOMMAND: Record = Record {
    name: "Program",
    groups: &[USAGE, IDENTITY],
};

static WHEN: Record = Record {
    name: "When",
    groups: &[&[
        ("given", Words, Required),
        ("does", Choice(&ACTIVITY), Required),
    ]],
};

static BEYOND: Record = Record {
    name: "Beyond",
    groups: &[&[
        ("operands", Count, Required),
        ("does", Choice(&ACTIVITY), Required),
    ]],
};

pub static CMDLET: Record = Record {
    name: "Cmdlet",
    groups: &[&[
        ("positional", Flags, Field),
        ("operands", Flags, Field),
        ("switches", Flags, Field),
        ("text", Flags, Field),
    ]],
};

/// `[any.cmdlet]`: the parameters that every cmdlet takes.
pub static ANY_CMDLET: Record = Record {
    name: "",
    groups: &[&[
        ("common_valued", Flags, Pool),
        ("common_switches", Flags, Pool),
    ]],
};

pub static TESTS: Record = Record {
    name: "Tests",
    groups: &[&[
        ("filter_flags", Flags, Field),
        ("filter_after", Words, Field),
        ("exclude_flags", Flags, Field),
        ("folder", Text, Field),
        ("runner", Text, Field),
        ("tally", Text, Field),
        ("watch_flags", Flags, Field),
        ("watch_words", Words, Pool),
        ("volume_flags", Flags, Pool),
        ("limits_time", Switch, Field),
        ("idle_flags", Flags, Pool),
    ]],
};

pub static REPORTS: Record = Record {
    name: "",
    groups: &[&[
        ("failed", Patterns, Pool),
        ("fatal", Patterns, Pool),
        ("error", Patterns, Pool),
        ("begins", Patterns, Pool),
        ("skipped", Patterns, Pool),
        ("passes_only", Patterns, Pool),
        ("after_failures", Patterns, Pool),
        ("passed_title", Patterns, Pool),
        ("tests_passed", Patterns, Pool),
        ("passed", Patterns, Pool),
        ("finished", Patterns, Pool),
        ("no_tests", Patterns, Pool),
        ("missing", Patterns, Pool),
    ]],
};

pub static SCRIPTS: Record = Record {
    name: "Scripts",
    groups: &[&[
        ("manifests", Words, Both),
        ("commands", Texts, Field),
        ("lock_files", Words, Field),
        ("syntax", Choice(&SYNTAX), Field),
        ("also", Texts, Field),
        ("unless", Words, Field),
        ("hooks", Switch, Field),
        ("package_flags", Flags, Field),
    ]],
};

pub static PROSE: Record = Record {
    name: "Prose",
    groups: &[&[
        ("name", Choice(&NAMING), Optional),
        ("also", Words, Field),
        ("versatile", Switch, Field),
        ("purpose", Purpose, Field),
        ("takes_verbs", Switch, Field),
        ("rivals", Text, Field),
        ("managing_commands", Texts, Field),
        ("query_verbs", Words, Field),
        ("query", Text, Field),
        ("runners", Texts, Pool),
        ("test_commands", Texts, Pool),
        ("named_by_flag", Texts, Pool),
    ]],
};

pub static EXAMPLE: Record = Record {
    name: "",
    groups: &[&[
        ("does", Choice(&ACTIVITY), Elsewhere),
        ("is", Text, Elsewhere),
        ("is_not", Text, Elsewhere),
        ("starts", Text, Elsewhere),
        ("reads", Words, Elsewhere),
        ("writes", Words, Elsewhere),
        ("deletes", Words, Elsewhere),
        ("pattern", Text, Elsewhere),
        ("output", Text, Elsewhere),
        ("status", Count, Elsewhere),
        ("ends", Choice(&RUN_END), Elsewhere),
    ]],
};

/// `[any]` in the common file.
pub static ANY: Record = Record {
    name: "",
    groups: &[&[
        ("tests", Table(&ANY_TESTS), Elsewhere),
        ("reports", Table(&REPORTS), Elsewhere),
        ("bans", Table(&BANS), Elsewhere),
        ("cmdlet", Table(&ANY_CMDLET), Elsewhere),
    ]],
};

/// `[any.bans]`: how far the ban of a command reaches.
pub static BANS: Record = Record {
    name: "",
    groups: &[&[
        ("grave_words", Words, Pool),
        ("elsewhere_words", Words, Pool),
        ("variants", Texts, Pool),
        ("counterparts", Texts, Pool),
        ("direct_words", Words, Pool),
        ("system_words", Words, Pool),
        ("everyday_words", Words, Pool),
        ("not_managing", Texts, Pool),
        ("places", Texts, Pool),
        ("place_negations", Words, Pool),
        ("place_switches", Texts, Pool),
        ("test_names", Words, Pool),
        ("database_flags", Flags, Pool),
        ("database_variables", Words, Pool),
        ("database_programs", Words, Pool),
        ("login_flags", Flags, Pool),
    ]],
};

static ANY_TESTS: Record = Record {
    name: "",
    groups: &[&[
        ("idle_flags", Flags, Pool),
        ("volume_flags", Flags, Pool),
        ("watch_words", Words, Pool),
    ]],
};

/// One of the `[tasks]` in the common file.
pub static TASK: Record = Record {
    name: "Task",
    groups: &[&[
        ("job", Choice(&JOB), Optional),
        ("rewrites", Choice(&REWRITES), Optional),
    ]],
};

pub const NAMED_ACTION: Enum = Enum {
    name: "NamedAction",
    variants: "commit push force-push merge pull-request post release deploy add-dependency wipe-database \
        delete-volumes delete-files discard-work",
};
const OBJECTS: Enum = Enum {
    name: "Objects",
    variants: "none names files deleted packages",
};

/// A named action in the file of actions.
pub static ACTION: Record = Record {
    name: "Action",
    groups: &[&[
        ("includes", Words, Elsewhere),
        ("commands", Lines, Field),
        ("bare", Lines, Field),
        ("unless", Lines, Field),
        ("tasks", Words, Field),
        ("objects", Choice(&OBJECTS), Field),
        ("spared", Words, Field),
        ("files", Words, Field),
        ("packages", Tables(&PACKAGES), Field),
        ("switches", Flags, Field),
        ("clients", Lines, Field),
        ("queries", Lines, Field),
        ("narrowed", Lines, Field),
        ("unnarrowed", Lines, Field),
        ("words", Table(&WORDING), Field),
        ("fire", Texts, Elsewhere),
        ("pass", Texts, Elsewhere),
    ]],
};

static PACKAGES: Record = Record {
    name: "Packages",
    groups: &[&[
        ("manifests", Words, Required),
        ("commands", Lines, Required),
    ]],
};

pub static WORDING: Record = Record {
    name: "Wording",
    groups: &[&[
        ("verbs", Phrases, Field),
        ("alone", Phrases, Field),
        ("loosely", Phrases, Field),
        ("nouns", Phrases, Field),
        ("pairs", Tables(&PAIR), Field),
        ("needs", Choices(&NAMED_ACTION), Field),
        ("destroys", Switch, Field),
        ("steps", Lines, Field),
        ("foreign", Phrases, Field),
    ]],
};

pub static PAIR: Record = Record {
    name: "Pair",
    groups: &[&[
        ("verbs", Phrases, Required),
        ("things", Phrases, Required),
        ("anywhere", Switch, Field),
        ("part", Switch, Field),
    ]],
};

/// `[scripts]` in the file of actions.
pub static SCRIPT_NAMES: Record = Record {
    name: "",
    groups: &[&[("task_runners", Texts, Pool), ("idle_tasks", Words, Pool)]],
};
