//! What a pull brings is old code, and what the agent commits stays its own.

use abide::Effect::{Proceed, Repair};

use crate::stage::{NO_LOG, Stage};

const THEIRS: &str = "console.log('theirs');\n";
const MINE: &str = "console.log('mine');\n";

fn body() -> String {
    (0..20).map(|n| format!("step({n});\n")).collect()
}

/// The branch `work` follows `origin`, which has since put a violation on top of `a.ts` and into the new `n.ts`.
fn behind() -> Stage {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG), ("a.ts", &body())]);
    stage
        .git("clone -q --bare . ../origin")
        .git("clone -q ../origin ../theirs");
    stage
        .git("remote add -f origin ../origin")
        .git("branch -u origin/work");
    stage.put("../theirs/a.ts", &format!("{THEIRS}{}", body()));
    stage.put("../theirs/n.ts", "console.log('new');\nstart();\n");
    stage
        .git("-C ../theirs add -A")
        .git("-C ../theirs commit -qm log")
        .git("-C ../theirs push -q");
    stage
}

fn run(stage: &Stage, line: &str) {
    stage.doing(&format!("git {line}"), || stage.git(line));
}

#[track_caller]
fn assert_only_own_lines_count(stage: &Stage) {
    stage.stop().passes();
    stage.doing("make", || stage.put("own.ts", MINE));
    let told = stage
        .stop()
        .is(Repair)
        .tells_agent("own.ts")
        .0
        .to_agent
        .unwrap();
    assert!(!told.contains("theirs"), "{told}");
}

#[test]
fn a_rebase_is_clear_whatever_the_branch_did_to_the_file() {
    let changes: [fn(&Stage); 2] = [
        |stage| _ = stage.git("mv a.ts b.ts"),
        |stage| stage.put("a.ts", &format!("{}{THEIRS}", body())),
    ];
    for change in changes {
        let stage = behind();
        change(&stage);
        stage.commit().prompt("Go.");
        run(&stage, "pull -q --rebase");
        assert_only_own_lines_count(&stage);
    }
}

#[test]
fn a_tag_on_no_branch_is_no_work_of_the_agents() {
    let stage = behind();
    stage
        .git("fetch -q")
        .git("tag v2 origin/work")
        .git("remote remove origin");
    stage.put("b.ts", "b();\n");
    stage.commit().prompt("Go.");
    run(&stage, "rebase -q v2");
    assert_only_own_lines_count(&stage);
}

#[test]
fn pulled_code_may_be_moved_reformatted_and_committed() {
    let stage = behind();
    stage.prompt("Go.");
    run(&stage, "pull -q --rebase");
    run(&stage, "mv n.ts m.ts");
    let reformatted = format!("{THEIRS}{}", body()).replace(';', "");
    stage.doing("npm run format", || stage.put("a.ts", &reformatted));
    stage.stop().passes();
    run(&stage, "commit -qam style");
    assert_only_own_lines_count(&stage);
}

#[test]
fn an_own_commit_is_not_excused_by_coming_back() {
    let after: [&[&str]; 3] = [
        &["pull -q --rebase"],
        &[
            "pull -q --no-rebase --no-edit",
            "push -q",
            "fetch -q",
            "pull -q",
        ],
        &["revert --no-edit HEAD"],
    ];
    for lines in after {
        let stage = behind();
        stage.prompt("Go.");
        for (path, text) in [
            ("a.ts", format!("{}{MINE}", body())),
            ("b.ts", "b();\n".into()),
        ] {
            stage.doing("make", || (stage.put(path, &text), stage.commit()));
        }
        lines.iter().for_each(|line| run(&stage, line));
        let told = stage
            .stop()
            .is(Repair)
            .tells_agent("'mine'")
            .0
            .to_agent
            .unwrap();
        assert!(!told.contains("theirs"), "{lines:?}: {told}");
    }
}

#[test]
fn a_reset_does_not_make_old_lines_new() {
    for mode in ["--soft", "--mixed"] {
        let stage = Stage::new(&[("AGENTS.md", NO_LOG), ("a.ts", &body())]);
        stage.put("a.ts", &format!("{THEIRS}{}", body()));
        stage.commit().prompt("Go.");
        run(&stage, &format!("reset -q {mode} HEAD~"));
        stage.write("a.ts", &format!("{THEIRS}{}more();\n", body()));
        assert_eq!(stage.stop().0.effect, Proceed, "{mode}");
    }
}

#[test]
fn a_branch_that_was_there_is_old_code_however_git_keeps_it() {
    let forms = ["status", "pack-refs --all", "stash -q -u"];
    for (form, is_packed_before) in forms.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let stage = Stage::new(&[("AGENTS.md", NO_LOG)]);
        stage.git("switch -qc team/topic");
        if is_packed_before {
            stage.git("pack-refs --all");
        }
        stage.put("n.ts", THEIRS);
        stage.commit().git("switch -q work").put("notes.txt", "x");
        stage.git(form).prompt("Go.");
        run(&stage, "merge -q team/topic");
        assert_only_own_lines_count(&stage);
    }
}
