//! The lines of `cmd.exe`, cut into the same tokens as `sh`.

mod reader;
mod statements;
mod words;

pub(super) use statements::script;
pub use words::split_arguments;
