//! The approval dialog: one question, the keys that answer it, and the terminal it is drawn on.

mod body;
mod screen;
mod state;
mod view;
mod wrap;

pub use screen::{Screen, is_interrupt};
pub use state::Dialog;
