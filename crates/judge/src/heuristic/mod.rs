//! The exact checks on files.

mod aliases;
mod cache;
mod code;
mod content;
mod decide;
mod dependencies;
mod finding;
mod folders;
mod frame;
mod import;
mod manifests;
mod pairing;
mod paths;
mod pattern;
mod prose;
mod search;
mod side;
mod size;
mod together;
mod unless;
mod validate;

pub use aliases::aliases;
pub(crate) use cache::Cache;
pub(crate) use decide::decide;
pub use manifests::is_manifest;
pub(crate) use pattern::Pattern;
pub(crate) use unless::excuse_line;
pub(crate) use validate::validate;
