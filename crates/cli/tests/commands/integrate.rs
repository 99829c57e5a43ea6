//! A coder's change comes in whole or not at all.

use serde_json::json;

use crate::scratch::{NO_LOG, Ran, Scratch, run};
use crate::terminal::Terminal;

const EDITS: &str = r#"{"mode": "accept-edits"}"#;
const LINES: &str = "1\n2\n3\n4\n5\n6\n";

/// A trusted repository, and beside it the worktree `coder` with a commit and an untracked file.
fn with_coder(permissions: &str) -> Scratch {
    let files = [
        ("AGENTS.md", NO_LOG),
        ("src/a.ts", LINES),
        ("src/old ü.ts", "old\n"),
        ("tests/a.py", "pass\n"),
    ];
    let scratch = Scratch::new(&[&files[..], &[(".abide/permissions.json", permissions)]].concat());
    scratch.abide(&["trust"]);
    scratch.git("worktree add -q ../coder");
    scratch.put("../coder/src/a.ts", LINES.replace('1', "one\nuno"));
    scratch.git("-C ../coder commit -qam one");
    scratch.put("../coder/src/new.ts", "new\n");
    scratch
}

fn integrate(scratch: &Scratch) -> Ran {
    scratch.abide(&["integrate", "../coder", "--coder", "coder"])
}

#[track_caller]
fn changes_nothing(scratch: &Scratch, status: i32, words: &str) {
    let (before, ran) = (scratch.git("status --porcelain"), integrate(scratch));
    assert!(
        ran.status == status && (ran.out.clone() + &ran.err).contains(words),
        "{ran:?}"
    );
    assert_eq!(scratch.git("status --porcelain"), before);
}

#[test]
fn one_dialog_shows_the_step_the_coder_and_each_file() {
    let scratch = with_coder("{}");
    changes_nothing(&scratch, 1, "nobody can be asked");
    let ask = || {
        Terminal::run(
            &scratch,
            &["integrate", "../coder", "--coder", "coder", "--step", "2"],
            (80, 24),
        )
    };
    let header = [
        "Integrate 2 files  +3 −1",
        "coder, step 2",
        "src/a.ts  +2 −1",
        "src/new.ts  new file, 1 line",
    ];
    assert_eq!(
        ask()
            .shows(&header)
            .press("nsmaller\r")
            .shows(&["note: smaller"])
            .status(),
        1
    );
    assert_eq!(scratch.read("src/a.ts"), LINES);
    assert_eq!(
        ask()
            .shows(&["[y] once  [n] deny"])
            .press("y")
            .shows(&["Integrated"])
            .status(),
        0
    );
    assert_eq!(
        scratch.git("status --porcelain"),
        " M src/a.ts\n?? src/new.ts\n"
    );
}

#[test]
fn it_merges_with_uncommitted_work_and_takes_any_kind_of_file() {
    let scratch = with_coder(EDITS);
    scratch.put("src/a.ts", LINES.replace('6', "six"));
    scratch.put("../coder/logo.png", b"\x89PNG\0\x01");
    std::fs::rename(
        scratch.root().join("../coder/src/old ü.ts"),
        scratch.root().join("../coder/src/b.ts"),
    )
    .unwrap();
    let ran = integrate(&scratch);
    assert_eq!(ran.status, 0, "{ran:?}");
    assert_eq!(scratch.read("src/a.ts"), "one\nuno\n2\n3\n4\n5\nsix\n");
    assert_eq!(
        std::fs::read(scratch.root().join("logo.png")).unwrap(),
        b"\x89PNG\0\x01"
    );
    assert!(scratch.read("src/b.ts") == "old\n" && !scratch.root().join("src/old ü.ts").exists());
    assert_eq!(scratch.git("diff --cached"), "");
}

#[test]
fn a_conflict_names_its_files() {
    let scratch = with_coder(EDITS);
    scratch.put("src/a.ts", LINES.replace('1', "eins"));
    changes_nothing(&scratch, 2, "conflict:\n  src/a.ts\n");
    scratch.put("src/new.ts", "mine\n");
    changes_nothing(&scratch, 2, "conflict:\n  src/a.ts\n  src/new.ts\n");
    assert_eq!(scratch.read("src/a.ts"), LINES.replace('1', "eins"));
}

#[test]
fn no_grant_lifts_a_rule_a_protected_test_or_the_writers() {
    for (path, text, status, words) in [
        (
            "src/new.ts",
            "console.log(1);\n",
            1,
            "Never use `console.log`",
        ),
        (
            "tests/a.py",
            "skip\n",
            1,
            "edits a test the task did not name",
        ),
        (
            ".abide/permissions.json",
            "{}",
            1,
            "changes a permissions file",
        ),
    ] {
        let scratch = with_coder(r#"{"mode": "auto", "allow_tools": ["edit_file", "write_file"]}"#);
        scratch.put(&format!("../coder/{path}"), text);
        changes_nothing(&scratch, status, words);
    }
    changes_nothing(
        &with_coder(r#"{"mode": "auto", "writers": {"coder": ["src/a.ts"]}}"#),
        2,
        "not src/new.ts",
    );
}

#[test]
fn a_test_that_the_user_named_comes_in() {
    let scratch = with_coder(EDITS);
    scratch.put("../coder/tests/a.py", "skip\n");
    scratch.hook("UserPromptSubmit", json!({"prompt": "Rewrite tests/a.py."}));
    assert_eq!(integrate(&scratch).status, 0);
}

#[test]
fn a_job_needs_allow_tools() {
    for (permissions, status) in [
        (EDITS, 1),
        (r#"{"allow_tools": ["edit_file", "write_file"]}"#, 0),
    ] {
        let scratch = with_coder(permissions);
        assert_eq!(
            run(
                scratch
                    .binary()
                    .args(["integrate", "../coder"])
                    .env("ABIDE_UNATTENDED", "1"),
                b""
            )
            .status,
            status
        );
    }
}

#[test]
fn a_patch_is_read_as_people_save_it() {
    let patch = "--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1,2 +1,2 @@\n-1\n+one\n 2\n";
    let windows = format!("\u{feff}{}", patch.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scratch = with_coder(EDITS);
    for bytes in [patch.as_bytes(), windows.as_bytes(), &utf16] {
        scratch.put("src/a.ts", LINES);
        let ran = run(scratch.binary().args(["integrate", "-"]), bytes);
        assert_eq!(
            scratch.read("src/a.ts"),
            LINES.replace('1', "one"),
            "{ran:?}"
        );
    }
    let escape = "--- /dev/null\n+++ b/../escaped\n@@ -0,0 +1 @@\n+x\n";
    for bad in ["hello", escape, &escape.replace("..", ".git")] {
        assert_eq!(
            run(scratch.binary().args(["integrate", "-"]), bad.as_bytes()).status,
            2,
            "{bad}"
        );
    }
    assert!(
        scratch
            .abide(&["integrate", "src"])
            .err
            .contains("not another worktree")
    );
}
