//! `abide learn`, and the habits that a session starts with.

use serde_json::json;

use crate::scratch::{NO_LOG, Scratch};

const SKILL: &str = ".claude/skills/abide-no-console-log/SKILL.md";

fn break_the_rule(scratch: &Scratch, turn: usize, line: &str) {
    scratch.hook("UserPromptSubmit", json!({"prompt": "Go."}));
    let mut edit = scratch.wrote(&format!("src/{turn}.ts"), line);
    edit["prompt_id"] = json!(turn.to_string());
    assert_eq!(scratch.hook("PostToolUse", edit)["decision"], "block");
}

#[test]
fn a_rule_broken_in_three_turns_gets_a_skill_real_examples_and_a_word_at_the_start() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let start = || {
        scratch.hook("SessionStart", json!({"session_id": "next"}))["hookSpecificOutput"]
            .to_string()
    };
    break_the_rule(&scratch, 1, "console.log(order);\n");
    break_the_rule(
        &scratch,
        2,
        &format!("console.log('ghp_{}');\n", "a1B2".repeat(9)),
    );
    assert!(
        scratch.abide(&["learn"]).out.contains("Nothing goes wrong")
            && !start().contains("console.log")
    );

    break_the_rule(&scratch, 3, "  console.log(cart);\n");
    assert!(start().contains("Never use `console.log`"));
    let shown = scratch.abide(&["learn"]).out;
    assert!(
        shown.contains("broken in 3 turns") && !shown.contains("ghp_"),
        "{shown}"
    );
    assert!(!scratch.root().join(".claude").exists() && !scratch.root().join(".abide").exists());

    assert_eq!(scratch.abide(&["learn", "--write"]).status, 0);
    assert!(
        scratch
            .read(SKILL)
            .starts_with("---\nname: abide-no-console-log\ndescription: \"Use when writing code")
    );
    assert!(scratch.read(SKILL).contains("src/3.ts: console.log(cart);"));
    assert!(
        scratch
            .read(".abide/rubric.json")
            .contains("console.log(order);")
    );
    assert_eq!(scratch.abide(&["rubric", "validate"]).status, 0);
    assert!(!scratch.abide(&["learn", "--write"]).out.contains("wrote"));
}

#[test]
fn a_rule_said_in_three_sessions_is_written_only_on_request() {
    let scratch = Scratch::new(&[("db/migrations/1.sql", "")]);
    for session in ["a", "b", "c"] {
        assert!(scratch.abide(&["learn"]).out.contains("Nothing"));
        let prompt = "dont touch the migrations pls";
        scratch.hook(
            "UserPromptSubmit",
            json!({"session_id": session, "prompt": prompt}),
        );
    }
    let shown = scratch.abide(&["learn"]).out;
    assert!(shown.contains("said in the chat in 3 sessions"), "{shown}");
    assert!(!scratch.root().join("AGENTS.md").exists());

    assert_eq!(scratch.abide(&["learn", "--write"]).status, 0);
    assert!(
        scratch
            .read("AGENTS.md")
            .contains("- Never edit `db/migrations`.")
    );
    assert!(!scratch.root().join(".claude").exists());
    assert!(scratch.abide(&["learn"]).out.contains("Nothing"));
}

struct Refuses;

#[async_trait::async_trait]
impl abide::Approver for Refuses {
    async fn ask(&self, _: &abide::Question) -> Option<abide::Answer> {
        Some(abide::Answer::Refuse("Only CI deploys.".into()))
    }
}

#[test]
fn a_refusal_with_a_note_becomes_a_rule_that_catches_it_next_time() {
    use abide::{Action, Attendance, Effect, Engine, Operation, Step, ToolCall};

    let scratch = Scratch::new(&[
        ("AGENTS.md", "## Never\r\n\r\n- use `eval`"),
        (".abide/permissions.json", "{}"),
    ]);
    let engine = Engine::builder()
        .directory(scratch.root())
        .state(scratch.home().join(".abide"))
        .approver(Refuses);
    let operation = Operation::Shell {
        command: "npm run deploy -- --prod".into(),
    };
    let mut action = Action::new(
        "s",
        Step::Call {
            call: abide_core::build!(ToolCall { operation }),
        },
    );
    action.attendance = Attendance::Watching;
    assert_eq!(
        pollster::block_on(engine.build().unwrap().handle(&action)).effect,
        Effect::Deny
    );

    assert_eq!(scratch.abide(&["learn", "--write"]).status, 0);
    assert!(
        scratch
            .read("AGENTS.md")
            .ends_with("`eval`\r\n\r\n# Lessons\r\n\r\n- Never run `npm run deploy`.\r\n")
    );
    let ran = scratch.abide(&["check", "--command", "npm run deploy"]);
    assert!(
        ran.status == 1 && ran.out.contains("Only CI deploys."),
        "{ran:?}"
    );
    assert!(scratch.abide(&["learn"]).out.contains("Nothing goes wrong"));
}
