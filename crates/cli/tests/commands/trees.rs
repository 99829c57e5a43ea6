//! Whose change it is, and by whose rules, where a session meets several repositories or another host.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Scratch, reply, run};

const NO_EVAL: &str = "- Never use `eval`.\n- Never run `git tag`.\n";
const GIT: &str =
    "git -c user.name=t -c user.email=t@example.invalid -c protocol.file.allow=always";

/// A session in a folder, relative to the scratch repository.
struct Session<'a> {
    scratch: &'a Scratch,
    host: &'static str,
    start: PathBuf,
    cwd: PathBuf,
}

impl<'a> Session<'a> {
    fn start(scratch: &'a Scratch, host: &'static str, folder: &str, prompt: &str) -> Self {
        let start = scratch.root().join(folder).canonicalize().unwrap();
        let session = Self {
            scratch,
            host,
            cwd: start.clone(),
            start,
        };
        session.hook("UserPromptSubmit", json!({"prompt": prompt}));
        session
    }

    /// The reply as text; `null` for none.
    fn hook(&self, event: &str, mut fields: Value) -> String {
        (fields["cwd"], fields["session_id"]) = (json!(self.cwd), json!(self.host));
        let mut binary = self.scratch.binary();
        binary
            .args(["hook", self.host])
            .env("CLAUDE_PROJECT_DIR", &self.start);
        reply(run(&mut binary, &self.scratch.payload(event, fields))).to_string()
    }

    fn call(&self, tool: &str, input: Value, work: impl FnOnce()) -> String {
        let fields =
            json!({"tool_name": tool, "tool_use_id": input.to_string(), "tool_input": input});
        let before = self.hook("PreToolUse", fields.clone());
        if before.contains("\"deny\"") {
            return before;
        }
        work();
        self.hook("PostToolUse", fields)
    }

    fn shell(&self, line: &str) -> String {
        self.call("Bash", json!({"command": line}), || {
            sh(
                self.scratch,
                &format!("cd '{}' && {line}", self.cwd.display()),
            )
        })
    }

    fn write(&self, path: &str, text: &str) -> String {
        let file = self.cwd.join(path);
        self.call("Write", json!({"file_path": file, "content": text}), || {
            std::fs::write(&file, text).unwrap()
        })
    }

    fn stop(&self) -> String {
        self.hook("Stop", json!({}))
    }
}

fn sh(scratch: &Scratch, line: &str) {
    let ran = run(
        scratch
            .command("sh")
            .args(["-ec", &line.replace("git ", &format!("{GIT} "))]),
        b"",
    );
    assert_eq!(ran.status, 0, "{line}: {ran:?}");
}

fn repository(scratch: &Scratch, folder: &str, rules: Option<&str>) {
    scratch.put(
        &format!(
            "{folder}/{}",
            if rules.is_some() {
                "AGENTS.md"
            } else {
                "README"
            }
        ),
        rules.unwrap_or(""),
    );
    sh(
        scratch,
        &format!("cd {folder}; git init -q -b main; git add -A; git commit -qm start"),
    );
}

#[track_caller]
fn assert_names(reply: &str, named: &[&str], unnamed: &[&str]) {
    assert!(
        named.iter().all(|it| reply.contains(it)) && !unnamed.iter().any(|it| reply.contains(it)),
        "{reply}"
    );
}

#[test]
fn sessions_of_two_hosts_in_one_tree_each_answer_for_their_own() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let [claude, codex] =
        ["claude", "codex"].map(|host| Session::start(&scratch, host, ".", "Go."));
    let patch = "*** Begin Patch\n*** Add File: patched.ts\n+console.log(1);\n*** End Patch";
    claude.call("Bash", json!({"command": "make"}), || {
        codex.call("apply_patch", json!({"command": patch}), || {
            scratch.put("patched.ts", "console.log(1);\n")
        });
        scratch.put("made.ts", "console.log(2);\n");
    });
    assert_names(&claude.stop(), &["block", "made.ts"], &["patched.ts"]);
    assert_names(&codex.stop(), &["block", "patched.ts"], &["made.ts"]);
}

#[test]
fn a_malformed_patch_is_logged_and_caught_at_the_end_of_the_turn() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), (".abide/.keep", "")]);
    let codex = Session::start(&scratch, "codex", ".", "Go.");
    let answer = codex.call("apply_patch", json!({"command": "*** Add"}), || {
        scratch.put("a.ts", "console.log(1);\n")
    });
    assert_eq!(answer, "null");
    assert_names(
        &scratch.read(".abide/events.jsonl"),
        &["\"skip\"", "a patch cannot be read"],
        &[],
    );
    assert_names(&codex.stop(), &["block", "a.ts:1"], &[]);
}

#[test]
fn a_session_in_a_subfolder_keeps_the_roots_rules() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG), ("sub/.keep", "")]);
    let session = Session::start(&scratch, "claude", "sub", "Go.");
    session.shell("echo 'console.log(1)' > ../up.ts");
    assert_names(&session.stop(), &["block", "up.ts:1"], &[]);
}

