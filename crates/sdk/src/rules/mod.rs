//! Where rules come from: instruction files and stored rubrics, in layers.

mod conflicts;
pub(crate) mod discovery;
pub(crate) mod likeness;
mod load;
pub(crate) mod overrides;
mod personal;
pub(crate) mod routing;
pub(crate) mod rubrics;
pub(crate) mod shared;
pub(crate) mod stored;
