//! The binary as a user and a host meet it.

mod check;
mod compile;
mod hook;
mod keys;
mod learn;
mod linters;
mod model;
mod providers;
mod scratch;
mod server;
mod tuning;
