//! The hosts whose entries differ from Claude Code's, and those that also run Claude Code's.

use std::fs;

use abide_schema::{Form, HOSTS};
use serde_json::{Value, json};

use crate::scratch::{Scratch, reply, run};

const RULES: &str = "- Never use `console.log`.\n- Never run `git tag`.\n- Always run `npm test` before finishing.\n";

const OWN: &[&str] = &["cursor"];
const CLAUDES: &[&str] = &["claude"];

/// Cursor, as its docs describe it. It calls each of `routes` with every payload.
struct Cursor<'a> {
    scratch: Scratch,
    routes: &'a [&'a [&'a str]],
}

impl<'a> Cursor<'a> {
    fn new(routes: &'a [&'a [&'a str]], files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new(files);
        assert_eq!(scratch.abide(&["init", "cursor"]).status, 0);
        let cursor = Self { scratch, routes };
        cursor.send("beforeSubmitPrompt", json!({"prompt": "Do it."}));
        cursor
    }

    /// The one reply, if there is any.
    fn send(&self, event: &str, mut payload: Value) -> Value {
        payload["hook_event_name"] = json!(event);
        payload["conversation_id"] = json!("c");
        payload["cursor_version"] = json!("3.3.30");
        payload["workspace_roots"] = json!([self.scratch.root()]);
        let bytes = format!("\u{feff}{payload}");
        let call = |route: &&[&str]| {
            let mut hook = self.scratch.binary();
            hook.current_dir(self.scratch.home().join(".cursor"));
            reply(run(hook.arg("hook").args(*route), bytes.as_bytes()))
        };
        let mut replies: Vec<Value> = self
            .routes
            .iter()
            .map(call)
            .filter(|it| !it.is_null())
            .collect();
        assert!(replies.len() <= 1, "{replies:?}");
        replies.pop().unwrap_or_default()
    }

    fn write(&self, path: &str, content: &str) -> Value {
        let input = json!({"file_path": self.scratch.root().join(path), "content": content});
        let call = json!({"tool_name": "Write", "tool_use_id": content, "tool_input": input});
        assert_eq!(self.send("preToolUse", call.clone()), Value::Null);
        self.scratch.put(path, content);
        self.send("postToolUse", call)
    }

    fn test(&self, id: &str, event: &str, key: &str, result: &str) {
        let mut call = json!({"tool_name": "Shell", "tool_use_id": id, "cwd": "", "tool_input": {"command": "npm test"}});
        assert_eq!(self.send("preToolUse", call.clone()), Value::Null);
        call[key] = json!(result);
        self.send(event, call);
    }

    /// The follow-up, which the host then submits as a prompt.
    fn stop(&self, count: usize) -> String {
        let reply = self.send("stop", json!({"status": "completed", "loop_count": count}));
        let text = reply["followup_message"].as_str().unwrap_or_default();
        if !text.is_empty() {
            self.send("beforeSubmitPrompt", json!({"prompt": text}));
        }
        text.into()
    }
}

#[track_caller]
fn assert_says(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|it| it.contains(part)), "{text}");
}

