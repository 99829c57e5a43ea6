//! English as instruction files use it.
//!
//! A passage becomes [`Term`]s, each tagged with what it can mean. Terms are cut into sentences and [`Part`]s, and a
//! part is read as a [`Clause`]: its force, with the words that say what is banned or required, and where.

mod catalog;
mod clause;
mod idiom;
mod lexicon;
mod part;
mod place;
mod stem;
mod tag;
mod term;

pub(crate) use catalog::{Catalog, Entry, entry};
pub(crate) use clause::{Clause, Force};
pub(crate) use lexicon::expand;
pub(crate) use part::{Link, Part, parts, sentences};
pub(crate) use place::Place;
pub(crate) use stem::{Stem, StemMap};
pub(crate) use tag::{Tag, Tags, VERBS};
pub(crate) use term::{Term, Terms, span, terms};
