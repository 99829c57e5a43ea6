//! What must never leave the machine or reach the log.

mod beside;
mod files;
mod issued;
mod mask;
mod named;
mod pattern;

pub use files::{is_private_key, is_secret_file};
pub use mask::{quoted, redact};
