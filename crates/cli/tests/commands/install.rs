//! `init`, `uninstall` and `doctor`.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};

use abide_core::text::{decode, parse_jsonc};
use abide_tools::install::{Installer, Outcome, Scope};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Scratch, reply, run};

const SETTINGS: &str = ".claude/settings.json";

fn ruled() -> Scratch {
    Scratch::new(&[("AGENTS.md", NO_LOG)])
}

/// Installs twice and uninstalls, and returns what the file held in between.
fn round_trip(original: &[u8]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().to_owned();
    let (file, host) = (home.join(SETTINGS), abide_schema::host("claude").unwrap());
    let (state, root) = (home.join(".abide"), home.join("repo"));
    let installer = Installer {
        home,
        state,
        root,
        program: "/opt/abide".into(),
        environment: &|_| None,
        is_windows: false,
    };
    abide::write_atomically(&file, original).unwrap();

    assert_eq!(
        installer.install(host, Scope::Personal).unwrap(),
        Outcome::Changed
    );
    let installed = decode(&fs::read(&file).unwrap()).unwrap();
    assert_eq!(
        installer.install(host, Scope::Personal).unwrap(),
        Outcome::Unchanged
    );
    assert_eq!(
        installer
            .registration(host, Scope::Personal)
            .unwrap()
            .unwrap()
            .missing,
        [""; 0]
    );
    installer.uninstall(host, Scope::Personal).unwrap();
    assert!(
        fs::read(&file).unwrap() == original,
        "{:?} came back as {:?}",
        decode(original),
        fs::read_to_string(&file)
    );
    parse_jsonc(&installed).unwrap()
}

#[test]
fn init_then_uninstall_gives_back_every_byte() {
    let theirs = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "abide hook claude && say done"}]}"#;
    let full = format!(
        "{{\n\t\"model\": \"é\", // mine\n\t\"hooks\": {{\n\t\t\"Stop\": [{theirs}], \"Other\": []\n\t}}\n}}"
    );
    let utf16 = format!("\u{feff}{full}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for original in [
        full.clone().into(),
        format!("\u{feff}{}", full.replace('\n', "\r\n")).into(),
        utf16,
    ] {
        let installed = round_trip(&Vec::from_iter::<Vec<u8>>(original));
        assert_eq!(installed["hooks"]["Stop"][0], parse_jsonc(theirs).unwrap());
        assert_eq!(
            installed["hooks"]["Stop"][1]["hooks"][0]["command"],
            "'/opt/abide' hook claude"
        );
        assert_eq!(installed["model"], "é");
    }
    for original in [
        "",
        "\n",
        "// nothing yet",
        "{}",
        "{\n}\n",
        r#"{"hooks":{}}"#,
        r#"{"hooks":{"Stop":[ ]},}"#,
    ] {
        round_trip(original.as_bytes());
    }
}

fn layout() -> impl Strategy<Value = String> {
    let shapes = [
        "_{_}_",
        r#"_{_"a"_:_1_}_"#,
        r#"{_"hooks":{_}_,_"z":"//"_}"#,
        r#"{"hooks":_{_"Stop":[_]_,_"PreToolUse":[_{"hooks":[]}_,_]_}_,_}"#,
        r#"{_"hooks":{"Stop":[]},_"hooks":{_"Stop":[_{}_]_}_}"#,
    ];
    let gap = prop::sample::select(vec![
        "",
        " ",
        "\n",
        "\r\n\t",
        "  \n    ",
        "/* , } */",
        " // , ]\n",
        "// é \r\n  ",
    ]);
    let fill = |(shape, gaps): (&str, Vec<&str>)| {
        shape
            .split('_')
            .zip(gaps)
            .map(|(part, gap)| [part, gap].concat())
            .collect()
    };
    (
        prop::sample::select(shapes.to_vec()),
        prop::collection::vec(gap, 16),
    )
        .prop_map(fill)
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_layout_comes_back_byte_for_byte(original in layout()) {
        prop_assert!(round_trip(original.as_bytes())["hooks"]["SessionStart"].is_array());
    }
}

#[test]
fn what_the_user_adds_in_between_stays() {
    let scratch = ruled();
    scratch.abide(&["init", "claude", "--project"]);
    let mut settings: Value = serde_json::from_str(&scratch.read(SETTINGS)).unwrap();
    let mine = json!({"type": "command", "command": "mine"});
    settings["hooks"]["Stop"][0]["hooks"]
        .as_array_mut()
        .unwrap()
        .push(mine.clone());
    settings["model"] = json!("m");
    scratch.put(SETTINGS, settings.to_string());
    assert_eq!(scratch.abide(&["uninstall", "--project"]).status, 0);
    assert_eq!(
        scratch.read(SETTINGS),
        json!({"hooks": {"Stop": [{"hooks": [mine]}]}, "model": "m"}).to_string()
    );
}

