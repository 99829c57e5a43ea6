//! Linters, really run.

use serde_json::{Value, json};

use crate::scratch::{Scratch, reply, run};
#[cfg(target_os = "linux")]
use crate::server::{Server, asking};
use crate::server::{assert_says, rule};

fn linting(id: &str, mut check: Value) -> Value {
    check["type"] = "lint".into();
    rule(id, check, json!({}))
}

fn trusted(rules: &[Value], files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::ruled(rules, files);
    assert_eq!(scratch.abide(&["trust"]).status, 0);
    scratch
}

/// The toolchain's settings lie in the real home directory.
fn binary(scratch: &Scratch) -> std::process::Command {
    let (mut command, home) = (scratch.binary(), std::env::home_dir().unwrap());
    for (name, folder) in [("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv")] {
        command.env(
            name,
            std::env::var_os(name).unwrap_or(home.join(folder).into()),
        );
    }
    command
        .env("ABIDE_EDIT_CHECK_TIMEOUT_MS", "120000")
        .env("ABIDE_TURN_CHECK_TIMEOUT_MS", "120000");
    command
}

/// What `abide check` finds, as `rule file:line`, and then why checks did not run.
fn findings(scratch: &Scratch) -> Vec<String> {
    let report: Value =
        serde_json::from_str(&run(binary(scratch).args(["check", "--json"]), b"").out).unwrap();
    let (section, text) = (&report["sections"][0], |value: &Value| {
        value.as_str().unwrap().to_owned()
    });
    let broken = section["verdicts"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["band"] == "act");
    let broken = broken.map(|it| {
        format!(
            "{} {}:{}",
            text(&it["ruleId"]),
            text(&it["file"]),
            it["line"]
        )
    });
    broken
        .chain(
            section["unchecked"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| text(&it["reason"])),
        )
        .collect()
}

fn shell(script: &str) -> Value {
    json!({"command": ["sh", "-c", script, "sh", "{files}"]})
}

#[test]
fn an_untrusted_command_does_not_run_and_trust_lapses_when_it_changes() {
    let scratch = Scratch::ruled(
        &[linting("a", shell("touch ran; echo \"$1:1: bad\""))],
        &[(".gitignore", "ran*\n")],
    );
    let ran = |mark: &str| std::fs::remove_file(scratch.root().join(mark)).is_ok();

    assert_says(
        &scratch.edit("a.txt", "x\n")["systemMessage"],
        "abide trust",
    );
    for command in ["check", "audit", "bench", "calibrate"] {
        scratch.abide(&[command]);
    }
    assert!(!ran("ran") && scratch.logged("skip")[0]["ruleIds"] == json!(["a"]));

    assert!(scratch.abide(&["trust"]).out.contains("touch ran"));
    assert_says(&scratch.edit("b.txt", "x\n")["reason"], "b.txt:1  x  (bad)");
    assert!(ran("ran"));

    let rubric = scratch.read(".abide/rubric.json");
    scratch.put(
        ".abide/rubric.json",
        rubric.replace("touch ran", "touch ran2"),
    );
    assert!(findings(&scratch)[0].contains("abide trust") && !ran("ran2"));

    scratch.put(".abide/rubric.json", rubric);
    scratch.abide(&["trust", "--revoke"]);
    assert!(findings(&scratch)[0].contains("abide trust") && !ran("ran"));
}

