//! Whether a host shows its terminal interface. Only its process tells, and only on Linux.

use std::fs;

/// Between the host and the hook stands a shell, and perhaps a wrapper.
const MAX_ANCESTORS: usize = 4;

/// The path of the host's program or script has one of `endings`. `None` on a system that does not tell.
pub(crate) fn is_interactive(endings: &[&str]) -> Option<bool> {
    let ancestors = std::iter::successors(Some(parent("self")?), |process| parent(process));
    let mut commands = ancestors.take(MAX_ANCESTORS).filter_map(|process| {
        let words = String::from_utf8_lossy(&fs::read(format!("/proc/{process}/cmdline")).ok()?)
            .into_owned();
        Some((process, words))
    });
    // The shell's own line, `abide hook NAME`, has the name after a space.
    let is_host = |word: &str| endings.iter().any(|it| format!("/{word}").ends_with(it));
    let host = commands.find(|(_, words)| words.split('\0').any(is_host));
    Some(host.is_some_and(|(process, words)| {
        !words.split('\0').any(is_headless_option)
            && [0, 1]
                .into_iter()
                .all(|stream| is_terminal(&process, stream))
    }))
}

/// With any of these the host shows no dialog, even in a terminal. Short options may be joined, as in `-yp`.
fn is_headless_option(word: &str) -> bool {
    match word.split('=').next().unwrap_or_default() {
        "--prompt" | "--acp" | "--experimental-acp" => true,
        name => name.starts_with('-') && !name.starts_with("--") && name.contains('p'),
    }
}

fn parent(process: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("PPid:"))
        .map(|id| id.trim().to_owned())
}

fn is_terminal(process: &str, stream: u8) -> bool {
    fs::read_link(format!("/proc/{process}/fd/{stream}"))
        .is_ok_and(|device| device.starts_with("/dev/pts"))
}
