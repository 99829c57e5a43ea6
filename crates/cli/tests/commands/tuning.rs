//! `audit`, `calibrate`, `tune`, `bench` and `report`.

use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::server::{Reply, Server, asking, assert_says, banning, column, rule};

#[test]
fn audit_lists_files_in_order_and_counts_by_rule() {
    let files = [
        (".gitignore", "built\n"),
        (".abideignore", "vendor\n"),
        ("built/a.ts", "HACK\n"),
        ("vendor/a.ts", "HACK\n"),
        ("allowed.ts", "HACK // abide-allow: no-hack it is old\n"),
        ("image.png", "HACK\0"),
        ("z.ts", "HACK\u{1b}[2J\nHACK\n"),
    ];
    let scratch = Scratch::ruled(
        &[
            banning("no-hack", "HACK"),
            banning("kept", "NEVER"),
            asking("a"),
        ],
        &files,
    );
    let names: Vec<String> = (100..300)
        .map(|number| format!("src/{number}.ts"))
        .collect();
    names
        .iter()
        .for_each(|name| scratch.put(name, "fine\r\nHACK\r\n"));

    let (status, audit) = scratch.json(&["audit"]);

    assert_eq!(status, 1);
    assert_eq!(
        column(&audit["verdicts"], "file"),
        json!([names, vec!["z.ts".into(); 2]].concat())
    );
    assert_eq!(
        (
            column(&audit["rules"], "broken"),
            column(&audit["rules"], "files")
        ),
        (json!([202, 0]), json!([201, 0]))
    );
    assert_eq!(
        column(&audit["unchecked"], "reason"),
        json!([
            "it needs a model; `abide login` sets one up",
            "a binary file"
        ])
    );
    let text = scratch.abide(&["audit", "--all", "z.ts", "./z.ts"]).out;
    assert!(
        text.starts_with("z.ts\n     1  no-hack  HACK\\u{1b}[2J\n"),
        "{text}"
    );
    assert!(
        text.ends_with("2 violations and 0 notes in 1 file, by 2 rules.\n"),
        "{text}"
    );
    for (path, status) in [
        ("allowed.ts", 0),
        ("vendor/a.ts", 0),
        ("missing.ts", 2),
        ("..", 2),
    ] {
        assert_eq!(scratch.abide(&["audit", path]).status, status, "{path}");
    }
}

#[test]
fn audit_states_the_cost_and_asks_the_model_once_for_each_file() {
    let server = Server::spotting_bad();
    let scratch = Scratch::ruled(&[asking("a"), asking("b")], &[]).with_model(&server);
    (0..33).for_each(|n| {
        scratch.put(
            &format!("src/{n}.ts"),
            if n == 7 { "BAD\n" } else { "fine\n" },
        )
    });
    assert_eq!(
        (
            scratch.abide(&["audit", "--no-model"]).status,
            server.requests().len()
        ),
        (0, 0)
    );

    let ran = scratch.abide(&["audit", "src"]);

    assert!(
        ran.err
            .starts_with("Up to 33 requests to jev-latest at http://127.0.0.1")
            && ran.err.contains("$0.0004")
    );
    assert!(
        ran.status == 1 && ran.out.starts_with("src/7.ts\n        a  (0.96)\n"),
        "{ran:?}"
    );
    assert_eq!(
        (
            scratch.json(&["audit", "src"]).1["spendUsd"].clone(),
            server.requests().len()
        ),
        (json!(0.0), 33)
    );
}

#[test]
fn audit_passes_over_a_rule_that_only_asks() {
    let files = [
        ("AGENTS.md", "- Ask before adding a dependency.\n"),
        ("requirements.txt", "flask\n"),
    ];
    let (status, audit) = Scratch::new(&files).json(&["audit"]);

    assert_eq!((status, &audit["verdicts"]), (0, &json!([])));
}

#[test]
fn an_audit_that_the_model_fails_is_not_clean() {
    let server = Server::new(|_, _| Reply::status(401, ""));
    let (status, audit) = Scratch::ruled(&[asking("a")], &[])
        .with_model(&server)
        .json(&["audit"]);

    assert_eq!(
        (status, &audit["unchecked"][0]["code"]),
        (2, &json!("model-setup-key"))
    );
}

fn commit(scratch: &Scratch, path: &str, text: &str) {
    scratch.put(path, text);
    scratch.git("add -A");
    scratch.git("commit -q -m more");
}

fn stored(scratch: &Scratch, field: &str) -> Value {
    column(&scratch.rubric()["rules"], field)
}

