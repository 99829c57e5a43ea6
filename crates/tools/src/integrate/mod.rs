//! Brings a coder's whole change into the working tree: all of it, or nothing.
//!
//! The change is first merged in an index of our own. What is judged, shown and applied is the result of that merge.

mod git;

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use abide::{Change, Engine, Event, EventKind, Question, Report, Review};
use abide_core::build;
use abide_core::text::{decode, fingerprint, normalize};
use anyhow::{Context, anyhow, bail};

use self::git::{Scratch, fields};

/// Limit (commands): A patch, in `integrate`.
const MAX_PATCH_BYTES: u64 = 64 << 20;

/// Git's mode of a plain file.
const PLAIN_FILE: &str = "100644";

/// Where a change comes from.
pub enum Source {
    /// A worktree of the same repository: its commits since the two parted, and its uncommitted work.
    Worktree(PathBuf),
    /// A patch whose paths start at the repository's root.
    Patch(Vec<u8>),
}

impl Source {
    /// A folder is a worktree, a file a patch, and `-` a patch on standard input.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        if path.is_dir() {
            return Ok(Self::Worktree(path.to_owned()));
        }
        let failed = |error| anyhow!("{}: {error}", path.display());
        let input: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(std::io::stdin()),
            _ => Box::new(std::fs::File::open(path).map_err(failed)?),
        };
        let mut patch = Vec::new();
        if input
            .take(MAX_PATCH_BYTES + 1)
            .read_to_end(&mut patch)
            .map_err(failed)? as u64
            > MAX_PATCH_BYTES
        {
            bail!("{}: it is larger than 64 MiB", path.display());
        }
        Ok(Self::Patch(patch))
    }
}

/// A change that fits the working tree as it stands.
pub struct Integration<'a> {
    engine: &'a Engine,
    git: Scratch,
    /// From the present files to the merged ones.
    patch: Vec<u8>,
    changes: Vec<Change>,
    /// What the text of the changes does not show, such as a file that becomes a link.
    remarks: Vec<String>,
}

impl<'a> Integration<'a> {
    /// Merges the change aside. The error of a conflict names the files.
    pub fn prepare(engine: &'a Engine, source: &Source) -> anyhow::Result<Self> {
        let root = engine
            .root()
            .filter(|root| root.join(".git").exists())
            .context("this is not a git repository")?;
        let git = Scratch::new(root)?;
        let mut integration = Self {
            engine,
            git,
            patch: Vec::new(),
            changes: Vec::new(),
            remarks: Vec::new(),
        };
        match source {
            Source::Worktree(folder) => integration.merge(&work_of(folder, &integration.git)?)?,
            Source::Patch(patch) => integration.merge(patch).or_else(|error| {
                // A Windows shell or editor may have saved it with another encoding and line ends.
                let plain = decode(patch)
                    .map(normalize)
                    .filter(|text| text.as_bytes() != patch)
                    .ok_or(error)?;
                integration.merge(plain.as_bytes())
            })?,
        }
        Ok(integration)
    }

    /// Each file, now and after the change.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// What the rubric says of the change.
    pub async fn review(&self) -> Report {
        self.engine
            .review(Review::new(self.changes.iter().cloned()))
            .await
    }

    /// What the user must be asked, if anything. A rule that leaves a decision to them always asks.
    pub fn question(
        &self,
        report: &Report,
        coder: Option<&str>,
        attended: bool,
    ) -> anyhow::Result<Option<Question>> {
        let certain = report
            .verdicts()
            .filter(|it| it.probability >= 1.0 && it.band != abide::Band::Clear);
        let touched = certain.filter_map(|verdict| {
            let rule = report
                .rule(verdict)
                .filter(|rule| rule.enforce.interrupts())?;
            let file = verdict.file.as_deref().unwrap_or("the change");
            Some(format!(
                "{file} falls under rule \"{}\" from {} (\"{}\")",
                rule.id, rule.source, rule.text
            ))
        });
        let mut question =
            self.engine
                .question_on(&self.changes, touched.collect(), coder, attended)?;
        question
            .iter_mut()
            .for_each(|question| question.details.clone_from(&self.remarks));
        Ok(question)
    }

    /// Writes the files, and logs who allowed that. Git changes none if one has changed meanwhile.
    pub fn apply(&self, approval: &str) -> anyhow::Result<()> {
        let applied = self.git.run(&["apply", "--whitespace=nowarn"], &self.patch);
        applied.map_err(|error| {
            anyhow!("nothing was changed, since the files no longer fit:\n{error}")
        })?;
        self.engine.note_integrated(&self.changes);
        let files = Some(
            self.changes
                .iter()
                .map(|change| change.path().to_owned())
                .collect(),
        );
        self.engine.log(build!(Event {
            kind: EventKind::Allowed,
            files,
            reason: Some(format!("integrated, {approval}"))
        }));
        Ok(())
    }

