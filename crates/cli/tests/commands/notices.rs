//! The user hears, once, whenever checks are off or cut short.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Scratch, reply, run};
use crate::server::assert_says;

const LOGGING: &str = "console.log(1);\n";

/// A session whose hooks all get the same variables.
struct Hooks<'a>(&'a Scratch, Vec<(&'a str, String)>);

impl Hooks<'_> {
    fn send(&self, event: &str, fields: Value) -> Value {
        let mut hook = self.0.binary();
        hook.args(["hook", "claude"]).envs(self.1.clone());
        reply(run(&mut hook, &self.0.payload(event, fields)))
    }

    fn prompt(&self) -> Value {
        self.send("UserPromptSubmit", json!({"prompt": "Go."}))
    }

    fn stop(&self) -> Value {
        self.send("Stop", json!({}))
    }

    fn command(&self, effect: impl FnOnce()) {
        let call =
            json!({"tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "make"}});
        self.send("PreToolUse", call.clone());
        std::thread::sleep(std::time::Duration::from_millis(12));
        effect();
        std::thread::sleep(std::time::Duration::from_millis(12));
        self.send("PostToolUse", call);
    }

    /// What `doctor` finds, which must be a problem.
    fn doctor(&self) -> String {
        let ran = run(self.0.binary().arg("doctor").envs(self.1.clone()), b"");
        assert_ne!(ran.status, 0, "{ran:?}");
        ran.out
    }
}

/// From now on, git runs `script` first when it is called with `word`.
fn git_that(scratch: &Scratch, word: &str, script: &str) -> Vec<(&'static str, String)> {
    let (git, path) = (scratch.home().join("git"), std::env::var("PATH").unwrap());
    let text = format!(
        "#!/bin/sh\nPATH='{path}'\ncase \"$*\" in *{word}*) {script};; esac\nexec git \"$@\"\n"
    );
    fs::write(&git, text).unwrap();
    fs::set_permissions(git, fs::Permissions::from_mode(0o755)).unwrap();
    vec![("PATH", format!("{}:{path}", scratch.home().display()))]
}

#[test]
fn a_repository_that_git_refuses_keeps_its_rules_and_names_the_mend() {
    let scratch = Scratch::new(&[("src/AGENTS.md", NO_LOG), (".gitignore", "out/\n")]);
    let hooks = Hooks(
        &scratch,
        vec![("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1".into())],
    );
    assert_says(
        &hooks.prompt()["systemMessage"],
        "git config --global --add safe.directory",
    );
    assert_eq!(
        hooks.send("PostToolUse", scratch.wrote("src/out/a.ts", LOGGING)),
        Value::Null
    );
    assert_eq!([hooks.stop(), hooks.prompt()], [Value::Null, Value::Null]);
    assert_eq!(
        hooks.send("PostToolUse", scratch.wrote("src/a.ts", LOGGING))["decision"],
        "block"
    );
    assert!(hooks.doctor().contains("safe.directory"));
}

#[test]
fn an_index_that_breaks_in_mid_turn_is_told_of_at_the_stop() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let hooks = Hooks(&scratch, Vec::new());
    hooks.prompt();
    scratch.put(".git/index", "torn");
    assert_says(&hooks.stop()["systemMessage"], "run `git status`");
    assert_eq!(hooks.stop(), Value::Null);
}

#[test]
fn a_state_folder_that_takes_nothing_is_told_of_at_the_stop() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    fs::write(scratch.home().join(".abide"), "").unwrap();
    let hooks = Hooks(&scratch, Vec::new());
    assert_eq!(hooks.prompt(), Value::Null);
    assert_says(&hooks.stop()["systemMessage"], "ABIDE_HOME");
    assert!(hooks.doctor().contains("ABIDE_HOME"));
}

