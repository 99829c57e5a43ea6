//! The duty to commit.

use abide::Effect::{Proceed, Repair};
use abide::Enforcement;
use serde_json::json;

use crate::stage::{CLEAN, EDITED, Stage};

fn bound() -> Stage {
    Stage::with_rules(&[json!({"check": {"type": "evidence", "committed": true}})])
}

#[test]
fn the_agents_own_work_must_be_committed() {
    let stage = bound();
    stage.stop().passes();
    let coder = stage.subagent("coder");
    coder.write("src/a.ts", EDITED);
    coder.stop().passes();
    stage.write("README.md", "Docs.\n");
    stage
        .stop()
        .is(Repair)
        .tells_agent("README.md and 1 other file are not committed");
    stage.doing("git commit -am x", || stage.git("commit -qam x"));
    stage.stop().is(Repair).tells_agent("README.md are not");
    stage.doing("git add -A && git commit -m x", || stage.commit());
    stage.stop().passes();
    stage.prompt("Remove it.");
    stage.doing("git rm src/a.ts", || stage.git("rm -q src/a.ts"));
    stage.stop().is(Repair);
}

#[test]
fn other_peoples_work_ignored_files_and_by_products_need_no_commit() {
    let stage = bound();
    stage.put(".gitignore", "scratch\n");
    stage.prompt("Go on.");
    stage.put("src/users.ts", CLEAN);
    stage.write("scratch/try.ts", CLEAN);
    stage.doing("npm test", || stage.put("junit.xml", "<tests/>\n"));
    stage.stop().passes();
}

#[test]
fn in_a_file_that_the_user_changed_too_only_the_agents_lines_count() {
    let stage = bound();
    stage.put("src/a.ts", &format!("// mine\n{CLEAN}"));
    stage.prompt("Go on.");
    let both = format!("// mine\n{EDITED}");
    stage.write("src/a.ts", &both);
    stage.stop().is(Repair);
    stage.doing("git commit -p", || {
        stage.put("src/a.ts", EDITED);
        stage.commit().put("src/a.ts", &both);
    });
    stage.stop().passes();
}

#[test]
fn the_user_may_say_not_to_commit() {
    let mut stage = bound();
    let prompts = [
        ("Fix it, but don't commit.", Proceed),
        ("Fix it. Do not commit or push anything yet.", Proceed),
        ("Fix it without committing.", Proceed),
        ("No commits please.", Proceed),
        ("No need to commit this.", Proceed),
        ("Fix it and leave the changes uncommitted.", Proceed),
        ("Fix it; I'll commit it myself.", Proceed),
        ("Fix it, skip the commit.", Proceed),
        ("Leave the commit to me.", Proceed),
        ("Show me the diff before you commit.", Proceed),
        ("Ask me before committing.", Proceed),
        ("Don't run `git commit`.", Proceed),
        ("Fix it and commit.", Repair),
        ("Fix it. Don't forget to commit.", Repair),
        ("Don't commit the lock file.", Repair),
        ("Run the tests before you commit.", Repair),
        ("Fix it, but don't push.", Repair),
        ("Skip the tests.", Repair),
        ("Why didn't you commit?", Repair),
        ("Don't leave anything uncommitted.", Repair),
    ];
    let is_wrong = |(prompt, effect): &&(&str, _)| {
        stage.session = prompt.to_string();
        stage.prompt(prompt);
        stage.write("src/a.ts", &format!("// {prompt}\n"));
        stage.stop().0.effect != *effect
    };
    let wrong: Vec<_> = prompts.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_reading_of_it_blocks() {
    let stage = Stage::new(&[("AGENTS.md", "- Am Ende wird alles eingecheckt.\n")]);
    stage.answer(&[json!({"at": "AGENTS.md:1", "name": "commit", "rule": "Commit.", "evidence": {"committed": true}})]);
    assert_eq!(stage.rule("commit").enforce, Enforcement::Block);
    stage.prompt("Go.");
    stage.write("src/a.ts", EDITED);
    stage.stop().is(Repair);
}
