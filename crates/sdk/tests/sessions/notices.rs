//! The user hears, once, of what was not checked.

use std::fs;

use crate::stage::{CLEAN, LOGGING, NO_LOG, Stage};

#[test]
fn source_code_that_cannot_be_judged_is_named_once_and_an_image_never() {
    let padding = format!("// {}\n", "a".repeat(2 << 20));
    let stage = Stage::new(&[("AGENTS.md", NO_LOG)]);
    stage.put("dirty.ts", &padding);
    stage.prompt("Go.");
    stage.doing("make", || stage.put("logo.png", "\0"));
    assert_eq!(stage.stop().0.to_user, None);

    stage.doing("make", || {
        stage.put("dirty.ts", LOGGING);
        stage.put("large.ts", &format!("{LOGGING}{padding}"));
        stage.put("zero.ts", &format!("{LOGGING}\0"));
    });
    (stage.stop().passes())
        .tells_user("dirty.ts was not checked: no copy")
        .tells_user("large.ts was not checked: it is larger")
        .tells_user("zero.ts was not checked: a binary file");
    assert_eq!(stage.stop().0.to_user, None);
}

#[test]
fn a_line_that_is_cut_short_is_told_once_where_a_rule_is_about_calls() {
    let line = "true;".repeat(1001) + "git push --force";
    let stage = Stage::under("- Never run `git push --force`.\n");
    stage.shell(&line).tells_user("more than 1000 commands");
    assert_eq!(stage.shell(&line).0.to_user, None);
    assert_eq!(Stage::under(NO_LOG).shell(&line).0.to_user, None);
}

#[test]
fn a_stop_that_has_lost_its_state_says_so() {
    let stage = Stage::under(NO_LOG);
    stage.doing("make", || stage.put("b.ts", CLEAN));
    fs::remove_dir_all(stage.home().join(".abide")).unwrap();
    stage.stop().tells_user("no record of its start");
}

#[test]
fn an_instruction_file_that_turns_unreadable_is_told_once() {
    let stage = Stage::under(NO_LOG);
    stage.stop();
    stage.put("AGENTS.md", &format!("\0\0\0{NO_LOG}"));
    stage.prompt("Go.").tells_user("AGENTS.md: it is not text");
    assert_eq!(stage.prompt("Go.").0.to_user, None);
}
