//! Whether Gemini CLI shows its terminal interface. Only its process tells, and only on Linux.

use std::fs;

/// Between the host and the hook stands a shell, and perhaps a wrapper.
const MAX_ANCESTORS: usize = 4;

pub(super) fn is_interactive() -> bool {
    let ancestors = std::iter::successors(parent("self"), |process| parent(process));
    let mut commands = ancestors.take(MAX_ANCESTORS).filter_map(|process| {
        let words = String::from_utf8_lossy(&fs::read(format!("/proc/{process}/cmdline")).ok()?)
            .into_owned();
        Some((process, words))
    });
    // The shell's own line, `abide hook gemini`, has the name only at its end.
    let is_host = |word: &str| {
        word.rsplit('/')
            .next()
            .is_some_and(|name| matches!(name, "gemini" | "gemini.js"))
    };
    let Some((process, words)) = commands.find(|(_, words)| words.split('\0').any(is_host)) else {
        return false;
    };
    !words.split('\0').any(is_headless_option)
        && [0, 1]
            .into_iter()
            .all(|stream| is_terminal(&process, stream))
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
