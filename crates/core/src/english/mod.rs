//! The English that all of Abide's readers share. Its words are in `data/english.toml`, and [`Class`] looks them up.
//!
//! [`clauses`] splits a text and gives each clause its [`Force`]. A ban comes out in one shape, however it was put: the
//! words that forbid are its cue, and what is forbidden, verb first, is its words.
//!
//! ```
//! use abide_core::english::{Class, Force, clauses};
//!
//! for text in ["Never edit a.py.", "a.py must not be edited.", "a.py is off limits.", "Leave a.py alone."] {
//!     let ban = clauses(text).pop().unwrap();
//!     assert_eq!(ban.force, Force::Ban);
//!     assert!(ban.words.last().is_some_and(|word| word.text == "a.py"));
//! }
//! assert!(Class::Never.has("Don’t"));
//! assert_eq!(Class::Never.starts(&["must", "not", "push"]), Some(2));
//! ```

mod class;
mod clause;
mod cue;
mod sentence;
mod split;
mod subject;
mod text;
mod word;

pub use class::Class;
pub use clause::{Clause, Force};
pub use sentence::{is_item, sentences};
pub use text::clauses;
pub use word::{Word, words};
