//! What a release offered is still there, and what it stored opens whole.
//!
//! Under `released/`, `interface.txt` lists its flags, JSON keys and C declarations. The other files are as it wrote
//! them, in mid-turn.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::server::{assert_says, column};

const RUBRIC: &str = ".abide/rubric.json";

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/commands/released/9750d83")
        .join(path)
}

fn copy(from: &Path, to: &Path, adapt: &dyn Fn(String) -> String) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() {
            copy(&source, &target, adapt);
        } else {
            fs::write(target, adapt(fs::read_to_string(source).unwrap())).unwrap();
        }
    }
}

/// Only the folder and the commit that the state names are changed, to be this repository's.
fn upgraded() -> Scratch {
    let scratch = Scratch::new(&[(
        "AGENTS.md",
        &fs::read_to_string(fixture("instructions.txt")).unwrap(),
    )]);
    copy(
        &fixture("project"),
        &scratch.root().join(".abide"),
        &|text| text,
    );
    scratch.git("add .abide/rubric.json .abide/permissions.json");
    scratch.git("commit -qm rules");
    scratch.put("a.ts", "console.log(1);\n");

    let (root, head) = (scratch.root(), scratch.git("rev-parse HEAD"));
    let tree = scratch
        .home()
        .join(".abide/trees")
        .join(abide_core::text::fingerprint(root.to_str().unwrap()));
    let folder = root.parent().unwrap().to_str().unwrap();
    copy(&fixture("tree"), &tree, &|text| {
        text.replace("/tmp/fx", folder)
            .replace("cb1a182fa2898ad0e7a9122e60f4422964ad84e9", head.trim())
    });
    scratch
}

/// What the user is told before `command`.
fn before(scratch: &Scratch, command: &str) -> Value {
    let call =
        json!({"tool_name": "Bash", "tool_use_id": command, "tool_input": {"command": command}});
    scratch.hook("PreToolUse", call)["systemMessage"].take()
}

/// The keys and named values that a schema allows, without those of the definitions that it refers to.
fn names_in(schema: &Value) -> Vec<&str> {
    fn of_entry<'a>((key, value): (&String, &'a Value)) -> Vec<&'a str> {
        match (key.as_str(), value) {
            ("$defs", _) => Vec::new(),
            ("properties", Value::Object(all)) => all
                .keys()
                .map(String::as_str)
                .chain(all.values().flat_map(names_in))
                .collect(),
            ("const", Value::String(name)) => vec![name.as_str()],
            ("enum", Value::Array(all)) => all.iter().filter_map(Value::as_str).collect(),
            _ => names_in(value),
        }
    }
    match schema {
        Value::Object(entries) => entries.iter().flat_map(of_entry).collect(),
        Value::Array(all) => all.iter().flat_map(names_in).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_flag_json_key_and_c_declaration_is_still_there() {
    let read = |path: &str| {
        fs::read_to_string(
            Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("../..")
                .join(path),
        )
        .unwrap()
    };
    let header = read("crates/ffi/include/abide.h");
    let code = header
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with(['/', '*']));
    let header = code.collect::<Vec<_>>().join(" ");
    let scratch = Scratch::new(&[]);
    for line in fs::read_to_string(fixture("interface.txt"))
        .unwrap()
        .lines()
    {
        let (place, listed) = line.split_once(':').unwrap();
        let place: Vec<&str> = place.split([' ', '#']).collect();
        let has_all = |present: Vec<&str>| {
            listed
                .split_whitespace()
                .all(|name| present.contains(&name))
        };
        let is_kept = match place[..] {
            ["command", ref command @ ..] => {
                let help = scratch.abide(&[&["help"], command].concat());
                help.status == 0 && has_all(help.out.split([' ', ',', '\n', '[']).collect())
            }
            ["json", file, pointer] => {
                let schema: Value =
                    serde_json::from_str(&read(&format!("schemas/{file}"))).unwrap();
                schema
                    .pointer(pointer)
                    .is_some_and(|it| has_all(names_in(it)))
            }
            _ => header.contains(listed.trim()),
        };
        assert!(is_kept, "{line}");
    }
}

#[test]
fn a_turn_goes_on_with_its_rules_lifts_and_strikes() {
    let scratch = upgraded();
    assert_says(&before(&scratch, "python a.py"), "abide allow no-python");
    assert!(
        !before(&scratch, "python3 a.py")
            .to_string()
            .contains("no-python")
    );
    assert_eq!(scratch.edit("b.ts", "eval(a);\n"), Value::Null);
    let stop = scratch.stop();
    assert_says(&stop["reason"], "a.ts:1");
    assert_says(&stop["reason"], "Try 2/3");
}

#[test]
fn trust_and_the_log_hold() {
    let scratch = upgraded();
    scratch.prompt("Go on.");
    assert_says(&before(&scratch, "make lint"), "allowed by allow_commands");
    let report = scratch.abide(&["report"]);
    assert!(
        report.out.contains("no-console-log") && report.err.is_empty(),
        "{report:?}"
    );
}

#[test]
fn a_rubric_of_version_2_is_left_alone_until_its_instructions_change_and_then_loses_nothing() {
    let scratch = upgraded();
    let old: Value = serde_json::from_str(&scratch.read(RUBRIC)).unwrap();
    let statuses = [
        &["compile", "--check"][..],
        &["compile"],
        &["rubric", "validate"],
    ]
    .map(|it| scratch.abide(it).status);
    assert_eq!(
        (statuses, scratch.git("diff --stat")),
        ([0; 3], String::new())
    );

    scratch.put(
        "AGENTS.md",
        format!("Some words first.\n\n{}", scratch.read("AGENTS.md")),
    );
    scratch.abide(&["compile"]);

    let new = scratch.rubric();
    assert!(old["version"] == 2 && scratch.read(RUBRIC).contains(r#""version": 4"#));
    for field in ["id", "text", "exclude", "enforce", "fix", "examples"] {
        assert_eq!(
            column(&new["rules"], field),
            column(&old["rules"], field),
            "{field}"
        );
    }
    // What version 2 took from the English of a quote is in fields.
    let rule = |id: &str| {
        new["rules"]
            .as_array()
            .unwrap()
            .iter()
            .find(|rule| rule["id"] == id)
            .unwrap()
    };
    assert_eq!(rule("no-python")["check"]["spares"], json!(["python3"]));
    assert_eq!(
        rule("no-dev-server")["asked"],
        json!(["start the dev server"])
    );
    assert_eq!(rule("run-pytest")["check"]["partial"], true);
    assert_eq!(rule("run-vale-docs-before-commit")["check"]["prose"], true);
}
