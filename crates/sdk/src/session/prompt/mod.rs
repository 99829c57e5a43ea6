//! What the user says in a prompt: orders, lifts and checks to skip. [`abide_core::english`] reads its grammar.

mod foreign;
mod lifts;
mod order;
mod orders;
mod pasted;
mod skips;

pub(crate) use lifts::lifts;
pub(crate) use orders::Orders;
pub(crate) use pasted::own_words;
pub(crate) use skips::skips;
