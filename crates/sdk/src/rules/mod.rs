//! Where rules come from: instruction files and stored rubrics, in layers.

pub(crate) mod discovery;
mod load;
mod personal;
pub(crate) mod routing;
pub(crate) mod rubrics;
