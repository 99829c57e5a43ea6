//! The rules that a prompt states or ends.
//!
//! `voice` keeps the user's own sentences. `address` tells whether a ban in them is said to the agent, and `bans` cuts it
//! into acts. `acts` makes a check of each, mostly by the offline reader, with the files of `places`. `duties` reads what
//! must be run, and `endings` what takes a rule back. `hearing` applies it all to the rules that were `said` before.

mod acts;
mod address;
mod bans;
mod duties;
mod endings;
mod hearing;
mod places;
mod said;
mod scene;
mod voice;

pub(crate) use hearing::{News, hear};
pub(crate) use said::Said;
