//! The binary as a user and a host meet it.

#[cfg(unix)]
mod approvals;
#[cfg(unix)]
mod background;
mod check;
mod compile;
mod diffs;
mod docs;
mod embedded;
#[cfg(unix)]
mod endings;
mod entries;
mod export;
mod fuzz;
#[cfg(unix)]
mod git;
mod health;
mod hook;
#[cfg(unix)]
mod hosts;
mod install;
#[cfg(unix)]
mod integrate;
mod keys;
mod languages;
mod learn;
mod line_ends;
mod linters;
#[cfg(unix)]
mod managers;
mod manual;
mod merging;
mod messages;
mod model;
#[cfg(unix)]
mod notices;
#[cfg(unix)]
mod packages;
mod page;
mod providers;
mod questions;
mod reading;
mod released;
mod replay;
mod rule;
mod scratch;
mod screens;
mod server;
mod sharing;
#[cfg(unix)]
mod stress;
#[cfg(unix)]
mod terminal;
mod trees;
mod tuning;
mod windows;
