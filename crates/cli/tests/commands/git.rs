//! Checks at commit time and in CI.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Ran, Scratch, run};

const BAD: &str = "console.log(1);\n";

fn commit(scratch: &Scratch, arguments: &[&str]) -> Ran {
    let identity = [
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.invalid",
        "commit",
    ];
    run(scratch.command("git").args(identity).args(arguments), b"")
}

fn commit_all(scratch: &Scratch) {
    scratch.git("add -A");
    scratch.git("commit -q -m work");
}

fn broken(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let report: Value = serde_json::from_str(
        &scratch
            .abide(&[&["check", "--json"], arguments].concat())
            .out,
    )
    .unwrap();
    let verdicts = report["sections"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["verdicts"].as_array().unwrap());
    verdicts
        .filter(|it| it["band"] == "act")
        .map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]))
        .collect()
}

#[test]
fn staged_judges_the_index_and_not_the_working_tree() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), ("old.ts", BAD)]);
    scratch.put("staged.ts", "console.log(2);\n");
    scratch.git("mv old.ts moved.ts");
    scratch.git("add -A");
    scratch.put("staged.ts", "mended();\n");
    scratch.put("unstaged.ts", "console.log(3);\n");
    assert_eq!(broken(&scratch, &["--staged"]), ["staged.ts:1"]);
}

#[test]
fn a_merge_answers_only_for_what_neither_side_had() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    scratch.git("switch -qc side");
    ["a.ts", "b.ts"]
        .iter()
        .for_each(|file| scratch.put(file, BAD));
    commit_all(&scratch);
    scratch.git("switch -q work");
    scratch.git("merge -q --no-ff --no-commit side");
    scratch.put("b.ts", format!("{BAD}console.log(2);\n"));
    scratch.git("add -A");
    assert_eq!(broken(&scratch, &["--staged"]), ["b.ts:2"]);
}

#[test]
fn a_branch_cannot_switch_off_the_rules_of_its_base() {
    let off = json!({"version": 2, "manual": true, "sources": [], "rules": []}).to_string();
    let switches = [
        ("docs/style.md", ""),
        ("CLAUDE.md", ""),
        (".abideignore", "*.ts\n"),
        (".abide/rubric.json", &off),
    ];
    for (file, text) in switches {
        let scratch = Scratch::new(&[
            ("docs/index.md", "@docs/style.md\n@style.md\n"),
            ("docs/style.md", NO_LOG),
        ]);
        symlink("docs/index.md", scratch.root().join("CLAUDE.md")).unwrap();
        commit_all(&scratch);
        scratch.git("switch -qc feature");
        let _ = fs::remove_file(scratch.root().join(file));
        scratch.put(file, text);
        scratch.put("a.ts", BAD);
        commit_all(&scratch);
        assert_eq!(broken(&scratch, &["--base", "work"]), ["a.ts:1"], "{file}");
    }
}

#[test]
fn what_the_base_has_done_since_is_not_the_branchs() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), ("a.ts", BAD)]);
    scratch.git("branch feature");
    scratch.put("a.ts", "mended();\n");
    commit_all(&scratch);
    scratch.git("switch -q feature");
    assert_eq!(scratch.abide(&["check", "--base", "work"]).status, 0);
    let ran = scratch.abide(&["check", "--base=--output=x"]);
    assert!(
        ran.status == 2 && ran.err.contains("no such commit"),
        "{ran:?}"
    );
}

#[test]
fn a_files_name_stays_text_in_annotations() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    scratch.put("a,b: 5%\n::error::é.ts", BAD);
    let ran = scratch.abide(&["check", "--format", "github"]);
    assert_eq!((ran.status, ran.out.lines().count()), (1, 1));
    assert!(
        ran.out
            .starts_with("::error file=a%2Cb%3A 5%25%0A%3A%3Aerror%3A%3Aé.ts,line=1,"),
        "{ran:?}"
    );

    let sarif: Value =
        serde_json::from_str(&scratch.abide(&["check", "--format", "sarif"]).out).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        place["artifactLocation"]["uri"],
        "a%2Cb%3A%205%25%0A%3A%3Aerror%3A%3A%C3%A9.ts"
    );
}

#[test]
fn the_git_hooks_live_beside_existing_ones() {
    let hooks = [
        None,
        Some("#!/usr/bin/env bash\nset -e\nexec touch ran\n"),
        Some("#!/usr/bin/awk -f\nBEGIN { print > \"ran\" }\n"),
    ];
    for existing in hooks {
        let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), ("a.ts", "")]);
        let hook = scratch.root().join(".git/hooks/pre-commit");
        if let Some(script) = existing {
            scratch.put(".git/hooks/pre-commit", script);
            fs::set_permissions(&hook, PermissionsExt::from_mode(0o755)).unwrap();
        }
        let listing = || fs::read_dir(hook.parent().unwrap()).unwrap().count();
        let files = listing();
        scratch.abide(&["init", "git"]);
        assert!(
            scratch
                .abide(&["init", "git"])
                .out
                .contains("already installed")
        );

        scratch.put("a.ts", BAD);
        let refused = commit(&scratch, &["-am", "bad"]);
        assert!(
            refused.status != 0 && refused.err.contains("a.ts:1"),
            "{refused:?}"
        );
        scratch.put("a.ts", "good();\n");
        assert_eq!(commit(&scratch, &["-am", "good"]).status, 0);
        assert_eq!(scratch.root().join("ran").exists(), existing.is_some());

        scratch.abide(&["uninstall", "git"]);
        assert_eq!(
            (fs::read_to_string(&hook).ok().as_deref(), listing()),
            (existing, files)
        );
    }
}

#[test]
fn the_message_hook_judges_what_a_person_wrote() {
    let rule = |id: &str, check: Value| json!({"id": id, "text": id, "source": {"path": "AGENTS.md"}, "check": check});
    let rules = [
        rule(
            "prefix",
            json!({"type": "commit", "part": "subject", "pattern": "^fix: ", "mode": "require"}),
        ),
        rule(
            "no-wip",
            json!({"type": "commit", "part": "message", "pattern": "WIP"}),
        ),
        rule(
            "agents-never-commit",
            json!({"type": "command", "commands": ["git commit"]}),
        ),
    ];
    let rubric = json!({"version": 2, "manual": true, "sources": [], "rules": rules}).to_string();
    let scratch = Scratch::new(&[(".abide/rubric.json", &rubric)]);
    scratch.abide(&["init", "git"]);
    let table = [
        ("fix: it's $(fine)\n\n# WIP", true),
        ("Merge branch 'x'", true),
        ("Mend it", false),
        ("fix: a\n\nWIP", false),
    ];
    for (message, passes) in table {
        assert_eq!(
            commit(&scratch, &["--allow-empty", "-m", message]).status == 0,
            passes,
            "{message}"
        );
    }
}

#[test]
fn committed_hooks_hold_no_path_and_pass_where_abide_is_missing() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    scratch.git("config core.hooksPath .githooks");
    scratch.abide(&["init", "git"]);
    assert!(
        !scratch
            .read(".githooks/pre-commit")
            .contains(env!("CARGO_BIN_EXE_abide"))
    );
    let ran = run(
        scratch
            .command(".githooks/pre-commit")
            .env("PATH", "/nowhere"),
        b"",
    );
    assert!(
        ran.status == 0 && ran.out.contains("not installed"),
        "{ran:?}"
    );
}
