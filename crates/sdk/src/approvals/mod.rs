//! What needs a person, and how one is asked. The policy itself is in `abide_core::permissions`.

mod ask;
pub(crate) mod choices;
mod files;
mod leases;
mod queue;
pub(crate) mod trust;
pub mod wording;

pub use ask::Reply;
pub use files::PermissionsStatus;
pub use queue::{Desk, Queue, Ticket};

pub use crate::policy::{PERMISSIONS_FILE, REPORT_THE_TEST};