#[test]
fn a_command_may_print_lines_or_sarif_and_only_added_lines_count() {
    let result = |line: u8, more: Value| {
        let place =
            json!({"artifactLocation": {"uri": "src/a%20b.txt"}, "region": {"startLine": line}});
        json!({"ruleId": "X1", "message": {"text": "bad"}, "locations": [{"physicalLocation": place}], "suppressions": more})
    };
    let sarif = json!({"runs": [{"results": [result(1, json!([])), result(3, json!([])), result(4, json!([{}]))]}]});
    let hit = "a src/a b.txt:3";
    let cases = [
        (r#"for n in 1 2 3 0 99; do echo "$1:$n: bad [X1]"; done; echo "$1:4: bad [X12]"; exit 1"#.to_owned(), hit),
        (r#"printf 'noise\r\n%s:3:7: X1 bad\r\n' "$PWD/src/a b.txt" >&2"#.into(), hit),
        (format!("echo '{sarif}'"), hit),
        ("echo '{\"runs\": ['".into(), "`sh` exited with 0: {\"runs\": ["),
        ("echo 'no settings' >&2; exit 2".into(), "`sh` exited with 2: no settings"),
    ];
    for (script, expected) in cases {
        let mut check = shell(&script);
        check["codes"] = json!(["X1"]);
        let scratch = trusted(&[linting("a", check)], &[("src/a b.txt", "old\nmoved\n")]);
        scratch.put("src/a b.txt", "old\n  moved\nnew\nnewer\n");
        assert_eq!(findings(&scratch), [expected], "{script}");
    }
}

#[test]
fn a_file_name_is_never_an_option_or_shell_code() {
    let scratch = trusted(
        &[linting(
            "a",
            json!({"command": ["grep", "-Hn", "x", "{files}"]}),
        )],
        &[],
    );
    ["--version", "$(touch ran);"]
        .iter()
        .for_each(|name| scratch.put(name, "x\n"));

    assert_eq!(findings(&scratch), ["a $(touch ran);:1", "a --version:1"]);
}

#[test]
fn a_missing_linter_is_a_logged_skip() {
    let scratch = trusted(
        &[linting("a", json!({"command": ["./no-such-linter"]}))],
        &[],
    );

    assert_eq!(scratch.edit("a.txt", "x\n"), Value::Null);
    assert_eq!(
        scratch.logged("skip")[0]["reason"],
        "`./no-such-linter` is not installed"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_hung_linter_ends_with_its_children_and_does_not_hold_up_the_model() {
    let server = Server::spotting_bad();
    let hung = linting("a", shell("sleep 600 & echo $! > \"$HOME/pid\"; wait"));
    let scratch = trusted(&[hung, asking("b")], &[]).with_model(&server);
    let mut hook = scratch.binary();
    hook.args(["hook", "claude"])
        .env("ABIDE_EDIT_CHECK_TIMEOUT_MS", "3000");

    let reply = reply(run(
        &mut hook,
        &scratch.payload("PostToolUse", scratch.wrote("a.txt", "BAD\n")),
    ));

    assert_says(&reply["reason"], "Rule \"b\"");
    assert_says(
        &scratch.logged("skip")[0]["reason"],
        "did not finish in time",
    );
    let pid = std::fs::read_to_string(scratch.home().join("pid")).unwrap();
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        std::fs::read(format!("/proc/{}/cmdline", pid.trim()))
            .unwrap_or_default()
            .is_empty()
    };
    assert!((0..250).any(is_gone));
}

#[test]
#[ignore = "needs ruff"]
fn real_ruff() {
    let rules = [
        linting("print", json!({"linter": "ruff", "codes": ["T20"]})),
        linting("all", json!({"linter": "ruff"})),
    ];
    let settings = "fix = true\nexclude = ['made']\n[lint]\nselect = ['F']\n";
    let scratch = trusted(
        &rules,
        &[
            ("ruff.toml", settings),
            ("a.py", "import os\nprint(1)\nx = 1\n"),
        ],
    );
    let text = "import os\nprint(11)\nx = 1\nprint(2)\nprint(3)  # noqa: T201\nimport sys\n";
    [
        ("a.py", text),
        ("made/b.py", "print(1)\n"),
        ("cut.py", "def (\n"),
    ]
    .iter()
    .for_each(|it| scratch.put(it.0, it.1));

    assert_eq!(
        findings(&scratch),
        ["print a.py:4", "all a.py:6", "ruff cannot parse it"]
    );
    assert!(scratch.read("a.py") == text && !scratch.root().join(".ruff_cache").exists());
}

#[test]
#[ignore = "needs eslint"]
fn real_eslint() {
    let rules = [
        linting("eq", json!({"linter": "eslint", "codes": ["eqeqeq"]})),
        linting("all", json!({"linter": "eslint"})),
    ];
    let settings = "export default [{ rules: { 'no-var': 'error', 'no-console': 'warn' } }];\n";
    let scratch = trusted(
        &rules,
        &[
            ("web/eslint.config.mjs", settings),
            ("web/src/[id].js", "var a = 1;\nf();\n"),
        ],
    );
    scratch.put(
        "web/src/[id].js",
        "var a = 2;\nf();\nif (a == 1) console.log(a);\nvar b;\n",
    );

    assert_eq!(
        findings(&scratch),
        ["eq web/src/[id].js:3", "all web/src/[id].js:4"]
    );
}

#[test]
#[ignore = "needs eslint"]
fn real_eslint_counts_warnings_when_asked_and_keeps_a_folders_off() {
    let rules = [
        linting("eq", json!({"linter": "eslint", "codes": ["eqeqeq"]})),
        linting("all", json!({"linter": "eslint", "warnings": true})),
    ];
    let settings = "export default [{ rules: { eqeqeq: 'warn', 'no-console': 'warn' } }, \
        { files: ['old/**'], rules: { eqeqeq: 'off' } }];\n";
    let scratch = trusted(&rules, &[("eslint.config.mjs", settings)]);
    scratch.put("a.js", "f(a == 1);\nconsole.log(a);\n");
    scratch.put("old/b.js", "f(a == 1);\n");

    assert_eq!(findings(&scratch), ["eq a.js:1", "all a.js:2"]);
}

#[test]
#[ignore = "needs cargo clippy"]
fn real_clippy_waits_for_the_end_of_the_turn() {
    let old = "pub fn old(x: Option<u8>) -> u8 {\n    x.unwrap()\n}\npub mod new;\n";
    let files = [
        (
            "Cargo.toml",
            "[workspace]\nmembers = ['part']\nresolver = '2'\n",
        ),
        (
            "part/Cargo.toml",
            "[package]\nname = 'part'\nedition = '2021'\n",
        ),
        ("part/src/lib.rs", old),
        (".gitignore", "target\nCargo.lock\n"),
    ];
    let scratch = trusted(
        &[linting(
            "a",
            json!({"linter": "clippy", "codes": ["unwrap_used"]}),
        )],
        &files,
    );

    scratch.prompt("Go.");
    assert_eq!(
        scratch.edit(
            "part/src/new.rs",
            "pub fn new(y: Option<u8>) -> u8 {\n    y.unwrap()\n}\n"
        ),
        Value::Null
    );
    let reply = reply(run(
        binary(&scratch).args(["hook", "claude"]),
        &scratch.payload("Stop", json!({})),
    ));

    assert_says(
        &reply["reason"],
        "part/src/new.rs:2  y.unwrap()  (clippy::unwrap_used",
    );
    assert_eq!(findings(&scratch), ["a part/src/new.rs:2"]);
    scratch.put("part/src/new.rs", "pub fn new() -> u8 { \"no\" }\n");
    assert!(findings(&scratch)[0].starts_with("clippy exited with 101"));
}

#[test]
fn the_compiler_routes_a_rule_to_a_linter_that_the_repository_has() {
    let cases = [
        (
            "Remove unused imports.",
            json!({"linter": "ruff", "codes": ["F401"]}),
        ),
        (
            "All public functions must have docstrings.",
            json!({"linter": "ruff", "codes": ["D103"]}),
        ),
        (
            "Never hide a cause when raising (ruff B904, PEP3134).",
            json!({"linter": "ruff", "codes": ["B904"]}),
        ),
        ("Fix all ruff violations.", json!({"linter": "ruff"})),
        (
            "Fix all ESLint warnings.",
            json!({"linter": "eslint", "warnings": true}),
        ),
        ("Fix all ESLint errors.", json!({"linter": "eslint"})),
        ("Fix all clippy warnings.", json!({"linter": "clippy"})),
        (
            "Never clone needlessly (`clippy::redundant_clone`).",
            json!({"linter": "clippy", "codes": ["redundant_clone"]}),
        ),
        (
            "Never shadow a name; ESLint's `no-shadow` checks it.",
            json!({"linter": "eslint", "codes": ["no-shadow"]}),
        ),
        ("Remove unused imports in generated stubs.", Value::Null),
        ("Never fix clippy warnings.", Value::Null),
        ("Always ignore ruff E501.", Value::Null),
        ("Never sort imports.", Value::Null),
    ];
    let rules: String = cases
        .iter()
        .map(|(sentence, _)| format!("- {sentence}\n"))
        .collect();
    let settings = [
        ("pyproject.toml", "[tool.ruff]\n"),
        ("Cargo.toml", ""),
        ("eslint.config.js", ""),
    ];
    for (files, has_linters) in [
        (&settings[..], true),
        (&[("pyproject.toml", "[project]\n")][..], false),
    ] {
        let scratch = Scratch::new(&[files, &[("AGENTS.md", &rules)]].concat());
        assert_eq!(scratch.abide(&["compile"]).status, 0);
        let rubric = scratch.rubric();
        for (sentence, expected) in &cases {
            let rule = rubric["rules"]
                .as_array()
                .unwrap()
                .iter()
                .find(|rule| rule["text"] == *sentence);
            let mut check = rule.map_or(Value::Null, |rule| rule["check"].clone());
            let is_lint =
                check.as_object_mut().and_then(|check| check.remove("type")) == Some(json!("lint"));
            let expected = Some(expected).filter(|it| has_linters && !it.is_null());
            assert_eq!(is_lint.then_some(&check), expected, "{sentence}");
        }
    }
}
