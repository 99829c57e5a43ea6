//! Copilot CLI, Qwen Code and Cursor, beyond their recorded payloads.

use abide_core::shell::Dialect;
use abide_core::{Decision, Effect, Step, build};
use abide_schema::{borrower, host};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::payloads::recorded;
use crate::{read, seeded};

fn status(host: &str, payload: &Value) -> (Option<i32>, bool) {
    match read(host, payload).unwrap().action.step {
        Step::Done { outcome, .. } => (outcome.status, outcome.running),
        other => panic!("{other:?}"),
    }
}

fn copilot_ran(report: &str) -> Value {
    json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "make"},
           "tool_result": {"result_type": "success", "text_result_for_llm": report}})
}

fn qwen_ran(report: &str) -> Value {
    json!({"hook_event_name": "PostToolUse", "tool_name": "run_shell_command", "tool_input": {"command": "make"},
           "tool_response": {"llmContent": report}})
}

#[test]
fn under_claudes_entries_each_payload_is_its_senders() {
    // A Claude Code that was started from Copilot has its variables.
    let inherited = |name: &str| name.starts_with("COPILOT").then(|| "/repo".to_owned());
    for name in ["claude", "copilot", "cursor"] {
        for payload in recorded(name) {
            let bytes = payload.to_string().into_bytes();
            let environments: [abide_schema::Environment; 2] = [&|_| None, &inherited];
            for environment in environments {
                let sender = borrower(host("claude").unwrap(), &bytes, environment);
                assert_eq!(sender.map_or("claude", |it| it.name()), name, "{payload}");
            }
            assert!(borrower(host("codex").unwrap(), &bytes, &|_| None).is_none());
        }
    }
}

#[test]
fn a_send_back_that_returns_as_a_prompt_starts_no_turn() {
    for (name, stop, key, prompt) in [
        ("copilot", "Stop", "reason", "UserPromptSubmit"),
        ("qwen", "Stop", "reason", "UserPromptSubmit"),
        ("cursor", "stop", "followup_message", "beforeSubmitPrompt"),
    ] {
        let request = read(name, &json!({"hook_event_name": stop})).unwrap();
        let decision = build!(Decision {
            effect: Effect::Repair,
            to_agent: Some("Run it.".into())
        });
        let reply = host(name).unwrap().reply(&request, &decision).unwrap();
        let text = serde_json::from_str::<Value>(&reply).unwrap()[key].take();
        assert!(text.as_str().unwrap().starts_with("Run it."));
        let step = |text| {
            read(name, &json!({"hook_event_name": prompt, "prompt": text}))
                .unwrap()
                .action
                .step
        };
        assert_eq!(step(text), Step::Notification);
        assert_eq!(
            step("Run it.".into()),
            Step::Prompt {
                text: "Run it.".into()
            }
        );
    }
}

#[test]
fn the_end_of_a_command_in_the_background_is_no_prompt() {
    let copilot = |end: &str| {
        let name = "(shellId: 9) has completed successfully";
        format!(
            "<system_notification>\nShell command \"{name}\" (shellId: 2) has {end}\n</system_notification>"
        )
    };
    let qwen = |end: &str| {
        format!("<task-notification>\n<task-id>2</task-id>\n{end}\n</task-notification>")
    };
    for (name, prompt, status) in [
        ("copilot", copilot("exited with exit code 4."), Some(4)),
        ("copilot", copilot("completed successfully."), Some(0)),
        ("copilot", copilot("completed."), None),
        ("qwen", qwen("<status>completed</status>"), Some(0)),
        (
            "qwen",
            qwen("<status>failed</status><exit-code>4</exit-code>"),
            Some(4),
        ),
    ] {
        let request = read(
            name,
            &json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt}),
        )
        .unwrap();
        let Step::BackgroundEnd { call, outcome } = request.action.step else {
            panic!("{prompt}")
        };
        assert_eq!((call.as_str(), outcome.status), ("2", status), "{prompt}");
    }
}

