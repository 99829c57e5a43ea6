//! Shell lines: how they are read, and the checks on them.
//!
//! `parse` turns text into statements, and `walk` lists the commands that they run. From there on, all that is known of
//! a program is its entry in [`crate::programs`]. By that, `arguments` tells a command's subcommand, flags and operands
//! apart, `effects` says what it does to which files, and `pattern` whether a rule means it. `check` gives the verdicts.
//! `inline` and `tasks` find the commands in one-liners and in the project's scripts, and `reach` says which bans follow them there.

mod actions;
mod arguments;
mod bans;
mod chains;
mod check;
mod commit;
mod databases;
mod effects;
mod inline;
mod limits;
mod manager;
mod parse;
mod paths;
mod pattern;
mod places;
mod reach;
mod refspecs;
mod removal;
mod scripts;
mod switch;
mod tasks;
mod walk;
mod windows;

pub(crate) use actions::decide as decide_actions;
pub use actions::{Deed, deeds};
pub(crate) use check::{decide, validate};
pub use commit::{message_files, stages};
pub use effects::keeps_tree;
pub use parse::shell_spans;
pub use pattern::{CommandPattern, PatternError};
pub(crate) use reach::spellings;
pub use removal::{Cleaning, spares_folders};
pub use switch::switches_branch;
pub use tasks::open_scripts;
pub use walk::{parse_shell, parse_shell_as};
pub use windows::dialect_of;
