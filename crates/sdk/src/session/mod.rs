//! Follows an agent's session. Each hook is its own process, so all that a session knows is in the store.

mod advice;
mod background;
mod blame;
mod call;
mod carry;
mod chat;
mod conclude;
mod dialogue;
mod edit;
mod entry;
mod gates;
mod guard;
mod handle;
mod heed;
mod ignored;
mod in_memory;
mod made;
mod mends;
mod message;
mod notices;
mod permit;
mod pins;
mod prompt;
mod retention;
mod schedule;
mod settle;
mod start;
mod state;
mod stop;
mod trees;
mod written;

pub(in crate::session) use state::{Session, name_of};
