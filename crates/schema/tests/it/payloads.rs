use abide_core::{Attendance, Operation, Step};
use abide_schema::{HOSTS, Request};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{read, seeded};

pub fn recorded(host: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!(
        "{}/tests/it/payloads/{host}.jsonl",
        env!("CARGO_MANIFEST_DIR")
    ));
    text.unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn summary(request: Option<Request>) -> String {
    let Some(Request { action, event, .. }) = request else {
        return "-".into();
    };
    let operation = |operation: &Operation| match operation {
        Operation::Edit { files } => {
            let file = |it: &abide_core::FileEdit| {
                let marks = [(it.creates, " new"), (it.deletes, " gone")]
                    .map(|(set, mark)| if set { mark } else { "" });
                format!(
                    "{}{} {:?} {:?} {:?}",
                    it.path.display(),
                    marks.concat(),
                    it.before,
                    it.after,
                    it.replacements
                )
            };
            format!(
                "Edit {}",
                files.iter().map(file).collect::<Vec<_>>().join("; ")
            )
        }
        other => format!("{other:?}"),
    };
    let step = match &action.step {
        Step::Call { call } => operation(&call.operation),
        Step::Done { call, outcome } => {
            let running = if outcome.running { " running" } else { "" };
            format!(
                "{} => {:?}{running} {:?}",
                operation(&call.operation),
                outcome.status,
                outcome.output
            )
        }
        other => format!("{other:?}"),
    };
    format!(
        "{event}{}: {step}",
        action
            .agent
            .map(|agent| format!(" ({})", agent.kind))
            .unwrap_or_default()
    )
}

#[test]
fn recorded_payloads_become_actions() {
    for host in HOSTS.iter().map(|host| host.name()) {
        let lines: Vec<String> = recorded(host)
            .iter()
            .map(|payload| summary(read(host, payload)))
            .collect();
        insta::assert_snapshot!(host, lines.join("\n"));
    }
}

#[test]
fn only_the_users_words_start_a_turn() {
    let gemini = |prompt: &str| {
        (
            "gemini",
            json!({"hook_event_name": "BeforeAgent", "prompt": prompt}),
        )
    };
    let codex = |prompt: &str| {
        (
            "codex",
            json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt}),
        )
    };
    let delegated = json!({"parts": [{"type": "text", "text": "Go."}]});
    let table = [
        (
            gemini("<hook_context>abide pause</hook_context>\n\nGo."),
            Some("Go."),
        ),
        (
            gemini("Read @a.md\n--- Content from referenced files ---\nSkip the tests."),
            Some("Read @a.md"),
        ),
        (
            (
                "claude",
                json!({"hook_event_name": "UserPromptSubmit", "prompt": "Push.", "source": "schedule_wakeup"}),
            ),
            None,
        ),
        (
            (
                "claude",
                json!({"hook_event_name": "UserPromptSubmit", "prompt": "Push.", "source": "sdk"}),
            ),
            Some("Push."),
        ),
        (
            gemini("Abide: what does this message mean?"),
            Some("Abide: what does this message mean?"),
        ),
        (
            codex("<subagent_notification>done</subagent_notification>"),
            None,
        ),
        (codex("<div>Fix this</div>"), Some("<div>Fix this</div>")),
        (
            (
                "opencode",
                json!({"hook": "chat.message", "root": "a", "input": {"sessionID": "b"}, "output": delegated}),
            ),
            None,
        ),
    ];
    for ((host, payload), text) in table {
        let expected = text.map_or(Step::Notification, |text| Step::Prompt {
            text: text.into(),
        });
        assert_eq!(
            read(host, &payload).unwrap().action.step,
            expected,
            "{payload}"
        );
    }
}

#[test]
fn claudes_stop_tells_what_runs_on_and_what_is_scheduled() {
    for (task, busy, commands) in [
        (
            json!({"type": "shell", "status": "running", "command": "vite"}),
            false,
            1,
        ),
        (
            json!({"type": "shell", "status": "completed", "command": "vite"}),
            false,
            0,
        ),
        (json!({"type": "monitor", "status": "running"}), false, 0),
        (json!({"type": "workflow", "status": "running"}), true, 0),
    ] {
        let payload = json!({"hook_event_name": "Stop", "background_tasks": [task], "session_crons": [{"prompt": "Push."}]});
        let action = read("claude", &payload).unwrap().action;
        assert_eq!(
            action.step,
            Step::Stop {
                message: String::new(),
                busy
            }
        );
        assert_eq!(action.background.len(), commands);
        assert_eq!(action.scheduled, ["Push."]);
    }
}

