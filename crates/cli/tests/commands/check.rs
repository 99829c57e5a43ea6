//! `abide check`.

use serde_json::Value;

use crate::scratch::{NO_LOG, Scratch, run};

fn dirty() -> Scratch {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), ("src/a.ts", "console.log('old');\n")]);
    scratch.put(
        "src/a.ts",
        "console.log('old');\nif (x) console.log(user);\n",
    );
    scratch.put("lib/b.ts", "b();\n");
    scratch
}

#[test]
fn a_violation_shows_its_line_and_the_rules_own_words() {
    let ran = dirty().abide(&["check"]);
    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.out, @r"
    error[no-console-log]: Never use `console.log`; use the logger.
     --> src/a.ts:2:8
      |
    2 | if (x) console.log(user);
      |        ^^^^^^^^^^^
      |
      = note: from AGENTS.md line 3

    1 violation (1 rule judged on 2 files).
    ");
}

#[test]
fn paths_and_phases_narrow_the_check() {
    let scratch = dirty();
    for (arguments, status) in [
        ("lib", 0),
        ("src/a.ts", 1),
        ("--phase edit", 1),
        ("--phase turn", 0),
        ("gone.ts", 2),
        ("..", 2),
    ] {
        let ran = run(
            scratch.binary().arg("check").args(arguments.split(' ')),
            b"",
        );
        assert_eq!(ran.status, status, "{arguments}: {ran:?}");
    }
}

#[test]
fn a_diff_is_judged_from_standard_input_whether_or_not_it_is_applied() {
    let scratch = dirty();
    let diff = scratch.git("diff");
    for _applied in [true, false] {
        let ran = run(
            scratch.binary().args(["check", "--diff", "-", "--json"]),
            diff.as_bytes(),
        );
        let report: Value = serde_json::from_str(&ran.out).unwrap();
        let verdict = &report["sections"][0]["verdicts"][0];
        assert_eq!(
            (
                ran.status,
                &report["spendUsd"],
                &report["sections"][0]["phase"]
            ),
            (1, &0.0.into(), &"edit".into())
        );
        assert_eq!(
            (&verdict["ruleId"], &verdict["band"], &verdict["line"]),
            (&"no-console-log".into(), &"act".into(), &2.into())
        );
        scratch.git("checkout -q .");
    }
    assert_eq!(
        run(
            scratch.binary().args(["check", "--diff", "-"]),
            b"no diff at all\n"
        )
        .status,
        2
    );
}

#[test]
fn a_shell_line_is_tried_without_being_run() {
    let scratch = Scratch::new(&[("AGENTS.md", "- Never run `git push --force`.\n")]);
    let ran = scratch.abide(&["check", "--command", "touch ran && sudo git -C . push -uf"]);
    assert_eq!(ran.status, 1, "{ran:?}");
    assert_eq!(
        scratch
            .abide(&["check", "--command", "echo git push --force"])
            .status,
        0
    );
    assert!(!scratch.root().join("ran").exists());
}

#[test]
fn a_bad_rule_is_reported_and_the_others_run() {
    let scratch = dirty();
    let rule = |id: &str, check: &str| {
        format!(r#"{{"id": "{id}", "text": "x", "source": {{"path": "AGENTS.md"}}, {check}}}"#)
    };
    let rules = [
        rule(
            "bad-glob",
            r#""scope": ["src/[a"], "check": {"type": "code", "calls": ["b"]}"#,
        ),
        rule(
            "bad-regex",
            r#""check": {"type": "text", "pattern": "user("}"#,
        ),
        rule(
            "good",
            r#""check": {"type": "code", "calls": ["console.log"]}"#,
        ),
    ];
    scratch.put(
        ".abide/rubric.json",
        format!(
            r#"{{"version": 2, "manual": true, "rules": [{},]}} // ours"#,
            rules.join(",")
        ),
    );
    let ran = scratch.abide(&["check"]);
    assert!(
        ran.status == 1
            && ran.out.contains("[good]")
            && ran.out.contains("bad-regex")
            && ran.err.contains("bad-glob"),
        "{ran:?}"
    );
}

#[test]
fn text_from_files_cannot_steer_the_terminal() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    scratch.put(
        "a\u{1b}[2J.ts",
        "/* é \u{1b}]0;x\u{7} \u{202e} */ console.log(1);\n",
    );
    let ran = run(
        scratch.binary().arg("check").env("CLICOLOR_FORCE", "1"),
        b"",
    );
    assert!(
        ran.status == 1
            && !["\u{1b}[2J", "\u{1b}]", "\u{202e}"]
                .iter()
                .any(|it| ran.out.contains(it)),
        "{ran:?}"
    );
}
