//! Runs git so that it writes nothing and starts none of the repository's own programs.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use abide_core::shell::Uncommitted;

use super::memo::SettingsMemo;
use crate::Error;

/// Limit (time): What one run of git gets once a hook's time is used up. It is then ended, and you are told.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

pub(crate) const TOO_SLOW: &str =
    "it did not answer in time; raise ABIDE_TURN_CHECK_TIMEOUT_MS, or have git ignore more";

pub(crate) struct Git {
    root: PathBuf,
    /// `.git`, or the folder that a linked worktree's or submodule's `.git` file names.
    folder: PathBuf,
    filters: OnceLock<Vec<String>>,
    memo: Option<SettingsMemo>,
    deadline: Option<Instant>,
    stalled: AtomicBool,
}

/// What `git status` knows.
#[derive(Default)]
pub(crate) struct Status {
    /// Absent before the first commit.
    pub head: Option<String>,
    /// Each path that differs from HEAD, and whether git tracks it.
    pub dirty: Vec<(String, bool)>,
    /// The repositories inside it that it does not track.
    pub clones: Vec<String>,
}

impl Git {
    /// The repository whose root is `root`, if it is one.
    pub fn at(root: &Path) -> Option<Self> {
        let entry = root.join(".git");
        let folder = match entry.metadata().ok()? {
            metadata if metadata.is_file() => root.join(
                std::fs::read_to_string(&entry)
                    .ok()?
                    .strip_prefix("gitdir:")?
                    .trim(),
            ),
            _ => entry,
        };
        folder.join("HEAD").exists().then(|| Self {
            root: root.to_owned(),
            folder,
            filters: OnceLock::new(),
            memo: None,
            deadline: None,
            stalled: AtomicBool::new(false),
        })
    }

    /// Ends each run at `deadline`, so that what is known without git can still be judged.
    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    pub(super) fn remembering(self, memo: SettingsMemo) -> Self {
        let memo = Some(memo);
        Self { memo, ..self }
    }

