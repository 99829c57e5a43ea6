//! Peak memory. A child starts out with its parent's peak, so it is measured under a fresh copy of this program.

use std::process::Command;

use anyhow::{Context, Result};

const FLAG: &str = "--print-peak-of";

/// The words to put before a command so that its peak ends its standard error.
pub fn prefix() -> Result<Vec<String>> {
    Ok(vec![
        std::env::current_exe()?.to_string_lossy().into(),
        FLAG.into(),
    ])
}

/// The peak in MB, from the standard error of a command with the prefix.
pub fn megabytes(errors: &[u8]) -> Option<f64> {
    Some(
        String::from_utf8_lossy(errors)
            .lines()
            .last()?
            .parse::<f64>()
            .ok()?
            / 1e6,
    )
}

/// Runs the command, if this process was started as its prefix.
pub fn serve() -> Option<Result<()>> {
    let mut words = std::env::args_os().skip(1);
    (words.next()? == FLAG).then(|| {
        let status = Command::new(words.next().context("no command")?)
            .args(words)
            .status()?;
        peak_of_children().inspect(|bytes| eprintln!("\n{bytes}"));
        std::process::exit(status.code().unwrap_or(-1))
    })
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn peak_of_children() -> Option<u64> {
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    // SAFETY: zeroes are a valid `rusage`, and the call writes only to it.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) == 0)
            .then_some(usage.ru_maxrss as u64 * unit)
    }
}

#[cfg(not(unix))]
fn peak_of_children() -> Option<u64> {
    None
}
