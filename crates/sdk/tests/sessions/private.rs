//! Abide's own state holds no copy of a secret file.

use std::path::Path;
use std::rc::Rc;

use abide::Effect::Repair;
use serde_json::json;

use crate::stage::{LOGGING, NO_LOG, Stage};

fn holds(folder: &Path, words: &str) -> bool {
    folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .any(|path| match std::fs::read_to_string(&path) {
            Ok(text) => text.contains(words),
            Err(_) => holds(&path, words),
        })
}

#[test]
fn a_secret_file_is_judged_but_never_copied() {
    let stage = Stage::with_rules(&[json!({"check": {"type": "text", "pattern": "LIVE"}})]);
    stage.put(".env", "A=hidden-1\n");
    stage.put("deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\nhidden-2\n");
    stage.put("notes.txt", "ordinary\n");
    stage.prompt("Go.");
    stage.write(".env", "A=hidden-3\n");
    stage.write(".env.local", "LIVE=hidden-4\n").is(Repair);
    stage.stop().is(Repair).tells_agent(".env.local");
    assert!(holds(&stage.home(), "ordinary") && !holds(&stage.home(), "hidden-"));
}

#[test]
fn nothing_is_copied_in_a_home_directory() {
    for keep_git in [true, false] {
        let mut stage = Stage::new(&[("AGENTS.md", NO_LOG)]);
        if !keep_git {
            std::fs::remove_dir_all(stage.root().join(".git")).unwrap();
        }
        let home = stage.root();
        stage.setup = Some(Rc::new(move |builder| builder.home(&home)));
        stage.put(".config/tool/login", "hidden\n");
        stage.put("Documents/bank.txt", "hidden\n");
        stage.prompt("Go.");
        stage.doing("make", || {
            (
                stage.put(".cache/a.ts", LOGGING),
                stage.put("b.ts", LOGGING),
            )
        });
        let told = stage
            .stop()
            .is(Repair)
            .tells_agent("b.ts")
            .0
            .to_agent
            .unwrap();
        assert!(!told.contains(".cache") && !holds(&stage.home(), "hidden"));
    }
}

#[test]
fn a_key_file_is_known_by_its_text() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG)]);
    let key = "-----BEGIN PRIVATE KEY-----hidden";
    stage.put("bundle", &format!("\n-----BEGIN CERTIFICATE-----\n{key}\n"));
    stage.put("shop-1a.json", &format!(r#"{{"private_key": "{key}"}}"#));
    stage.prompt("Go.");
    assert!(!holds(&stage.home(), "hidden"));
}

#[cfg(unix)]
#[test]
fn an_instruction_file_that_links_to_a_secret_one_is_not_read() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG), (".env", "A=hidden\n")]);
    std::os::unix::fs::symlink(".env", stage.root().join("CLAUDE.md")).unwrap();
    let asked = stage.requests().concat();
    assert!(asked.contains("console.log") && !asked.contains("A=hidden"));
    stage.start().tells_user("file of secrets");
}