#[test]
fn an_exact_rule_that_fires_on_over_5_percent_of_later_commits_only_leaves_notes() {
    let mut rules = [
        banning("often", "OFTEN"),
        banning("once", "ONCE"),
        banning("unmet", "x"),
    ];
    rules
        .iter_mut()
        .zip(["*.ts", "*.ts", "*.go"])
        .for_each(|(rule, scope)| rule["scope"] = json!([scope]));
    let scratch = Scratch::ruled(&rules, &[]);
    commit(&scratch, "before.ts", "ONCE\n");
    commit(&scratch, "AGENTS.md", "The rules are written now.\n");
    commit(&scratch, "notes.md", "ONCE\n");
    for number in 0..20 {
        let text = ["ONCE", "OFTEN(token = 'abcd1234')", "OFTEN"]
            .get(number)
            .unwrap_or(&"fine");
        commit(&scratch, &format!("{number}.ts"), text);
    }

    for arguments in [&["init", "claude"][..], &["calibrate", "--dry-run"]] {
        let out = scratch.abide(arguments).out;
        assert!(
            out.contains("often  2 of 20 commits  10.0%") && out.contains("2.ts:1  OFTEN"),
            "{out}"
        );
        assert_eq!(scratch.git("status --porcelain -uno"), "");
    }
    let (status, trial) = scratch.json(&["calibrate"]);

    assert_eq!(
        (status, column(&trial["rules"], "verdict")),
        (0, json!(["noisy", "decisive", "skipped"]))
    );
    assert_eq!(stored(&scratch, "enforce"), json!(["note", null, null]));
    assert_says(
        &scratch.edit("new.ts", "OFTEN\n")["systemMessage"],
        "A note",
    );
    let (rubric, task) = (
        scratch.read(".abide/rubric.json"),
        scratch.abide(&["tune"]).out,
    );
    assert!(
        task.contains("### often is noisy")
            && task.contains("    OFTEN(token = '[secret removed]')"),
        "{task}"
    );
    scratch.abide(&["calibrate"]);
    assert_eq!(scratch.read(".abide/rubric.json"), rubric);
}

#[test]
fn calibrate_lists_every_alarm_in_the_commits_that_are_asked_for() {
    let server = Server::spotting_bad();
    let scratch =
        Scratch::ruled(&[banning("no-hack", "HACK"), asking("asked")], &[]).with_model(&server);
    commit(&scratch, "early.ts", "HACK(0)\n");
    commit(&scratch, "AGENTS.md", "The rules are written now.\n");
    (1..8).for_each(|number| {
        commit(
            &scratch,
            &format!("{number}.ts"),
            &format!("HACK({number})\nHACK(-{number})\n"),
        )
    });

    let cases: [(&[&str], usize, usize); 4] = [
        (&[], 7, 5),
        (&["--alarms"], 7, 14),
        (&["--alarms", "--commits", "2"], 2, 4),
        (&["--alarms", "--before-written"], 8, 15),
    ];
    for (options, fired, listed) in cases {
        let rules = &scratch
            .json(&[&["calibrate", "--dry-run", "--no-model"], options].concat())
            .1["rules"];
        assert_eq!(column(rules, "fired"), json!([fired]), "{options:?}");
        assert_eq!(
            rules[0]["examples"].as_array().unwrap().len(),
            listed,
            "{options:?}"
        );
    }
    assert!(
        scratch
            .abide(&["calibrate", "--dry-run", "--no-model", "--alarms"])
            .out
            .contains("1.ts:2  HACK(-1)")
    );
    assert_eq!(
        (
            scratch.abide(&["calibrate", "--before-written"]).status,
            server.requests().len()
        ),
        (2, 0)
    );
}

#[test]
fn a_model_rule_that_is_unsure_or_fires_on_most_is_switched_off() {
    let server = Server::new(|request, _| {
        request.answer(|rule| match rule {
            "unsure" => 0.5,
            "loud" => 0.9,
            _ => f64::from(request.diff().contains("step 11")),
        })
    });
    let scratch = Scratch::ruled(&[asking("unsure"), asking("loud"), asking("sharp")], &[])
        .with_model(&server);
    (0..12).for_each(|number| {
        commit(
            &scratch,
            &format!("{number}.ts"),
            &format!("step {number}\n"),
        )
    });
    assert!(
        scratch
            .abide(&["tune"])
            .out
            .starts_with("No rule is weak or noisy")
    );

    let trial = scratch.json(&["calibrate", "--hunks", "8"]).1;

    assert_eq!(
        (server.requests().len(), column(&trial["rules"], "fired")),
        (8, json!([0, 8, 1]))
    );
    assert_eq!(stored(&scratch, "status"), json!(["weak", "noisy", null]));
    scratch.edit("new.ts", "x\n");
    assert_eq!(server.requests()[8].rules(), ["sharp"]);
    let task = scratch.abide(&["tune", "--print"]).out;
    assert!(
        task.contains("### unsure is weak")
            && task.contains("    +step 11")
            && !task.contains("### sharp")
    );
}

