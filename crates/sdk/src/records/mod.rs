//! What is kept for a working tree across its sessions.

mod events;
pub(crate) mod lifts;
pub(crate) mod mistakes;
