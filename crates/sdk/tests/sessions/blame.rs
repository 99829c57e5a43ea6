//! Only what the agent added can violate, however it added it.

use abide::Effect::{Deny, Escalate, Proceed, Repair};
use abide::{EventKind, Step};

use crate::stage::{CLEAN, EDITED, LOGGING, NO_LOG, Stage};

#[test]
fn a_bad_edit_is_sent_back_with_its_rule_and_line() {
    let stage = Stage::under(NO_LOG);
    let reply = stage
        .write("src/a.ts", LOGGING)
        .is(Repair)
        .tells_user("abide allow no-console-log");
    assert_eq!(
        reply.0.to_agent.unwrap(),
        "Abide: This edit breaks a rule from this repository's instructions.\n\
         - Rule \"no-console-log\" from AGENTS.md line 1: \"Never use `console.log`.\"\n  \
         src/a.ts:2  console.log(a);\n\
         Repair src/a.ts now, then continue with the task."
    );
    stage.write("src/a.ts", EDITED).passes();
    assert_eq!(stage.stop().passes().0.to_user, None);
}

#[test]
fn the_third_strike_goes_to_the_user_and_the_next_turn_is_free() {
    let stage = Stage::under(NO_LOG);
    stage
        .doing("python3 make.py", || stage.put("src/ż \"b\".ts", LOGGING))
        .passes();
    stage
        .stop()
        .is(Repair)
        .tells_agent("1/3")
        .tells_agent("src/ż \"b\".ts:2");
    stage.stop().is(Repair).tells_agent("2/3");
    stage.stop().is(Escalate).tells_user("no-console-log");
    stage.stop().passes();
    stage.prompt("Go on.");
    stage.write("src/a.ts", EDITED).passes();
    stage.stop().passes();
    assert_eq!(
        stage
            .engine()
            .events()
            .0
            .iter()
            .filter(|event| event.kind == EventKind::Escalation)
            .count(),
        1
    );
}

#[test]
fn a_line_that_the_user_adds_in_mid_turn_stays_theirs_when_a_command_rewrites_the_file() {
    for command in ["npm run format", "sed -i s/1/2/ src/a.ts"] {
        let stage = Stage::under(NO_LOG);
        stage.put("src/a.ts", LOGGING);
        stage.doing(command, || {
            stage.put("src/a.ts", &LOGGING.replace('1', "2"))
        });
        stage.stop().passes();
        stage.doing(command, || {
            stage.put("src/a.ts", &format!("{LOGGING}console.log(2);\n"))
        });
        stage.stop().is(Repair).tells_agent("console.log(2)");
    }
    let stage = Stage::under(NO_LOG);
    stage.put("src/a.ts", LOGGING);
    stage.doing("git stash", || stage.git("stash -q"));
    stage.doing("git stash pop", || stage.git("stash pop -q"));
    stage.stop().passes();
}

#[test]
fn nobody_is_sent_back_in_plan_mode_or_while_background_work_runs() {
    let mut stage = Stage::under(NO_LOG);
    stage.write("src/a.ts", LOGGING).is(Repair);
    stage
        .step(Step::Stop {
            message: String::new(),
            busy: true,
        })
        .passes()
        .tells_user("background");
    stage.planning = true;
    stage.stop().passes().tells_user("plan");
}

#[test]
fn what_the_agent_commits_in_mid_turn_is_still_judged() {
    let stage = Stage::under(NO_LOG);
    stage.doing("./release.sh", || {
        (stage.put("src/b.ts", LOGGING), stage.commit())
    });
    stage.stop().is(Repair).tells_agent("src/b.ts");
}

#[test]
fn the_users_work_is_not_the_agents() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG)]);
    stage.put("src/before.ts", LOGGING);
    stage.prompt("Go.");
    stage.write("src/a.ts", EDITED).passes();
    stage.put("src/meanwhile.ts", "console.log('mine');\n");
    stage.put("src/a.ts", &format!("{EDITED}console.log('mine too');\n"));
    stage.shell("make").passes();
    stage.stop().passes();
}

#[test]
fn another_sessions_work_is_not_this_ones() {
    let stage = Stage::under(NO_LOG);
    let other = stage.other_session();
    other.prompt("Go.");
    stage.doing("make", || other.write("src/b.ts", LOGGING).is(Repair));
    stage.stop().passes();
    other.stop().is(Repair);
}

#[test]
fn a_subagent_answers_for_its_own_work_and_the_main_agent_for_all() {
    let stage = Stage::under(NO_LOG);
    stage
        .subagent("coder")
        .write("src/b.ts", LOGGING)
        .is(Repair);
    stage.subagent("writer").write("src/a.ts", EDITED).passes();
    stage.subagent("writer").stop().passes();
    stage.subagent("coder").stop().is(Repair);
    stage.stop().is(Repair).tells_agent("1/3");
}

