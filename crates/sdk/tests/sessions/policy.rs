//! Which rules are in force, and when.

use abide::Effect::{Proceed, Repair};
use abide::{Attendance, EventKind};

use crate::stage::{LOGGING, NO_LOG, Stage};

#[test]
fn with_no_rules_nothing_is_said_or_written() {
    let stage = Stage::new(&[]);
    for reply in [
        stage.start(),
        stage.prompt("Go."),
        stage.write("src/a.ts", LOGGING),
        stage.stop(),
    ] {
        assert_eq!(reply.0, abide::Decision::default());
    }
    assert!(!stage.home().exists() && !stage.root().join(".abide").exists());
}

#[test]
fn a_visited_repository_is_not_written_to() {
    let stage = Stage::under(NO_LOG);
    stage.start().passes();
    stage.write("src/a.ts", LOGGING).is(Repair);
    assert!(!stage.root().join(".abide").exists());
    assert!(
        stage
            .engine()
            .events()
            .0
            .iter()
            .any(|event| event.blocked == Some(true))
    );
}

#[test]
fn the_user_hears_once_what_was_found_and_the_agent_is_asked_once_to_refine() {
    let mut stage = Stage::new(&[(
        "AGENTS.md",
        "- Never use `console.log`.\n- Never show a raw error to the user.\n",
    )]);
    stage.engine().adopt_repository().unwrap();
    stage.attendance = Attendance::Absent;
    stage.start().passes().tells_user("2 rules from AGENTS.md");
    stage.attendance = Attendance::Askable;
    assert_eq!(
        stage.start().tells_agent("abide compile --print").0.to_user,
        None
    );
    stage.start().passes();
}

#[test]
fn every_kind_of_instruction_file_is_found() {
    for files in [
        &[("CLAUDE.md", NO_LOG)][..],
        &[("GEMINI.md", "\u{feff}- Never use `console.log`.\r\n")],
        &[
            ("CLAUDE.local.md", NO_LOG),
            (".gitignore", "CLAUDE.local.md\n"),
        ],
        &[("src/AGENTS.md", NO_LOG)],
        &[(".claude/rules/log.md", NO_LOG)],
        &[(
            ".cursor/rules/log.mdc",
            "---\nglobs: src/**\n---\n- Never use `console.log`.\n",
        )],
        &[(".github/copilot-instructions.md", NO_LOG)],
        &[(
            ".github/instructions/ts.instructions.md",
            "---\napplyTo: \"**/*.ts\"\n---\n- Never use `console.log`.\n",
        )],
        &[
            ("CLAUDE.md", "@docs/a.md\n"),
            ("docs/a.md", "@../CLAUDE.md\n@b.md\n"),
            ("docs/b.md", NO_LOG),
        ],
        &[("../home/.claude/CLAUDE.md", NO_LOG)],
    ] {
        let stage = Stage::new(files);
        stage.prompt("Go.");
        assert_eq!(
            stage.write("src/a.ts", LOGGING).0.effect,
            Repair,
            "{files:?}"
        );
    }
}

#[test]
fn a_nested_file_speaks_for_its_folder_and_an_import_stays_in_the_repository() {
    let stage = Stage::new(&[
        ("web/AGENTS.md", NO_LOG),
        ("AGENTS.md", "@../outside.md\n"),
        ("../outside.md", NO_LOG),
    ]);
    stage.start().tells_user("outside.md");
    stage.prompt("Go.");
    stage.write("src/a.ts", LOGGING).passes();
    stage.write("web/a.ts", "console.log('web');\n").is(Repair);
}

#[test]
fn a_rule_applies_at_once_and_goes_only_with_the_next_turn() {
    let stage = Stage::under("- Never use `eval`.\n");
    stage
        .write("AGENTS.md", NO_LOG)
        .passes()
        .tells_user("next turn");
    stage.write("src/a.ts", LOGGING).is(Repair);
    stage.write("src/b.ts", "eval(x);\n").is(Repair);
    stage.prompt("Go on.");
    stage.write("src/c.ts", "eval(y);\n").passes();
}

