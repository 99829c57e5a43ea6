//! The repository's commits, read with git.

#![allow(
    missing_docs,
    reason = "it is shared with Abide's own commands, and no part of the API"
)]

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use abide_core::text::decode;
use abide_core::{Change, Check, Enforcement, Origin, Rule};

use crate::Error;

type Result<T> = std::result::Result<T, Error>;

/// Limit (commands): A file of the history, in `calibrate` and the proof. A larger one is data or generated.
const MAX_FILE_BYTES: u64 = 1 << 20;

pub struct Commit {
    pub id: String,
    pub subject: String,
    body: String,
    /// It has no parent, or a shallow clone lacks it, so all of its files look new.
    pub is_root: bool,
    pub files: Vec<File>,
}

impl Commit {
    /// Its message without the ` (#12)` that a forge adds to the subject when it merges.
    pub fn message_as_written(&self) -> String {
        format!("{}\n{}", without_request_number(&self.subject), self.body)
    }
}

pub(crate) fn without_request_number(subject: &str) -> &str {
    let open = subject.strip_suffix(')');
    open.and_then(|it| it.trim_end_matches(char::is_numeric).strip_suffix(" (#"))
        .unwrap_or(subject)
}

/// History does not tell which commands ran, whether a generator wrote a file, or whether the user agreed.
pub fn can_replay(rule: &Rule) -> bool {
    rule.enforce != Enforcement::Ask
        && match &rule.check {
            Check::Path(_) => !rule.protects_paths(),
            Check::Together(_) => true,
            check => check.is_exact() && check.reads_content(),
        }
}

/// A regular file that a commit changed, with the ids of its blobs.
pub struct File {
    pub path: String,
    before: Option<String>,
    after: Option<String>,
}

pub struct History {
    root: PathBuf,
    /// The latest ones that are no merges, newest first.
    pub commits: Vec<Commit>,
    blames: HashMap<String, Vec<String>>,
    descendants: HashMap<String, HashSet<String>>,
}

impl History {
    pub fn read(root: &Path, limit: usize) -> Result<Self> {
        output(root, &["rev-parse", "--git-dir"])
            .map_err(|error| Error::invalid("there is no history to judge", error))?;
        let format = [
            "--format=%x01%H %p%x01%B",
            "--raw",
            "--root",
            "-z",
            "--no-abbrev",
            "--no-renames",
            "--no-color",
        ];
        let range = [
            "--no-merges",
            "--ignore-missing",
            &format!("--max-count={limit}"),
            "HEAD",
            "--",
        ];
        let commits = parse_log(&output(root, &[&["log"], &format[..], &range].concat())?);
        Ok(Self {
            root: root.to_owned(),
            commits,
            blames: HashMap::new(),
            descendants: HashMap::new(),
        })
    }

    /// Which commits can be judged at all.
    pub fn all(&self) -> Vec<bool> {
        self.commits.iter().map(|commit| !commit.is_root).collect()
    }

    /// Which commits were made since the line at `origin` got its present words. All, for the user's own files.
    pub fn since(&mut self, origin: &Origin) -> Vec<bool> {
        let root = &self.root;
        let blame = self
            .blames
            .entry(origin.path.clone())
            .or_insert_with(|| blame(root, &origin.path));
        let later = blame
            .get(origin.line.unwrap_or(1).saturating_sub(1))
            .map(|written| {
                &*self.descendants.entry(written.clone()).or_insert_with(|| {
                    let (limit, range) = (
                        format!("--max-count={}", self.commits.len()),
                        format!("{written}..HEAD"),
                    );
                    let ids = output(root, &["rev-list", "--no-merges", &limit, &range, "--"])
                        .unwrap_or_default();
                    ids.lines().map(String::from).collect()
                })
            });
        let counts = |commit: &Commit| {
            origin.is_personal() || later.is_some_and(|it| it.contains(&commit.id))
        };
        self.commits
            .iter()
            .map(|commit| !commit.is_root && counts(commit))
            .collect()
    }

