//! PowerShell, cut into the same tokens as `sh`.
//!
//! `statements` reads the control flow and `commands` each stage of a pipeline, whose parts are `expressions` and
//! `strings`. `parameters` puts a cmdlet's arguments into one form. A grammar for tree-sitter would do none of that last
//! step, and every hook would pay for its tables at start-up.

mod commands;
mod expressions;
mod parameters;
mod reader;
mod statements;
mod strings;

pub(super) use statements::script;