fn skips(scratch: &Scratch) -> Vec<String> {
    let log = fs::read_to_string(scratch.root().join(".abide/events.jsonl")).unwrap_or_default();
    let events = log
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let skips = events.filter(|event| event["kind"] == "skip");
    skips
        .map(|event| event["reason"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn cursor_is_held_to_the_rules_once_through_any_entries() {
    let all = [
        CLAUDES,
        &["claude-background"],
        OWN,
        &["cursor", "--project"],
        &["claude", "--project"],
    ];
    for routes in [&[OWN][..], &[CLAUDES], &all] {
        let cursor = Cursor::new(routes, &[("AGENTS.md", RULES)]);
        let tag = json!({"tool_name": "Shell", "tool_use_id": "1", "tool_input": {"command": "git tag v1"}});
        let refusal = cursor.send("preToolUse", tag);
        assert_eq!(refusal["permission"], "deny");
        assert_says(&refusal["agent_message"], "Never run `git tag`.");
        assert_says(&refusal["user_message"], "abide allow");

        assert_says(
            &cursor.write("a.ts", "console.log(1);\n")["additional_context"],
            "Repair a.ts now",
        );
        assert_eq!(cursor.write("a.ts", "log(1);\n"), Value::Null);

        cursor.test(
            "2",
            "postToolUse",
            "tool_output",
            r#"{"exitCode":1,"stdout":"1 failed"}"#,
        );
        assert_eq!(
            cursor.send("stop", json!({"status": "aborted"})),
            Value::Null
        );
        let first = cursor.stop(0);
        assert!(
            first.contains("`npm test` failed") && first.contains("1/3"),
            "{first}"
        );
        cursor.test("3", "postToolUseFailure", "error_message", "1 failed");
        assert!(cursor.stop(1).contains("2/3"));

        cursor.test(
            "4",
            "postToolUse",
            "tool_output",
            r#"{"exitCode":0,"stdout":"1 passed"}"#,
        );
        cursor.test(
            "5",
            "postToolUseFailure",
            "failure_type",
            "permission_denied",
        );
        assert_eq!(cursor.stop(2), "");
    }
}

#[test]
fn cursors_last_message_is_kept_for_its_stop() {
    let check = json!({"type": "reply", "pattern": "(?i)absolutely"});
    let rule = json!({"id": "plain", "text": "Be plain.", "source": {"path": "AGENTS.md"}, "check": check});
    let rubric = json!({"version": 3, "manual": true, "sources": [], "rules": [rule]}).to_string();
    let cursor = Cursor::new(
        &[OWN],
        &[
            ("AGENTS.md", "Be plain.\n"),
            (".abide/rubric.json", &rubric),
        ],
    );
    let say = |text: &str| cursor.send("afterAgentResponse", json!({"text": text}));

    say("Absolutely done.");
    assert!(cursor.stop(0).contains("Absolutely done."));
    say("Absolutely, one moment.");
    cursor.write("a.txt", "a\n");
    assert_eq!(cursor.stop(1), "");
}

#[test]
fn a_test_that_copilot_reads_from_the_background_counts_under_claudes_entries() {
    for code in [0, 1] {
        let scratch = Scratch::new(&[("AGENTS.md", RULES)]);
        let send = |event: &str, mut fields: Value| {
            fields["timestamp"] = json!("2026-01-01T00:00:00.000Z");
            run(
                scratch.binary().args(["hook", "claude"]),
                &scratch.payload(event, fields),
            )
            .out
        };
        let call = |tool: &str, input: Value, report: &str, work: &dyn Fn()| {
            send(
                "PreToolUse",
                json!({"tool_name": tool, "tool_input": input}),
            );
            work();
            let result = json!({"result_type": "success", "text_result_for_llm": report});
            send(
                "PostToolUse",
                json!({"tool_name": tool, "tool_input": input, "tool_result": result}),
            )
        };
        let is_sent_back = || send("Stop", json!({})).contains(r#""decision":"block""#);

        send("UserPromptSubmit", json!({"prompt": "Do it."}));
        let file = json!({"path": "a.ts", "file_text": "a();\n"});
        call("Write", file, "Created file a.ts", &|| {
            scratch.put("a.ts", "a();\n")
        });
        let running = "<command with shellId: 0 is still running after 30 seconds.>";
        call("Bash", json!({"command": "npm test"}), running, &|| ());
        assert!(!is_sent_back(), "it waits for the test");
        let ended = format!("<shellId: 0 completed with exit code {code}>");
        call("read_bash", json!({"shellId": "0"}), &ended, &|| ());
        assert_eq!(is_sent_back(), code == 1);
    }
}

#[test]
fn a_subagent_of_qwen_keeps_the_type_that_only_its_start_tells() {
    let permissions = r#"{"writers": {"coder": ["src/**"]}}"#;
    let scratch = Scratch::new(&[("AGENTS.md", RULES)]);
    abide::write_atomically(
        &scratch.home().join(".abide/permissions.json"),
        permissions.as_bytes(),
    )
    .unwrap();
    let send = |event: &str, fields: Value| {
        reply(run(
            scratch.binary().args(["hook", "qwen"]),
            &scratch.payload(event, fields),
        ))
    };
    send("UserPromptSubmit", json!({"prompt": "Do it."}));
    for (kind, may_write) in [("reviewer", false), ("coder", true)] {
        let (id, input) = (
            format!("{kind}-1"),
            json!({"file_path": "src/a.ts", "content": "a"}),
        );
        send("SubagentStart", json!({"agent_id": id, "agent_type": kind}));
        let answer = send(
            "PreToolUse",
            json!({"agent_id": id, "tool_name": "write_file", "tool_input": input}),
        );
        let is_refused = answer.to_string().contains("not among the writers");
        assert_eq!(is_refused, !may_write, "{kind}: {answer}");
    }
}

#[test]
fn on_every_host_an_unknown_event_is_passed_over_and_logged() {
    let (scratch, bare) = (Scratch::new(&[("AGENTS.md", RULES)]), Scratch::new(&[]));
    scratch.abide(&["init", "claude"]);
    for (index, host) in HOSTS.iter().enumerate() {
        for scratch in [&scratch, &bare] {
            let payload = scratch.payload("Novel", json!({"hook": "Novel"}));
            let ran = run(scratch.binary().args(["hook", host.name()]), &payload);
            assert_eq!(reply(ran), Value::Null);
        }
        let logged = skips(&scratch);
        assert!(
            logged.get(index).is_some_and(|it| it.contains("\"Novel\"")),
            "{}: {logged:?}",
            host.name()
        );
    }
    assert_eq!(fs::read_dir(bare.home()).unwrap().count(), 0);
}

#[test]
fn an_unknown_tool_is_passed_over_and_logged_once() {
    let cursor = Cursor::new(&[OWN], &[("AGENTS.md", RULES)]);
    for tool in ["Novel", "Glob", "Novel"] {
        let call = json!({"tool_name": tool, "tool_input": {"secret": "hunter2"}});
        assert_eq!(cursor.send("preToolUse", call), Value::Null);
    }
    let logged = skips(&cursor.scratch);
    assert!(
        logged.len() == 1 && logged[0].contains("tool \"Novel\""),
        "{logged:?}"
    );
    assert!(
        !cursor
            .scratch
            .read(".abide/events.jsonl")
            .contains("hunter2")
    );
}

#[test]
fn every_file_of_entries_passes_the_self_test_and_comes_back_byte_for_byte() {
    let theirs = r#""hooks": {"stop": [{"command": "mine"}], "Stop": [{"hooks": []}]}"#;
    let originals = [
        None,
        Some(String::new()),
        Some("{ }".into()),
        Some(r#"{"version": 1}"#.into()),
        Some(r#"{"$version": 4}"#.into()),
        Some(format!("{{\r\n\t{theirs}\r\n}}")),
        Some(format!(r#"{{"version": 1, {theirs}}}"#)),
    ];
    let has_entries =
        |host: &&&dyn abide_schema::Host| matches!(host.settings().form, Form::Entries { .. });
    let hosts: Vec<_> = HOSTS.iter().filter(has_entries).collect();
    let names = hosts.iter().map(|host| host.name());
    for original in originals {
        let scratch = Scratch::new(&[("AGENTS.md", RULES)]);
        let files = hosts
            .iter()
            .map(|host| scratch.home().join(host.settings().personal));
        for (file, text) in files
            .clone()
            .zip(std::iter::repeat(&original).map_while(Option::as_ref))
        {
            abide::write_atomically(&file, text.as_bytes()).unwrap();
        }
        for _ in 0..2 {
            assert_eq!(
                run(scratch.binary().arg("init").args(names.clone()), b"").status,
                0
            );
        }
        let cursors: Value =
            serde_json::from_slice(&fs::read(scratch.home().join(".cursor/hooks.json")).unwrap())
                .unwrap();
        assert_eq!(cursors["version"], 1);
        assert_eq!(cursors["hooks"]["preToolUse"].as_array().unwrap().len(), 1);
        assert_says(&cursors["hooks"]["preToolUse"][0]["command"], "hook cursor");
        if original.is_none() {
            let report = run(
                scratch.binary().arg("doctor").env("PATH", "/usr/bin:/bin"),
                b"",
            )
            .out;
            assert!(
                report.matches("self-test passed").count() >= hosts.len(),
                "{report}"
            );
        }
        assert_eq!(scratch.abide(&["uninstall"]).status, 0);
        for file in files {
            assert_eq!(
                fs::read_to_string(&file).ok(),
                original,
                "{}",
                file.display()
            );
        }
    }
}

#[test]
fn cursors_version_stays_for_a_hook_that_was_added_since() {
    let scratch = Scratch::new(&[("AGENTS.md", RULES)]);
    scratch.abide(&["init", "cursor", "--project"]);
    let mut settings: Value = serde_json::from_str(&scratch.read(".cursor/hooks.json")).unwrap();
    settings["hooks"]["afterFileEdit"] = json!([{"command": "mine"}]);
    scratch.put(".cursor/hooks.json", settings.to_string());
    scratch.abide(&["uninstall", "--project"]);
    let expected = json!({"version": 1, "hooks": {"afterFileEdit": [{"command": "mine"}]}});
    assert_eq!(scratch.read(".cursor/hooks.json"), expected.to_string());
}

#[test]
fn the_switch_in_copilots_general_settings_is_guarded_and_diagnosed() {
    let cursor = Cursor::new(&[OWN], &[("AGENTS.md", RULES)]);
    let (scratch, off) = (&cursor.scratch, r#"{"disableAllHooks": true}"#);
    scratch.abide(&["init", "copilot"]);
    let write = |path: &str, content: &str| {
        let input = json!({"file_path": scratch.home().join(path), "content": content});
        cursor.send(
            "preToolUse",
            json!({"tool_name": "Write", "tool_input": input}),
        )
    };
    assert_eq!(
        write(".copilot/settings.json", r#"{"model": "auto"}"#),
        Value::Null
    );
    for path in [
        ".copilot/settings.json",
        ".copilot/hooks/abide.json",
        ".cursor/hooks.json",
    ] {
        assert_eq!(write(path, off)["permission"], "deny", "{path}");
    }
    fs::write(scratch.home().join(".copilot/settings.json"), off).unwrap();
    let report = run(
        scratch.binary().arg("doctor").env("PATH", "/usr/bin:/bin"),
        b"",
    )
    .out;
    assert!(
        report.contains("~/.copilot/settings.json switches hooks off"),
        "{report}"
    );
}
