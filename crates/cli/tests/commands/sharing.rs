//! `abide shared`, with folders and with git repositories on this machine.

use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Ran, Scratch};
use crate::server::{assert_says, column};

const RUBRIC: &str = ".abide/rubric.json";
const NO_EVAL: &str = "- Never use `eval`.\n";

fn url(upstream: &Scratch) -> String {
    format!("file://{}", upstream.root().display())
}

fn commit(scratch: &Scratch) {
    scratch.git("add -A");
    scratch.git("commit -q -m more");
}

#[track_caller]
fn ok(scratch: &Scratch, arguments: &[&str]) -> String {
    let ran = scratch.abide(arguments);
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.out
}

#[track_caller]
fn fails(ran: Ran, words: &str) {
    assert!(ran.status == 2 && ran.err.contains(words), "{ran:?}");
}

fn ids(scratch: &Scratch) -> Value {
    column(&scratch.json(&["explain"]).1, "id")
}

fn extending(entries: Value) -> String {
    json!({"version": 4, "extends": entries}).to_string()
}

/// A repository with a rule of its own that extends `upstream` as "acme".
fn following(upstream: &Scratch) -> Scratch {
    let scratch = Scratch::new(&[("AGENTS.md", NO_EVAL)]);
    ok(
        &scratch,
        &["shared", "add", &url(upstream), "--name", "acme"],
    );
    ok(&scratch, &["compile"]);
    commit(&scratch);
    scratch
}

fn forget_all(scratch: &Scratch) {
    std::fs::remove_dir_all(scratch.home().join(".abide")).unwrap();
}

#[test]
fn a_pinned_commit_holds_beside_the_own_rules_until_it_is_updated() {
    let upstream = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let scratch = following(&upstream);
    assert!(
        scratch
            .read(RUBRIC)
            .contains(upstream.git("rev-parse HEAD").trim())
    );
    scratch.prompt("Go.");
    assert_says(
        &scratch.edit("a.ts", "console.log(1);\n")["reason"],
        "\"acme-no-console-log\" from acme:AGENTS.md line 3",
    );

    upstream.put(
        "AGENTS.md",
        NO_LOG.replace("- ", "- Never use `alert`.\n- "),
    );
    commit(&upstream);
    scratch.put(
        "AGENTS.md",
        format!("{NO_EVAL}- Never use `console.log` in `src/`.\n"),
    );
    ok(&scratch, &["compile"]);
    ok(&scratch, &["shared", "fetch"]);
    assert_eq!(
        ids(&scratch),
        json!(["no-eval", "no-console-log", "acme-no-console-log"])
    );

    let said = ok(&scratch, &["shared", "update"]);
    assert!(
        said.contains("+ acme:AGENTS.md:3  acme-no-alert") && !said.contains("- acme"),
        "{said}"
    );
    assert!(ok(&scratch, &["explain", "acme-no-console-log"]).contains("acme:AGENTS.md line 4"));
    ok(&scratch, &["compile", "--check"]);
    ok(&scratch, &["shared", "remove", "acme"]);
    assert_eq!(ids(&scratch), json!(["no-eval", "no-console-log"]));
}

#[test]
fn a_folder_inside_at_a_tag_or_a_short_id_brings_its_readings_and_its_neighbour() {
    let base = extending(json!([{"name": "base", "path": "../base"}]));
    let rule = json!({"id": "tool", "text": "Finger weg.", "source": {"path": "RULES.rst"}, "check": {"type": "command", "commands": ["rmtool"]}});
    let by_hand =
        json!({"version": 2, "sources": [{"path": "RULES.rst"}], "rules": [rule]}).to_string();
    let upstream = Scratch::new(&[
        ("web/AGENTS.md", NO_LOG),
        ("web/.abide/rubric.json", &base),
        ("base/RULES.rst", "\nFinger weg.\n"),
        ("base/.abide/rubric.json", &by_hand),
    ]);
    upstream.git("tag -a v1 -m one");
    let first = upstream.git("rev-parse --short HEAD");
    upstream.put("web/AGENTS.md", NO_EVAL);
    commit(&upstream);
    for reference in ["v1", first.trim()] {
        let scratch = Scratch::new(&[]);
        ok(
            &scratch,
            &[
                "shared",
                "add",
                &url(&upstream),
                "--path",
                "web",
                "--ref",
                reference,
            ],
        );
        assert_eq!(ids(&scratch), json!(["web-no-console-log", "base-tool"]));
        assert!(ok(&scratch, &["explain", "base-tool"]).contains("base:RULES.rst line 2"));
    }
    let scratch = Scratch::new(&[]);
    for (flag, value, words) in [
        ("--ref", "v9", "no commit, branch or tag v9"),
        ("--path", "gone", "no folder"),
        ("--path", "..", "leads out"),
    ] {
        fails(
            scratch.abide(&["shared", "add", &url(&upstream), flag, value]),
            words,
        );
    }
    assert!(!scratch.root().join(RUBRIC).exists());
}