    fn merge(&mut self, patch: &[u8]) -> anyhow::Result<()> {
        if patch.trim_ascii().is_empty() {
            return Ok(());
        }
        let (git, paths) = (&self.git, self.paths_in(patch)?);
        let present = paths.iter().filter(|path| {
            git.root()
                .join(path)
                .symlink_metadata()
                .is_ok_and(|it| !it.is_dir())
        });
        git.run(&["read-tree", "--empty"], b"")?;
        git.run(
            &["update-index", "--add", "-z", "--stdin"],
            present
                .map(|it| format!("{it}\0"))
                .collect::<String>()
                .as_bytes(),
        )?;
        let before = git.line(&["write-tree"])?;
        git.run(
            &["apply", "--cached", "--3way", "--whitespace=nowarn"],
            patch,
        )
        .map_err(|error| conflict(&paths, error))?;
        let after = git.line(&["write-tree"])?;

        let compare = |format: &[&str]| {
            git.run(
                &[
                    &["diff-tree", "-r", "--no-renames"],
                    format,
                    &[&before, &after],
                ]
                .concat(),
                b"",
            )
        };
        self.patch = compare(&["-p", "--binary"])?;
        let listing = fields(&compare(&["-z"])?);
        listing
            .as_chunks()
            .0
            .iter()
            .try_for_each(|[entry, path]| self.describe(entry, path))
    }

    /// Every path that a patch names. The reverse gives the old names of renamed files.
    fn paths_in(&self, patch: &[u8]) -> anyhow::Result<BTreeSet<String>> {
        let mut paths = BTreeSet::new();
        for direction in ["--no-reverse", "--reverse"] {
            let listing = self
                .git
                .run(&["apply", "--numstat", "-z", direction], patch);
            let listing =
                fields(&listing.map_err(|error| anyhow!("the patch cannot be read: {error}"))?);
            paths.extend(
                listing
                    .iter()
                    .filter_map(|entry| entry.splitn(3, '\t').nth(2))
                    .map(String::from),
            );
        }
        Ok(paths)
    }

    /// `entry` is `:old-mode new-mode old-id new-id status`.
    fn describe(&mut self, entry: &str, path: &str) -> anyhow::Result<()> {
        let [old_mode, new_mode, old, new, ..] =
            entry.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..]
        else {
            bail!("git gave an unknown answer about {path}");
        };
        let text = |mode: &str, id: &str| match mode {
            "000000" => Ok(None),
            "160000" => Err(anyhow!(
                "{path} is a repository of its own, which cannot be integrated"
            )),
            _ => self.git.run(&["cat-file", "blob", id], b"").map(|bytes| {
                decode(&bytes).or_else(|| {
                    Some(format!(
                        "binary file, {} bytes, {}\n",
                        bytes.len(),
                        fingerprint(&bytes)
                    ))
                })
            }),
        };
        let change = Change::new(path, text(old_mode, old)?, text(new_mode, new)?);
        if change.after().is_some() && new_mode != change.before().map_or(PLAIN_FILE, |_| old_mode)
        {
            let kind = match new_mode {
                PLAIN_FILE => "a plain file",
                "120000" => "a symbolic link",
                _ => "executable",
            };
            self.remarks.push(format!("{path} becomes {kind}."));
        }
        self.changes.push(change);
        Ok(())
    }
}

/// All that the worktree at `folder` has done since it parted from ours, as a patch.
fn work_of(folder: &Path, ours: &Scratch) -> anyhow::Result<Vec<u8>> {
    let theirs = Scratch::new(folder)?;
    let place = |git: &Scratch, what: &str| {
        anyhow::Ok(
            git.root()
                .join(git.line(&["rev-parse", what])?)
                .canonicalize()?,
        )
    };
    let is_linked = place(&theirs, "--git-common-dir").ok()
        == Some(place(ours, "--git-common-dir")?)
        && place(&theirs, "--show-toplevel")? != place(ours, "--show-toplevel")?;
    if !is_linked {
        bail!(
            "{}: it is not another worktree of this repository",
            folder.display()
        );
    }
    let base = theirs.line(&["merge-base", "HEAD", &ours.line(&["rev-parse", "HEAD"])?]);
    let base = base.map_err(|_| {
        anyhow!(
            "{}: it has no commit in common with this worktree",
            folder.display()
        )
    })?;
    theirs.run(&["read-tree", "HEAD"], b"")?;
    theirs.run(&["add", "--all"], b"")?;
    theirs.run(
        &[
            "diff-tree",
            "-r",
            "-M",
            "-p",
            "--binary",
            &base,
            &theirs.line(&["write-tree"])?,
            "--",
            ":/",
        ],
        b"",
    )
}

/// Names the files that git complains of.
fn conflict(paths: &BTreeSet<String>, error: anyhow::Error) -> anyhow::Error {
    let said = error.to_string();
    let is_named = |path: &&String| {
        [
            format!("error: {path}: "),
            format!("'{path}' with conflicts"),
        ]
        .iter()
        .any(|it| said.contains(it))
    };
    match paths
        .iter()
        .filter(is_named)
        .map(|path| format!("\n  {path}"))
        .collect::<String>()
    {
        files if files.is_empty() => {
            anyhow!("nothing was changed, since the change does not apply: {said}")
        }
        files => anyhow!("nothing was changed, since these files conflict:{files}"),
    }
}
