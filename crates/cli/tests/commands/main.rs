//! The binary as a user and a host meet it.

#[cfg(unix)]
mod approvals;
mod check;
mod compile;
mod hook;
#[cfg(unix)]
mod integrate;
mod keys;
mod learn;
mod linters;
mod model;
mod providers;
mod scratch;
mod server;
#[cfg(unix)]
mod terminal;
mod tuning;