#[test]
fn a_missing_one_is_told_once_fails_ci_and_is_never_fetched_by_a_hook() {
    let upstream = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let scratch = following(&upstream);
    ok(
        &scratch,
        &["rule", "force", "acme-no-console-log", "advise"],
    );
    forget_all(&scratch);

    assert_says(
        &scratch.hook("SessionStart", json!({"source": "startup"}))["systemMessage"],
        "run `abide shared fetch`",
    );
    assert_eq!(scratch.prompt("Go."), Value::Null);
    assert_says(&scratch.edit("a.ts", "eval(a);\n")["reason"], "no-eval");
    std::fs::remove_file(scratch.root().join("a.ts")).unwrap();
    fails(scratch.abide(&["check"]), "abide shared fetch");
    fails(
        scratch.abide(&["check", "--base", "HEAD"]),
        "abide shared fetch --base",
    );
    assert!(scratch.abide(&["doctor"]).out.contains("is not fetched"));
    assert_eq!(scratch.abide(&["rubric", "validate"]).status, 1);
    scratch.put("AGENTS.md", format!("{NO_EVAL}- Never use `alert`.\n"));
    ok(&scratch, &["compile"]);
    assert!(!scratch.home().join(".abide/shared").exists());

    ok(&scratch, &["shared", "fetch"]);
    ok(&scratch, &["check"]);
    let advice = scratch.edit("b.ts", "console.log(1);\n");
    assert!(
        advice["reason"].is_null() && advice.to_string().contains("acme:AGENTS.md line 3"),
        "{advice}"
    );
}

#[test]
fn a_new_pin_leaves_the_last_fetched_rules_in_force_and_a_base_keeps_its_own() {
    let upstream = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let scratch = following(&upstream);
    let old = upstream.git("rev-parse HEAD");
    upstream.put("AGENTS.md", "- Never use `alert`.\n");
    commit(&upstream);
    scratch.put(
        RUBRIC,
        scratch
            .read(RUBRIC)
            .replace(old.trim(), upstream.git("rev-parse HEAD").trim()),
    );
    assert_says(
        &scratch.prompt("Go.")["systemMessage"],
        &format!("the rules of {} stay in force", &old[..12]),
    );
    assert_says(
        &scratch.edit("a.ts", "console.log(1);\n")["reason"],
        "acme-no-console-log",
    );

    forget_all(&scratch);
    ok(&scratch, &["shared", "fetch", "--base", "HEAD"]);
    assert_eq!(
        [&["check"][..], &["check", "--base", "HEAD"]].map(|it| scratch.abide(it).status),
        [0, 1]
    );
}

#[test]
fn an_inherited_rule_can_be_narrowed_and_turned_off_and_that_shows() {
    let upstream = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let scratch = following(&upstream);
    scratch.put("scripts/a.ts", "console.log(1);\n");
    assert_eq!(scratch.abide(&["check"]).status, 1);
    ok(
        &scratch,
        &["rule", "exclude", "acme-no-console-log", "scripts"],
    );
    ok(&scratch, &["check"]);
    scratch.put("a.ts", "console.log(1);\n");
    assert_eq!(scratch.abide(&["check"]).status, 1);

    ok(&scratch, &["rule", "off", "acme-no-console-log"]);
    upstream.put(
        "AGENTS.md",
        NO_LOG.replace("- ", "- Never use `alert`.\n- "),
    );
    commit(&upstream);
    ok(&scratch, &["shared", "update", "acme"]);
    ok(&scratch, &["compile"]);

    ok(&scratch, &["check"]);
    for command in [
        &["rule", "list"][..],
        &["explain"],
        &["doctor"],
        &["shared", "list"],
    ] {
        let out = scratch.abide(command).out;
        let shows = |line: &str| line.contains("acme-no-console-log") && line.contains("off");
        assert!(out.lines().any(shows), "{command:?}: {out}");
    }
}

