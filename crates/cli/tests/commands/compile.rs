//! `abide compile`, `rubric validate` and `explain`.

use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Scratch};

const RUBRIC: &str = ".abide/rubric.json";

fn change_rubric(scratch: &Scratch, change: impl FnOnce(&mut Value)) {
    let mut rubric = scratch.rubric();
    change(&mut rubric);
    scratch.put(RUBRIC, rubric.to_string());
}

#[test]
fn compile_says_what_became_of_each_rule() {
    let text = "- Never use `console.log`.\n- Ask before running `git push`.\n- Never show a raw error to the user.\n- Be concise.\n";
    let scratch = Scratch::new(&[("AGENTS.md", text)]);
    let ran = scratch.abide(&["compile"]);
    for words in [
        "exact",
        "no-console-log",
        "Asks you about `git push`",
        "model",
        "unenforceable",
        "4 rules",
        "rubric.json is written",
    ] {
        assert!(ran.out.contains(words), "no {words:?} in {ran:?}");
    }
    assert_eq!(
        scratch.git("status --short -uall"),
        "?? .abide/rubric.json\n"
    );
}

#[test]
fn recompiling_keeps_hand_edits_and_check_tells_when_it_is_due() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    assert_eq!(scratch.abide(&["compile", "--check"]).status, 1);
    scratch.abide(&["compile"]);
    change_rubric(&scratch, |rubric| {
        rubric["rules"][0]["exclude"] = json!(["scripts"])
    });
    let edited = scratch.read(RUBRIC);
    assert_eq!(
        (
            scratch.abide(&["compile"]).status,
            scratch.abide(&["compile", "--check"]).status
        ),
        (0, 0)
    );
    assert_eq!(scratch.read(RUBRIC), edited);

    scratch.put(
        "AGENTS.md",
        NO_LOG.replace("- Never", "- Never use `eval`.\n- Never"),
    );
    assert_eq!(scratch.abide(&["compile", "--check"]).status, 1);
    scratch.abide(&["compile"]);
    let explained = scratch.abide(&["explain", "no-console-log"]).out;
    assert!(
        explained.contains("except scripts") && explained.contains("AGENTS.md line 4"),
        "{explained}"
    );
    assert_eq!(scratch.abide(&["explain", "no-such-rule"]).status, 2);
}

#[test]
fn validate_runs_examples_and_verifies_quotes() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    scratch.abide(&["compile"]);
    assert_eq!(scratch.abide(&["rubric", "validate"]).status, 0);
    change_rubric(&scratch, |rubric| {
        rubric["rules"][0]["text"] = json!("Never use `alert`.");
        rubric["rules"][0]["examples"] =
            json!({"fire": [{"path": "a.ts", "after": "alert(1);\n"}]});
    });
    let ran = scratch.abide(&["rubric", "validate"]);
    assert!(
        ran.status == 1
            && ran.out.contains("does not stand in AGENTS.md")
            && ran.out.contains("2 problems"),
        "{ran:?}"
    );
}

#[test]
fn a_rubric_that_cannot_be_read_is_named_and_left_alone() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), (RUBRIC, "{\n  \"rules\": [1 2]\n}")]);
    let ran = scratch.abide(&["compile"]);
    assert!(
        ran.status == 2 && ran.err.contains(RUBRIC) && ran.err.contains("line 2"),
        "{ran:?}"
    );
    assert_eq!(scratch.read(RUBRIC), "{\n  \"rules\": [1 2]\n}");
}

