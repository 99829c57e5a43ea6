//! What is in force, as plain data that a session can pin.

mod ignored;
mod permissions;
mod pinned;
mod protected;
mod stored;

pub(crate) use ignored::Ignored;
pub use permissions::PERMISSIONS_FILE;
pub(crate) use permissions::{PermissionFiles, PinnedPermissions};
pub(crate) use pinned::Policy;
pub use protected::REPORT_THE_TEST;
pub(crate) use protected::protected_tests;
