//! Abide for C and Python.
//!
//! `engine` is the whole of both: an engine that takes and gives JSON in the published schemas. `c` and `python` only
//! carry those texts across. The C interface is described in `include/abide.h`.

mod c;
mod callbacks;
mod engine;
mod error;
mod hook;
mod json;
mod judge;
mod model;
mod options;
#[cfg(feature = "python")]
mod python;
mod reading;
