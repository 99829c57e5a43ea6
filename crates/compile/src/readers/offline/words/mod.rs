//! What a text is made of, once it is read.

mod stem;
mod tag;
mod term;

pub(crate) use stem::{Stem, StemMap};
pub(crate) use tag::{CLASSES, PHRASES, SIGNS, Tag, Tags, VERBS};
pub(crate) use term::{Term, Terms};