#[test]
fn a_corrupt_rubric_is_reported_and_kept_while_the_rules_hold() {
    let stage = Stage::new(&[
        ("AGENTS.md", NO_LOG),
        (".abide/rubric.json", "{\"rules\": ["),
    ]);
    stage.start().tells_user(".abide/rubric.json");
    stage.prompt("Go.");
    stage.write("src/a.ts", LOGGING).is(Repair);
    assert!(
        stage
            .engine()
            .compile(abide::Layer::Repository)
            .unwrap()
            .save()
            .is_err()
    );
    assert_eq!(
        std::fs::read_to_string(stage.root().join(".abide/rubric.json")).unwrap(),
        "{\"rules\": ["
    );
}

#[test]
fn a_check_that_did_not_run_is_logged_with_its_reason() {
    let stage = Stage::under("- Never use `console.log`.\n- Never show a raw error to the user.\n");
    stage.doing("make", || {
        stage.put("src/blob.ts", "\0\0\u{1}console.log(1)")
    });
    stage.write("src/b.ts", "throw error;\n").passes();
    stage.stop().passes();
    let skips = stage
        .engine()
        .events()
        .0
        .into_iter()
        .filter(|event| event.kind == EventKind::Skip);
    let reasons: String = skips.filter_map(|event| event.reason).collect();
    assert!(
        reasons.contains("binary") && reasons.contains("model"),
        "{reasons}"
    );
}

#[test]
fn corrupt_session_state_costs_no_verdict() {
    let stage = Stage::under(NO_LOG);
    stage.write("src/b.ts", "b();\n").passes();
    for entry in ignore::WalkBuilder::new(stage.home())
        .hidden(false)
        .build()
        .flatten()
    {
        if entry.path().is_file() {
            std::fs::write(entry.path(), b"{\"\xff").unwrap();
        }
    }
    stage.write("src/a.ts", LOGGING).is(Repair);
    stage.stop().is(Repair);
}

#[test]
fn a_later_session_has_the_rules_of_the_text_as_it_then_stands() {
    let first = Stage::under(NO_LOG);
    for (session, text, effect) in [
        ("b", NO_LOG, Repair),
        ("c", "- Never use `eval`.\n", Proceed),
        ("d", NO_LOG, Repair),
    ] {
        let mut stage = first.clone();
        stage.session = session.into();
        stage.put("AGENTS.md", text);
        stage.prompt("Go on.");
        stage
            .write(&format!("src/{session}.ts"), LOGGING)
            .is(effect);
    }
}

#[test]
fn an_instruction_file_that_is_committed_between_turns_is_found() {
    let indexes = ["--index-version 2", "--index-version 4", "--split-index"];
    for index in indexes {
        let stage = Stage::new(&[("AGENTS.md", "- Never use `eval`.\n")]);
        stage.git(&format!("update-index {index}")).prompt("Go.");
        stage.put("web/deep/AGENTS.md", NO_LOG);
        stage.commit().prompt("Go on.");
        stage.write("web/deep/a.ts", LOGGING).is(Repair);
        stage.put("Claude.md", "- Never use `alert`.\n");
        stage.commit().prompt("Go on.");
        stage.write("b.ts", "alert(1);\n").is(Repair);
    }
}

#[test]
fn an_instruction_file_that_git_restores_between_turns_is_found() {
    let stage = Stage::new(&[
        ("AGENTS.md", "- Never use `eval`.\n"),
        ("web/AGENTS.md", NO_LOG),
    ]);
    std::fs::remove_file(stage.root().join("web/AGENTS.md")).unwrap();
    stage.prompt("Go.");
    stage.write("web/a.ts", LOGGING).passes();
    stage.git("restore .").prompt("Go on.");
    stage.write("web/b.ts", "console.log('web');\n").is(Repair);
}