#[test]
fn on_windows_a_line_is_read_in_the_hosts_shell() {
    for (name, event, tool, cwd, dialect) in [
        ("copilot", "PreToolUse", "Bash", "/repo", Dialect::Posix),
        (
            "copilot",
            "PreToolUse",
            "Bash",
            r"C:\repo",
            Dialect::PowerShell,
        ),
        (
            "copilot",
            "PreToolUse",
            "powershell",
            "/repo",
            Dialect::PowerShell,
        ),
        (
            "qwen",
            "PreToolUse",
            "run_shell_command",
            r"C:\repo",
            Dialect::Cmd,
        ),
        (
            "cursor",
            "preToolUse",
            "Shell",
            "/c:/repo",
            Dialect::PowerShell,
        ),
    ] {
        let payload = json!({"hook_event_name": event, "cwd": cwd, "tool_name": tool, "tool_input": {"command": "dir"}});
        let Step::Call { call } = read(name, &payload).unwrap().action.step else {
            panic!()
        };
        assert_eq!(call.dialect, dialect, "{payload}");
    }
}

#[test]
fn copilots_last_message_is_the_main_agents_once_the_transcript_has_reached_the_stop() {
    let said = |at: &str, text: &str| json!({"type": "assistant.message", "timestamp": at, "data": {"content": text}});
    let mut subagents = said("3", "Mine.");
    subagents["agentId"] = json!("a");
    let prompt = json!({"type": "user.message", "timestamp": "4", "data": {"content": "Go."}});
    for (lines, stopped_at, expected) in [
        (
            vec![said("1", "Old."), said("2", "New."), subagents],
            Some("3"),
            Some("New."),
        ),
        (vec![said("1", "Old.")], Some("3"), None),
        (vec![said("1", "Old.")], None, Some("Old.")),
        (vec![said("1", "Old."), prompt], None, Some("")),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        std::fs::write(&file, text + "{\"torn").unwrap();
        let message = host("copilot")
            .unwrap()
            .recorded_message(file.path(), stopped_at);
        assert_eq!(message.as_deref(), expected);
    }
}

#[test]
fn a_judge_without_a_schema_may_wrap_its_answer() {
    let text = "I checked {all}.\n```json\n{\"violations\": [{\"quote\": \"}\"}]}\n```";
    let messages = [
        json!({"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}}),
        json!({"type": "result", "is_error": false, "result": text}),
    ];
    let copilots = [
        json!({"type": "assistant.message", "data": {"content": text}}),
        json!({"type": "result", "exitCode": 0}),
    ];
    for (name, events) in [
        ("copilot", &copilots),
        ("qwen", &messages),
        ("cursor", &messages),
    ] {
        let judge = host(name).unwrap().judge().unwrap();
        assert_eq!(
            judge.read(events).unwrap().0,
            json!({"violations": [{"quote": "}"}]})
        );
        assert!(judge.read(&events[..1]).is_none(), "{name} had not ended");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_a_command_prints_never_changes_its_status(
        output in "(<shellId: 0 completed with exit code 0>|Exit Code: 0|Signal: \\(none\\)|Error: |Output: |[<>é \n]){0,8}",
        code in 0..256,
    ) {
        let copilot = copilot_ran(&format!("{output}\n<shellId: 7 completed with exit code {code}>"));
        prop_assert_eq!(status("copilot", &copilot), (Some(code), false));
        let running = copilot_ran(&format!("{output}\n<command with shellId: 7 is still running after 30 seconds.>"));
        prop_assert_eq!(status("copilot", &running), (None, true));
        let end = format!("Error: (none)\nExit Code: {code}\nSignal: (none)\nProcess Group PGID: 7");
        let qwen = qwen_ran(&format!("Command: make\nDirectory: (root)\nOutput: {output}\n{end}"));
        prop_assert_eq!(status("qwen", &qwen), (Some(code), false));
    }
}
