//! The generated tables: `PROGRAMS` in the order of the files, the sorted indexes `NAMES`, `POWERSHELL_NAMES` and
//! `CMD_NAMES`, `TASKS`, `ACTIONS`, `NAMED_ACTIONS`, and one list for each key whose values hold for all programs.

#![allow(
    clippy::needless_update,
    reason = "each literal ends in its defaults, whichever keys its entry gives"
)]

use abide_core::check::NamedAction;
use abide_core::shell::Activity;

use super::action::{Action, Objects, Packages, Pair, Wording};
use super::entry::{
    Beyond, Cmdlet, Files, Job, Makes, Naming, Prints, Program, Prose, Rewrites, Scripts, Syntax,
    Task, Tests, Trait, When, Wraps,
};

include!(concat!(env!("OUT_DIR"), "/programs.rs"));