#[test]
fn what_a_shared_rubric_has_turned_off_is_off_for_its_heirs() {
    let upstream = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    ok(&upstream, &["compile"]);
    ok(&upstream, &["rule", "off", "no-console-log"]);
    commit(&upstream);
    let scratch = following(&upstream);
    scratch.put("a.ts", "console.log(1);\n");
    ok(&scratch, &["check"]);
    ok(&scratch, &["rule", "on", "acme-no-console-log"]);
    assert_eq!(scratch.abide(&["check"]).status, 1);
}

#[cfg(unix)]
#[test]
fn a_shared_command_runs_only_once_it_is_trusted_and_until_it_changes() {
    let rubric = |file: &str| {
        let rule = json!({"id": "lint", "text": "Lint.", "source": {"path": "AGENTS.md"}, "check": {"type": "lint", "command": ["touch", file]}});
        json!({"version": 3, "manual": true, "rules": [rule]}).to_string()
    };
    let upstream = Scratch::new(&[(RUBRIC, &rubric("first"))]);
    let scratch = following(&upstream);
    scratch.put("a.txt", "a\n");
    let runs = |file: &str| {
        scratch.abide(&["check", "a.txt"]);
        scratch.root().join(file).exists()
    };
    assert!(!runs("first"));
    assert!(ok(&scratch, &["trust"]).contains("shared rubric \"acme\" asks to run"));
    assert!(runs("first"));

    upstream.put(RUBRIC, rubric("second"));
    commit(&upstream);
    assert!(ok(&scratch, &["shared", "update"]).contains("abide trust"));
    assert!(!runs("second"));
}

