//! Which shell each adapter says will read a line.

use abide_core::Step;
use abide_core::shell::Dialect::{self, Cmd, Posix, PowerShell};
use abide_schema::dialect;
use serde_json::json;

fn dialect_of(host: &str, event: &str, tool: &str, cwd: &str) -> Dialect {
    let payload = json!({"hook_event_name": event, "tool_name": tool, "tool_input": {"command": "ls"}, "cwd": cwd});
    let host = abide_schema::host(host).unwrap();
    let request = host.read(payload.to_string().as_bytes(), &|_| None);
    match request.unwrap().unwrap().action.step {
        Step::Call { call } => call.dialect,
        step => panic!("{step:?}"),
    }
}

#[test]
fn a_line_is_marked_by_its_tool_or_by_the_system() {
    for (host, event, tool, on_linux, on_windows) in [
        ("claude", "PreToolUse", "Bash", Posix, Posix),
        ("claude", "PreToolUse", "PowerShell", PowerShell, PowerShell),
        ("codex", "PreToolUse", "Bash", Posix, PowerShell),
        (
            "gemini",
            "BeforeTool",
            "run_shell_command",
            Posix,
            PowerShell,
        ),
    ] {
        let found = ["/repo", r"C:\repo"].map(|cwd| dialect_of(host, event, tool, cwd));
        assert_eq!(found, [on_linux, on_windows], "{host} {tool}");
    }
}

#[test]
fn variables_choose_the_shell_of_some_hosts() {
    for (cwd, name, value, by_comspec, by_shell) in [
        ("/repo", "ComSpec", "cmd.exe", Posix, Posix),
        ("/repo", "SHELL", "/usr/bin/pwsh", Posix, PowerShell),
        (
            r"C:\repo",
            "ComSpec",
            r"C:\Windows\CMD.EXE",
            Cmd,
            PowerShell,
        ),
        (
            r"\\nas\repo",
            "ComSpec",
            r"C:\pwsh.exe",
            PowerShell,
            PowerShell,
        ),
        ("c:/repo", "MSYSTEM", "MINGW64", Posix, PowerShell),
        ("c:/repo", "SHELL", r"C:\Git\bash.exe", Cmd, Posix),
    ] {
        let environment = |asked: &str| (asked == name).then(|| value.to_owned());
        let cwd = Some(cwd.as_ref());
        assert_eq!(
            dialect::of_comspec(cwd, &environment),
            by_comspec,
            "{value}"
        );
        assert_eq!(
            dialect::of_users_shell(cwd, &environment),
            by_shell,
            "{value}"
        );
    }
}
