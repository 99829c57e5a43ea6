//! `abide rule`: the user changes a rule for good, from a terminal or in the chat.

mod change;
mod inventory;
mod order;
mod paths;
mod words;
mod wrong;

pub use inventory::Inventory;
pub use order::{Mend, MendOrder};
pub use words::override_words;