#[test]
fn a_folder_outside_is_read_on_the_users_word_only() {
    let scratch = Scratch::new(&[("src/a.ts", "")]);
    scratch.put("../team/AGENTS.md", NO_LOG);
    let mut from_below = scratch.binary();
    from_below
        .current_dir(scratch.root().join("src"))
        .args(["shared", "add", "../../team"]);
    assert_eq!(crate::scratch::run(&mut from_below, b"").status, 0);
    assert!(scratch.read(RUBRIC).contains(r#""path":"../team""#));
    assert_eq!(ids(&scratch), json!(["team-no-console-log"]));
    commit(&scratch);

    forget_all(&scratch);
    assert_says(&scratch.prompt("Go.")["systemMessage"], "abide trust");
    assert_eq!(scratch.edit("a.ts", "console.log(1);\n"), Value::Null);
    fails(scratch.abide(&["check"]), "outside the repository");
    ok(&scratch, &["trust"]);
    assert_says(
        &scratch.edit("b.ts", "console.log(2);\n")["reason"],
        "team:AGENTS.md line 3",
    );
    assert_eq!(scratch.abide(&["check", "--base", "HEAD"]).status, 1);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_bring_a_folder_inside() {
    let scratch = Scratch::new(&[(
        RUBRIC,
        &extending(json!([{"name": "team", "path": "rules"}])),
    )]);
    scratch.put("../team/AGENTS.md", NO_LOG);
    std::os::unix::fs::symlink("../team", scratch.root().join("rules")).unwrap();
    fails(scratch.abide(&["check"]), "outside the repository");
}

#[test]
fn a_circle_is_read_once_and_a_long_chain_is_an_error() {
    let chain = |length: usize, last: &str| {
        let scratch = Scratch::new(&[(RUBRIC, &extending(json!([{"name": "r1", "path": "r1"}])))]);
        for at in 1..=length {
            let next = if at == length {
                last.to_owned()
            } else {
                format!("r{}", at + 1)
            };
            let rule = json!({"id": "own", "text": format!("Rule {at}."), "source": {"path": "AGENTS.md"},
                              "check": {"type": "text", "pattern": format!("word{at}")}});
            let rubric = json!({"version": 4, "extends": [{"name": next, "path": format!("../{next}")}], "rules": [rule]});
            scratch.put(&format!("r{at}/{RUBRIC}"), rubric.to_string());
        }
        commit(&scratch);
        scratch
    };
    let circle = chain(3, "r1");
    assert_eq!(ids(&circle), json!(["r1-own", "r2-own", "r3-own"]));
    circle.put("a.txt", "word3\n");
    assert_eq!(circle.abide(&["check", "--base", "HEAD"]).status, 1);
    fails(
        chain(5, "r1").abide(&["check"]),
        "\"r5\": it lies more than 4 deep",
    );
}

#[test]
fn nothing_in_an_entry_reaches_git_as_an_option_or_a_program() {
    let scratch = Scratch::new(&[]);
    let (mark, commit) = (scratch.root().join("ran"), "a".repeat(40));
    let touch = format!("touch {}", mark.display());
    let entries = [
        (
            json!({"git": format!("--upload-pack={touch}"), "commit": commit}),
            "is no URL",
        ),
        (
            json!({"git": format!("ext::{touch}"), "commit": commit}),
            "must be a path, or a URL",
        ),
        (
            json!({"git": "helper://x", "commit": commit}),
            "must be a path, or a URL",
        ),
        (
            json!({"git": ".", "commit": "../trees"}),
            "full id of a commit",
        ),
        (
            json!({"git": ".", "commit": commit, "ref": format!("--upload-pack={touch}")}),
            "no branch, tag or commit",
        ),
        (json!({"name": "a b", "path": "x"}), "a name is made of"),
        (json!({"commit": commit}), "it needs `git`"),
    ];
    for (mut entry, words) in entries {
        entry
            .as_object_mut()
            .unwrap()
            .entry("name")
            .or_insert(json!("acme"));
        let is_pinned = !words.starts_with("full");
        scratch.put(RUBRIC, extending(json!([entry])));
        fails(scratch.abide(&["shared", "fetch"]), words);
        if is_pinned {
            fails(scratch.abide(&["shared", "update"]), words);
        }
    }
    assert!(!mark.exists());
}

#[test]
fn only_plain_addresses_pass_whatever_they_are_made_of() {
    let fault = |url: &str| {
        let entry = json!({"name": "a", "git": url, "commit": "a".repeat(40)});
        serde_json::from_value::<abide::SharedRubric>(entry)
            .unwrap()
            .fault()
    };
    for url in [
        "https://example.invalid/a.git",
        "git@example.invalid:a/b.git",
        "ssh://git@[::1]:22/a",
        "../a",
        r"C:\a",
    ] {
        assert_eq!(fault(url), None, "{url}");
    }
    assert!(
        fault("https://me:secret@example.invalid/a")
            .unwrap()
            .contains("password")
    );
    let pieces = ["-", "ext", "ssh", "::", "://", "@", "/", "a", ":", "\n"];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..2000 {
        let url: String = (0..random.usize(..6))
            .map(|_| random.choice(pieces).unwrap())
            .collect();
        let is_trap = ["-", "ext::", "ext://", "ssh://-", "ssh://a@-"]
            .iter()
            .any(|it| url.starts_with(it))
            && !url.starts_with("ssh://a@-@");
        assert!(
            !(is_trap || url.contains('\n')) || fault(&url).is_some(),
            "{url:?}"
        );
    }
}

#[test]
fn the_agent_may_look_but_not_change_what_is_extended() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    scratch.prompt("Go.");
    for (command, is_held) in [
        ("list", false),
        ("fetch", false),
        ("remove acme", true),
        ("add ../x", true),
        ("update", true),
    ] {
        let call = json!({"tool_name": "Bash", "tool_use_id": command, "tool_input": {"command": format!("abide shared {command}")}});
        assert_eq!(
            !scratch.hook("PreToolUse", call).is_null(),
            is_held,
            "{command}"
        );
    }
}
