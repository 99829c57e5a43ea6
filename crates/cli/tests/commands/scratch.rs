//! A scratch repository and home, and the binary run in them with a clean environment.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

pub const NO_LOG: &str = "# Rules\n\n- Never use `console.log`; use the logger.\n";

pub struct Scratch(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Scratch {
    /// A repository with these files committed.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Self::without_git(files);
        [
            "init -q -b work",
            "add -A",
            "commit -q --allow-empty -m start",
        ]
        .iter()
        .for_each(|line| drop(scratch.git(line)));
        scratch
    }

    pub fn without_git(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        [scratch.root(), scratch.home()]
            .iter()
            .for_each(|folder| fs::create_dir(folder).unwrap());
        files
            .iter()
            .for_each(|(path, text)| scratch.put(path, text));
        scratch
    }

    pub fn root(&self) -> PathBuf {
        abide::real_path(self.0.path()).unwrap().join("repo")
    }

    pub fn home(&self) -> PathBuf {
        self.root().with_file_name("home")
    }

    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    /// The stored rubric, with its rules in the order of their sentences.
    pub fn rubric(&self) -> Value {
        json!(
            abide::Rubric::parse(&self.read(".abide/rubric.json"))
                .unwrap()
                .0
        )
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        command
            .env("HOME", self.home())
            .env("USERPROFILE", self.home())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn git(&self, line: &str) -> String {
        let mut git = self.command("git");
        let ran = run(
            git.args(["-c", "user.name=t", "-c", "user.email=t@example.invalid"])
                .args(line.split(' ')),
            b"",
        );
        assert_eq!(ran.status, 0, "git {line}: {}", ran.err);
        ran.out
    }

    pub fn binary(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_abide"))
    }

    pub fn abide(&self, arguments: &[&str]) -> Ran {
        run(self.binary().args(arguments), b"")
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> Vec<u8> {
        for (key, value) in [
            ("session_id", json!("s")),
            ("cwd", json!(self.root())),
            ("hook_event_name", json!(event)),
        ] {
            fields.as_object_mut().unwrap().entry(key).or_insert(value);
        }
        fields.to_string().into_bytes()
    }

    /// Claude Code's hook, which must exit 0 and print JSON or nothing.
    pub fn hook(&self, event: &str, fields: Value) -> Value {
        reply(run(
            self.binary().args(["hook", "claude"]),
            &self.payload(event, fields),
        ))
    }

    /// The fields of an edit that has created `path`.
    pub fn wrote(&self, path: &str, content: &str) -> Value {
        self.put(path, content);
        let input = json!({"file_path": self.root().join(path), "content": content});
        json!({"tool_name": "Write", "tool_use_id": path, "tool_input": input, "tool_response": {"type": "create"}})
    }
}

#[track_caller]
pub fn reply(ran: Ran) -> Value {
    assert_eq!(ran.status, 0, "{ran:?}");
    if ran.out.is_empty() {
        Value::Null
    } else {
        serde_json::from_str(&ran.out).unwrap()
    }
}

pub fn run(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap_or(-1),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}
