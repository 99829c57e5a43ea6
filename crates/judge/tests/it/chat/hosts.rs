//! Shell scripts that print what the real hosts print. They are found on the `PATH`, so a process of its own asks.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;

const TEXT: &str = "/review @a.txt with $skill";
const KEY: &str = "plainkey4711";

/// Answers the questions about a host's setup, and records the call that carries the text.
const PRELUDE: &str = r#"#!/bin/sh
PATH=/usr/bin:/bin
case "$1 $2" in
    "mcp list") echo '[{"name":"own"}]'; exit;;
    "debug models") echo '{"models":[{"slug":"m","tool_mode":"code_mode_only"}]}'; exit;;
    "debug config") echo '{"mcp":{"own":{}}}'; exit;;
    db*) echo '[{"logins":0}]'; exit;;
esac
cat > "$HOME/text"
{ echo "$@"; env; } > "$HOME/call"
"#;

/// Starts a child that would outlive it, and never answers.
const HANG: &str =
    r#"sleep 600 & echo $$ $! > "$HOME/started"; mv "$HOME/started" "$HOME/pids"; wait"#;

#[test]
#[ignore = "the other tests run it"]
fn asker() {
    let (Ok(host), Ok(seconds)) = (env::var("ASK_HOST"), env::var("ASK_SECONDS")) else {
        return;
    };
    let outcome = super::ask(
        &super::host(&host).unwrap(),
        TEXT,
        Duration::from_secs(seconds.parse().unwrap()),
    );
    fs::write("outcome", json!(outcome).to_string()).unwrap();
}

struct Home(TempDir);

