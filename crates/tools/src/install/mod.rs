//! Registers Abide with the hosts and with git, and takes it out again.

mod document;
pub(crate) mod entries;
mod files;
mod folders;
pub mod git;
mod installer;
pub(crate) mod line;
mod package;
mod portable;
mod registration;

pub use self::files::Outcome;
pub(crate) use self::files::read;
pub use self::installer::Installer;
pub use self::line::program;
pub use self::package::{Enabled, package_hooks};
pub use self::registration::{Registration, Scope};
