//! What a piece of code is, by its look and by what Abide knows of languages and programs.

pub(crate) mod code;
pub(crate) mod commands;
pub(crate) mod files;
pub(crate) mod regexes;
