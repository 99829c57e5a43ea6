//! `check --base` on the commit messages of a branch.

use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::server::{column, rule};

/// A branch whose base has rules on messages, and a commit that breaks them.
fn branch() -> Scratch {
    let rules = [
        rule(
            "typed",
            json!({"type": "commit", "conventional": true}),
            json!({}),
        ),
        rule(
            "no-wip",
            json!({"type": "commit", "pattern": "WIP"}),
            json!({}),
        ),
        rule(
            "ask",
            json!({"type": "commit", "pattern": "BREAKING"}),
            json!({"enforce": "ask"}),
        ),
        rule(
            "short",
            json!({"type": "commit", "part": "subject", "pattern": "^.{31}"}),
            json!({}),
        ),
        rule(
            "never",
            json!({"type": "command", "commands": ["git commit"]}),
            json!({}),
        ),
        rule(
            "branch",
            json!({"type": "commit", "part": "commit-branch", "pattern": "."}),
            json!({}),
        ),
    ];
    let scratch = Scratch::ruled(&rules, &[]);
    scratch.git("switch -qc feature");
    scratch
}

/// Returns the commit's id.
fn commit(scratch: &Scratch, message: &str) -> String {
    scratch.put(".git/message", message);
    scratch.git("add -A");
    scratch.git("commit -q --allow-empty --allow-empty-message -F .git/message");
    scratch.git("rev-parse HEAD").trim().into()
}

fn check(scratch: &Scratch, options: &[&str]) -> (i32, Value) {
    let (status, report) = scratch.json(&[&["check", "--base", "work"], options].concat());
    let sections = report["sections"].as_array().unwrap().iter();
    let verdicts = sections.flat_map(|it| it["verdicts"].as_array().unwrap());
    (
        status,
        verdicts
            .filter(|it| it["band"] != "clear")
            .cloned()
            .collect(),
    )
}

#[test]
fn each_verdict_names_its_commit_in_every_format() {
    let scratch = branch();
    scratch.put("b.ts", "");
    let first = commit(&scratch, "Mend it");
    commit(&scratch, "fix: fine");
    scratch.put(
        ".abide/rubric.json",
        json!({"version": 2, "manual": true, "sources": [], "rules": []}).to_string(),
    );
    scratch.put("lib/a.ts", "");
    let last = commit(&scratch, "fix: it's $(odd)\n\n#1 is WIP");

    let (status, found) = check(&scratch, &[]);

    assert_eq!(
        (status, column(&found, "ruleId")),
        (1, json!(["typed", "no-wip"]))
    );
    assert_eq!(column(&found, "commit"), json!([first, last]));
    for format in ["text", "github", "sarif"] {
        let out = scratch
            .abide(&["check", "--base", "work", "--format", format])
            .out;
        assert!(
            [&first, &last]
                .iter()
                .all(|id| out.contains(&format!("ommit {id:.12}"))),
            "{out}"
        );
        assert_eq!(out.contains("Mend it"), format == "text", "{out}");
    }
    assert_eq!(
        column(&check(&scratch, &["lib"]).1, "commit"),
        json!([last])
    );
    assert_eq!(
        column(&check(&scratch, &["."]).1, "commit"),
        json!([first, last])
    );
    for options in [&["--no-messages"][..], &["--phase", "edit"]] {
        assert_eq!(check(&scratch, options), (0, json!([])));
    }
}

#[test]
fn merges_gits_own_messages_and_the_commits_of_the_base_are_spared() {
    let scratch = branch();
    scratch.git("switch -q work");
    commit(&scratch, "WIP on the base");
    scratch.git("switch -q feature");
    scratch.put("a.ts", "");
    commit(&scratch, "fix: thirty characters exactly (#1234)");
    scratch.git("revert --no-edit HEAD");
    scratch.git("commit -q --allow-empty --fixup HEAD");
    scratch.git("merge -q --no-ff -m WIP work");
    commit(&scratch, "");
    commit(&scratch, "Squashed commit of the following:\n\nWIP");
    assert_eq!(check(&scratch, &[]), (0, json!([])));

    commit(&scratch, "feat: a\n\nBREAKING CHANGE: b");
    let (status, found) = check(&scratch, &[]);
    assert_eq!((status, column(&found, "band")), (0, json!(["flag"])));
}
