//! The files that the agent works on: a directory, mostly under git, or a map in memory.

mod blobs;
mod commits;
mod content;
mod crowd;
pub(crate) mod differences;
mod disk;
pub(crate) mod git;
pub mod history;
mod ignores;
pub(crate) mod incoming;
mod index;
pub(crate) mod installed;
mod interface;
mod memo;
mod memory;
pub(crate) mod nested;
mod paths;
pub(crate) mod snapshot;
mod tips;

pub(crate) use content::{Content, read_bytes};
pub(crate) use disk::DiskWorkspace;
pub(crate) use ignores::ignored;
pub(crate) use index::Index;
pub(crate) use interface::Workspace;
pub(crate) use memory::{MemoryWorkspace, whole_path};
pub use paths::real_path;
pub(crate) use paths::{resolve, with_slashes, without_dots};
