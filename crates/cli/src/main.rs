//! The `abide` command: arguments in, text out. What an embedder would need is in the `abide` crate.

#[macro_use]
mod output;

mod annotations;
mod commands;
mod diagnostics;
mod dialog;
mod environment;
mod hook;
#[cfg(all(
    target_os = "linux",
    target_env = "gnu",
    not(target_feature = "crt-static")
))]
mod math;
mod names;
mod reading;
mod screen;
mod status;
mod table;
mod watchdog;

use std::process::ExitCode;

use abide_core::text::printable;
use clap::Parser;

use crate::commands::Arguments;
use crate::output::ERROR;
use crate::status::Status;

fn main() -> ExitCode {
    // A hook bypasses the argument parser, whose usage errors exit 2: to a host, that means "refuse the call".
    let mut words = std::env::args_os().skip(1);
    if words.next().is_some_and(|word| word == "hook")
        && let Some(host) = words.next().filter(|word| word != "--help" && word != "-h")
    {
        return hook::run(&host.to_string_lossy()).into();
    }
    let status = Arguments::parse().command.run().unwrap_or_else(|error| {
        let text = in_words(&error)
            .lines()
            .map(|line| printable(line).into_owned())
            .collect::<Vec<_>>()
            .join("\n");
        warn!("{ERROR}error{ERROR:#}: {text}");
        Status::Failed
    });
    status.into()
}

/// Whichever command was given an unknown id, the nearest is named.
fn in_words(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(unknown @ abide::Error::UnknownRule(_)) => environment::engine()
            .map_or_else(|_| error.to_string(), |engine| engine.error_words(unknown)),
        _ => error.to_string(),
    }
}
