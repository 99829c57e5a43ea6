//! `abide doctor --rules`, and what `calibrate` proposes.

use serde_json::{Value, json};

use crate::scratch::Scratch;

fn commit(scratch: &Scratch, path: &str, text: &str) {
    scratch.put(path, text);
    scratch.git("add -A");
    scratch.git("commit -q -m work");
}

/// The exit status, and "kind line text -> fix" for each finding about a rule.
fn health(scratch: &Scratch) -> (i32, Vec<String>) {
    let ran = scratch.abide(&["doctor", "--rules", "--json"]);
    let findings: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let line = |it: &Value| {
        format!(
            "{} {} {} -> {}",
            it["kind"], it["line"], it["text"], it["fix"]
        )
        .replace(['"', '\\'], "")
    };
    (
        ran.status,
        findings
            .iter()
            .filter(|it| it["ruleId"].is_string())
            .map(line)
            .collect(),
    )
}

#[track_caller]
fn assert_finds(scratch: &Scratch, expected: &[(&str, &str)]) {
    let (status, found) = health(scratch);
    let fits = |(line, (start, words)): (&String, &(&str, &str))| {
        line.starts_with(start) && line.contains(words)
    };
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(fits),
        "{found:#?}"
    );
    assert_eq!(
        status,
        i32::from(expected.iter().any(|it| !it.0.starts_with("linted")))
    );
}

