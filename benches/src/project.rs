//! A scratch repository and home, with Abide installed, and Claude Code's payloads for work in it.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::Bench;
use crate::history::git;
use crate::race::{Case, Job};
use crate::workload::{self, ANCHOR};

/// The file of 500 lines that edits change.
pub const EDITED: &str = "src/orders.ts";

pub struct Project<'a> {
    bench: &'a Bench,
    pub root: PathBuf,
    home: PathBuf,
    /// Makes each session, call and edit a new one.
    serial: Cell<usize>,
    session: Cell<usize>,
    _scratch: tempfile::TempDir,
}

impl<'a> Project<'a> {
    /// An empty repository.
    pub fn new(bench: &'a Bench) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let base = scratch.path().canonicalize()?;
        let (root, home) = (base.join("repo"), base.join("home"));
        [&root, &home].into_iter().try_for_each(fs::create_dir)?;
        let project = Self {
            bench,
            root,
            home,
            serial: Cell::new(0),
            session: Cell::new(0),
            _scratch: scratch,
        };
        project.git("init -q -b work").run()?;
        Ok(project)
    }

    /// A checkout of the repository at `source`, with Abide installed.
    pub fn clone_of(bench: &'a Bench, source: &Path) -> Result<Self> {
        let project = Self::new(bench)?;
        project.abide("init claude").run()?;
        let objects = git(
            source,
            &[
                "rev-parse",
                "--path-format=absolute",
                "--git-path",
                "objects",
            ],
        )?;
        project.put(".git/objects/info/alternates", &objects)?;
        let _ = fs::copy(
            Path::new(objects.trim()).with_file_name("shallow"),
            project.root.join(".git/shallow"),
        );
        let head = git(source, &["rev-parse", "HEAD"])?;
        project.git(&format!("reset -q --hard {head}")).run()?;
        Ok(project)
    }

    /// Dates the last commit's files back, since git rereads each one that is as new as its index.
    pub fn settle_index(&self) -> Result<()> {
        let listing = [
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-commit-id",
            "HEAD",
        ];
        for path in git(&self.root, &listing)?.split_terminator('\0') {
            if let Ok(file) = File::options().write(true).open(self.root.join(path)) {
                file.set_modified(SystemTime::now() - Duration::from_secs(5))?;
            }
        }
        self.git("status").run().map(drop)
    }

    /// A repository in which these rules are in force and a turn has begun.
    pub fn with_rules(bench: &'a Bench, rules: &[Value]) -> Result<Self> {
        let project = Self::new(bench)?;
        project.abide("init claude").run()?;
        let rubric = json!({"version": 2, "manual": true, "sources": [{"path": "AGENTS.md"}], "rules": rules});
        let sentences = rules
            .iter()
            .filter_map(|rule| rule["text"].as_str())
            .map(|text| format!("- {text}\n"));
        project.put(".abide/rubric.json", &rubric.to_string())?;
        project.put("AGENTS.md", &String::from_iter(sentences))?;
        project.put(EDITED, &workload::source(500))?;
        project.abide("rubric validate").run()?;
        project.commit()?;
        project.prompt().run()?;
        Ok(project)
    }

    pub fn put(&self, path: &str, text: &str) -> Result<()> {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        Ok(fs::write(path, text)?)
    }

    pub fn commit(&self) -> Result<()> {
        self.git("add -A").run()?;
        self.git("-c user.name=b -c user.email=b@example.invalid -c gc.auto=0 commit -q --allow-empty -m work")
            .run()
            .map(drop)
    }

    pub fn job<'j>(&self, program: &str, arguments: &str) -> Job<'j> {
        let words = std::iter::once(program)
            .chain(arguments.split_whitespace())
            .map(String::from)
            .collect();
        Job::new(words, self.root.clone(), self.home.clone())
    }

