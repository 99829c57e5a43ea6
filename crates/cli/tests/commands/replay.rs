use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Scratch};

fn transcript(scratch: &Scratch, session: &str, cwd: &str, calls: &[(&str, Value)]) {
    let cwd = scratch.root().with_file_name(cwd);
    let line = |kind: &str, content: Value| json!({"type": kind, "cwd": cwd, "sessionId": session, "message": {"content": content}});
    let mut text = format!("{}\n{{\"torn\n", line("user", json!("Go.")));
    for (tool, input) in calls {
        let id = input.to_string();
        text += &format!(
            "{}\n",
            line(
                "assistant",
                json!([{"type": "tool_use", "id": id, "name": tool, "input": input}])
            )
        );
        text += &format!(
            "{}\n",
            line("user", json!([{"type": "tool_result", "tool_use_id": id}]))
        );
    }
    scratch.put(&format!("../home/.claude/projects/p/{session}.jsonl"), text);
}

#[test]
fn replay_counts_each_breach_in_this_repository_once_and_writes_nothing() {
    let scratch = Scratch::new(&[("AGENTS.md", &format!("{NO_LOG}- Never run `git tag`.\n"))]);
    let write = |path: &str| {
        (
            "Write",
            json!({"file_path": path, "content": format!("console.log('{path}');\n")}),
        )
    };
    let kept = (
        "Edit",
        json!({"file_path": "c.ts", "old_string": "console.log(1);", "new_string": "console.log(1);\nf();"}),
    );
    transcript(
        &scratch,
        "first",
        "repo",
        &[
            write("a.ts"),
            kept,
            ("Bash", json!({"command": "git tag v1"})),
        ],
    );
    transcript(
        &scratch,
        "forked",
        "repo",
        &[write("a.ts"), write("b.ts"), write("/outside.ts")],
    );
    transcript(&scratch, "other", "elsewhere", &[write("d.ts")]);

    insta::assert_snapshot!(scratch.abide(&["replay", "claude"]).out);
    assert_eq!(scratch.abide(&["replay", "claude", "--json"]).status, 1);
    assert!(!scratch.home().join(".abide").exists());
    assert!(
        scratch
            .abide(&["replay", "codex"])
            .out
            .starts_with("No session of Codex")
    );
    assert_eq!(scratch.abide(&["replay", "gemini"]).status, 2);
}
