//! What is known of command-line programs: one table, which the build makes from the files in `programs/`.
//!
//! ```
//! use abide_judge::programs::{self, Job, Naming};
//!
//! assert_eq!(programs::naming("pnpm"), Some(Naming::Unmistakable));
//! assert_eq!(programs::naming("make"), Some(Naming::English));
//! assert!(Job::Lint.is_done_by("cargo clippy --all-targets"));
//! ```

mod action;
mod entry;
mod jobs;
mod lookup;
mod prose;
mod table;
mod words;

pub(crate) use action::{Action, Objects};
pub use action::{Pair, Wording};
pub(crate) use entry::{Cmdlet, Files, Makes, Prints, Program, Syntax, Tests, Trait, When, Wraps};
pub use entry::{Job, Naming};
pub use jobs::{is_meant_to_write, may_rewrite_sources};
pub(crate) use jobs::{names_job, names_writer};
pub(crate) use lookup::named_actions;
#[cfg(test)]
pub(crate) use lookup::names;
pub(crate) use lookup::{UNKNOWN, USERS_WRAPPER, builtin, described, find, prints};
pub use lookup::{changes_folder, is_shell, knows_program, passes_text_on, script_commands};
pub use lookup::{script_files, wordings};
pub use prose::{
    actions, commands_named_by, is_versatile, naming, purpose, queries, rival_commands, runners,
    test_commands, verb_takers,
};
pub(crate) use table::{
    AFTER_FAILURES, BEGINS, ERROR, FAILED, FATAL, FINISHED, IDLE_FLAGS, LAUNCHERS, MISSING,
    NEVER_FLAGS, NO_TESTS, PASSED, PASSED_TITLE, PASSES_ONLY, SKIPPED, TESTS_PASSED, VOLUME_FLAGS,
    WATCH_WORDS,
};
pub(crate) use table::{COMMON_SWITCHES, COMMON_VALUED, SYSTEM_WORDS};
pub(crate) use table::{
    COUNTERPARTS, DIRECT_WORDS, ELSEWHERE_WORDS, EVERYDAY_WORDS, GRAVE_WORDS, NOT_MANAGING,
    PLACE_NEGATIONS, PLACE_SWITCHES, PLACES, VARIANTS,
};
pub(crate) use table::{
    DATABASE_FLAGS, DATABASE_PROGRAMS, DATABASE_VARIABLES, LOGIN_FLAGS, TEST_NAMES,
};
pub(crate) use table::{IDLE_TASKS, TASK_RUNNERS};
pub(crate) use words::{fits_any, listed, wildcard};