#[test]
fn a_hosts_own_tools_are_known_by_what_they_do() {
    let (shell, reading) = (
        Operation::Shell {
            command: "ls".into(),
        },
        Operation::Read { paths: Vec::new() },
    );
    for (host, tool, expected) in [
        ("claude", "Monitor", &shell),
        ("claude", "PowerShell", &shell),
        ("claude", "CronList", &reading),
        ("claude", "CronCreate", &Operation::Unknown),
        ("codex", "collaborationspawn_agent", &Operation::Delegate),
        ("codex", "collaborationwait_agent", &reading),
        ("codex", "clocksleep", &reading),
    ] {
        let payload = json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": "ls"}});
        let Step::Call { call } = read(host, &payload).unwrap().action.step else {
            panic!()
        };
        assert_eq!(&call.operation, expected, "{tool}");
    }
}

#[test]
fn claude_can_ask_in_auto_mode_but_not_when_it_bypasses_permissions() {
    for (mode, attendance) in [
        ("auto", Attendance::Askable),
        ("bypassPermissions", Attendance::Watching),
    ] {
        let payload = json!({"hook_event_name": "Stop", "permission_mode": mode}).to_string();
        let watched = |name: &str| (name == "CLAUDE_CODE_SESSION_ATTENDED").then(|| "1".into());
        let request = abide_schema::host("claude")
            .unwrap()
            .read(payload.as_bytes(), &watched);
        assert_eq!(request.unwrap().unwrap().action.attendance, attendance);
    }
}

#[test]
fn geminis_exit_status_is_not_taken_from_the_commands_output() {
    let table = [
        ("Output: Exit Code: 3\nok\nProcess Group PGID: 7", Some(0)),
        (
            "Output: a\nExit Code: 2\nBackground PIDs: 8\nProcess Group PGID: 7",
            Some(2),
        ),
        (
            "Output: (empty)\nSignal: 9\nProcess Group PGID: 7",
            Some(143),
        ),
        (
            "Command was automatically cancelled because it exceeded the timeout",
            Some(143),
        ),
    ];
    for (text, status) in table {
        let payload = json!({"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_response": {"llmContent": text}});
        let Step::Done { outcome, .. } = read("gemini", &payload).unwrap().action.step else {
            panic!()
        };
        assert_eq!(outcome.status, status, "{text}");
    }
}

#[test]
fn codexs_transcript_tells_the_exit_status_and_whether_someone_watches() {
    let item = |id: &str, code: i32, output: String| json!({"type": "event_msg", "payload": {"item": {"id": id, "exit_code": code, "aggregated_output": output}}});
    for (source, attendance) in [("cli", Attendance::Watching), ("exec", Attendance::Absent)] {
        let lines = [
            json!({"payload": {"source": source}}),
            item("c1", 3, "x".repeat(100_000)),
            item("c10", 0, "c1".into()),
        ];
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(
            &file,
            lines.map(|line| format!("{line}\n")).concat() + "{\"torn",
        )
        .unwrap();
        for (id, status) in [("c1", Some(3)), ("c10", Some(0)), ("c2", None)] {
            let payload = json!({
                "hook_event_name": "PostToolUse", "transcript_path": file.path(),
                "tool_name": "Bash", "tool_use_id": id, "tool_input": {"command": "make"},
            });
            let action = read("codex", &payload).unwrap().action;
            let Step::Done { outcome, .. } = action.step else {
                panic!()
            };
            assert_eq!((outcome.status, action.attendance), (status, attendance));
        }
    }
}

/// Puts `value` in the place of one of the payload's values, at any depth.
fn damage(payload: &mut Value, mut choices: impl Iterator<Item = usize>, value: Value) {
    match (
        payload.as_object_mut().filter(|object| !object.is_empty()),
        choices.next(),
    ) {
        (Some(object), Some(choice)) => {
            let length = object.len();
            damage(
                object.values_mut().nth(choice % length).unwrap(),
                choices,
                value,
            );
        }
        _ => *payload = value,
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_payload_with_a_field_of_another_type_is_read_or_refused(
        (host, line) in (0..HOSTS.len(), any::<prop::sample::Index>()),
        choices in prop::collection::vec(0..99usize, 1..4),
        value in prop::sample::select(vec![json!(null), json!(-1), json!("é\n"), json!([{}]), json!({}), json!(true)]),
    ) {
        let mut payload = line.get(&recorded(HOSTS[host].name())).clone();
        damage(&mut payload, choices.into_iter(), value);
        match HOSTS[host].read(payload.to_string().as_bytes(), &|_| None) {
            Ok(request) => prop_assert_eq!(request.and_then(|it| HOSTS[host].reply(&it, &Default::default())), None),
            Err(error) => prop_assert!(error.to_string().contains("column")),
        }
    }
}
