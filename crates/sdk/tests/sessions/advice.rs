//! Advice: the agent is shown a rule, and is never held up.

use abide::Effect;
use serde_json::{Value, json};

use crate::stage::{CLEAN, LOGGING, Stage};

fn advising(check: Value, scope: &str) -> Value {
    json!({"check": check, "enforce": "advise", "scope": [scope]})
}

fn log() -> Value {
    json!({"type": "code", "calls": ["console.log"]})
}

#[test]
fn advice_comes_once_for_a_file_in_a_turn_and_never_sends_a_stop_back() {
    let stage = Stage::with_rules(&[advising(log(), "**")]);
    stage
        .write("src/a.ts", LOGGING)
        .is(Effect::Proceed)
        .tells_agent("AGENTS.md line 1")
        .tells_agent("src/a.ts:2");
    stage
        .write("src/a.ts", &format!("{LOGGING}console.log(2);\n"))
        .passes();
    stage
        .write("src/b.ts", LOGGING)
        .is(Effect::Proceed)
        .tells_agent("src/b.ts:2");
    stage.stop().passes();

    stage.prompt("More.");
    stage
        .write("src/b.ts", &format!("{LOGGING}console.log(2);\n"))
        .is(Effect::Proceed)
        .tells_agent("src/b.ts:5");
}

#[test]
fn three_rules_at_most_are_shown_and_the_most_specific_first() {
    let stage = Stage::with_rules(
        &["**", "*.ts", "src/**", "src/deep/**", "s*/**"].map(|scope| advising(log(), scope)),
    );
    let told = stage.write("src/deep/a.ts", LOGGING).0.to_agent.unwrap();
    let lines: Vec<&str> = told
        .split("AGENTS.md line ")
        .skip(1)
        .map(|rest| &rest[..1])
        .collect();
    assert_eq!(lines, ["4", "3", "5"]);
}

#[test]
fn advice_refuses_no_call() {
    let command = advising(
        json!({"type": "command", "commands": ["npm install"]}),
        "**",
    );
    let path = advising(
        json!({"type": "path", "forbid": ["create", "change"]}),
        "gen/**",
    );
    let evidence = advising(json!({"type": "evidence", "commands": ["make test"]}), "**");
    let stage = Stage::with_rules(&[command, path, evidence]);
    stage
        .shell("npm i zod")
        .is(Effect::Proceed)
        .tells_agent("AGENTS.md line 1");
    stage
        .write("gen/a.ts", CLEAN)
        .is(Effect::Proceed)
        .tells_agent("AGENTS.md line 2");
    stage.stop().passes();
}

#[test]
fn with_no_judge_a_question_is_advice_when_its_trigger_fires() {
    let stage = Stage::new(&[(
        "AGENTS.md",
        "- Fehler nie verschlucken.\n- Einfach halten.\n",
    )]);
    stage.answer(&[
        json!({"at": "AGENTS.md:1", "name": "errors", "question": "Is an error dropped?", "text": {"pattern": "catch"}, "in": "src/**"}),
        json!({"at": "AGENTS.md:2", "name": "simple", "question": "Is it needlessly complex?"}),
    ]);
    stage.prompt("Weiter.");
    stage.write("src/b.ts", CLEAN).passes();
    stage
        .write("tools/c.ts", "try { f(); } catch {}\n")
        .passes();
    stage
        .write("src/c.ts", "try { f(); } catch {}\n")
        .is(Effect::Proceed)
        .tells_agent("Fehler nie")
        .tells_agent("src/c.ts:1");
    stage.stop().passes();
}
