//! The adapters. A new host is a module here, and an entry in [`HOSTS`].

mod claude;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod kilo;
mod opencode;
mod pi;
mod qwen;

use abide_core::headless::Headless;

use crate::host::Host;

/// Every host that Abide hooks into.
pub const HOSTS: &[&dyn Host] = &[
    &claude::Claude,
    &codex::Codex,
    &gemini::Gemini,
    &opencode::OpenCode,
    &pi::Pi,
    &kilo::Kilo,
    &cline::Cline,
    &copilot::Copilot,
    &qwen::Qwen,
    &cursor::Cursor,
];

/// The host that `abide hook NAME` speaks to.
pub fn host(name: &str) -> Option<&'static dyn Host> {
    HOSTS.iter().copied().find(|host| host.name() == name)
}

/// The names of the hosts that `is_meant` takes, for a message.
pub fn host_names(is_meant: impl Fn(&dyn Host) -> bool) -> Vec<&'static str> {
    HOSTS
        .iter()
        .filter(|host| is_meant(**host))
        .map(|host| host.name())
        .collect()
}

/// The hosts that can be run as a judge.
pub fn judges() -> Vec<Headless> {
    HOSTS
        .iter()
        .map(|host| host.headless())
        .filter(|host| host.judge.is_some())
        .collect()
}