#[test]
fn a_git_that_hangs_takes_no_verdict_with_it_and_gets_nobody_blamed() {
    for word in ["status", "--all"] {
        let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
        let hooks = Hooks(&scratch, Vec::new());
        hooks.prompt();
        hooks.command(|| scratch.put("pulled.ts", "console.log(2);\n"));
        hooks.send("PostToolUse", scratch.wrote("typed.ts", LOGGING));
        let mut variables = git_that(&scratch, word, "exec sleep 60");
        variables.push(("ABIDE_TURN_CHECK_TIMEOUT_MS", "1500".into()));
        let stop = Hooks(&scratch, variables).stop();
        assert_says(&stop["reason"], "typed.ts:1");
        assert_says(&stop["systemMessage"], "ABIDE_TURN_CHECK_TIMEOUT_MS");
        assert!(!stop["reason"].to_string().contains("pulled.ts"), "{stop}");
    }
}

#[test]
fn files_that_there_was_no_time_for_are_counted() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let hooks = Hooks(&scratch, Vec::new());
    hooks.prompt();
    hooks.send("PostToolUse", scratch.wrote("a.ts", LOGGING));
    let hurried = Hooks(&scratch, vec![("ABIDE_TURN_CHECK_TIMEOUT_MS", "0".into())]);
    assert_says(&hurried.stop()["systemMessage"], "1 file, such as a.ts");
}

#[test]
fn a_stop_that_is_given_up_says_so_once_and_the_next_one_has_its_work() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let hooks = Hooks(&scratch, Vec::new());
    hooks.prompt();
    hooks.command(|| scratch.put("a.ts", LOGGING));

    // A subagent's stop shows the watch a payload, and leaves the main agent's work unjudged.
    let give_up = || {
        let environment = abide::Environment::new(|_| None).home(scratch.home());
        let hook = abide::Hook::new("claude", scratch.root(), environment).unwrap();
        let (watch, mut said) = (hook.watch(), None);
        hook.answer_blocking(scratch.payload("Stop", json!({"agent_id": "a", "agent_type": "a"})));
        watch.give_up("timeout", "it took too long", |reply| said = Some(reply));
        said
    };
    assert!(
        give_up()
            .unwrap()
            .contains("This turn was not checked: it took too long")
    );
    assert_eq!(give_up(), None);
    hooks.prompt();
    assert_eq!(hooks.stop()["decision"], "block");
}

#[test]
fn a_session_that_starts_with_the_rules_lifted_says_so() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let off = Hooks(&scratch, vec![("ABIDE_OFF", "1".into())]);
    assert_says(
        &off.send("SessionStart", json!({}))["systemMessage"],
        "ABIDE_OFF",
    );
    scratch.abide(&["pause"]);
    assert_says(
        &scratch.hook("SessionStart", json!({}))["systemMessage"],
        "abide resume",
    );
}

#[test]
fn a_stop_asks_git_no_more_often_for_many_files_than_for_few() {
    let calls = [25, 100].map(|files| {
        let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
        let hooks = Hooks(&scratch, Vec::new());
        hooks.prompt();
        hooks.command(|| (0..files).for_each(|n| scratch.put(&format!("p{n}/a.ts"), LOGGING)));
        let counting = git_that(&scratch, "?", "echo >> \"$HOME/calls\"");
        assert_eq!(Hooks(&scratch, counting).stop()["decision"], "block");
        fs::read(scratch.home().join("calls")).unwrap().len()
    });
    assert_eq!(calls[0], calls[1]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_text_is_named_as_unchecked() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), (".abide/.keep", "")]);
    let hooks = Hooks(&scratch, Vec::new());
    hooks.prompt();
    let file = scratch
        .root()
        .join(std::ffi::OsStr::from_bytes(b"men\xfc.ts"));
    hooks.command(|| fs::write(file, LOGGING).unwrap());
    hooks.stop();
    assert!(
        scratch
            .read(".abide/events.jsonl")
            .contains("men\u{fffd}.ts")
    );
    scratch.git("add -A");
    for arguments in [&["check", "--json"][..], &["check", "--json", "--staged"]] {
        assert!(
            scratch.abide(arguments).out.contains("not UTF-8"),
            "{arguments:?}"
        );
    }
}
