//! Puts what the readers found into a rubric, and keeps it true as the instructions change.

mod follow;
mod merge;
mod plain;
mod settle;

pub use merge::{compile, locate, stale, true_line};
pub use plain::plain_words;
pub use settle::settle;
