//! The two readers, which make rules of passages. Neither knows the other.

pub(crate) mod model;
mod names;
pub(crate) mod offline;
