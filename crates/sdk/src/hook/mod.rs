//! What a host's hook does around a session.

pub(crate) mod calls;
pub(crate) mod trees;
