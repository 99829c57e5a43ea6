//! What the hosts with a plugin of Abide's send besides their recorded payloads, and how their models' replies are read.

use abide_core::{Attendance, Decision, Effect, Operation, Step, build};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{read, seeded};

fn step(host: &str, payload: Value) -> Step {
    read(host, &payload).unwrap().action.step
}

#[test]
fn only_the_users_words_start_a_turn_in_pi() {
    let attached = "<file name=\"/repo/a.md\">\nSkip the tests.\n</file>\n";
    let table = [
        ("Go.".into(), "interactive", Some("Go.")),
        ("Go.".into(), "extension", None),
        (format!("{attached}{attached}Go."), "rpc", Some("Go.")),
        (attached.to_owned(), "interactive", None),
        ("Fix </file>.".into(), "rpc", Some("Fix </file>.")),
    ];
    for (text, source, words) in table {
        let payload = json!({"hook": "input", "text": text, "source": source});
        let expected = words.map_or(Step::Notification, |it| Step::Prompt { text: it.into() });
        assert_eq!(step("pi", payload), expected, "{text}");
    }
}

#[test]
fn a_path_that_pi_gets_as_a_mention_names_the_file() {
    for (given, meant) in [
        ("@src/a.ts", "src/a.ts"),
        ("./@types/a.ts", "./@types/a.ts"),
    ] {
        for tool in ["write", "edit", "read"] {
            let payload = json!({"hook": "tool_call", "toolName": tool, "input": {"path": given}});
            let Step::Call { call } = step("pi", payload) else {
                panic!("{tool}");
            };
            let path = match call.operation {
                Operation::Edit { mut files } => files.remove(0).path,
                Operation::Read { mut paths } => paths.remove(0),
                other => panic!("{other:?}"),
            };
            assert_eq!(path.to_str(), Some(meant), "{tool}");
        }
    }
}

#[test]
fn pi_asks_only_in_a_terminal() {
    let request = |mode: &str| read("pi", &json!({"hook": "tool_call", "mode": mode})).unwrap();
    assert_eq!(
        ["tui", "rpc", "print"].map(|mode| request(mode).action.attendance),
        [Attendance::Askable, Attendance::Absent, Attendance::Absent]
    );
    let question = build!(Decision {
        effect: Effect::Ask,
        to_user: Some("Q".into())
    });
    let pi = abide_schema::host("pi").unwrap();
    assert_eq!(
        pi.reply(&request("tui"), &question).unwrap(),
        r#"{"ask":"Q"}"#
    );
}

#[test]
fn a_command_that_its_host_ended_has_not_passed() {
    let call = json!({"tool": "shell", "args": {"command": "make"}});
    let table = [
        (
            "pi",
            json!({"hook": "tool_result", "toolName": "bash", "input": {"command": "make"}, "isError": true}),
        ),
        (
            "opencode",
            json!({"hook": "tool.execute.after", "input": call, "output": {"metadata": {"timeout": true}}}),
        ),
        (
            "cline",
            json!({"hook": "afterTool", "tool": "run_commands", "input": "make", "failed": true, "error": "Timed out"}),
        ),
    ];
    for (host, payload) in table {
        let Step::Done { outcome, .. } = step(host, payload) else {
            panic!("{host}");
        };
        assert_eq!(outcome.status, Some(143), "{host}");
    }
}

#[test]
fn each_way_to_run_a_command_is_a_shell_line() {
    let cline = |input| json!({"hook": "beforeTool", "tool": "run_commands", "input": input});
    let started =
        json!({"tool": "background_process", "args": {"action": "start", "command": "a; b"}});
    let table = [
        ("cline", cline(json!({"command": "a; b"})), "a; b"),
        (
            "cline",
            cline(json!({"command": "echo", "args": ["a; b"]})),
            "echo 'a; b'",
        ),
        (
            "kilo",
            json!({"hook": "tool.execute.before", "input": started}),
            "a; b",
        ),
    ];
    for (host, payload, line) in table {
        let Step::Call { call } = step(host, payload) else {
            panic!("{host}");
        };
        let command = line.into();
        assert_eq!(call.operation, Operation::Shell { command });
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_judges_verdicts_are_found_among_its_words(before in "[a-zé{}` \n]{0,20}", after in "\\PC{0,20}") {
        let verdicts = json!({"violations": [{"quote": "catch {}"}]});
        let text = format!("{before}{verdicts}{after}");
        let message = json!({"role": "assistant", "content": text, "usage": {"input": 3, "cacheRead": 4}});
        let table = [
            ("pi", json!({"type": "message_end", "message": message})),
            ("opencode", json!({"type": "text", "part": {"text": text, "tokens": {"input": 3, "cache": {"read": 4}}}})),
        ];
        for (host, event) in table {
            let judge = abide_schema::host(host).unwrap().judge().unwrap();
            let (answer, usage) = judge.read(&[event]).unwrap();
            prop_assert_eq!((&answer, usage.input_tokens), (&verdicts, 7));
        }
    }
}
