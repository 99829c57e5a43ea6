//! QA reports, output, reminders and confidence tables.

use abide::Effect::{Deny, Escalate, Proceed, Repair};
use proptest::prelude::*;
use serde_json::json;

use crate::stage::{CLEAN, EDITED, Stage};

#[test]
fn a_qa_subagent_must_have_passed_with_evidence() {
    let stage = Stage::with_rules(&[json!({"check": {"type": "evidence", "agent": "qa-tester"}})]);
    let (coder, qa) = (stage.subagent("coder"), stage.subagent("QA Tester"));
    coder.write("src/a.ts", EDITED);
    coder.stop().passes();
    stage
        .stop()
        .is(Repair)
        .tells_agent("the `qa-tester` agent has not run");
    qa.say("PASS. Looks good.")
        .is(Repair)
        .tells_agent("no check that ran");
    qa.say("FAIL\nIssue: off by one\nSeverity: Major")
        .is(Repair)
        .tells_agent("lacks: Location, Fix Instructions");
    let report = "**Verdict:** FAIL\n- **Issue**: off by one\n- Severity: Major\n- Location: src/a.ts:2\n\
                  - Fix Instructions: add 1\n- Expected Outcome: PASS\n- Retry Count: 1/3";
    qa.say(report).passes();
    stage
        .stop()
        .is(Repair)
        .tells_agent("off by one")
        .tells_agent("Location: src/a.ts:2");
    qa.ran("npm test", 1, "1 failed");
    qa.say("Verdict: PASS").is(Repair);
    qa.ran("npm test", 0, "4 passed");
    qa.say("The test that used to FAIL is green.\nVerdict: pass")
        .passes();
    stage.stop().passes();
    stage.write("src/b.ts", CLEAN);
    stage.stop().is(Repair).tells_agent("1/3");
}

#[test]
fn a_commands_output_is_checked() {
    let stage = Stage::with_rules(&[
        json!({"check": {"type": "output", "commands": ["cargo build"], "pattern": "^warning"}}),
        json!({"check": {"type": "output", "commands": ["make smoke"], "pattern": "SMOKE OK", "mode": "require"}}),
    ]);
    let warning = "\x1b[33mwarning\x1b[0m: unused\n --> src/lib.rs:7:9\n";
    stage.ran("cat notes.txt", 0, warning).passes();
    stage
        .ran("cargo build; cat notes.txt", 0, warning)
        .passes()
        .tells_user("rule-0");
    stage
        .ran("cargo build", 0, warning)
        .is(Repair)
        .tells_agent("Location: src/lib.rs:7");
    stage.ran("cargo build", 0, "Finished").passes();
    stage
        .ran("cargo build", 0, warning)
        .is(Repair)
        .tells_agent("1/3");
    stage
        .ran("cargo build", 0, warning)
        .is(Repair)
        .tells_agent("2/3");
    stage.ran("cargo build", 0, warning).is(Escalate);
    stage.ran("cargo build", 0, warning).passes();
    stage.ran("make smoke", 0, "SMOKE OK").passes();
    stage.ran("make smoke | head -1", 0, "starting").passes();
    stage.ran("make smoke", 0, "starting").is(Repair);
}

#[test]
fn words_in_the_prompt_bring_a_file() {
    let stage = Stage::with_rules(&[
        json!({"check": {"type": "remind", "on": "prompt", "words": ["invoice", "Ada Byron"], "file": "billing.md"}}),
        json!({"check": {"type": "remind", "on": "opening", "words": ["hi", "good morning"]}}),
    ]);
    stage.put("billing.md", "Amounts are in cents.\n");
    for prompt in ["Why are these INVOICES wrong?", "Ask ada  byron."] {
        stage
            .prompt(prompt)
            .is(Proceed)
            .tells_agent("Amounts are in cents.");
    }
    stage.prompt("Hi, there").tells_agent("Sentence 1.");
    for prompt in ["Rename invoice_id.", "Hide the button that says hi."] {
        stage.prompt(prompt).passes();
    }
}

