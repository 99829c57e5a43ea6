//! What the user says in a prompt: orders, lifts and checks to skip. [`abide_core::english`] reads its grammar.
//!
//! `statement` turns a prompt into what it grants, puts off, forbids and takes back. `aim` tells whether a statement is
//! about a verdict: by the verbs of a named action (`naming`) and their `objects`, by the command's own words
//! (`literal`), or in another language (`foreign`). `answer` reads a yes and the agent's question, with the `offers` in
//! its lists. `shorthand` spells out orders that are no sentences. `talk` folds all of that over the session's `turn`s.
//! `rules` reads the rules that a prompt states or ends.

mod aim;
mod answer;
mod foreign;
mod lifts;
mod literal;
mod mends;
mod naming;
mod objects;
mod offers;
mod order;
mod pasted;
mod rules;
mod shorthand;
mod skips;
mod statement;
mod subject;
mod talk;
mod turn;
mod uncommitted;

pub(crate) use aim::Request;
pub(crate) use lifts::lifts;
pub(crate) use mends::mends;
pub(crate) use pasted::own_words;
pub(crate) use rules::{News, Said, hear};
pub(crate) use skips::skips;
pub(crate) use talk::Talk;
pub(crate) use turn::{Mark, Turn};
