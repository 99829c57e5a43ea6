//! The offline reader: plain English sentences in, checks out, with no model.

mod families;
mod grammar;
pub(crate) mod knowledge;
pub(crate) mod reading;
mod routing;
pub(crate) mod rules;

pub use routing::route;
