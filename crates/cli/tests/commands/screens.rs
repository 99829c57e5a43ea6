//! The first screen of `report` and `audit`, and a report on many logs.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::scratch::Scratch;
use crate::server::{banning, column, rule};

const LOG: &str = ".abide/events.jsonl";

#[track_caller]
fn assert_fits(screen: &str) {
    let widest = screen.lines().map(UnicodeWidthStr::width).max();
    assert!(
        screen.lines().count() < 24 && widest <= Some(100),
        "{screen}"
    );
    assert_eq!(screen.matches("\n      abide ").count(), 3, "{screen}");
}

fn totals<const N: usize>(scratch: &Scratch, names: [&str; N]) -> Value {
    let report = scratch.json(&["report"]).1;
    json!(names.map(|name| report["totals"][name].clone()).to_vec())
}

fn first_step(scratch: &Scratch, command: &str) -> String {
    let next = &scratch.json(&[command]).1["next"];
    next[0]["command"].as_str().unwrap().into()
}

/// Two rules of one sentence.
fn twins() -> [Value; 2] {
    [("first", "BAD"), ("second", "BAD|WORSE")].map(|(id, pattern)| {
        let mut rule = banning(id, pattern);
        rule["text"] = "Write nothing bad.".into();
        rule
    })
}

fn command(scratch: &Scratch, line: &str) -> Value {
    scratch.hook(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": line}}),
    )
}

#[test]
fn both_screens_fit_however_much_there_is_to_tell() {
    let id = |at: usize| format!("{}-{at}", "long-name".repeat(at % 9));
    let rules =
        Vec::from_iter((1..40).map(|at| banning(&format!("a{}", id(at)), &format!("W{at}X"))));
    let scratch = Scratch::ruled(&rules, &[("a.png", "\0")]);
    let text: String = (1..40).map(|at| format!("W{at}X\n")).collect();
    scratch.prompt("Go.");
    scratch.edit(&format!("{}/\u{1b}[2J.ts", "日本語".repeat(20)), &text);
    scratch.edit("b.ts", "W1X // abide-allow: along-name-1 it is needed\n");
    for at in 2..8 {
        scratch.abide(&["allow", &format!("a{}", id(at))]);
    }
    scratch.put("c/d.ts", format!("W1X\t{}\n", "語".repeat(200)));

    for arguments in [&["report"][..], &["audit"], &["audit", "c"]] {
        let screen = scratch.abide(arguments).out;
        assert_fits(&screen);
        assert!(!screen.contains('\u{1b}'), "{screen}");
    }
    let audit = scratch.abide(&["audit"]).out;
    assert!(
        audit.starts_with("40 violations") && audit.contains("and 32 more rules"),
        "{audit}"
    );
    assert!(
        audit.contains("comments: 1 place") && audit.contains("In sessions, caught 39"),
        "{audit}"
    );
    assert_eq!(
        scratch
            .abide(&["audit", "--all"])
            .out
            .matches("  W")
            .count(),
        40
    );
    assert!(scratch.abide(&["report", "--all"]).out.lines().count() > 40);
}

#[test]
fn a_violation_is_listed_once_though_two_rules_and_two_moments_see_it() {
    let scratch = Scratch::ruled(&twins(), &[]);
    scratch.prompt("Go.");
    scratch.edit("a.ts", "BAD BAD\n");
    scratch.edit("b.ts", "BAD\nWORSE\n");
    scratch.edit("c.ts", "WORSE // abide-allow: second it is needed\n");
    (0..3).for_each(|_| drop(scratch.stop()));

    assert_eq!(
        totals(&scratch, ["catches", "leftBroken", "overrides"]),
        json!([3, 3, 1])
    );
    let page = scratch.abide(&["report", "--html", "-"]).out;
    let latest = page.split("id=\"verdicts\"").nth(1).unwrap();
    let places = ["a.ts:1", "b.ts:1", "b.ts:2", "c.ts"];
    assert_eq!(places.map(|place| latest.matches(place).count()), [1; 4]);

    let audit = scratch.json(&["audit"]).1;
    assert_eq!(
        column(&audit["verdicts"], "ruleId"),
        json!(["first", "first", "second"])
    );
    assert_eq!(column(&audit["rules"], "broken"), json!([2, 1]));
    let alone = scratch.json(&["audit", "--rule", "second"]).1;
    assert_eq!(column(&alone["rules"], "broken"), json!([3]));
    assert_eq!(scratch.abide(&["audit", "--rule", "secnd"]).status, 2);
}

