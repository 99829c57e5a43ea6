//! What holds for every host: it is found, installed, examined and removed.

use std::fs;

use abide_schema::{Form, HOSTS};
use serde_json::Value;

use crate::scratch::{NO_LOG, Ran, Scratch, run};

const OLD_PLUGIN: &str = "// Written by `abide init`, removed by `abide uninstall`.\nexport const Abide = async () => ({});\n";

fn ruled() -> Scratch {
    Scratch::new(&[("AGENTS.md", NO_LOG)])
}

/// Runs the binary where only the hosts of [`put_program`] are installed.
fn abide(scratch: &Scratch, arguments: &[&str]) -> Ran {
    let path = format!("{}:/usr/bin:/bin", scratch.root().join("bin").display());
    run(scratch.binary().args(arguments).env("PATH", path), b"")
}

fn put_program(scratch: &Scratch, name: &str, version: &str) {
    scratch.put("script", format!("#!/bin/sh\necho '{version}'\n"));
    // A file that this process wrote may still be open in a child of another test, and so not run.
    let mut install = scratch.command("install");
    run(install.args(["-D", "script", &format!("bin/{name}")]), b"");
}

fn findings(scratch: &Scratch, subject: &str) -> Vec<(String, String)> {
    let all: Vec<Value> = serde_json::from_str(&abide(scratch, &["doctor", "--json"]).out).unwrap();
    let text = |it: &Value, key: &str| it[key].as_str().unwrap().to_owned();
    let own = all.iter().filter(|it| it["subject"] == subject);
    own.map(|it| (text(it, "health"), text(it, "text")))
        .collect()
}

#[test]
fn each_host_is_found_by_its_program_and_leaves_nothing_behind() {
    for host in HOSTS {
        let scratch = ruled();
        put_program(&scratch, host.program(), "0");
        let out = abide(&scratch, &["init"]).out;
        assert!(out.starts_with(host.title()), "{out}");
        assert_eq!(out.matches(": installed in").count(), 1, "{out}");
        let passed = ("good".into(), "self-test passed".into());
        assert!(findings(&scratch, host.name()).contains(&passed), "{out}");

        abide(&scratch, &["uninstall"]);
        let left = fs::read_dir(scratch.home()).unwrap();
        let left: Vec<_> = left.map(|it| it.unwrap().file_name()).collect();
        assert_eq!(left, [".abide"], "{}", host.name());
    }
}

