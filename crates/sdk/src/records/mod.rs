//! What is kept for a working tree across its sessions.

pub(crate) mod alarms;
mod events;
pub(crate) mod lifts;
pub(crate) mod mends;
pub(crate) mod mistakes;
pub(crate) mod said;