#[test]
fn instruction_files_may_be_empty_utf16_or_huge() {
    let utf16: Vec<u8> = format!("\u{feff}{NO_LOG}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let huge = format!("{NO_LOG}\n```\n{}```\n", "filler\n".repeat(750_000));
    for (bytes, found) in [(&b""[..], false), (&utf16, true), (huge.as_bytes(), true)] {
        let scratch = Scratch::new(&[]);
        scratch.put("AGENTS.md", bytes);
        let ran = scratch.abide(&["compile"]);
        assert_eq!(
            (ran.status, ran.out.contains("no-console-log")),
            (0, found),
            "{}",
            ran.err
        );
    }
}

#[test]
fn global_rules_have_their_own_rubric() {
    let scratch = Scratch::new(&[]);
    scratch.put("../home/.claude/CLAUDE.md", NO_LOG);
    assert!(
        scratch
            .abide(&["compile", "--global"])
            .out
            .contains("~/.claude/CLAUDE.md")
    );
    assert!(scratch.home().join(RUBRIC).exists() && !scratch.root().join(".abide").exists());
}

/// Every JSON sample in the task of `abide tune`, as a rule.
#[test]
fn what_an_agent_is_taught_of_the_rubric_is_valid() {
    let skill = include_str!("../../../tools/src/rubric.md");
    let whole = skill
        .split("```json")
        .skip(1)
        .map(|block| block.split("```").next().unwrap());
    let mut rules: Vec<Value> = whole
        .map(|text| serde_json::from_str(text).unwrap())
        .collect();
    for (index, row) in skill
        .lines()
        .filter(|line| line.starts_with('|') && line.contains("`{\"type\""))
        .enumerate()
    {
        let check: Value =
            serde_json::from_str(&row[row.find("`{").unwrap() + 1..row.find("}`").unwrap() + 1])
                .unwrap();
        rules.push(json!({"id": format!("r{index}"), "text": "Rule.", "source": {"path": "AGENTS.md"}, "scope": ["src"], "check": check}));
    }
    let kinds: std::collections::BTreeSet<_> = rules
        .iter()
        .map(|rule| rule["check"]["type"].to_string())
        .collect();
    assert_eq!(kinds.len(), 16, "the skill lacks a check type: {kinds:?}");

    let texts: String = rules
        .iter()
        .map(|rule| format!("- {}\n", rule["text"].as_str().unwrap()))
        .collect();
    let rubric =
        json!({"version": 2, "manual": true, "sources": [{"path": "AGENTS.md"}], "rules": rules})
            .to_string();
    let ran =
        Scratch::new(&[("AGENTS.md", &texts), (RUBRIC, &rubric)]).abide(&["rubric", "validate"]);
    assert_eq!(ran.status, 0, "{}", ran.out);
}

#[test]
fn a_version_1_rubric_opens_unchanged_and_its_patterns_never_block() {
    let rule = |id: &str, check: Value| json!({"id": id, "text": "Rules", "source": {"path": "AGENTS.md", "line": 1}, "when": "edit", "check": check});
    let mut rules = [
        rule(
            "a",
            json!({"type": "lint", "how": "no-console", "pattern": "console(?!x)"}),
        ),
        rule(
            "b",
            json!({"type": "model", "question": {"type": "score", "instructions": "?", "criteria": ["ok", "bad"], "violatingFrom": 1}}),
        ),
        rule(
            "c",
            json!({"type": "model", "question": {"type": "choice", "instructions": "?", "criteria": {"x": "", "y": ""}, "violating": ["x"]}}),
        ),
        rule("d", json!({"type": "deferred", "reason": "later"})),
    ];
    rules[2]["status"] = json!("noisy");
    rules[2]["calibration"] = json!({"at": "2026-01-01T00:00:00.000Z", "hunks": 20, "median": 0.9, "min": 0.5, "max": 0.95, "fired": 18, "verdict": "noisy"});
    let rubric = json!({"version": 1, "compiledAt": "2026-01-01T00:00:00.000Z", "manual": true, "sources": [{"path": "AGENTS.md"}], "rules": rules});
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), (RUBRIC, &rubric.to_string())]);
    scratch.put("a.ts", "console.log(1);\n");

    let mut listed: Vec<Value> =
        serde_json::from_str(&scratch.abide(&["explain", "--json"]).out).unwrap();
    listed.sort_by_key(|rule| rule["id"].to_string());
    assert_eq!(listed, rules);
    assert_eq!(
        (
            scratch.abide(&["check"]).status,
            scratch.abide(&["compile"]).status
        ),
        (0, 0)
    );
    assert_eq!(scratch.read(RUBRIC), rubric.to_string());
}