#[test]
fn rules_of_two_sentences_are_two_violations_on_one_line() {
    let scratch = Scratch::ruled(&[banning("a", "BAD"), banning("b", "BAD")], &[]);
    scratch.edit("a.ts", "BAD\n");

    assert_eq!(totals(&scratch, ["catches"]), json!([2]));
    assert_eq!(
        column(&scratch.json(&["audit"]).1["verdicts"], "ruleId"),
        json!(["a", "b"])
    );
}

#[test]
fn a_write_that_was_only_observed_is_not_caught_again_as_a_change() {
    let check = json!({"type": "path", "forbid": ["create"]});
    let scratch = Scratch::ruled(&[rule("a", check, json!({"scope": ["*.bak"]}))], &[]);
    scratch.abide(&["observe"]);
    scratch.prompt("Go.");
    let input = json!({"file_path": scratch.root().join("a.bak"), "content": "x"});
    scratch.hook(
        "PreToolUse",
        json!({"tool_name": "Write", "tool_use_id": "a.bak", "tool_input": input}),
    );
    scratch.edit("a.bak", "x");
    scratch.stop();

    assert_eq!(totals(&scratch, ["catches"]), json!([1]));
    assert_eq!(first_step(&scratch, "report"), "abide resume");
}

#[test]
fn the_next_step_for_a_rule_follows_from_how_it_was_overruled() {
    let check = json!({"type": "command", "commands": ["curl"]});
    for (severity, force) in [("major", "advise"), ("critical", "ask")] {
        let scratch = Scratch::ruled(
            &[rule("a", check.clone(), json!({"severity": severity}))],
            &[],
        );
        scratch.prompt("Run `curl x`.");
        (0..2).for_each(|at| drop(command(&scratch, &format!("curl x {at}"))));
        assert!(!first_step(&scratch, "report").contains("rule"));

        for step in [
            "abide rule wrong a".to_owned(),
            format!("abide rule force a {force}"),
        ] {
            scratch.prompt("Go.");
            command(&scratch, "curl y");
            scratch.abide(&["allow", "a"]);
            command(&scratch, "curl y -s");
            scratch.stop();
            assert_eq!(first_step(&scratch, "report"), step);
        }
        assert_eq!(
            totals(&scratch, ["catches", "stopped", "overruled"]),
            json!([2, 0, 2])
        );
    }
}

#[test]
fn a_rule_that_is_overruled_or_broken_in_one_folder_only_is_to_be_narrowed() {
    let scratch = Scratch::ruled(&[banning("a", "BAD")], &[]);
    scratch.prompt("Go.");
    scratch.edit("src/a.ts", "BAD\n");
    scratch.edit("src/a.ts", "good\n");
    scratch.stop();
    for at in 0..5 {
        scratch.prompt("Go.");
        scratch.edit(&format!("old code/{at}/a.ts"), &format!("BAD {at}\n"));
        scratch.abide(&["allow", "a"]);
        scratch.stop();
    }

    assert!(!first_step(&scratch, "audit").contains("exclude"));
    (0..9).for_each(|at| scratch.put(&format!("src/{at}.ts"), "good\n"));

    for command in ["report", "audit"] {
        assert_eq!(
            first_step(&scratch, command),
            "abide rule exclude a 'old code/**'"
        );
    }
    (0..20).for_each(|at| scratch.put(&format!("{at}.ts"), "BAD\n"));
    assert_eq!(first_step(&scratch, "audit"), "abide rule force a advise");

    scratch.abide(&["rule", "exclude", "a", "old code/**"]);
    assert!(!first_step(&scratch, "report").contains("rule"));
    assert_eq!(scratch.json(&["audit"]).1["rules"][0]["files"], 20);
}

