//! Where a working tree's sessions are kept between hooks. Keys are paths of our own making, never a user's text.

mod clock;
mod disk;
mod interface;
pub(crate) mod keys;
mod memory;

pub(crate) use clock::{SECOND, Tick, change_time, nanoseconds, now};
pub(crate) use disk::DiskStore;
pub use disk::write_atomically;
pub(crate) use interface::Store;
pub(crate) use memory::MemoryStore;