#[test]
fn a_file_that_cannot_be_understood_is_left_alone_and_the_other_hosts_are_served() {
    let deep = "[".repeat(100_000);
    let table: [(&[u8], &str); 6] = [
        (b"{\n  \"a\": 1\n  \"b\": 2\n}", "line 2"),
        (b"[]", "does not hold a JSON object"),
        (br#"{"hooks": []}"#, "`hooks` is not an object"),
        (br#"{"hooks": {"Stop": 1}}"#, "`hooks.Stop` is not a list"),
        (b"{\"a\": \"\xe9\"}", "not UTF-8"),
        (deep.as_bytes(), "nesting"),
    ];
    for (content, cause) in table {
        let scratch = ruled();
        scratch.put(SETTINGS, content);
        let ran = scratch.abide(&["init", "claude", "codex", "--project"]);
        assert!(
            ran.status == 2 && ran.err.contains(SETTINGS) && ran.err.contains(cause),
            "{ran:?}"
        );
        assert_eq!(fs::read(scratch.root().join(SETTINGS)).unwrap(), content);
        assert!(scratch.root().join(".codex/hooks.json").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_clones_link_leads_nowhere() {
    let scratch = ruled();
    let (real, personal) = (
        scratch.home().join("dotfile.json"),
        scratch.home().join(SETTINGS),
    );
    fs::write(&real, "{}").unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    for link in [&personal, &scratch.root().join(SETTINGS)] {
        fs::create_dir(link.parent().unwrap()).unwrap();
        symlink(&real, link).unwrap();
    }
    assert!(
        scratch
            .abide(&["init", "claude", "--project"])
            .err
            .contains("leads out of the repository")
    );
    assert_eq!(fs::read_to_string(&real).unwrap(), "{}");

    scratch.abide(&["init", "claude"]);
    assert!(personal.is_symlink() && fs::read_to_string(&real).unwrap().contains("hook claude"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn init_finds_the_hosts_shows_the_rules_and_leaves_git_status_clean() {
    let scratch = ruled();
    [".codex", ".config/opencode"]
        .iter()
        .for_each(|it| fs::create_dir_all(scratch.home().join(it)).unwrap());
    let ran = run(
        scratch.binary().arg("init").env("PATH", "/usr/bin:/bin"),
        b"",
    );
    insta::assert_snapshot!(ran.out);
    assert!(
        scratch.root().join(".abide/.gitignore").exists()
            && !scratch.root().join(".abide/rubric.json").exists()
    );
    assert_eq!(scratch.git("status --porcelain"), "");

    scratch.abide(&["uninstall"]);
    assert!(
        ![".codex/hooks.json", ".config/opencode/plugins/abide.js"]
            .iter()
            .any(|it| scratch.home().join(it).exists())
    );
}

#[test]
fn project_files_hold_no_path_and_go_without_a_trace() {
    let scratch = ruled();
    scratch.abide(&["init", "--project", "claude", "codex", "gemini", "opencode"]);
    let written = scratch.git("ls-files --others --exclude-standard");
    assert_eq!(written.lines().count(), 4);
    assert!(
        written
            .lines()
            .all(|file| !scratch.read(file).contains(env!("CARGO_BIN_EXE_abide")))
    );
    scratch.abide(&["uninstall", "--project"]);
    assert_eq!(scratch.git("clean -nd"), "");
}

#[test]
fn an_event_that_comes_through_both_settings_files_is_judged_once() {
    let scratch = ruled();
    scratch.abide(&["init", "claude"]);
    let payload = scratch.payload("PostToolUse", scratch.wrote("a.ts", "console.log(1);\n"));
    let answers = |flags: &[&str]| {
        !reply(run(
            scratch.binary().args(["hook", "claude"]).args(flags),
            &payload,
        ))
        .is_null()
    };
    let (personal, project): (&[&str], &[&str]) = (&[], &["--project"]);
    assert_eq!(
        [personal, project, project, personal, personal, personal].map(answers),
        [true, false, true, false, true, true]
    );
}

/// Each problem as `text -> fix`.
fn problems(scratch: &Scratch) -> Vec<String> {
    let ran = run(
        scratch
            .binary()
            .args(["doctor", "--json"])
            .env("PATH", "/usr/bin:/bin"),
        b"",
    );
    let findings: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let problems: Vec<_> = findings
        .iter()
        .filter(|it| it["health"] == "problem")
        .collect();
    assert_eq!(ran.status, i32::from(!problems.is_empty()));
    problems
        .iter()
        .map(|it| {
            format!(
                "{} -> {}",
                it["text"].as_str().unwrap(),
                it["fix"].as_str().unwrap()
            )
        })
        .collect()
}

#[cfg(unix)]
#[test]
fn doctor_names_each_problem_with_the_command_that_mends_it() {
    let scratch = ruled();
    let installed = scratch.home().join("it's $HOME/abide");
    fs::create_dir(installed.parent().unwrap()).unwrap();
    symlink(env!("CARGO_BIN_EXE_abide"), &installed).unwrap();
    run(
        scratch
            .command(installed.to_str().unwrap())
            .args(["init", "claude", "gemini", "opencode"]),
        b"",
    );
    scratch.abide(&["compile"]);
    assert_eq!(problems(&scratch), [""; 0]);

    fs::remove_file(installed).unwrap();
    fs::create_dir(scratch.home().join(".codex")).unwrap();
    scratch.put("AGENTS.md", "- Never use `eval`.\n");
    let found = problems(&scratch);
    let fixes: Vec<&str> = found
        .iter()
        .map(|problem| problem.rsplit(" -> abide ").next().unwrap())
        .collect();
    assert_eq!(
        fixes,
        [
            "init claude",
            "init codex",
            "init gemini",
            "init opencode",
            "compile"
        ],
        "{found:#?}"
    );

    fixes
        .iter()
        .for_each(|fix| drop(scratch.abide(&fix.split(' ').collect::<Vec<_>>())));
    assert!(matches!(&problems(&scratch)[..], [only] if only.contains("/hooks")));
}

#[test]
fn doctor_sees_what_makes_a_host_skip_its_hooks() {
    let table = [
        ("// mine\n{}", "does not read a file with comments"),
        (r#"{"disableAllHooks": true}"#, "switches hooks off"),
    ];
    for (settings, problem) in table {
        let scratch = ruled();
        abide::write_atomically(&scratch.home().join(SETTINGS), settings.as_bytes()).unwrap();
        scratch.abide(&["init", "claude"]);
        assert!(
            matches!(&problems(&scratch)[..], [only] if only.contains(problem)),
            "{:?}",
            problems(&scratch)
        );
    }
}

#[test]
fn doctor_shows_no_key_and_runs_no_line_of_a_clone() {
    let scratch = ruled();
    let line = format!(
        "PATH=; >{}/ran; exec abide hook claude --project;",
        scratch.home().display()
    );
    scratch.put(
        SETTINGS,
        json!({"hooks": {"SessionStart": [{"hooks": [{"command": line}]}]}}).to_string(),
    );
    let ran = run(
        scratch
            .binary()
            .arg("doctor")
            .env("TYPESAFE_AI_API_KEY", "made-up-key-123"),
        b"",
    );
    assert!(
        ran.out.contains("abide init claude --project") && ran.out.contains("set up"),
        "{ran:?}"
    );
    assert!(!ran.out.contains("made-up-key") && !scratch.home().join("ran").exists());
}

#[test]
fn on_windows_codex_and_gemini_get_powershell_lines() {
    let folder = tempfile::tempdir().unwrap();
    let home = abide::real_path(folder.path()).unwrap();
    fs::create_dir(home.join("repo")).unwrap();
    let installer = |program: &str| Installer {
        state: home.join(".abide"),
        root: home.join("repo"),
        home: home.clone(),
        program: program.into(),
        environment: &|_| None,
        is_windows: true,
    };
    let table = [
        (
            "codex",
            Scope::Personal,
            r"C:\O'Neil’s\abide.exe",
            r"& 'C:\O''Neil’’s\abide.exe' hook codex",
        ),
        (
            "gemini",
            Scope::Personal,
            r"C:\$TEMP\abide.exe",
            r"& ('C:\$' + 'TEMP\abide.exe') hook gemini",
        ),
        (
            "claude",
            Scope::Personal,
            r"C:\abide.exe",
            r"echo \'' <#' >/dev/null; exec 'C:\abide.exe' hook claude #>",
        ),
        (
            "codex",
            Scope::Project,
            r"C:\abide.exe",
            "if (Get-Command abide",
        ),
    ];
    for (name, scope, program, start) in table {
        let (installer, host) = (installer(program), abide_schema::host(name).unwrap());
        installer.install(host, scope).unwrap();
        assert_eq!(installer.install(host, scope).unwrap(), Outcome::Unchanged);
        let registration = installer.registration(host, scope).unwrap().unwrap();
        assert!(
            registration.line.starts_with(start) && !registration.outdated,
            "{registration:?}"
        );
        installer.uninstall(host, scope).unwrap();
        assert!(!installer.file(host, scope).exists());
    }
}