#[test]
fn a_mend_overrules_the_catch_and_is_not_offered_again() {
    let mends: [(&[&str], &str); 4] = [
        (&["off", "a"], "off"),
        (&["force", "a", "advise"], "weakened"),
        (&["exclude", "a", "old"], "excluded"),
        (&["wrong"], "wrong"),
    ];
    for (mend, way) in mends {
        let scratch = Scratch::ruled(&[banning("a", "BAD"), banning("b", "NEVER")], &[]);
        scratch.prompt("Go.");
        scratch.edit("old/a.ts", "BAD\n");
        assert_eq!(first_step(&scratch, "report"), "abide audit old/a.ts");

        assert_eq!(scratch.abide(&[&["rule"], mend].concat()).status, 0);
        scratch.stop();
        scratch.abide(&["rule", "force", "b", "block"]);

        let report = scratch.json(&["report"]).1;
        assert_eq!(report["ways"], json!({way: 1}));
        assert_eq!(
            totals(&scratch, ["catches", "repairs", "overruled"]),
            json!([1, 0, 1]),
            "{way}"
        );
        assert!(
            !report["next"].to_string().contains("abide rule"),
            "{report}"
        );
    }
}

/// The log of a teammate whose agent breaks a rule in so many files.
fn teammates_log(session: &str, files: usize) -> String {
    let scratch = Scratch::ruled(&[banning("a", "BAD")], &[]);
    for at in 0..files {
        let mut fields = scratch.wrote(&format!("{at}.ts"), "BAD\n");
        fields["session_id"] = session.into();
        scratch.hook("PostToolUse", fields);
    }
    scratch.read(LOG)
}

#[test]
fn many_logs_are_counted_together_and_an_event_in_two_counts_once() {
    let (ann, bo) = (teammates_log("ann", 2), teammates_log("bo", 3));
    let scratch = Scratch::ruled(&[banning("a", "BAD")], &[]);
    scratch.edit("own.ts", "BAD\n");
    scratch.put("../team/ann.jsonl", ann.repeat(2));
    scratch.put("../team/bo/.git/HEAD", "");
    scratch.put("../team/bo/.abide/events.1.jsonl", &bo);
    scratch.put(
        "../team/bo/fixtures/events.jsonl",
        ann.replace("ann", "made up"),
    );
    scratch.put("../team/data.jsonl", "{\"no\": \"event\"}\n");
    let from_windows = format!("\u{feff}{}", bo.replace('\n', "\r\n"));
    scratch.put(
        "../bo.txt",
        Vec::from_iter(from_windows.encode_utf16().flat_map(u16::to_le_bytes)),
    );

    let cases: [(&[&str], _); 3] = [
        (&["../team"], [2, 2, 5, 5]),
        (&["../team", "../bo.txt", "../team/ann.jsonl"], [3, 2, 5, 5]),
        (&[".", "../team"], [3, 3, 6, 6]),
    ];
    for (logs, figures) in cases {
        let it = scratch.json(&[&["report"], logs].concat()).1;
        let found = [
            &it["logs"],
            &it["sessions"],
            &it["checks"]["runs"],
            &it["totals"]["catches"],
        ];
        assert_eq!(json!(found), json!(figures), "{logs:?}");
    }
    let page = scratch.abide(&["report", "../team", "--html", "-"]).out;
    assert!(
        page.contains("5 checks in 2 sessions of 2 logs") && page.contains("Left broken <b>5<")
    );
}

#[test]
fn what_is_no_log_is_named_and_no_log_is_written_over() {
    let (scratch, log) = (
        Scratch::new(&[("src/a.json", "{}\n")]),
        teammates_log("s", 1),
    );
    scratch.put("a.jsonl", log.clone() + "{\"kind\": \"ch");

    for path in ["missing.jsonl", "src", "src/a.json"] {
        let ran = scratch.abide(&["report", "a.jsonl", path]);
        assert!(
            ran.status == 2 && ran.err.contains(&format!("{path}: ")),
            "{ran:?}"
        );
    }
    let ran = scratch.abide(&["report", "a.jsonl"]);
    assert!(
        ran.status == 0 && ran.err.contains("a.jsonl line 2 is cut off"),
        "{ran:?}"
    );
    assert_eq!(scratch.abide(&["report", "--html", "a.jsonl"]).status, 2);
    assert!(scratch.read("a.jsonl").starts_with(&log));
}
