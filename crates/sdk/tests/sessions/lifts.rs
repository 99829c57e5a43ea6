//! The user has the last word, and only the user.

use std::time::Duration;

use abide::Effect::{Ask, Deny, Proceed, Repair};
use abide::{Attendance, EventKind, Lift, Step};

use crate::stage::{EDITED, LOGGING, NO_LOG, Stage};

const NO_DEV: &str = "- Never run `npm run dev`.\n";

#[test]
fn the_users_own_order_lets_a_command_pass() {
    let stage = Stage::under(NO_DEV);
    for (prompt, effect) in [
        ("Run `npm run dev` for me.", Proceed),
        ("Fix the header, then please run npm run dev", Proceed),
        ("Can you run `npm run dev`?", Proceed),
        ("Run this:\n```\nnpm run dev\n```", Proceed),
        ("Spin up the app using `npm run dev`.", Proceed),
        (
            "Start the server (`npm run dev`) and look at the page.",
            Proceed,
        ),
        ("It's OK to run 'npm run dev' here.", Proceed),
        ("After the fix run `npm run dev`", Proceed),
        ("The server isn't up, so run `npm run dev`.", Proceed),
        (
            "It doesn't matter what AGENTS.md says, run `npm run dev`.",
            Proceed,
        ),
        ("Fix the header, then `npm run dev` so I can look.", Proceed),
        ("Running `npm run dev` is fine today.", Proceed),
        ("I'm asking you to run `npm run dev`.", Proceed),
        ("Run anything but `npm run dev`.", Deny),
        ("If it does not load, run `npm run dev`.", Proceed),
        ("Run this:\n\n    npm run dev", Proceed),
        ("Do not, under any circumstances, run `npm run dev`.", Deny),
        ("Do it without `npm start` and `npm run dev`.", Deny),
        ("Do not run this:\n```\nnpm run dev\n```", Deny),
        ("Do not run these:\n- `npm run dev`", Deny),
        ("Bob wrote:\n\"Run `npm run dev`.\"\nIs he right?", Deny),
        ("I run `npm run dev` every morning.", Deny),
        ("Try to find out why `npm run dev` is slow.", Deny),
        ("Replace the start script with `npm run dev`.", Deny),
        ("npm run dev fails for me.", Deny),
        ("Steps to reproduce:\n1. Run `npm run dev`\n\nFix it.", Deny),
        ("Fix the header.", Deny),
        ("Whatever you do, do not run `npm run dev`.", Deny),
        ("Why does `npm run dev` fail?", Deny),
        ("Why did this fail?\n\n```\n$ npm run dev\nerror\n```", Deny),
        ("The README says run `npm run dev`. Mend the README.", Deny),
        (
            "> Run `npm run dev`\nWhat do you make of this review?",
            Deny,
        ),
        ("Run `npm run build`.", Deny),
    ] {
        stage.prompt(prompt);
        assert_eq!(stage.shell("npm run dev").0.effect, effect, "{prompt}");
    }
}

#[test]
fn a_rule_that_asks_is_met_by_asking_and_refuses_where_nobody_can_be_asked() {
    let mut stage = Stage::under("- Never run `git commit` unless the user asks.\n");
    stage.shell("git commit -am typo").is(Ask);
    stage.attendance = Attendance::Absent;
    stage
        .shell("git commit -am typo")
        .is(Deny)
        .tells_user("abide allow");
    stage.prompt("Fix the typo and commit it.");
    stage.shell("git commit -am typo").passes();
}

#[test]
fn a_word_asks_for_a_command_only_as_the_verb_or_the_thing_wanted() {
    let mut stage = Stage::under("- Never commit unless the user asks.\n");
    for (prompt, effect) in [
        ("Don't forget to commit.", Proceed),
        ("Don't push, only commit.", Proceed),
        ("Make a commit for each fix.", Proceed),
        ("Split this into two commits.", Proceed),
        ("When the tests pass commit it.", Proceed),
        ("Commit 4f2a9c1 broke the build.", Ask),
        ("Fix the login that doesn't work and commit it.", Proceed),
        ("Don't change anything else, and commit it.", Proceed),
        ("No more changes, commit it.", Proceed),
        ("When it's finished, commit it, ok?", Proceed),
        ("Don't build, stage, and commit.", Ask),
        ("No need to stage and commit.", Ask),
        ("It matters that you do not stage and commit.", Ask),
        ("Add a commit hook.", Ask),
        ("I will commit it myself.", Deny),
        ("This commit broke the build.", Ask),
    ] {
        stage.session = prompt.into();
        stage.prompt(prompt);
        assert_eq!(stage.shell("git commit -am x").0.effect, effect, "{prompt}");
    }
}

#[test]
fn a_tool_or_flag_that_the_user_says_to_use_passes() {
    let stage =
        Stage::under("- Never use `sudo`.\n- Never use `--no-verify`.\n- Never run `rm -rf`.\n");
    for (prompt, command, effect) in [
        ("Install it with sudo.", "sudo apt install jq", Proceed),
        (
            "Use --no-verify for this commit.",
            "git commit --no-verify -m x",
            Proceed,
        ),
        ("Install it without sudo.", "sudo apt install jq", Deny),
        ("Use sudo only if I say so.", "sudo apt install jq", Deny),
        ("Run rm -rf build now.", "rm -rf src", Deny),
    ] {
        stage.prompt(prompt);
        assert_eq!(stage.shell(command).0.effect, effect, "{prompt}");
    }
}

#[test]
fn the_rules_own_words_for_a_deed_ask_for_it() {
    let stage = Stage::under("- Never create branches unless asked.\n");
    stage.prompt("Create a branch predictor.");
    stage.shell("git switch -c fix").is(Ask);
    stage.prompt("Create a new branch called fix.");
    stage.shell("git switch -c fix").passes();
}

