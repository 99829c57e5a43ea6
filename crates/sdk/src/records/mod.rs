//! What is kept for a working tree across its sessions.

pub(crate) mod events;
pub(crate) mod lifts;
pub(crate) mod mistakes;
pub(crate) mod trust;
