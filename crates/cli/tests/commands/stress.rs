//! Many hooks at once, sudden ends, a disk that takes nothing, and input of every bad size and shape.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Scratch, reply, run};

const LOGGING: &str = "console.log(1);\n";

fn in_turn(instructions: &str) -> Scratch {
    let scratch = Scratch::new(&[("AGENTS.md", instructions), (".abide/.keep", "")]);
    scratch.hook("UserPromptSubmit", json!({"prompt": "Go."}));
    scratch
}

fn at_once(scratch: &Scratch, event: &str, fields: Vec<Value>) -> Vec<Value> {
    std::thread::scope(|scope| {
        let hooks: Vec<_> = fields
            .into_iter()
            .map(|fields| scope.spawn(|| scratch.hook(event, fields)))
            .collect();
        hooks.into_iter().map(|hook| hook.join().unwrap()).collect()
    })
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_below(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

fn events(scratch: &Scratch) -> Vec<abide::Event> {
    let engine = abide::Engine::builder()
        .directory(scratch.root())
        .state(scratch.home().join(".abide"));
    engine.build().unwrap().events().0
}

#[track_caller]
fn assert_no_hook_failed(scratch: &Scratch) {
    let codes: Vec<String> = events(scratch)
        .into_iter()
        .filter_map(|event| event.code)
        .collect();
    assert_eq!(codes, [""; 0]);
}

#[test]
fn hooks_at_once_lose_no_event_while_the_log_rotates() {
    let scratch = in_turn(NO_LOG);
    // Blank lines leave room for only a few events.
    scratch.put(".abide/events.jsonl", " ".repeat((8 << 20) - 2000) + "\n");
    let edits = (0..32)
        .map(|n| scratch.wrote(&format!("f{n}.ts"), LOGGING))
        .collect();
    assert!(
        at_once(&scratch, "PostToolUse", edits)
            .iter()
            .all(|reply| reply["decision"] == "block")
    );

    assert_eq!(
        events(&scratch)
            .iter()
            .filter(|event| event.blocked == Some(true))
            .count(),
        32
    );
    assert!(scratch.root().join(".abide/events.1.jsonl").exists());
    assert!(!scratch.root().join(".abide/events.2.jsonl").exists());
    scratch.hook("Stop", json!({}));
    assert_eq!(events(&scratch).pop().unwrap().files.unwrap().len(), 32);
}

#[test]
fn stops_at_once_lose_no_strike() {
    let scratch = in_turn(NO_LOG);
    scratch.hook("PostToolUse", scratch.wrote("a.ts", LOGGING));
    let replies = at_once(&scratch, "Stop", vec![json!({}); 32]);

    assert_eq!(
        replies
            .iter()
            .filter(|reply| reply["decision"] == "block")
            .count(),
        2
    );
    assert_eq!(
        events(&scratch)
            .iter()
            .filter(|event| event.kind == abide::EventKind::Escalation)
            .count(),
        1
    );
}

#[test]
fn only_the_newest_logs_are_kept_and_git_sees_none() {
    let scratch = in_turn(NO_LOG);
    for round in 0..5 {
        scratch.hook(
            "PostToolUse",
            scratch.wrote(&format!("f{round}.ts"), LOGGING),
        );
        let mut log = File::options()
            .append(true)
            .open(scratch.root().join(".abide/events.jsonl"))
            .unwrap();
        log.write_all(&vec![b' '; 8 << 20]).unwrap();
    }
    let files: Vec<String> = events(&scratch)
        .into_iter()
        .flat_map(|event| event.files.unwrap())
        .collect();
    assert_eq!(files, ["f1.ts", "f2.ts", "f3.ts", "f4.ts"]);
    assert!(!scratch.git("status --short -uall").contains(".abide"));
}

#[test]
fn old_state_is_removed_but_for_the_users_decisions() {
    // Days of silence, whether the tree is gone, and whether each of these is left.
    let names = ["journal.jsonl", "events.jsonl", "pause.json"];
    let cases = [
        (6, true, [true, true, true]),
        (8, true, [false, true, true]),
        (31, false, [false, true, true]),
        (31, true, [false, false, false]),
        (181, false, [false, false, true]),
    ];
    for (days, is_gone, expected) in cases {
        let (old, new) = (
            Scratch::new(&[("AGENTS.md", NO_LOG)]),
            Scratch::new(&[("AGENTS.md", NO_LOG)]),
        );
        old.hook("SessionStart", json!({}));
        old.hook("PostToolUse", old.wrote("a.ts", LOGGING));
        assert_eq!(old.abide(&["pause"]).status, 0);
        let state = old.home().join(".abide");
        let files = files_below(&state);
        let then = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        files
            .iter()
            .for_each(|file| File::open(file).unwrap().set_modified(then).unwrap());
        if is_gone {
            fs::remove_dir_all(old.root()).unwrap();
        }
        let start = new.payload("SessionStart", json!({}));
        reply(run(
            new.binary()
                .args(["hook", "claude"])
                .env("ABIDE_HOME", &state),
            &start,
        ));
        let left = names.map(|name| {
            files
                .iter()
                .find(|file| file.ends_with(name))
                .expect(name)
                .exists()
        });
        assert_eq!(left, expected, "{days} days, gone: {is_gone}");
    }
}

#[test]
fn a_hook_that_is_killed_leaves_every_file_readable() {
    let scratch = in_turn(NO_LOG);
    let mut random = fastrand::Rng::with_seed(9);
    for event in [
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "Stop",
    ] {
        let fields = |round: usize| {
            // A new rule makes the hook rewrite the policy too.
            scratch.put("AGENTS.md", format!("{NO_LOG}- Never call `f{round}()`.\n"));
            let mut fields = scratch.wrote("a.ts", &format!("console.log({round});\n"));
            fields["prompt"] = "Go.".into();
            fields
        };
        let started = Instant::now();
        scratch.hook(event, fields(0));
        let whole = started.elapsed();
        for round in 1..12 {
            let mut hook = scratch.binary();
            let mut hook = hook
                .args(["hook", "claude"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            hook.stdin
                .take()
                .unwrap()
                .write_all(&scratch.payload(event, fields(round)))
                .unwrap();
            std::thread::sleep(whole.mul_f64(random.f64()));
            hook.kill().unwrap();
            hook.wait().unwrap();
            for file in files_below(&scratch.home())
                .iter()
                .filter(|it| it.extension().is_some_and(|it| it == "json"))
            {
                serde_json::from_slice::<Value>(&fs::read(file).unwrap())
                    .unwrap_or_else(|_| panic!("{file:?}"));
            }
        }
    }
    assert_recovers(&scratch);
    assert_no_hook_failed(&scratch);
}

#[track_caller]
fn assert_recovers(scratch: &Scratch) {
    scratch.hook("UserPromptSubmit", json!({"prompt": "Go on."}));
    assert_eq!(
        scratch.hook("PostToolUse", scratch.wrote("last.ts", LOGGING))["decision"],
        "block"
    );
    assert_eq!(scratch.hook("Stop", json!({}))["decision"], "block");
    let is_check = |event: &abide::Event| event.kind == abide::EventKind::Check;
    let files = events(scratch).into_iter().rfind(is_check).unwrap().files;
    assert!(files.unwrap().contains(&"last.ts".into()));
}

#[test]
fn on_a_full_disk_rules_hold_nobody_loops_and_no_file_is_damaged() {
    // With one block, some writes are cut off half way.
    for blocks in ["0", "1"] {
        let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
        assert_eq!(scratch.abide(&["compile"]).status, 0);
        let rubric = scratch.read(".abide/rubric.json");
        let cramped = |arguments: &[&str], input: &[u8]| {
            let mut shell = scratch.command("sh");
            shell.args([
                "-c",
                "trap '' XFSZ; ulimit -f $0; exec \"$@\"",
                blocks,
                env!("CARGO_BIN_EXE_abide"),
            ]);
            run(shell.args(arguments), input)
        };
        let hook = |event, fields| {
            reply(cramped(
                &["hook", "claude"],
                &scratch.payload(event, fields),
            ))
        };
        hook("UserPromptSubmit", json!({"prompt": "Go."}));
        for n in 0..4 {
            assert_eq!(
                hook("PostToolUse", scratch.wrote(&format!("f{n}.ts"), LOGGING))["decision"],
                "block"
            );
        }
        assert!((0..3).any(|_| hook("Stop", json!({}))["decision"] != "block"));

        scratch.put("AGENTS.md", format!("{NO_LOG}- Never call `eval`.\n"));
        assert_eq!(cramped(&["compile"], b"").status, 2);
        assert_eq!(scratch.read(".abide/rubric.json"), rubric);
        assert_recovers(&scratch);
    }
}

#[test]
fn huge_minified_and_deeply_nested_files_are_judged_or_skipped() {
    let nested = |inner: &str| format!("{}{inner}{}\n", "[".repeat(10_000), "]".repeat(10_000));
    let cases = [
        (
            "huge.ts",
            format!("{LOGGING}// {}\n", "a".repeat((16 << 20) - 100)),
            Err("2 MiB"),
        ),
        (
            "too-large.ts",
            format!("{LOGGING}// {}\n", "a".repeat(16 << 20)),
            Err("16 MiB"),
        ),
        (
            "bundle.js",
            "function f(a){return a+1};".repeat(4000) + LOGGING,
            Ok("bundle.js:1"),
        ),
        ("deep.ts", nested("console.log(1)"), Ok("deep.ts:1")),
        (
            "unclosed.ts",
            format!("{LOGGING}{}", "([{".repeat(3334)),
            Ok("unclosed.ts:1"),
        ),
        (
            "package.json",
            format!("{{\"dependencies\": {}}}", nested("")),
            Err("package.json"),
        ),
    ];
    for (path, text, expected) in cases {
        let scratch = in_turn(&format!("{NO_LOG}- Never import `lodash`.\n"));
        let call =
            json!({"tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "make"}});
        scratch.hook("PreToolUse", call.clone());
        scratch.put(path, text);
        scratch.hook("PostToolUse", call);
        let reason = scratch.hook("Stop", json!({}))["reason"].to_string();
        match expected {
            Ok(place) => assert!(
                reason.contains(place) && reason.len() < 2000,
                "{path}: {reason}"
            ),
            Err(cause) => assert!(
                scratch.read(".abide/events.jsonl").contains(cause),
                "{path}"
            ),
        }
        assert_no_hook_failed(&scratch);
    }
}

#[test]
fn a_thousand_hunks_of_reworded_violations_are_judged() {
    let scratch = Scratch::new(&[]);
    let check = json!({"type": "text", "pattern": "TODO.*"});
    let rule =
        json!({"id": "a", "text": "No TODO.", "source": {"path": "AGENTS.md"}, "check": check});
    scratch.put(
        ".abide/rubric.json",
        json!({"version": 2, "manual": true, "rules": [rule]}).to_string(),
    );
    scratch.hook("UserPromptSubmit", json!({"prompt": "Go."}));
    let text = |word: &str, lines: usize| {
        let hunk = |n: usize| {
            (0..lines).fold(format!("same {n}\n"), |text, k| {
                format!("{text}TODO {word} {n} {k}\n")
            })
        };
        String::from_iter((0..1000).map(hunk))
    };
    let mut edit = scratch.wrote("a.txt", &text("new", 41));
    edit["tool_response"] = json!({"type": "update", "originalFile": text("old", 40)});
    let mut hook = scratch.binary();
    hook.args(["hook", "claude"])
        .env("ABIDE_EDIT_CHECK_TIMEOUT_MS", "30000");
    assert_eq!(
        reply(run(&mut hook, &scratch.payload("PostToolUse", edit)))["decision"],
        "block"
    );
}

#[test]
fn a_deeply_nested_shell_line_does_not_hide_the_command_before_it() {
    let scratch = in_turn("- Never run `git push --force`.\n");
    for (open, close) in [
        ("( ", " )"),
        ("$(", ")"),
        ("{ ", "; }"),
        ("${a:-", "}"),
        ("eval ", ""),
        ("sudo ", ""),
    ] {
        let command = format!(
            "git push --force\n{}true{}",
            open.repeat(10_000),
            close.repeat(10_000)
        );
        let reply = scratch.hook(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": command}}),
        );
        assert_eq!(
            reply["hookSpecificOutput"]["permissionDecision"], "deny",
            "{open}"
        );
    }
    assert_no_hook_failed(&scratch);
}

#[test]
fn deeply_nested_markdown_is_compiled_and_deeply_nested_json_is_refused() {
    for mark in ["[", "> ", "- ", "(", "*a ", "<a>", "`{"] {
        let scratch = Scratch::new(&[(
            "AGENTS.md",
            &format!("{NO_LOG}\n# More\n\n{} Never.\n", mark.repeat(10_000)),
        )]);
        assert_eq!(scratch.abide(&["compile"]).status, 0, "{mark}");
        assert!(
            scratch
                .read(".abide/rubric.json")
                .contains("no-console-log"),
            "{mark}"
        );
    }
    for (file, command) in [
        ("rubric.json", &["rubric", "validate"][..]),
        ("permissions.json", &["trust"]),
    ] {
        let scratch = Scratch::new(&[
            ("AGENTS.md", NO_LOG),
            (&format!(".abide/{file}"), &"[".repeat(10_000)),
        ]);
        let ran = scratch.abide(command);
        assert!(
            [1, 2].contains(&ran.status) && format!("{ran:?}").contains(file),
            "{ran:?}"
        );
    }
}

#[test]
fn fifos_and_link_loops_stop_nothing() {
    let scratch = in_turn(NO_LOG);
    scratch.put("src/a.ts", "a();\n");
    let fifos = [
        "pipe.ts",
        "src/AGENTS.md",
        "CLAUDE.md",
        ".abideignore",
        ".env",
        ".abide/events.1.jsonl",
    ];
    assert!(
        scratch
            .command("mkfifo")
            .args(fifos)
            .status()
            .unwrap()
            .success()
    );
    for (link, target) in [
        ("one.ts", "two.ts"),
        ("two.ts", "one.ts"),
        ("src/up", ".."),
        ("GEMINI.md", "GEMINI.md"),
    ] {
        std::os::unix::fs::symlink(target, scratch.root().join(link)).unwrap();
    }
    scratch.hook("SessionStart", json!({}));
    for path in ["pipe.ts", "one.ts", "src/up/src/up/one.ts"] {
        let input =
            json!({"file_path": scratch.root().join(path), "old_string": "a", "new_string": "b"});
        let call = json!({"tool_name": "Edit", "tool_use_id": path, "tool_input": input});
        scratch.hook("PreToolUse", call.clone());
        scratch.hook("PostToolUse", call);
    }
    assert_recovers(&scratch);
    for command in ["audit", "check"] {
        let mut patient = scratch.command("perl");
        let ran = run(
            patient.args([
                "-e",
                "alarm 60; exec @ARGV",
                env!("CARGO_BIN_EXE_abide"),
                command,
            ]),
            b"",
        );
        assert!(
            ran.status == 1 && ran.out.contains("last.ts"),
            "{command}: {ran:?}"
        );
    }
    assert!(
        events(&scratch)
            .iter()
            .all(|event| event.code.as_deref() != Some("timeout"))
    );
}
