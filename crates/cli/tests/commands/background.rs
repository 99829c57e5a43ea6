//! The user's own agent as the judge: how it is offered, and how it judges while nobody waits.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::scratch::{Ran, Scratch, reply, run};
use crate::server::{asking, assert_says, banning};
use crate::terminal::Terminal;

/// A repository, and a `claude` that objects to the line `bad` of a.ts once the file `go` is in the home folder.
fn with_agent() -> Scratch {
    let scratch = Scratch::ruled(&[asking("errors"), banning("no-todo", "TODO")], &[]);
    let claim = json!({"rule": "errors", "file": "a.ts", "quote": "bad", "certain": true});
    let result = |claims: Value| json!({"structured_output": {"violations": claims}, "usage": {"input_tokens": 900}, "total_cost_usd": 0.25});
    let script = format!(
        "#!/bin/sh\necho \"$*\" >> \"$HOME/calls\"\nuntil [ -e \"$HOME/go\" ] || [ ! -d \"$HOME\" ]; do sleep 0.05; done\n\
         if grep -qx '[+-]bad'; then echo '{}'; else echo '{}'; fi\n",
        result(json!([claim])),
        result(json!([]))
    );
    fs::write(scratch.home().join("script"), script).unwrap();
    // A file that this process wrote may still be open in a child of another test, and so not run.
    let mut install = scratch.command("install");
    install
        .current_dir(scratch.home())
        .args(["script", "claude"]);
    assert!(install.status().unwrap().success());
    scratch
}

fn judged_by_agent() -> Scratch {
    let scratch = with_agent();
    scratch.settings("ABIDE_PROVIDER=claude\n");
    scratch.prompt("Go.");
    scratch
}

fn binary(scratch: &Scratch) -> Command {
    let mut binary = scratch.binary();
    let path = format!("{}:/usr/bin:/bin", scratch.home().display());
    binary.env("PATH", path).env("ABIDE_UNATTENDED", "0");
    binary
}

fn let_it_answer(scratch: &Scratch) {
    fs::write(scratch.home().join("go"), "").unwrap();
}

fn calls(scratch: &Scratch) -> Vec<String> {
    let calls = fs::read_to_string(scratch.home().join("calls")).unwrap_or_default();
    calls.lines().map(String::from).collect()
}

fn hook(scratch: &Scratch, name: &str, event: &str, fields: Value) -> Ran {
    run(
        binary(scratch).args(["hook", name]),
        &scratch.payload(event, fields),
    )
}

/// Both hooks of a stop. The judge cannot answer before the awaited one has ended and `then` has run.
fn stop(scratch: &Scratch, then: impl FnOnce()) -> (Value, Ran) {
    let _ = fs::remove_file(scratch.home().join("go"));
    std::thread::scope(|scope| {
        let late = scope.spawn(|| hook(scratch, "claude-background", "Stop", json!({})));
        // On a busy machine the two may start further apart than a host would let them.
        let give_up = Instant::now() + Duration::from_secs(20);
        let mut find = scratch.command("find");
        find.arg(scratch.home()).args(["-name", "*.present"]);
        while find.output().unwrap().stdout.is_empty() && Instant::now() < give_up {
            std::thread::sleep(Duration::from_millis(20));
        }
        let awaited = reply(hook(scratch, "claude", "Stop", json!({})));
        then();
        let_it_answer(scratch);
        (awaited, late.join().unwrap())
    })
}

#[test]
fn the_stop_does_not_wait_for_the_judge_which_wakes_the_agent_at_most_twice_for_a_rule() {
    let scratch = judged_by_agent();
    assert_eq!(scratch.edit("a.ts", "bad\n"), Value::Null);

    for strike in ["(Try 1/3)", "(Try 2/3)"] {
        let (awaited, late) = stop(&scratch, || ());
        assert_eq!(
            (awaited, late.status, late.out.as_str()),
            (Value::Null, 2, "")
        );
        assert!(
            late.err.contains("a.ts:1  bad") && late.err.contains(strike),
            "{late:?}"
        );
        let woken = scratch.prompt(&format!(
            "<task-notification></task-notification>{}",
            late.err
        ));
        assert_says(&woken["systemMessage"], "abide allow errors");
    }
    assert_eq!(stop(&scratch, || ()).1.status, 0);
    assert_says(
        &scratch.prompt("Next.")["systemMessage"],
        "It is yours to decide",
    );

    let [call] = &calls(&scratch)[..] else {
        panic!("an unchanged turn is asked about once")
    };
    assert!(call.contains("--effort low"), "{call}");
    let report = scratch.json(&["report"]).1;
    let totals = ["catches", "repairs", "misses", "spendUsd"].map(|it| &report["totals"][it]);
    assert_eq!(json!(totals), json!([1, 0, 0, 0.25]));
    assert!(
        scratch
            .abide(&["report", "--all"])
            .out
            .contains("900 tokens")
    );
}