    /// Whether a run has been ended at the deadline.
    pub fn has_stalled(&self) -> bool {
        self.stalled.load(Ordering::Relaxed)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// When the index last changed, as it does with each commit, pull and switch.
    pub fn index_changed(&self) -> Option<u64> {
        let index = self.folder.join("index").metadata().ok()?;
        Some(crate::store::change_time(&index))
    }

    /// Whether this is a worktree that `git worktree add` made.
    pub fn is_linked(&self) -> bool {
        self.folder.join("commondir").exists()
    }

    /// The folder that all worktrees of the repository share.
    pub fn common_folder(&self) -> PathBuf {
        let link = std::fs::read_to_string(self.folder.join("commondir")).unwrap_or_default();
        super::resolve(&self.folder.join(link.trim()))
    }

    /// The branch that is checked out. Reading the file spares each shell call a process.
    pub fn branch(&self) -> Option<String> {
        let head = std::fs::read_to_string(self.folder.join("HEAD")).ok()?;
        match head.trim_end().strip_prefix("ref: refs/heads/")? {
            // A repository that keeps its refs in a reftable has only this placeholder here.
            ".invalid" => self.lines(&["branch", "--show-current"], "").ok()?.pop(),
            branch => Some(branch.to_owned()),
        }
    }

    /// An error says how to mend its cause.
    pub fn status(&self) -> Result<Status, Error> {
        if self.has_stalled() {
            return Err(Error::Git(TOO_SLOW.into()));
        }
        let arguments = "status --porcelain=v2 -z --branch --no-ahead-behind -uall --no-renames --ignore-submodules=all";
        let mut all = Vec::new();
        all.extend(self.filters().iter().flat_map(|setting| ["-c", setting]));
        all.extend(arguments.split(' '));
        let output = self.output(&all, "")?;
        if !output.status.success() {
            return Err(Error::Git(self.refusal(&output)));
        }
        let (mut status, text) = (Status::default(), String::from_utf8_lossy(&output.stdout));
        for entry in text.split('\0').filter(|entry| !entry.is_empty()) {
            let after = |fields: usize| {
                entry
                    .splitn(fields + 1, ' ')
                    .nth(fields)
                    .unwrap_or_default()
                    .to_owned()
            };
            match entry.as_bytes()[0] {
                b'1' => status.dirty.push((after(8), true)),
                b'u' => status.dirty.push((after(10), true)),
                // A nested repository is listed as a folder.
                b'?' if entry.ends_with('/') => status
                    .clones
                    .push(after(1).trim_end_matches('/').to_owned()),
                b'?' => status.dirty.push((entry[2..].to_owned(), false)),
                b'#' if entry.starts_with("# branch.oid ") => {
                    status.head = Some(after(2)).filter(|id| id != "(initial)")
                }
                _ => {}
            }
        }
        Ok(status)
    }

    /// Each file that differs from HEAD, with what the index and the working tree have of it.
    pub fn uncommitted(&self) -> Result<Vec<Uncommitted>, Error> {
        let arguments = "status --porcelain -z -uall --no-renames --ignore-submodules=all";
        let filters = self.filters().iter().flat_map(|setting| ["-c", setting]);
        let entries = self.entries(&Vec::from_iter(filters.chain(arguments.split(' '))))?;
        let file = |entry: &String| {
            let (state, path) = entry.split_at_checked(3)?;
            Some(Uncommitted {
                path: path.to_owned(),
                staged: state.starts_with(['A', 'M', 'T']),
                unstaged: state.get(1..)?.starts_with(['A', 'M', 'T', 'U', '?']),
                tracked: !state.starts_with('?'),
            })
        };
        Ok(entries.iter().filter_map(file).collect())
    }

    /// Why git will not work here. The setting's name is the one part of its words that is in no other language.
    fn refusal(&self, output: &Output) -> String {
        if !String::from_utf8_lossy(&output.stderr).contains("safe.directory") {
            return format!(
                "{}; run `git status`, and mend what it says",
                complaint(output)
            );
        }
        let root = self.root.to_string_lossy().replace('\'', r"'\''");
        format!(
            "another user owns the repository; if you trust them, run `git config --global --add safe.directory '{root}'`"
        )
    }

    /// Settings that switch off each content filter: `git status` would run its command.
    fn filters(&self) -> &[String] {
        self.filters.get_or_init(|| {
            let ask = || {
                let listing = [
                    "config",
                    "-z",
                    "--name-only",
                    "--get-regexp",
                    r"^(filter|include(if)?)\.",
                ];
                // Status 1 says that there is none.
                let output = self.output(&listing, "").ok();
                let keys = output
                    .filter(|it| matches!(it.status.code(), Some(0 | 1)))?
                    .stdout;
                Some(
                    String::from_utf8_lossy(&keys)
                        .split_terminator('\0')
                        .map(String::from)
                        .collect(),
                )
            };
            let keys = match &self.memo {
                Some(memo) => memo.keys(&[&self.folder, &self.common_folder()], ask),
                None => ask(),
            };
            let off = |key: String| {
                let driver = key.rsplit_once('.').map_or("", |(driver, _)| driver);
                [
                    format!("{driver}.clean="),
                    format!("{driver}.process="),
                    format!("{driver}.required=false"),
                ]
            };
            let filters = keys
                .into_iter()
                .flatten()
                .filter(|key| key.starts_with("filter."));
            filters.flat_map(off).collect()
        })
    }

    /// Those of `paths` that pass through a content filter, so that the stored text is not the file's.
    pub fn filtered(&self, paths: &[&str]) -> Vec<String> {
        if self.filters().is_empty() {
            return Vec::new();
        }
        let output = self
            .run(
                &["check-attr", "-z", "--stdin", "filter"],
                &paths.join("\0"),
            )
            .unwrap_or_default();
        let fields: Vec<_> = output
            .split(|byte| *byte == 0)
            .map(String::from_utf8_lossy)
            .collect();
        let set = fields
            .as_chunks()
            .0
            .iter()
            .filter(|[_, _, value]| !matches!(&**value, "unspecified" | "unset"));
        set.map(|[path, ..]| path.to_string()).collect()
    }

    pub fn lines(&self, arguments: &[&str], input: &str) -> Result<Vec<String>, Error> {
        Ok(String::from_utf8_lossy(&self.run(arguments, input)?)
            .lines()
            .map(String::from)
            .collect())
    }

    /// The output of a command with `-z`.
    pub fn entries(&self, arguments: &[&str]) -> Result<Vec<String>, Error> {
        let output = self.run(arguments, "")?;
        Ok(String::from_utf8_lossy(&output)
            .split('\0')
            .filter(|entry| !entry.is_empty())
            .map(String::from)
            .collect())
    }

    pub(super) fn run(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>, Error> {
        match self.output(arguments, input)? {
            output if output.status.success() => Ok(output.stdout),
            output => Err(Error::Git(complaint(&output))),
        }
    }

    pub(super) fn output(&self, arguments: &[&str], input: &str) -> Result<Output, Error> {
        let failed = |error| Error::Git(format!("cannot be run: {error}; put it on the PATH"));
        let mut child = self.spawn(arguments, !input.is_empty()).map_err(failed)?;
        // Git answers while it reads, so writing from this thread could fill both pipes.
        if let Some(mut stdin) = child.stdin.take() {
            let input = input.to_owned();
            std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        }
        let Some(deadline) = self.deadline else {
            return child.wait_with_output().map_err(failed);
        };
        let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
        let left = deadline.saturating_duration_since(Instant::now());
        let Ok(stdout) = stdout.recv_timeout(left.max(LEAST_PATIENCE)) else {
            self.stalled.store(true, Ordering::Relaxed);
            let _ = child.kill().and_then(|()| child.wait());
            return Err(Error::Git(TOO_SLOW.into()));
        };
        Ok(Output {
            status: child.wait().map_err(failed)?,
            stdout,
            stderr: stderr.recv_timeout(LEAST_PATIENCE).unwrap_or_default(),
        })
    }

    fn spawn(&self, arguments: &[&str], has_input: bool) -> std::io::Result<Child> {
        Command::new("git")
            .arg("-C")
            .arg(&self.root)
            .args([
                "-c",
                "core.fsmonitor=false",
                "-c",
                "log.showSignature=false",
            ])
            .args(arguments)
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_TERMINAL_PROMPT", "0")
            .env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE")
            .stdin(if has_input {
                Stdio::piped()
            } else {
                Stdio::null()
            })
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
    }
}

/// Reads a pipe on a thread that nobody has to wait for.
fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

fn complaint(output: &Output) -> String {
    let words = String::from_utf8_lossy(&output.stderr);
    words.lines().next().unwrap_or("failed").into()
}
