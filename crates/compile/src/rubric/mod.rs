//! Puts what the readers found into a rubric, and keeps it true as the instructions change.

mod context;
mod earlier;
mod follow;
mod layout;
mod merge;
mod moves;
mod plain;
mod settle;
mod sides;

pub use context::add_context;
pub use layout::file_text;
pub use merge::{compile, locate, stale, true_line};
pub use plain::plain_words;
pub use settle::settle;
pub use sides::Sides;