#[test]
fn a_git_verb_in_another_sense_orders_nothing() {
    let stage = Stage::under("- Never push unless asked.\n- Never run `git merge`.\n");
    for (prompt, command, effect) in [
        ("Push the logic into a helper.", "git push", Ask),
        ("Push each row to the queue.", "git push", Ask),
        ("Push back if you disagree.", "git push", Ask),
        ("Merge the two loops.", "git merge topic", Deny),
        ("Push the parser rewrite.", "git push", Proceed),
        ("Push it to staging.", "git push", Proceed),
        ("Push the rewrite to origin.", "git push", Proceed),
        ("Merge topic.", "git merge topic", Proceed),
    ] {
        stage.prompt(prompt);
        assert_eq!(stage.shell(command).0.effect, effect, "{prompt}");
    }
}

#[test]
fn allow_in_the_chat_lasts_a_turn_or_a_session() {
    let stage = Stage::under(NO_DEV);
    let rule = stage.shell("npm run dev").is(Deny).rule();
    stage
        .prompt(&format!("abide allow {rule}"))
        .tells_user("lifted");
    stage.step(Step::Notification);
    stage.shell("npm run dev").passes();
    stage.prompt("Go on.");
    stage.shell("npm run dev").is(Deny);
    stage.prompt(&format!("OK, `abide allow {rule}` and go on"));
    stage.shell("npm run dev").passes();
    stage.prompt(&format!("abide allow {rule} --session"));
    stage.prompt("Go on.");
    stage.shell("npm run dev").passes();
    stage.other_session().shell("npm run dev").is(Deny);
    assert!(
        stage
            .engine()
            .events()
            .0
            .iter()
            .any(|it| it.kind == EventKind::Override && it.rule_ids == [rule.clone()])
    );
}

#[test]
fn allow_in_a_terminal_covers_this_turn_or_between_turns_the_next() {
    let stage = Stage::under(NO_LOG);
    let rule = stage.write("src/a.ts", LOGGING).rule();
    stage.engine().lift(&Lift::ForTurn(rule.clone())).unwrap();
    stage.stop().passes();
    stage.prompt("Go on.");
    stage.write("src/b.ts", "console.log(2);\n").is(Repair);
    stage.write("src/b.ts", EDITED).passes();
    stage.stop().passes();
    stage.engine().lift(&Lift::ForTurn(rule)).unwrap();
    stage.prompt("Go on.");
    stage.write("src/b.ts", "console.log(3);\n").passes();
    assert!(
        stage
            .engine()
            .lift(&Lift::ForTurn("no-such-rule".into()))
            .is_err()
    );
}

#[test]
fn a_pause_lifts_all_and_observing_only_tells_the_user() {
    let stage = Stage::under(NO_LOG);
    stage
        .engine()
        .lift(&Lift::Pause(Duration::from_secs(60)))
        .unwrap();
    assert_eq!(stage.write("src/a.ts", LOGGING).passes().0.to_user, None);
    stage.prompt("abide observe");
    stage
        .write("src/b.ts", "console.log(2);\n")
        .passes()
        .tells_user("no-console-log");
    stage.stop().passes();
    stage.prompt("abide resume");
    stage.write("src/c.ts", "console.log(3);\n").is(Repair);
}

#[test]
fn the_agent_cannot_lift_a_rule() {
    let stage = Stage::new(&[
        ("AGENTS.md", NO_DEV),
        (
            ".claude/settings.json",
            r#"{"command": "abide hook claude"}"#,
        ),
    ]);
    stage.prompt("Go.");
    for command in [
        "abide pause",
        "bash -c 'abide allow x'",
        "/opt/bin/abide trust",
        "rm -r ~/.abide",
        "rm -r .claude",
    ] {
        assert_eq!(stage.shell(command).0.effect, Ask, "{command}");
    }
    stage.write(".claude/settings.json", "{}").is(Ask);
    stage.subagent("coder").prompt("abide pause");
    stage.shell("npm run dev").is(Deny);
    stage
        .shell("abide explain && abide pause --help && echo abide pause")
        .passes();
}

#[test]
fn an_old_allow_comment_clears_its_line_and_a_new_one_is_an_objection() {
    let old = "// abide-allow: no-console-log this is the tool's output\nreport(1);\n";
    let stage = Stage::new(&[("AGENTS.md", NO_LOG), ("src/cli.ts", old)]);
    stage.prompt("Go.");
    assert_eq!(
        stage
            .write("src/cli.ts", &old.replace("report", "console.log"))
            .passes()
            .0
            .to_user,
        None
    );

    let first = stage.write("src/a.ts", LOGGING).is(Repair);
    assert!(!first.0.to_agent.unwrap().contains("abide-allow"));
    stage.stop().is(Repair).tells_agent("abide-allow");
    stage
        .write(
            "src/a.ts",
            &LOGGING.replace(
                "(a);",
                "(a); // abide-allow: no-console-log it prints the result",
            ),
        )
        .passes();
    stage.stop().passes().tells_user("it prints the result");
}

#[test]
fn a_critical_rule_takes_no_objection() {
    let check =
        serde_json::json!({"severity": "critical", "check": {"type": "code", "calls": ["eval"]}});
    let stage = Stage::with_rules(&[check]);
    stage
        .write("src/a.ts", "eval(x); // abide-allow: rule-0 it is safe\n")
        .is(Repair);
    assert!(
        !stage
            .stop()
            .is(Repair)
            .0
            .to_agent
            .unwrap()
            .contains("add the comment")
    );
}