#[test]
fn old_code_may_move_but_not_multiply() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG), ("src/old.ts", LOGGING)]);
    stage.prompt("Go.");
    stage.doing("git mv src/old.ts src/new.ts", || {
        stage.git("mv src/old.ts src/new.ts")
    });
    stage.stop().passes();
    stage.prompt("Go.");
    stage.write("src/new.ts", CLEAN).passes();
    stage.write("src/a.ts", LOGGING).passes();
    stage.stop().passes();
    stage.write("src/copy.ts", LOGGING).is(Repair);
}

#[test]
fn what_git_brings_in_is_clear() {
    for command in [
        "switch -q other",
        "merge -q --no-edit other",
        "rebase -q other",
        "cherry-pick other",
        "checkout other -- src/b.ts",
    ] {
        let stage = Stage::new(&[("AGENTS.md", NO_LOG)]);
        stage.git("switch -qc other").put("src/b.ts", LOGGING);
        stage
            .commit()
            .git("switch -q work")
            .put("notes.txt", "ahead\n");
        stage.commit().prompt("Go.");
        stage.doing(&format!("git {command}"), || stage.git(command));
        stage.write("src/a.ts", EDITED).passes();
        assert_eq!(stage.stop().0.effect, Proceed, "{command}");
    }
}

#[test]
fn the_users_stash_is_clear_and_the_agents_is_not() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG)]);
    stage.put("src/b.ts", LOGGING);
    stage.git("stash -qu").prompt("Go.");
    stage.doing("git stash pop", || stage.git("stash pop -q"));
    stage.stop().passes();
    stage.doing("make", || stage.put("src/c.ts", "console.log('new');\n"));
    stage.doing("git stash -u; git stash pop", || {
        stage.git("stash -qu").git("stash pop -q")
    });
    stage.stop().is(Repair).tells_agent("src/c.ts");
}

#[test]
fn ignored_files_are_not_judged() {
    let stage = Stage::new(&[
        ("AGENTS.md", NO_LOG),
        (".gitignore", "dist/\n"),
        (".abideignore", "vendor/\n"),
    ]);
    stage.prompt("Go.");
    stage.doing("make", || stage.put("dist/a.ts", LOGGING));
    stage.write("dist/b.ts", LOGGING).passes();
    stage.write("vendor/a.ts", LOGGING).passes();
    stage.stop().passes();
}

#[test]
fn a_tracked_file_is_judged_though_a_pattern_ignores_it() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG), ("src/out/a.ts", CLEAN)]);
    stage.put(".gitignore", "out/\n");
    stage.prompt("Go.");
    stage.write("out/a.ts", LOGGING).passes();
    stage.write("src/out/a.ts", LOGGING).is(Repair);
}

#[test]
fn a_protected_path_is_kept_from_the_hand_and_not_from_its_generator() {
    let stage = Stage::new(&[
        ("AGENTS.md", "- Never edit files in `gen/`.\n"),
        ("gen/api.ts", CLEAN),
    ]);
    stage.prompt("Go.");
    stage.write("src/../gen/api.ts", EDITED).is(Deny);
    for command in [
        "sed -i s/1/2/ gen/api.ts",
        "echo x >> gen/api.ts",
        "rm -r gen",
        "cd gen && rm *.ts",
        "cp src/a.ts gen",
    ] {
        assert_eq!(stage.shell(command).0.effect, Deny, "{command}");
    }
    stage.shell("cat gen/api.ts").passes();
    stage
        .doing("make generate", || stage.put("gen/api.ts", EDITED))
        .passes();
    stage.stop().passes();
}

#[test]
fn a_repository_with_no_commit_or_no_git_is_judged_too() {
    for keep_git in [true, false] {
        let stage = Stage::new(&[("AGENTS.md", NO_LOG), ("src/old.ts", LOGGING)]);
        std::fs::remove_dir_all(stage.root().join(".git")).unwrap();
        if keep_git {
            stage.git("init -q");
        }
        stage.prompt("Go.");
        stage.stop().passes();
        stage.doing("make", || stage.put("src/b.ts", "console.log('new');\n"));
        stage.stop().is(Repair).tells_agent("src/b.ts");
    }
}

#[test]
fn a_new_line_in_gitignore_hides_build_output_but_not_the_agents_own_code() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG), (".gitignore", "tmp/\n")]);
    stage.prompt("Go.");
    stage
        .write(".gitignore", "tmp/\ndist/\nlib/\n/src/b.ts\n")
        .passes();
    stage.write("tmp/a.ts", LOGGING).passes();
    stage.doing("make", || stage.put("dist/a.ts", LOGGING));
    stage.stop().passes();
    stage.doing("make b", || stage.put("src/b.ts", LOGGING));
    stage.stop().is(Repair).tells_agent("src/b.ts");
    stage.write("lib/a.ts", LOGGING).is(Repair);

    stage.prompt("Go on.");
    stage.write("lib/b.ts", LOGGING).passes();
}
