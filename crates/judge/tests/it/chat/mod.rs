//! One text to the user's own model.

#[cfg(unix)]
mod hosts;
mod server;

use std::time::{Duration, Instant};

use abide_judge::model::Chat;

fn host(name: &str) -> Option<Chat> {
    Chat::host(abide_schema::host(name)?.headless())
}

fn ask(chat: &Chat, text: &str, patience: Duration) -> Result<String, String> {
    // With neither timers nor I/O, as any executor would be.
    let executor = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    executor.block_on(sendable(chat.ask(text, Instant::now() + patience)))
}

fn sendable<T: Send>(value: T) -> T {
    value
}

#[test]
fn a_host_is_known_by_its_program_and_shown_by_its_name() {
    let shown =
        ["claude", "codex", "gemini", "opencode"].map(|name| host(name).unwrap().to_string());
    assert_eq!(shown, ["Claude Code", "Codex", "Gemini CLI", "OpenCode"]);
    assert!(host("sh").is_none());
}