impl Home {
    fn with(host: &str, script: &str) -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        home.put("script", &format!("{PRELUDE}{script}"));
        fs::create_dir(home.0.path().join("tmp")).unwrap();
        // A file that this process wrote may still be open in a child of another test, and so not run.
        assert!(
            Command::new("install")
                .current_dir(&home.0)
                .args(["script", host])
                .status()
                .unwrap()
                .success()
        );
        home
    }

    fn put(&self, name: &str, content: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn get(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn start(&self, host: &str, seconds: u32) -> Child {
        let (home, mut asker) = (self.0.path(), Command::new(env::current_exe().unwrap()));
        asker
            .args(["--ignored", "--exact", "chat::hosts::asker"])
            .current_dir(home)
            .stdout(Stdio::null());
        asker.env_clear().envs([
            ("HOME", home),
            ("PATH", home),
            ("TMPDIR", &home.join("tmp")),
        ]);
        asker.envs([
            ("ASK_HOST", host),
            ("ASK_SECONDS", &seconds.to_string()),
            ("SOME_API_KEY", KEY),
        ]);
        asker.process_group(0).spawn().unwrap()
    }

    fn ask(&self, host: &str, seconds: u32) -> Result<String, String> {
        assert!(self.start(host, seconds).wait().unwrap().success());
        serde_json::from_str(&self.get("outcome")).unwrap()
    }

    #[track_caller]
    fn assert_nothing_is_left(&self) {
        for pid in self.get("pids").split_whitespace() {
            let state = || {
                Command::new("ps")
                    .args(["-o", "stat=", "-p", pid])
                    .output()
                    .unwrap()
                    .stdout
            };
            soon(|| matches!(state().trim_ascii().first(), None | Some(b'Z')));
        }
        soon(|| {
            fs::read_dir(self.0.path().join("tmp"))
                .unwrap()
                .next()
                .is_none()
        });
    }
}

#[track_caller]
fn soon(holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds() {
        assert!(Instant::now() < deadline);
        thread::sleep(Duration::from_millis(10));
    }
}

fn printing(events: &[Value]) -> String {
    format!(
        "cat <<'END'\n{}END\n",
        events
            .iter()
            .map(|event| format!("{event}\n"))
            .collect::<String>()
    )
}

fn claude_says(model: &str, text: &str) -> Value {
    let content = json!([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]);
    json!({"type": "assistant", "message": {"model": model, "content": content}})
}

fn codex_item(kind: &str, text: &str) -> Value {
    json!({"type": "item.completed", "item": {"type": kind, "text": text}})
}

fn codex_fails(message: &str) -> Value {
    json!({"type": "turn.failed", "error": {"message": message}})
}

#[test]
fn a_host_gets_the_text_and_its_reply_comes_back_whole() {
    let gemini = |role, text| json!({"type": "message", "role": role, "content": text});
    let cases = [
        (
            "claude",
            vec![
                claude_says("m", "on"),
                claude_says("m", "e"),
                json!({"type": "result", "result": "e"}),
            ],
            [
                "--safe-mode --tools  --strict-mcp-config",
                "CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
            ],
        ),
        (
            "codex",
            vec![
                codex_item("reasoning", "Hm."),
                codex_item("agent_message", "one"),
                json!({"type": "turn.completed"}),
            ],
            [
                "mcp_servers.own.enabled=false",
                r#"skills.config=[{name="skill",enabled=false}] -c model_catalog_json="#,
            ],
        ),
        (
            "gemini",
            vec![
                gemini("user", TEXT),
                gemini("assistant", "on"),
                gemini("assistant", "e"),
                json!({"type": "result", "status": "success"}),
            ],
            ["--extensions none", "GEMINI_CLI_HOME="],
        ),
        (
            "opencode",
            vec![
                json!({"type": "text", "part": {"text": "one"}}),
                json!({"type": "step_finish", "part": {"reason": "length"}}),
            ],
            [r#""mcp":{"own":{"enabled":false}}"#, "OPENCODE_DB=:memory:"],
        ),
    ];
    for (host, events, switches) in cases {
        let home = Home::with(host, &printing(&events));

        assert_eq!(home.ask(host, 60).as_deref(), Ok("one"), "{host}");

        assert_eq!(home.get("text"), format!("\n{TEXT}"));
        let call = home.get("call");
        assert!(
            call.contains("ABIDE_OFF=1") && switches.iter().all(|it| call.contains(it)),
            "{call}"
        );
        home.assert_nothing_is_left();
    }
}

#[test]
fn a_reply_counts_if_the_limit_cut_it_and_not_if_a_failure_did() {
    let mut notice = claude_says("<synthetic>", "API Error: too long");
    notice["error"] = json!("max_output_tokens");
    let (failed, start) = (
        json!({"type": "result", "is_error": true}),
        codex_item("agent_message", "on"),
    );
    let cases = [
        (
            "claude",
            vec![claude_says("m", "on"), notice, failed],
            Ok("on"),
        ),
        (
            "codex",
            vec![
                start.clone(),
                codex_fails("Incomplete response, reason: max_output_tokens"),
            ],
            Ok("on"),
        ),
        (
            "codex",
            vec![start, codex_fails("stream closed")],
            Err("Codex failed with status 1: stream closed"),
        ),
    ];
    for (host, events, expected) in cases {
        let outcome = Home::with(host, &(printing(&events) + "exit 1")).ask(host, 60);
        assert_eq!(outcome.as_deref().map_err(String::as_str), expected);
    }
}

#[test]
fn a_failure_is_one_line_with_the_hosts_words_and_no_key() {
    let cases = [
        (
            "claude",
            printing(&[json!({"type": "result", "is_error": true, "result": format!("401\n{KEY} is wrong")})]),
            "Claude Code is not logged in: 401 [key] is wrong",
        ),
        ("codex", printing(&[codex_fails("Quota exceeded.")]), "Codex is out of quota: Quota exceeded."),
        (
            "gemini",
            r"printf 'A warning.\n\033[31mError: bad API key: fromafile99\033[0m\n    at main.js\n' >&2".into(),
            "Gemini CLI is not logged in: Error: bad API key: [key]",
        ),
        ("opencode", String::new(), "OpenCode gave no reply"),
    ];
    for (host, script, expected) in cases {
        assert_eq!(
            Home::with(host, &script).ask(host, 60).unwrap_err(),
            expected
        );
    }
    assert_eq!(
        Home::with("claude", "").ask("codex", 60).unwrap_err(),
        "Codex is not installed"
    );
}

#[test]
fn gemini_gets_the_login_but_not_the_instructions_and_cannot_change_the_settings() {
    let script = r#"cd "$GEMINI_CLI_HOME/.gemini"; ls > "$HOME/seen"; echo new | tee oauth_creds.json settings.json"#;
    let home = Home::with("gemini", script);
    for name in [
        "GEMINI.md",
        "oauth_creds.json",
        "settings.json",
        "tmp/session.jsonl",
    ] {
        home.put(&format!(".gemini/{name}"), "old\n");
    }

    home.ask("gemini", 60).unwrap_err();

    assert_eq!(home.get("seen"), "oauth_creds.json\nsettings.json\n");
    assert_eq!(
        [
            home.get(".gemini/oauth_creds.json"),
            home.get(".gemini/settings.json")
        ],
        ["new\n", "old\n"]
    );
}

#[test]
fn the_deadline_ends_a_host_with_its_children_and_tells_what_it_waited_for() {
    let retry =
        printing(&[json!({"type": "system", "subtype": "api_retry", "error": "rate_limit"})]);
    let cases = [
        (
            format!("echo A warning. >&2; {HANG}"),
            "Claude Code did not finish in time, and was ended",
        ),
        (
            retry + HANG,
            "Claude Code is out of quota: it kept trying after `rate_limit`",
        ),
    ];
    for (script, expected) in cases {
        let home = Home::with("claude", &script);
        assert_eq!(home.ask("claude", 2).unwrap_err(), expected);
        home.assert_nothing_is_left();
    }
}

#[test]
fn ctrl_c_or_the_askers_death_ends_a_host_with_its_children() {
    let endings: [fn(Pid) -> _; 2] = [
        |it| kill_process_group(it, Signal::INT),
        |it| kill_process(it, Signal::KILL),
    ];
    for end in endings {
        let home = Home::with("claude", HANG);
        let mut asker = home.start("claude", 20);
        soon(|| !home.get("pids").is_empty());

        end(Pid::from_child(&asker)).unwrap();

        asker.wait().unwrap();
        home.assert_nothing_is_left();
    }
}
