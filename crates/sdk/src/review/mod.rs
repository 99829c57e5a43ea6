//! Checks outside any session.

pub(crate) mod check;
mod commits;
