//! Follows a script as a shell would, without running it, and lists the commands that it may run.
//!
//! `walker` is the state. `flow` takes the statements, `command` each simple command, `expand` its words, and `wrapped`
//! what it starts. A word or a wrapper may hold a script, so the walk is recursive; `Walker::nested` bounds it.
//! `variables` and `windows` have what differs in PowerShell and `cmd`.

mod command;
mod expand;
mod flow;
mod variables;
mod walker;
mod windows;
mod wrapped;

pub use flow::{parse_shell, parse_shell_as};
