//! Asks another program for its version.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::process;

/// The first number with a dot that `program --version` prints, with any suffix: `1.2.0-beta.1`.
pub async fn version_of(program: &Path, deadline: Instant) -> Option<String> {
    let mut command = Command::new(program);
    // A host may load a repository's settings at any start.
    command.arg("--version").current_dir(program.parent()?);
    let output = process::run(command, String::new(), deadline).await.ok()?;
    output
        .stdout
        .split(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c))
        .map(|word| word.trim_start_matches('v').trim_end_matches('.'))
        .find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.'))
        .filter(|_| output.status == Some(0))
        .map(String::from)
}
