//! From a subject and rules to verdicts.

#[cfg(feature = "linter")]
mod linters;
#[cfg(feature = "model")]
mod models;
pub(crate) mod pipeline;