#[test]
fn a_reminder_brings_no_private_file() {
    for file in ["../home/key", ".env", "local.txt", ".git/config"] {
        let stage = Stage::with_rules(&[
            json!({"check": {"type": "remind", "on": "prompt", "file": file}}),
        ]);
        stage.put(".gitignore", "local.txt\n");
        stage.put(file, "# hunter2\n");
        assert!(
            !stage.prompt("Go.").0.to_agent.unwrap().contains("hunter2"),
            "{file}"
        );
    }
}

#[test]
fn a_reminder_before_a_command_holds_it_back_once_a_turn() {
    let check =
        json!({"type": "remind", "on": "command", "commands": ["git push"], "agent": "scanner"});
    let stage = Stage::with_rules(&[
        json!({"check": check}),
        json!({"check": {"type": "command", "commands": ["git push -f"]}}),
    ]);
    stage
        .shell("git push -f")
        .is(Deny)
        .tells_agent("breaks a rule");
    stage.shell("git status").passes();
    stage
        .shell("git push")
        .is(Deny)
        .tells_agent("`scanner` agent")
        .tells_user("abide allow");
    stage.shell("git push").passes();
    stage.prompt("Again.");
    stage.shell("git push").is(Deny);
    stage.prompt("Again.");
    stage.subagent("scanner").stop().passes();
    stage.shell("git push").passes();
}

#[test]
fn reminders_about_files_come_before_the_first_edit_on_creating_and_after_the_last() {
    let stage = Stage::with_rules(&[
        json!({"scope": ["db"], "check": {"type": "remind", "on": "first-edit", "file": "db.md"}}),
        json!({"scope": ["ui"], "check": {"type": "remind", "on": "create"}}),
        json!({"scope": ["src"], "check": {"type": "remind", "on": "last-edit"}}),
    ]);
    stage
        .write("db/a.ts", EDITED)
        .is(Proceed)
        .tells_agent("Sentence 0.");
    stage.put("db.md", &"A long guide. ".repeat(1000));
    stage.prompt("The guide is there now.");
    stage
        .write("db/a.ts", CLEAN)
        .is(Deny)
        .tells_agent("A long guide.");
    stage.write("db/a.ts", CLEAN).passes();
    stage
        .write("ui/a.ts", CLEAN)
        .is(Proceed)
        .tells_agent("Sentence 1.");
    stage.write("ui/b.ts", CLEAN).passes();
    stage.stop().passes();
    stage.write("src/a.ts", EDITED).passes();
    stage.stop().is(Repair).tells_agent("Sentence 2.");
    stage.stop().passes();

    stage.read("db.md");
    stage.prompt("Go on.");
    stage.write("db/a.ts", EDITED).passes();
    stage.write("ui/a.ts", EDITED).passes();
    stage.start();
    stage.write("db/a.ts", CLEAN).is(Deny);
}

#[test]
fn the_first_edit_waits_only_for_a_file_that_has_not_been_read() {
    let rule = json!({"check": {"type": "remind", "on": "first-edit", "file": "./docs/db.md"}});
    let after = |look: &dyn Fn(&Stage)| {
        let stage = Stage::with_rules(std::slice::from_ref(&rule));
        stage.put("docs/db.md", "Ids are text.\n");
        look(&stage);
        stage.prompt("Now change it.");
        stage.write("src/a.ts", EDITED)
    };
    for line in [
        "cd src && cat ../docs/db.md",
        "sed -n 1,200p docs/db.md",
        "nl docs/*.md | less",
    ] {
        after(&|stage| drop(stage.shell(line))).passes();
    }
    after(&|stage| drop(stage.read("docs/db.md"))).passes();
    after(&|stage| drop(stage.prompt("See @docs/db.md."))).passes();
    for line in [
        "wc -l docs/db.md",
        "grep Ids docs/db.md",
        "cat old/docs/db.md",
    ] {
        after(&|stage| drop(stage.shell(line)))
            .is(Deny)
            .tells_agent("Ids are text.");
    }
    after(&|stage| stage.put(".gitignore", "docs\n"))
        .is(Deny)
        .tells_agent("Read ./docs/db.md.");
}

