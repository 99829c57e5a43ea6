//! Which shell reads the lines of a host's shell tool. An adapter marks each call with [`ToolCall::in_dialect`].
//!
//! [`ToolCall::in_dialect`]: abide_core::ToolCall::in_dialect

use std::path::Path;

use abide_core::shell::Dialect;
use abide_core::windows::is_windows_path;

use crate::environment::Environment;

/// For a host with one tool for each shell, which is named after it: `Bash`, `PowerShell`.
pub fn of_tool(name: &str) -> Dialect {
    Dialect::of_shell(name)
}

/// For a host whose one tool is PowerShell on Windows. `cwd` is the payload's, which shows the system.
pub fn of_system(cwd: Option<&Path>) -> Dialect {
    match is_on_windows(cwd) {
        true => Dialect::PowerShell,
        false => Dialect::Posix,
    }
}

/// For a host that on Windows takes Git's Bash if it was started from there, and else the shell in `ComSpec`.
pub fn of_comspec(cwd: Option<&Path>, environment: Environment) -> Dialect {
    let has = |name: &str, parts: [&str; 2]| {
        environment(name).is_some_and(|value| parts.iter().any(|part| value.contains(part)))
    };
    if !is_on_windows(cwd) || has("MSYSTEM", ["MINGW", "MSYS"]) || has("TERM", ["msys", "cygwin"]) {
        return Dialect::Posix;
    }
    match environment("ComSpec").map(|shell| Dialect::of_shell(&shell)) {
        Some(Dialect::PowerShell) => Dialect::PowerShell,
        _ => Dialect::Cmd,
    }
}

/// For a host that takes the shell in `SHELL`, and without one that of the system.
pub fn of_users_shell(cwd: Option<&Path>, environment: Environment) -> Dialect {
    let shell = environment("SHELL").filter(|shell| !shell.is_empty());
    shell.map_or_else(|| of_system(cwd), |shell| Dialect::of_shell(&shell))
}

fn is_on_windows(cwd: Option<&Path>) -> bool {
    cwd.and_then(Path::to_str).is_some_and(is_windows_path)
}