    /// Git by its full path, so that no search of `PATH` pads the floor.
    pub fn git<'j>(&self, arguments: &str) -> Job<'j> {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let git = std::env::split_paths(&folders)
            .map(|folder| folder.join("git"))
            .find(|git| git.is_file());
        self.job(&git.unwrap_or("git".into()).to_string_lossy(), arguments)
    }

    /// The least that a native program costs.
    pub fn floor(&self) -> Case<'_> {
        Case::new("`git --version`", || Ok(self.git("--version")))
    }

    pub fn abide<'j>(&self, arguments: &str) -> Job<'j> {
        self.job(&self.bench.abide.to_string_lossy(), arguments)
    }

    pub fn serial(&self) -> usize {
        self.serial.replace(self.serial.get() + 1)
    }

    pub fn new_session(&self) {
        self.session.set(self.serial() + 1);
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> String {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = format!("session-{}", self.session.get()).into();
        fields["transcript_path"] = json!(self.home.join("transcript.jsonl"));
        fields["cwd"] = json!(self.root);
        fields["permission_mode"] = "default".into();
        fields.to_string()
    }

    /// A hook that must say nothing, and log no error.
    pub fn hook(&self, event: &str, fields: Value) -> Job<'_> {
        let job = self.abide("hook claude").input(self.payload(event, fields));
        job.expect(|reply| reply.is_empty() && !self.has_logged_error())
    }

    pub fn has_logged_error(&self) -> bool {
        self.last_event()
            .is_some_and(|event| event["kind"] == "error")
    }

    /// A hook that must say nothing, and log that it judged by some rules.
    pub fn clean_hook(&self, event: &str, fields: Value) -> Job<'_> {
        let earlier = self.last_event();
        let has_judged = move |event: Value| {
            event["rules"].as_u64() > Some(0) && Some(&event) != earlier.as_ref()
        };
        self.hook(event, fields)
            .expect(move |reply| reply.is_empty() && self.last_event().is_some_and(&has_judged))
    }

    pub fn prompt(&self) -> Job<'_> {
        self.hook(
            "UserPromptSubmit",
            json!({"prompt": "Add a discount to the totals."}),
        )
    }

    /// The fields of a shell call.
    pub fn shell(&self, command: &str) -> Value {
        self.tool("Bash", json!({"command": command}))
    }

    pub fn tool(&self, name: &str, input: Value) -> Value {
        json!({"tool_name": name, "tool_use_id": format!("call-{}", self.serial()), "tool_input": input})
    }

    /// The fields of the call that puts `line` into the middle of the edited file.
    pub fn edit_call(&self, line: &str) -> Value {
        let serial = self.serial();
        let input = json!({
            "file_path": self.root.join(EDITED),
            "old_string": ANCHOR,
            "new_string": format!("  {line} // step {serial}\n{ANCHOR}"),
        });
        json!({"tool_name": "Edit", "tool_use_id": format!("call-{serial}"), "tool_input": input})
    }

    /// Announces and makes that edit to the file as it was committed. Returns the fields that report it.
    pub fn edit(&self, line: &str) -> Result<Value> {
        let (mut call, before) = (self.edit_call(line), workload::source(500));
        self.put(EDITED, &before)?;
        self.hook("PreToolUse", call.clone()).run()?;
        let new = call["tool_input"]["new_string"]
            .as_str()
            .context("no new text")?;
        self.put(EDITED, &before.replace(ANCHOR, new))?;
        call["tool_response"] = json!({"filePath": self.root.join(EDITED), "originalFile": before});
        Ok(call)
    }

    pub fn log(&self) -> PathBuf {
        self.root.join(".abide/events.jsonl")
    }

    fn last_event(&self) -> Option<Value> {
        let (mut log, mut tail) = (File::open(self.log()).ok()?, Vec::new());
        let _ = log.seek(SeekFrom::End(-8192));
        log.read_to_end(&mut tail).ok()?;
        serde_json::from_slice(tail.trim_ascii_end().rsplit(|byte| *byte == b'\n').next()?).ok()
    }
}