fn table(confidence: &str) -> String {
    format!(
        "Plan:\n| Recommendation | **Confidence** | Rationale |\n|---|---|---|\n| Own `auth` | {confidence} | Risky |\n"
    )
}

#[test]
fn a_confidence_table_is_required_and_its_doubts_go_to_the_user() {
    let stage =
        Stage::with_rules(&[json!({"check": {"type": "confidence", "agents": ["planner"]}})]);
    let says = |message: &str| {
        (
            stage.prompt("Plan it."),
            stage.subagent("planner").say(message),
        )
            .1
    };
    for low in [
        "0.45",
        "0,45",
        "45%",
        "45 %",
        ".45",
        "**0.45** (low)",
        "4.5/10",
    ] {
        says(&table(low))
            .passes()
            .tells_user("Own auth")
            .tells_user("0.45");
    }
    assert_eq!(
        says(&format!("```\n{}```", table("0.6")))
            .passes()
            .0
            .to_user,
        None
    );
    for bad in [
        "Use Postgres.".into(),
        table("high"),
        table("45"),
        table("-0.2"),
        table("0.9").replace("Rationale", "Cost"),
    ] {
        says(&bad).is(Repair).tells_agent("Fix Instructions");
    }
    stage.subagent("coder").stop().passes();
    stage.stop().passes();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_score_reads_alike_in_every_spelling(percent in 0..100u32, spelling in 0..3usize, around in "[^|]{0,40}") {
        let cell = [format!("0.{percent:02}"), format!("0,{percent:02}"), format!("{percent}%")][spelling].clone();
        let reply = in_memory(json!({"type": "confidence", "agents": ["main"]}), &[], &format!("{around}\n\n{}", table(&cell)));
        prop_assert_eq!((reply.effect, reply.to_user.is_some()), (Proceed, percent < 60));
    }

    #[test]
    fn no_output_makes_up_for_a_failed_test(before in "\\PC{0,60}", after in "\\PC{0,60}", line in "npm test( \\|\\| true| \\| tail|; true)?") {
        let output = format!("{before}\nTests: 2 failed, 9 passed\n{after}");
        let status = i32::from(line == "npm test");
        let reply = in_memory(json!({"type": "evidence", "commands": ["npm test"]}), &[(&line, status, &output)], &after);
        prop_assert_eq!(reply.effect, Repair);
    }
}

/// The decision on a stop after one edit and some commands, with no disk.
pub fn in_memory(
    check: serde_json::Value,
    commands: &[(&str, i32, &str)],
    message: &str,
) -> abide::Decision {
    use abide::{Action, Engine, FileEdit, Operation, Rubric, Step, ToolCall};
    use abide_core::build;

    let rule = json!({"id": "a", "text": "A.", "source": {"path": "AGENTS.md"}, "check": check});
    let rubric = Rubric::parse(&json!({"version": 2, "rules": [rule]}).to_string())
        .unwrap()
        .0;
    let engine = Engine::builder().rubric(rubric).build().unwrap();
    let step = |step| pollster::block_on(engine.handle(&Action::new("s", step)));
    step(Step::Prompt { text: "Go.".into() });
    let files = vec![build!(FileEdit {
        path: "a.ts".into(),
        after: Some(CLEAN.into())
    })];
    step(Step::Done {
        call: build!(ToolCall {
            operation: Operation::Edit { files }
        }),
        outcome: crate::stage::exit(0, ""),
    });
    for (line, status, output) in commands {
        step(Step::Done {
            call: crate::stage::shell(line),
            outcome: crate::stage::exit(*status, output),
        });
    }
    step(Step::Stop {
        message: message.into(),
        busy: false,
    })
}

#[test]
fn of_several_ways_to_pass_the_issue_names_one() {
    let check = json!({"type": "evidence", "commands": ["make check", "npm test"]});
    let stage = Stage::with_rules(&[json!({ "check": check })]);
    stage.write("src/a.ts", EDITED);
    stage
        .stop()
        .tells_user("and `make check` has not run")
        .tells_agent("Run `make check` or `npm test`,");
    stage.ran("npm test", 1, "1 failed");
    stage.stop().tells_agent("Issue: `npm test` failed.");
}