#[test]
fn an_exact_check_sends_back_at_once_and_the_judge_waits_for_the_stop_that_stands() {
    let scratch = judged_by_agent();
    scratch.edit("a.ts", "TODO\n");
    let (awaited, late) = stop(&scratch, || ());
    assert_says(&awaited["reason"], "no-todo");
    assert_eq!((late.status, calls(&scratch).len()), (0, 0));

    scratch.edit("a.ts", "fine\n");
    let subagent = json!({"agent_id": "1", "agent_type": "coder"});
    let mut edit = scratch.wrote("b.ts", "fine\n");
    edit["agent_id"] = json!("1");
    scratch.hook("PostToolUse", edit);
    assert_eq!(
        reply(hook(&scratch, "claude", "SubagentStop", subagent)),
        Value::Null
    );
    let (awaited, late) = stop(&scratch, || ());
    assert_eq!(
        (awaited, late.status, calls(&scratch).len()),
        (Value::Null, 0, 1)
    );
}

#[test]
fn a_prompt_that_follows_at_once_does_not_lose_the_turn() {
    let scratch = judged_by_agent();
    scratch.edit("a.ts", "bad\n");
    assert_eq!(stop(&scratch, || drop(scratch.prompt("Next."))).1.status, 2);
}

#[test]
fn settings_without_the_second_hook_still_get_verdicts_and_doctor_says_what_init_adds() {
    let scratch = judged_by_agent();
    let_it_answer(&scratch);
    scratch.edit("a.ts", "bad\n");
    assert_says(
        &reply(hook(&scratch, "claude", "Stop", json!({})))["reason"],
        "a.ts:1",
    );

    let (file, lack) = (
        scratch.home().join(".claude/settings.json"),
        "while you go on",
    );
    scratch.abide(&["init", "claude"]);
    assert!(!scratch.abide(&["doctor"]).out.contains(lack));
    let whole: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let mut older = whole.clone();
    let second = older["hooks"]["Stop"]
        .as_array_mut()
        .unwrap()
        .pop()
        .unwrap();
    assert_eq!(second["hooks"][0]["asyncRewake"], true);
    fs::write(&file, older.to_string()).unwrap();
    assert!(scratch.abide(&["doctor"]).out.contains(lack));

    scratch.abide(&["init", "claude"]);
    assert_eq!(
        serde_json::from_slice::<Value>(&fs::read(&file).unwrap()).unwrap(),
        whole
    );
}

#[test]
fn the_judge_may_quote_a_removed_line() {
    let scratch = judged_by_agent();
    let_it_answer(&scratch);
    scratch.put("a.ts", "bad\nkept\n");
    scratch.git("add -A");
    scratch.git("commit -q -m more");
    scratch.put("a.ts", "kept\n");

    let ran = run(binary(&scratch).args(["check", "--json"]), b"");
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let mut verdicts = report["sections"][0]["verdicts"].as_array().unwrap().iter();
    let verdict = verdicts.find(|it| it["band"] == "act").unwrap();
    assert_eq!(
        (&verdict["file"], &verdict["line"]),
        (&json!("a.ts"), &Value::Null)
    );
}

#[test]
fn with_another_judge_or_none_the_second_hook_does_nothing() {
    let scratch = with_agent();
    scratch.prompt("Go.");
    scratch.edit("a.ts", "TODO\n");
    let late = hook(&scratch, "claude-background", "Stop", json!({}));
    assert_eq!((late.status, late.out + &late.err), (0, String::new()));
    assert_says(&scratch.stop()["reason"], "(Try 1/3)");
}

#[test]
fn init_offers_the_agent_as_the_judge_and_only_a_yes_sets_it_up() {
    let is_set_up = |scratch: &Scratch| scratch.home().join(".abide/.env").exists();
    for (key, agrees) in [("\r", false), ("y\r", true)] {
        let scratch = with_agent();
        let mut terminal = Terminal::start(&binary(&scratch), &["init", "claude"], (120, 50));
        terminal.shows(&["can judge 1 rule", "[y/N]"]).press(key);
        assert_eq!((terminal.status(), is_set_up(&scratch)), (0, agrees));
    }
    let scratch = with_agent();
    let ran = run(binary(&scratch).args(["init", "claude"]), b"y\n");
    assert!(
        ran.out.contains("abide login claude") && !is_set_up(&scratch),
        "{ran:?}"
    );
}