#[test]
fn in_a_submodule_both_sets_of_rules_hold_and_an_update_is_clear() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    repository(&scratch, "../upstream", Some(NO_EVAL));
    sh(
        &scratch,
        "git submodule -q add ../upstream lib; git commit -qm lib",
    );
    sh(
        &scratch,
        "cd ../upstream; echo 'console.log(eval(0))' > theirs.ts; git add -A; git commit -qm more",
    );
    scratch.put("lib/users.ts", "console.log(eval(1));\n");

    let mut session = Session::start(&scratch, "claude", ".", "Go.");
    session.shell("git submodule -q update --remote");
    assert!(scratch.root().join("lib/theirs.ts").exists());
    assert_eq!(session.stop(), "null");

    session.cwd.push("lib");
    session.shell("echo 'console.log(eval(2))' > own.ts");
    assert_names(
        &session.stop(),
        &["block", "lib/own.ts:1", "Never use `eval`"],
        &["theirs.ts", "users.ts"],
    );
}

#[test]
fn above_several_repositories_each_has_its_own_rules() {
    let scratch = Scratch::new(&[]);
    repository(&scratch, "../all/one", Some(NO_LOG));
    repository(&scratch, "../all/two", Some(NO_EVAL));
    scratch.put(
        "../all/write.sh",
        "echo 'console.log(eval(2))' > two/made.ts\n",
    );
    let session = Session::start(&scratch, "claude", "../all", "Go.");

    assert_names(
        &session.write("one/a.ts", "console.log(eval(1));\n"),
        &["block", "use the logger"],
        &["Never use `eval`"],
    );
    assert_eq!(session.write("one/a.ts", "eval(1);\n"), "null");
    assert_eq!(session.shell("cd one && git tag v1"), "null");
    assert_names(&session.shell("git -C two tag v1"), &["deny"], &[]);
    session.shell("sh write.sh");
    assert_names(
        &session.stop(),
        &["block", "made.ts:1", "all/two"],
        &["use the logger", "a.ts"],
    );
}

#[test]
fn the_rules_of_a_folder_above_hold_once_and_know_what_git_brought() {
    let scratch = Scratch::new(&[]);
    repository(&scratch, "../all/one", Some(NO_EVAL));
    sh(
        &scratch,
        "cd ../all/one; git switch -qc side; echo 'console.log(0)' > side.ts; git add -A; git commit -qm s; git switch -q main",
    );
    scratch.put("../home/.claude/CLAUDE.md", NO_LOG);
    let session = Session::start(&scratch, "claude", "../all", "Go.");
    session.shell("cd one && git merge -q side && echo 'console.log(1)' > own.ts");
    let reply = session.stop();
    assert_names(&reply, &["one/own.ts:1"], &["side.ts"]);
    assert_eq!(reply.matches("use the logger").count(), 1);
}

#[test]
fn a_worktree_that_is_made_in_mid_turn_is_judged_once_and_on_its_own_branch() {
    for folder in ["inner", "../outer"] {
        let scratch = Scratch::new(&[(
            "AGENTS.md",
            &format!("{NO_LOG}- Never commit directly to `main`.\n"),
        )]);
        scratch.git("branch -m main");
        let mut session = Session::start(&scratch, "claude", ".", "Go.");
        session.shell(&format!("git worktree add -q -b feature {folder}"));
        assert_eq!(
            session
                .write(&format!("{folder}/a.ts"), "console.log(1);\n")
                .matches("use the logger")
                .count(),
            1
        );
        assert_eq!(
            session.shell(&format!("cd {folder} && git add -A && git commit -qm work")),
            "null"
        );
        assert_names(
            &session.shell("git commit --allow-empty -m work"),
            &["deny"],
            &[],
        );
        session.cwd.push(folder);
        assert_eq!(
            session.stop().matches("use the logger").count(),
            1,
            "{folder}"
        );
    }
}

#[test]
fn a_worktree_that_is_gone_does_not_double_the_strikes() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let session = Session::start(&scratch, "claude", ".", "Go.");
    session.shell("git worktree add -q inner");
    session.shell("cd inner && git status");
    session.shell("git worktree remove inner");
    session.write("a.ts", "console.log(1);\n");
    assert_names(&session.stop(), &["Try 1/3"], &["Try 2/3"]);
}

#[test]
fn the_users_word_reaches_the_repository_that_has_the_rule() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    repository(&scratch, "../other", Some(NO_EVAL));
    let session = Session::start(
        &scratch,
        "claude",
        ".",
        "Run `git tag v1` in the other repository.",
    );
    assert_eq!(session.shell("cd ../other && git tag v1"), "null");
    assert_names(&session.shell("cd ../other && git tag v2"), &["deny"], &[]);
}
