//! Checks outside any session.

pub(crate) mod check;
mod commits;
pub(crate) mod messages;
