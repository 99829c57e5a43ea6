//! Sentences about the course of a session: "run X before you finish", "when the user says Y, read Z".
//!
//! Such a sentence is a timing and a duty. The timing may stand in a heading or lead-in above it.

mod evidence;
mod remind;
mod results;
mod timing;
mod walk;
mod words;

pub(super) use walk::add;