    pub fn blobs(&self) -> Result<Blobs> {
        let mut command = git(&self.root, &["cat-file", "--batch"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(cannot_run)?;
        Ok(Blobs {
            output: BufReader::new(
                child
                    .stdout
                    .take()
                    .ok_or_else(|| Error::Git("cannot be read".into()))?,
            ),
            child,
        })
    }
}

/// The commit that last changed each line. It is all zeroes for a line that is not committed.
fn blame(root: &Path, path: &str) -> Vec<String> {
    // AGENTS.md is often a link to CLAUDE.md.
    let real = crate::workspace::resolve(&root.join(path));
    let path = real
        .strip_prefix(crate::workspace::resolve(root))
        .ok()
        .and_then(Path::to_str)
        .unwrap_or(path);
    let arguments = [
        "blame",
        "-w",
        "-M",
        "-l",
        "-s",
        "--root",
        "--no-textconv",
        "--no-ignore-revs-file",
        "--",
        path,
    ];
    let ids = output(root, &arguments).unwrap_or_default();
    ids.lines()
        .map(|line| line.split(' ').next().unwrap_or_default().to_owned())
        .collect()
}

fn parse_log(log: &str) -> Vec<Commit> {
    let (mut commits, mut fields) = (Vec::<Commit>::new(), log.split('\0'));
    while let Some(field) = fields.next().map(|field| field.trim_start_matches('\n')) {
        if let Some((ids, message)) = field
            .strip_prefix('\x01')
            .and_then(|rest| rest.split_once('\x01'))
        {
            let (id, parents) = ids.split_once(' ').unwrap_or((ids, ""));
            let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
            commits.push(Commit {
                id: id.into(),
                subject: subject.into(),
                body: body.into(),
                is_root: parents.is_empty(),
                files: vec![],
            });
        } else if let [old_mode, new_mode, old, new, _] =
            field.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..]
        {
            // Links and submodules have other modes.
            let blob = |mode: &str, id: &str| mode.starts_with("100").then(|| id.to_owned());
            let path = fields.next().unwrap_or_default().to_owned();
            let file = File {
                path,
                before: blob(old_mode, old),
                after: blob(new_mode, new),
            };
            if let Some(commit) = commits.last_mut().filter(|_| file.before != file.after) {
                commit.files.push(file);
            }
        }
    }
    commits
}

/// One `git cat-file` that serves all reads.
pub struct Blobs {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Blobs {
    /// `None` for a file that is binary, too large, or missing from a partial clone.
    pub fn change(&mut self, file: &File) -> Option<Change> {
        let mut text =
            |id: &Option<String>| id.as_ref().map_or(Some(None), |id| self.text(id).map(Some));
        Some(Change::new(
            &file.path,
            text(&file.before)?,
            text(&file.after)?,
        ))
    }

    fn text(&mut self, id: &str) -> Option<String> {
        self.child
            .stdin
            .as_mut()?
            .write_all(format!("{id}\n").as_bytes())
            .ok()?;
        let mut header = String::new();
        self.output.read_line(&mut header).ok()?;
        let size: u64 = header.trim_end().rsplit(' ').next()?.parse().ok()?;
        let (mut blob, mut bytes) = ((&mut self.output).take(size + 1), Vec::new());
        if size > MAX_FILE_BYTES {
            return io::copy(&mut blob, &mut io::sink()).ok().and(None);
        }
        blob.read_to_end(&mut bytes).ok()?;
        decode(bytes.split_last()?.1)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}

pub fn output(root: &Path, arguments: &[&str]) -> Result<String> {
    let output = git(root, arguments).output().map_err(cannot_run)?;
    if !output.status.success() {
        return Err(Error::Git(
            String::from_utf8_lossy(&output.stderr).trim().into(),
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn cannot_run(error: io::Error) -> Error {
    Error::Git(format!("cannot be run: {error}"))
}

fn git(root: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command
        .arg("-C")
        .arg(root)
        .args([
            "-c",
            "log.showSignature=false",
            "-c",
            "core.fsmonitor=false",
        ])
        .args(arguments);
    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_OPTIONAL_LOCKS", "0");
    command
}