#[test]
fn a_hosts_folder_is_found_and_outlasts_uninstall() {
    let scratch = ruled();
    let folder = scratch.home().join(".pi/agent");
    fs::create_dir_all(&folder).unwrap();
    assert!(abide(&scratch, &["init"]).out.starts_with("Pi: installed"));
    abide(&scratch, &["uninstall"]);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn a_folder_that_many_tools_share_is_no_sign_of_a_host() {
    let scratch = ruled();
    scratch.put(".github/workflows/ci.yml", "");
    scratch.put(".kilo/kilo.json", "{}");
    let out = abide(&scratch, &["init", "--project"]).out;
    assert_eq!(out.matches(": installed in").count(), 1, "{out}");
    let plugin = scratch.read(".kilo/plugins/abide.js");
    assert!(plugin.contains(r#"const HOST = "kilo";"#));
}

#[test]
fn only_a_projects_hooks_come_with_word_of_when_they_are_skipped() {
    let scratch = ruled();
    for (host, condition) in [
        ("copilot", "trusted"),
        ("pi", "--approve"),
        ("qwen", "subfolder"),
    ] {
        let says = |words: &[&str]| abide(&scratch, words).out.contains(condition);
        assert!(says(&["init", host, "--project"]), "{host}");
        assert!(!says(&["init", host]), "{host}");
    }
}

#[test]
fn doctor_says_where_a_projects_line_seeks_the_binary() {
    let scratch = ruled();
    abide(&scratch, &["init", "cursor", "--project"]);
    let report = abide(&scratch, &["doctor"]).out;
    assert!(
        report.contains("self-test passed") || report.contains("seeks `abide` only on the PATH"),
        "{report}"
    );
}

#[test]
fn where_abide_is_missing_a_plugin_says_what_a_hook_line_says() {
    let scratch = ruled();
    abide(&scratch, &["init", "--project", "claude"]);
    let line = scratch.read(".claude/settings.json");
    for host in HOSTS {
        let Form::Plugin(source) = host.settings().form else {
            continue;
        };
        let (_, rest) = source.split_once("const MISSING =").unwrap();
        let sentences = rest.split(';').next().unwrap().split('"');
        let advice: String = sentences.skip(1).step_by(2).collect();
        assert!(
            advice.contains("cargo") && line.contains(&advice),
            "{advice}"
        );
    }
}

#[test]
fn a_file_of_the_same_name_that_abide_did_not_write_stays() {
    let plugins = HOSTS
        .iter()
        .filter(|it| matches!(it.settings().form, Form::Plugin(_)));
    for host in plugins {
        let (scratch, file) = (ruled(), host.settings().file);
        scratch.put(file, "// mine\n");
        let ran = abide(&scratch, &["init", "--project", host.name()]);
        assert!(ran.status != 0 && ran.err.contains(file), "{ran:?}");
        abide(&scratch, &["uninstall", "--project"]);
        assert_eq!(scratch.read(file), "// mine\n");
    }
}

#[test]
fn doctor_notes_only_a_version_that_has_not_been_seen() {
    let seen = abide_schema::host("opencode").unwrap().support().versions[1];
    let table = [
        (format!("opencode v{seen}"), None),
        (format!("{seen} (Some Agent)"), None),
        ("no number here".into(), None),
        ("opencode v31.0.1.".into(), Some("version 31.0.1 has")),
        (format!("{seen}-beta.2"), Some("-beta.2 has")),
    ];
    for (printed, expected) in table {
        let scratch = ruled();
        put_program(&scratch, "opencode", &printed);
        let found = findings(&scratch, "opencode");
        let line = found.iter().find(|(_, text)| text.starts_with("version"));
        assert_eq!(line.is_some(), expected.is_some(), "{printed}");
        if let Some(((health, text), expected)) = line.zip(expected) {
            assert!(health == "note" && text.contains(expected), "{text}");
        }
    }
}

#[test]
fn doctor_reports_the_plugin_that_opencode_2_cannot_load() {
    let scratch = ruled();
    put_program(&scratch, "opencode", "opencode v2.2.5");
    let file = scratch.home().join(".config/opencode/plugins/abide.js");
    abide::write_atomically(&file, OLD_PLUGIN.as_bytes()).unwrap();
    let is_well = || {
        let found = findings(&scratch, "opencode");
        found.iter().all(|(health, _)| health != "problem")
    };
    assert!(!is_well());
    abide(&scratch, &["init"]);
    assert!(is_well());
}

#[test]
fn the_hosts_own_files_hold_rules_but_their_workflows_do_not() {
    let files = [
        (".pi/APPEND_SYSTEM.md", true),
        (".kilo/rules/a.md", true),
        (".cline/rules/a.md", true),
        (".clinerules/a.md", true),
        ("web/.clinerules", true),
        (".clinerules/workflows/release.md", false),
        (".clinerules/skills/a/SKILL.md", false),
    ];
    let scratch = Scratch::new(&[]);
    for (place, (file, _)) in files.iter().enumerate() {
        scratch.put(file, format!("- Never call `banned{place}()`.\n"));
    }
    let out = abide(&scratch, &["explain"]).out;
    for (place, (file, holds)) in files.into_iter().enumerate() {
        assert_eq!(
            out.contains(&format!("banned{place}")),
            holds,
            "{file}: {out}"
        );
    }
}
