//! `abide rule`.

use serde_json::{Value, json};

use crate::scratch::Scratch;

const RULES: &str = "- Never use `console.log`.\n- Never use `eval`.\n- Never run `git push`.\n";

fn compiled() -> Scratch {
    let scratch = Scratch::new(&[("AGENTS.md", RULES)]);
    scratch.abide(&["compile"]);
    scratch.git("add -A");
    scratch.git("commit -q -m rubric");
    scratch
}

#[test]
fn a_change_is_a_few_lines_even_of_a_stale_rubric_and_is_listed() {
    let scratch = compiled();
    scratch.put("AGENTS.md", format!("{RULES}- Never use `alert`.\n"));
    assert_eq!(scratch.abide(&["rule", "off", "no-eval"]).status, 0);
    let diff = scratch.git("diff --numstat .abide");
    let counts: Vec<usize> = diff.split('\t').filter_map(|it| it.parse().ok()).collect();
    assert!(counts[0] <= 6 && counts[1] <= 1, "{diff}");

    scratch.abide(&[
        "rule",
        "exclude",
        "no-console-log",
        "scripts/",
        "--personal",
    ]);
    scratch.abide(&["compile"]);
    let listed = scratch.abide(&["rule", "list", "--changed"]).out;
    assert!(
        listed.contains("[team: off]") && listed.contains("[you: not in scripts/**]"),
        "{listed}"
    );
    assert!(
        !listed.contains("no-git-push") && !scratch.read(".abide/rubric.json").contains("scripts/")
    );
    let shown: Value =
        serde_json::from_str(&scratch.abide(&["rule", "show", "no-eval", "--json"]).out).unwrap();
    assert_eq!(
        (&shown["status"], &shown["overrides"]),
        (&json!("disabled"), &json!([{"status": "disabled"}]))
    );
}

#[test]
fn two_branches_that_each_change_a_rule_merge() {
    let scratch = compiled();
    for (branch, rule) in [("other", "no-console-log"), ("next", "no-eval")] {
        scratch.git(&format!("checkout -q -b {branch} work"));
        scratch.abide(&["rule", "off", rule]);
        scratch.git("commit -q -a -m mend");
    }
    scratch.git("merge -q --no-edit other");
    let listed = scratch.abide(&["rule", "list"]).out;
    assert_eq!(listed.matches("[team: off]").count(), 2, "{listed}");
}

#[test]
fn an_alarm_of_check_can_be_called_wrong() {
    let scratch = compiled();
    scratch.put("a.ts", "eval(x);\n");
    assert_eq!(scratch.abide(&["check"]).status, 1);
    assert_eq!(
        scratch.abide(&["rule", "wrong", "no-console-log"]).status,
        2
    );
    assert_eq!(scratch.abide(&["rule", "wrong", "no-eval"]).status, 0);
    assert_eq!(scratch.abide(&["check"]).status, 0);
    scratch.put("a.ts", "eval(y);\n");
    assert_eq!(scratch.abide(&["check"]).status, 1);
}

#[test]
fn an_unknown_id_names_the_nearest_in_every_command() {
    let scratch = compiled();
    for command in ["allow", "explain", "rule show", "rule off", "rule wrong"] {
        for typed in ["no-consloe-log", "console", "No_Console_Log"] {
            let ran = scratch.abide(&Vec::from_iter(command.split(' ').chain([typed])));
            assert!(
                ran.status == 2 && ran.err.contains("the nearest is \"no-console-log\""),
                "{ran:?}"
            );
        }
    }
}

#[test]
fn a_file_that_does_not_parse_is_named_and_left_as_it_is() {
    let scratch = compiled();
    scratch.abide(&["rule", "off", "no-eval", "--personal"]);
    let mut files = scratch.home().join(".abide/overrides").read_dir().unwrap();
    let own = files.next().unwrap().unwrap().path();
    for (file, flag) in [
        (own, Some("--personal")),
        (scratch.root().join(".abide/rubric.json"), None),
    ] {
        std::fs::write(&file, "{\"a\": \n").unwrap();
        let ran = scratch.abide(&Vec::from_iter(
            ["rule", "off", "no-git-push"].into_iter().chain(flag),
        ));
        let name = file.file_name().unwrap().to_str().unwrap();
        assert!(ran.status == 2 && ran.err.contains(name), "{ran:?}");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "{\"a\": \n");
    }
}

#[test]
fn compile_counts_the_rules_as_they_were_changed() {
    let scratch = compiled();
    scratch.abide(&["rule", "off", "no-eval"]);
    scratch.abide(&["rule", "force", "no-git-push", "ask", "--personal"]);
    let said = scratch.abide(&["compile"]).out;
    let totals = "3 rules. 2 run: 1 blocks, 1 asks. 1 does not: 1 is off.";
    assert!(said.contains(totals), "{said}");
    let said = scratch.abide(&["rule", "reset", "no-eval"]).out;
    assert!(said.contains("for the team: as it was read."), "{said}");
}

#[test]
fn the_id_of_a_rule_from_the_chat_is_not_taken_for_a_stored_one() {
    let said = compiled().abide(&["rule", "off", "chat-no-eval"]).err;
    assert!(said.contains("holds only in its session"), "{said}");
}