#[test]
fn calibrate_needs_history_and_a_readable_rubric() {
    let scratch = Scratch::ruled(&[banning("a", "x"), asking("b")], &[]);
    let rubric = scratch.read(".abide/rubric.json");
    std::fs::remove_dir_all(scratch.root().join(".git")).unwrap();
    assert!(scratch.abide(&["calibrate"]).err.contains("no history"));

    scratch.git("init -q");
    assert_eq!(
        column(&scratch.json(&["calibrate"]).1["rules"], "verdict"),
        json!(["skipped", "skipped"])
    );
    assert_eq!(scratch.read(".abide/rubric.json"), rubric);

    scratch.put(".abide/rubric.json", "{");
    assert_eq!(
        (
            scratch.abide(&["calibrate"]).status,
            scratch.read(".abide/rubric.json")
        ),
        (2, "{".into())
    );
}

#[test]
fn bench_goes_past_the_cache_and_logs_nothing() {
    let server = Server::spotting_bad();
    let scratch = Scratch::ruled(&[banning("a", "x"), asking("b")], &[("a.ts", "f();\n")])
        .with_model(&server);

    let (status, bench) = scratch.json(&["bench", "--runs", "6"]);

    assert_eq!((status, server.requests().len()), (0, 6));
    assert_eq!(column(&bench["judges"], "judge"), json!(["exact", "model"]));
    assert_eq!(column(&bench["judges"], "inputTokens"), json!([0, 1000]));
    assert!(
        scratch.abide(&["bench"]).out.contains("$0.000042") && scratch.logged("check").is_empty()
    );
    assert_eq!(Scratch::new(&[]).abide(&["bench"]).status, 2);
}

#[test]
fn report_counts_what_came_of_each_rule() {
    let server =
        Server::new(|request, _| request.answer(|rule| if rule == "broken" { 7.0 } else { 0.0 }));
    let hedged = rule(
        "hedged",
        json!({"type": "text", "pattern": "MAYBE"}),
        json!({"enforce": "note"}),
    );
    let [fixed, lifted, ignored] =
        ["fixed", "lifted", "ignored"].map(|id| banning(id, &id.to_uppercase()));
    let rules = [
        fixed,
        lifted,
        ignored,
        hedged,
        asking("paid"),
        asking("broken"),
    ];
    let scratch = Scratch::ruled(&rules, &[]).with_model(&server);
    scratch.prompt("Go.");
    scratch.edit("a.ts", "FIXED\nFIXED\nLIFTED\nMAYBE\n");
    scratch.edit("b.ts", "IGNORED\n");
    scratch.abide(&["allow", "lifted"]);
    scratch.edit("a.ts", "LIFTED\nMAYBE\n");
    let mut unrelated = scratch.wrote("b.ts", "IGNORED\nmore\n");
    unrelated["tool_response"] = json!({"type": "update", "originalFile": "IGNORED\n"});
    scratch.hook("PostToolUse", unrelated);
    (0..3).for_each(|_| drop(scratch.stop()));
    scratch.put(
        ".abide/events.jsonl",
        scratch.read(".abide/events.jsonl") + "{\"kind\": \"check\", \"at\n\u{0}\n",
    );

    let (status, report) = scratch.json(&["report"]);

    let figures = |id: &str| {
        let rule = report["rules"]
            .as_array()
            .unwrap()
            .iter()
            .find(|rule| rule["ruleId"] == id)
            .unwrap();
        [
            "catches",
            "repairs",
            "notes",
            "overrides",
            "escalations",
            "misses",
        ]
        .map(|name| rule[name].as_u64().unwrap())
    };
    assert_eq!(figures("fixed"), [1, 1, 0, 0, 0, 0]);
    assert_eq!(figures("lifted"), [1, 0, 0, 1, 0, 0]);
    assert_eq!(figures("ignored"), [1, 0, 0, 0, 1, 0]);
    assert_eq!(figures("hedged"), [0, 0, 1, 0, 0, 0]);
    assert_eq!(figures("broken"), [0, 0, 0, 0, 0, 7]);
    assert_eq!((status, &report["unreadableLines"]), (0, &json!(2)));
    assert_eq!(
        report["usage"]["inputTokens"],
        1000 * server.requests().len()
    );
    let paid = report["rules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|rule| rule["ruleId"] == "paid")
        .unwrap();
    assert_eq!(paid["spendUsd"], report["spendUsd"]);
    assert!(
        scratch
            .abide(&["report"])
            .err
            .contains("2 lines of the log could not be read")
    );
}
