//! The binary as a user and a host meet it.

mod check;
mod compile;
mod hook;
mod learn;
mod scratch;
