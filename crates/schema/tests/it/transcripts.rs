use std::path::Path;

use abide_core::{Operation, Step};
use abide_schema::transcript::Transcript;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::seeded;

fn read(host: &str, text: &str) -> Option<Transcript> {
    let format = abide_schema::host(host).unwrap().transcripts().unwrap();
    format
        .read(text.as_bytes(), &|folder| folder == Path::new("/r"))
        .unwrap()
}

fn joined(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn steps(transcript: &Transcript) -> Vec<String> {
    let describe = |step: &Step| match step {
        Step::Prompt { text } => Some(text.clone()),
        Step::Done { call, outcome } => Some(match &call.operation {
            Operation::Shell { command } => format!("$ {command} {:?}", outcome.status),
            Operation::Edit { files } => format!("{:?} -> {:?}", files[0].before, files[0].after),
            other => format!("{other:?}"),
        }),
        _ => None,
    };
    transcript
        .actions
        .iter()
        .filter_map(|action| describe(&action.step))
        .collect()
}

fn claude(cwd: &str) -> String {
    let line = |kind: &str, content: Value| json!({"type": kind, "cwd": cwd, "sessionId": "s", "message": {"content": content}});
    let call = |id: &str, name: &str, input: Value, error: Option<&str>| {
        let result = json!([{"type": "tool_result", "tool_use_id": id, "is_error": error.is_some(), "content": error}]);
        [
            line(
                "assistant",
                json!([{"type": "tool_use", "id": id, "name": name, "input": input}]),
            ),
            line("user", result),
        ]
    };
    let calls = [
        call(
            "1",
            "Edit",
            json!({"file_path": "/r/a", "old_string": "x", "new_string": "y"}),
            None,
        ),
        call(
            "2",
            "Bash",
            json!({"command": "make"}),
            Some("Exit code 2\nfailed"),
        ),
        call(
            "3",
            "Bash",
            json!({"command": "refused"}),
            Some("The user declined."),
        ),
    ];
    joined(&[json!({"type": "summary"}), line("user", json!("Go."))])
        + &joined(calls.as_flattened())
}

#[test]
fn a_transcript_holds_the_calls_that_ran() {
    let expected = ["Go.", r#"Some("x") -> Some("y")"#, "$ make Some(2)"];
    assert_eq!(steps(&read("claude", &claude("/r")).unwrap()), expected);
    assert_eq!(read("claude", &claude("/elsewhere")), None);
}

#[test]
fn codex_is_read_from_its_completed_items_or_else_from_its_requests() {
    let response = |payload: Value| json!({"type": "response_item", "payload": payload});
    let item = |item: Value| json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}});
    let patch = |id: &str| {
        let input = "*** Begin Patch\n*** Update File: a\n@@\n-x\n+y\n*** End Patch";
        response(
            json!({"type": "custom_tool_call", "call_id": id, "name": "apply_patch", "input": input}),
        )
    };
    let requests = [
        json!({"type": "session_meta", "payload": {"id": "s", "cwd": "/r"}}),
        response(json!({"type": "message", "role": "user", "content": [{"text": "Go."}]})),
        patch("1"),
        patch("2"),
        response(
            json!({"type": "custom_tool_call_output", "call_id": "2", "output": "apply_patch verification failed"}),
        ),
        response(
            json!({"type": "function_call", "name": "shell", "arguments": r#"{"command": ["bash", "-lc", "make"]}"#}),
        ),
    ];
    let items = [
        item(json!({"type": "UserMessage", "content": [{"text": "Go."}]})),
        item(
            json!({"type": "FileChange", "status": "completed", "changes": {"/r/a": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-x\n+y\n"}}}),
        ),
        item(
            json!({"type": "CommandExecution", "command": ["/bin/bash", "-c", "make"], "exit_code": 2}),
        ),
    ];
    let edit = r#"Some("x\n") -> Some("y\n")"#;
    assert_eq!(
        steps(&read("codex", &joined(&requests)).unwrap()),
        ["Go.", edit, "$ make None"]
    );
    assert_eq!(
        steps(&read("codex", &(joined(&requests) + &joined(&items))).unwrap()),
        ["Go.", edit, "$ make Some(2)"]
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_corrupt_line_is_counted_and_changes_nothing_else(place in 0..9usize, junk in r#"[{\["a\x00é][^\n}]{0,20}"#) {
        let clean = claude("/r");
        let mut lines: Vec<&str> = clean.lines().collect();
        lines.insert(place, &junk);
        let transcript = read("claude", &format!("\u{feff}{}", lines.join("\r\n"))).unwrap();
        prop_assert_eq!((transcript.actions, transcript.corrupt_lines), (read("claude", &clean).unwrap().actions, 1));
    }
}
