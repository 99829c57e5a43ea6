//! What stands between a verdict and a decision.

pub(crate) mod markers;
pub(crate) mod moves;