#[test]
fn what_a_rule_names_is_found_once_it_has_gone() {
    let rules = "- Do not edit `src/gen/`.\n- Always follow [the guide](docs/api.md).\n- Run `pnpm lint` before you finish.\n\
                 - Run `make docs` before you commit.\n- Run `uv run mypy` before you push.\n- Always use `yarn install`.\n";
    let scratch = Scratch::new(&[
        ("AGENTS.md", rules),
        ("src/gen/a.ts", ""),
        ("docs/api.md", ""),
        ("yarn.lock", ""),
        ("package.json", r#"{"scripts": {"lint": "x"}}"#),
        ("Makefile", "include x.mk\ndocs:\n\tx\n"),
        ("requirements.txt", "mypy==1.0\n"),
    ]);
    assert_finds(&scratch, &[]);
    scratch.git("rm -q docs/api.md yarn.lock");
    scratch.git("mv src lib");
    scratch.put("package.json", r#"{"scripts": {"lint:all": "x"}}"#);
    scratch.put("Makefile", "include x.mk\nbuild-docs:\n\tx\n");
    let expected = [
        ("missing-path 1", "write `lib/gen` there"),
        ("missing-path 2", "`docs/api.md`, which no longer exists"),
        ("missing-command 3", "package.json no longer has `lint`"),
        ("missing-command 4", "Makefile no longer has `docs`"),
        ("missing-command 5", "`mypy` is no longer a dependency"),
        ("missing-command 6", "no longer has a yarn.lock"),
    ];
    commit(&scratch, "requirements.txt", "pyright\n");
    assert_finds(&scratch, &expected);
}

#[test]
fn what_was_never_meant_to_be_there_is_not_missed() {
    let scratch = Scratch::new(&[
        ("AGENTS.md", "- Do not edit `dist/`.\n"),
        ("dist/a.js", ""),
        ("setup.py", ""),
    ]);
    scratch.git("rm -qr dist setup.py");
    scratch.put(".gitignore", "dist/\n");
    scratch.put("package.json", r#"{"scripts": {"test": "x"}}"#);
    scratch.put("Makefile", "test-%:\n\tx\n");
    let rules = "- Do not edit `dist/`.\n- Never create `setup.py`.\n- Always name a test like `tests/test_foo.py`.\n\
                 - Never run `npm run deploy`.\n- Always run `pnpm dedupe`, `npm run <name>` and `make test-api`.\n";
    commit(&scratch, "AGENTS.md", rules);
    assert_finds(&scratch, &[]);

    commit(
        &scratch,
        "AGENTS.md",
        "- Run `npm run lint` before you finish.\n- Run `./bin/check.sh` before you commit.\n",
    );
    assert_finds(
        &scratch,
        &[
            ("missing-command 1", "has no `lint`"),
            ("missing-path 2", "does not exist"),
        ],
    );
}

#[test]
fn rules_contradict_only_if_both_cannot_be_kept() {
    for (root, nested, clash) in [
        (
            "- Never run `npm test`.\n- Run `npm test` before you finish.\n",
            "",
            "refuses `npm test`",
        ),
        ("- Use pnpm, not npm.\n", "- Use npm, not pnpm.\n", "web/"),
        (
            "- Never use `eval`.\n- Always use `eval` to parse.\n",
            "",
            "bans `eval`",
        ),
        (
            "- Keep lines under 80 characters.\n- Keep lines under 120 characters.\n",
            "",
            "its limit is",
        ),
        (
            "- Never run `npm test --watch`.\n- Run `npm test` before you finish.\n",
            "",
            "",
        ),
        (
            "- Ask before running `npm test`.\n- Run `npm test` before you finish.\n",
            "",
            "",
        ),
        (
            "- Never use `eval` in `src/`.\n",
            "- Always use `eval` to parse.\n",
            "",
        ),
        (
            "- Keep lines under 120 characters.\n",
            "- Keep lines under 80 characters.\n",
            "",
        ),
        ("- Never use `any`.\n- Use `any` for mocks.\n", "", ""),
        ("- Use pnpm, not npm.\n", "- Use pnpm, not yarn.\n", ""),
    ] {
        let scratch = Scratch::new(&[
            ("AGENTS.md", root),
            ("web/AGENTS.md", nested),
            ("web/a.ts", ""),
            ("src/a.ts", ""),
        ]);
        let expected = [("contradiction", clash)];
        assert_finds(&scratch, &expected[..usize::from(!clash.is_empty())]);
    }
}

#[test]
fn a_command_with_the_flags_that_a_ban_asks_for_is_no_contradiction() {
    let rule = |line: usize, check: Value| json!({"id": format!("r{line}"), "text": "x", "source": {"path": "AGENTS.md", "line": line}, "check": check});
    let rules = [
        rule(
            1,
            json!({"type": "command", "commands": ["go test"], "unless": ["go test -race"]}),
        ),
        rule(2, json!({"type": "evidence", "commands": ["go test"]})),
    ];
    let rubric = json!({"version": 3, "manual": true, "rules": rules}).to_string();
    assert_finds(&Scratch::new(&[(".abide/rubric.json", &rubric)]), &[]);
}

#[test]
fn a_rule_is_a_linters_only_where_its_settings_make_that_an_error() {
    let (log, print, unwrap) = (
        "- Never use `console.log`.\n",
        "- Never use `print()`.\n",
        "- Never use `.unwrap()`.\n",
    );
    for (rule, file, settings, lint) in [
        (
            log,
            "eslint.config.js",
            "export default [{ rules: { 'no-console': 'error' } }]",
            "`no-console`",
        ),
        (
            log,
            "eslint.config.js",
            "export default [{ rules: { 'no-console': ['error', { allow: ['log'] }] } }]",
            "",
        ),
        (
            log,
            "eslint.config.js",
            "[{ 'no-console': 2 },\n{ files: ['a'], 'no-console': 'off' }]",
            "",
        ),
        (log, "eslint.config.js", "// 'no-console': 'error'\n", ""),
        (
            log,
            "web/.eslintrc.json",
            r#"{"rules": {"no-console": "error"}}"#,
            "",
        ),
        (
            log,
            "biome.json",
            r#"{"linter": {"rules": {"suspicious": {"noConsole": "error"}}}}"#,
            "`noConsole`",
        ),
        (
            print,
            "pyproject.toml",
            "[tool.ruff.lint]\nselect = ['T20']\n",
            "`T201` in pyproject.toml",
        ),
        (
            print,
            "ruff.toml",
            "lint.select = ['ALL']\nlint.ignore = ['T']\n",
            "",
        ),
        (print, "ruff.toml", "lint.select = ['TID']\n", ""),
        (
            unwrap,
            "Cargo.toml",
            "lints.workspace = true\n[workspace.lints.clippy]\nunwrap_used = 'deny'\n",
            "`unwrap_used`",
        ),
        (
            unwrap,
            "Cargo.toml",
            "[workspace.lints.clippy]\nunwrap_used = 'deny'\n",
            "",
        ),
    ] {
        let scratch = Scratch::new(&[
            ("AGENTS.md", rule),
            (file, settings),
            ("a.ts", ""),
            ("a.py", ""),
            ("a.rs", ""),
        ]);
        let expected = [("linted 1", lint)];
        assert_finds(&scratch, &expected[..usize::from(!lint.is_empty())]);
    }
}

#[test]
fn a_rule_that_is_mostly_overruled_is_found_until_it_is_mended() {
    let files = ["a", "b", "c", "d", "e", "f"].map(|it| format!("src/{it}.ts"));
    let mut files = Vec::from_iter(files.iter().map(|it| (it.as_str(), "")));
    files.push(("AGENTS.md", "- Never use `console.log`.\n"));
    let scratch = Scratch::new(&files);
    for turn in 0..3 {
        assert_finds(&scratch, &[]);
        let with_turn = |mut fields: Value| {
            fields["prompt_id"] = json!(turn.to_string());
            fields
        };
        scratch.hook(
            "UserPromptSubmit",
            with_turn(json!({"prompt": "abide allow no-console-log"})),
        );
        scratch.hook(
            "PostToolUse",
            with_turn(scratch.wrote(&format!("scripts/{turn}.ts"), "console.log(1);\n")),
        );
        scratch.hook("Stop", with_turn(json!({})));
    }
    assert_finds(
        &scratch,
        &[(
            "overruled 1",
            "-> abide rule exclude no-console-log scripts/",
        )],
    );
    scratch.abide(&["rule", "exclude", "no-console-log", "scripts/"]);
    assert_finds(&scratch, &[]);
}

#[test]
fn a_rubric_that_cannot_be_read_is_not_healthy() {
    let scratch = Scratch::new(&[
        ("AGENTS.md", "- Never use `eval`.\n"),
        (".abide/rubric.json", "{"),
    ]);
    assert_eq!(health(&scratch).0, 1);
}

#[test]
fn calibrate_narrows_where_it_can_and_never_disarms_a_critical_rule() {
    let rule = |id: &str, severity: &str| json!({"id": id, "text": id, "source": {"path": "AGENTS.md", "line": 1}, "severity": severity, "check": {"type": "text", "pattern": id.to_uppercase()}});
    let rules = [
        rule("here", "major"),
        rule("grave", "critical"),
        rule("loose", "major"),
    ];
    let rubric = json!({"version": 3, "manual": true, "rules": rules}).to_string();
    let scratch = Scratch::new(&[("AGENTS.md", "Rules.\n"), (".abide/rubric.json", &rubric)]);
    for number in 0..6 {
        let (path, text) = match number {
            0 | 1 => (format!("tools/gen/{number}.ts"), "HERE"),
            _ => (format!("{number}/a{number}.ts"), "GRAVE LOOSE"),
        };
        commit(&scratch, &path, text);
    }
    let out = scratch.abide(&["calibrate"]).out;
    assert!(
        out.contains("abide rule exclude here tools/gen/") && out.contains("it is critical"),
        "{out}"
    );
    let rules: Vec<Value> =
        serde_json::from_str(&scratch.abide(&["rule", "list", "--json"]).out).unwrap();
    assert_eq!(
        json!(Vec::from_iter(rules.iter().map(|it| &it["enforce"]))),
        json!([null, null, "note"])
    );

    scratch.abide(&["rule", "exclude", "here", "tools/gen/"]);
    let trial: Value = serde_json::from_str(&scratch.abide(&["calibrate", "--json"]).out).unwrap();
    assert_eq!(trial["rules"][0]["verdict"], "decisive");
}
