//! How a coding agent is run for one answer, with no tools and no hooks.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::process::{Failure, Output};

/// Codex has no one switch for its tools. It keeps `apply_patch`, which the read-only sandbox refuses.
const CODEX_FEATURES: &[&str] = &[
    "hooks",
    "shell_tool",
    "unified_exec",
    "view_image",
    "multi_agent",
    "apps",
    "plugins",
    "goals",
    "sleep_tool",
    "image_generation",
    "tool_suggest",
    "browser_use",
    "computer_use",
    "memories",
];

/// `program` in the empty `folder`, where it finds no repository's instructions or settings.
pub(super) fn command(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    // OpenCode believes `PWD` rather than its working directory.
    command.current_dir(folder).env("PWD", folder);
    // Hooks that an administrator imposes cannot be switched off, and one of them may be ours.
    command.env("ABIDE_OFF", "1");
    command
}

pub(super) fn claude(folder: &Path) -> Command {
    let mut command = command("claude", folder);
    command.args(["--print", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"]);
    // Else `@path` in the text sends that file along.
    command.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    command
}

/// It still needs [`without_mcp_servers`].
pub(super) fn codex(folder: &Path) -> Command {
    let mut command = command("codex", folder);
    command.args(["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"]);
    command.args(["-c", "web_search=\"disabled\""]);
    command.args(CODEX_FEATURES.iter().flat_map(|it| ["-c".to_owned(), format!("features.{it}=false")]));
    command
}

pub(super) fn codex_mcp_list(folder: &Path) -> Command {
    let mut command = command("codex", folder);
    command.args(["mcp", "list", "--json", "-c", "features.plugins=false", "-c", "features.apps=false"]);
    command
}

/// The arguments that switch off each MCP server in [`codex_mcp_list`]. Codex has no one switch for them either.
pub(super) fn without_mcp_servers(list: &Output) -> Result<Vec<String>, Failure> {
    let unreadable = |_| std::io::Error::other(format!("`codex mcp list` {}", list.complaint()));
    let servers: Vec<Value> = serde_json::from_str(&list.stdout).map_err(unreadable)?;
    let names = servers.iter().filter_map(|server| server["name"].as_str());
    Ok(names.flat_map(|name| ["-c".to_owned(), format!("mcp_servers.{name}.enabled=false")]).collect())
}

/// What a program printed as lines of JSON.
pub(super) fn events(stdout: &str) -> Vec<Value> {
    let lines = stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    // With `verbose` in its settings, Claude Code prints all of its messages as one list.
    lines.flat_map(|it| if let Value::Array(all) = it { all } else { vec![it] }).collect()
}
