//! Checks for git's hooks and for CI: of what is staged, of a branch against its base, of a commit message.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use abide_core::{Moment, Report};

use super::messages::{Message, on_messages};
use crate::policy::Policy;
use crate::rules::discovery::folder_of;
use crate::workspace::git::Git;
use crate::workspace::snapshot::{Difference, Snapshot};
use crate::workspace::{Content, DiskWorkspace, resolve};
use crate::{Engine, Error, Review};

/// Below this line, `git commit --verbose` shows the diff.
const SCISSORS: &str = "------------------------ >8 ------------------------";

/// The mode of a symbolic link in a tree.
#[cfg(unix)]
const LINK: &str = "120000";

impl Engine {
    /// What the next commit will hold, in `paths` or everywhere. Work that is not staged plays no part.
    pub fn staged(&self, paths: &[PathBuf]) -> Result<Review, Error> {
        let (git, wanted) = (self.git()?, self.choice(paths)?);
        let changed = git.entries(&[
            "diff",
            "--cached",
            "--name-only",
            "-z",
            "--no-renames",
            "--ignore-submodules",
        ])?;
        let changed: Vec<&str> = changed
            .iter()
            .map(String::as_str)
            .filter(|path| wanted.has(path))
            .collect();
        let (before, mut after) = (
            git.contents(Some("HEAD"), &changed)?,
            git.contents(Some(":0"), &changed)?,
        );
        let filtered = git.filtered(&changed);
        for (_, content) in changed
            .iter()
            .zip(&mut after)
            .filter(|(path, _)| filtered.iter().any(|it| it == *path))
        {
            *content = Content::Opaque("git stores it through a filter".into());
        }
        let merging = git.folder().join("MERGE_HEAD").exists();
        let theirs = if merging {
            git.contents(Some("MERGE_HEAD"), &changed)?
        } else {
            Vec::new()
        };

        let mut review = Review::default();
        for (index, (before, after)) in before.into_iter().zip(after).enumerate() {
            // A merge answers only for what neither side had.
            if theirs.get(index) != Some(&after) {
                let path = changed[index].to_owned();
                review.merged.extend(
                    theirs
                        .get(index)
                        .and_then(Content::text)
                        .map(|text| (path.clone(), text.into())),
                );
                review.files.push(Difference {
                    path,
                    before,
                    after,
                });
            }
        }
        Ok(review)
    }

    /// All work since the branch left `base`, with its commit messages, to be judged by the rules that `base` has now.
    pub fn since(&self, base: &str, paths: &[PathBuf]) -> Result<Review, Error> {
        let (git, wanted) = (self.git()?, self.choice(paths)?);
        let first = |arguments: &[&str]| {
            git.lines(arguments, "")
                .ok()
                .and_then(|mut lines| lines.pop())
        };
        let tip = first(&[
            "rev-parse",
            "-q",
            "--verify",
            "--end-of-options",
            &format!("{base}^{{commit}}"),
        ]);
        let tip = tip.ok_or_else(|| Error::invalid(base, "no such commit here; fetch it first"))?;
        let shallow =
            "it shares no history with HEAD; in a shallow clone, run `git fetch --unshallow`";
        let fork =
            first(&["merge-base", &tip, "HEAD"]).ok_or_else(|| Error::invalid(base, shallow))?;
        let files =
            Snapshot::of_commit(fork).differences(&*self.workspace, &|path| wanted.has(path))?;
        Ok(Review {
            files,
            messages: Message::since(git, &tip, &wanted.0)?,
            policy: Some(self.policy_at(git, &tip)?),
            ..Review::default()
        })
    }

    /// Judges a commit message as git hands it to the `commit-msg` hook, comments and all.
    pub async fn check_message(&self, message: &str) -> Result<Report, Error> {
        let written: String = message
            .split_inclusive('\n')
            .take_while(|line| !line.contains(SCISSORS))
            .collect();
        let message = self
            .git()?
            .lines(&["stripspace", "--strip-comments"], &written)?
            .join("\n");
        let policy = on_messages(&self.current_policy());
        let judgment = self.judge_message(&policy, &message).await;
        Ok(self.report(&policy, vec![(Moment::Call, Vec::new(), judgment)]))
    }

    fn git(&self) -> Result<&Git, Error> {
        self.workspace
            .git()
            .ok_or_else(|| Error::Git("this is not a repository".into()))
    }

    /// Copies a commit's rule files to a scratch folder, and reads them there like any others.
    fn policy_at(&self, git: &Git, commit: &str) -> Result<Arc<Policy>, Error> {
        let listing = git.entries(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let tree: HashMap<&str, (&str, &str)> =
            listing.iter().filter_map(|entry| blob(entry)).collect();
        let scratch = tempfile::tempdir().map_err(Error::io("a temporary folder"))?;
        let root = resolve(scratch.path());
        let mut reader = Engine::builder().build()?;
        (reader.workspace, reader.config) = (
            Arc::new(DiskWorkspace::plain(root.clone())),
            self.config.clone(),
        );
        reader.configure().copy_of = Some(git.root().to_owned());
        reader.store = self.store.clone();
        let in_tree = |file: &Path| {
            tree.get_key_value(reader.workspace.locate(file)?.as_str())
                .map(|(path, _)| *path)
        };

        let mut wanted: Vec<&str> = tree
            .keys()
            .copied()
            .filter(|path| folder_of(path).is_some())
            .collect();
        let mut copied = HashSet::new();
        loop {
            while let Some(path) = wanted.pop() {
                if copied.insert(path) {
                    let target = copy(git, tree[path], &root, path)?;
                    wanted.extend(target.and_then(|target| in_tree(&target)));
                }
            }
            // Reading shows what else is needed: the rubric, the files that it lists, and imports.
            let policy = reader.load_policy();
            wanted = policy
                .files()
                .filter_map(in_tree)
                .filter(|path| !copied.contains(path))
                .collect();
            if wanted.is_empty() {
                return Ok(policy);
            }
        }
    }
}

/// The path, mode and id in an entry of `git ls-tree`, if it is a file.
fn blob(entry: &str) -> Option<(&str, (&str, &str))> {
    let (fields, path) = entry.split_once('\t')?;
    let plain = Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    match fields.split(' ').collect::<Vec<_>>()[..] {
        [mode, "blob", id] if plain => Some((path, (mode, id))),
        _ => None,
    }
}

/// Writes one file of a tree below `root`. For a link, returns where it leads.
#[cfg_attr(not(unix), expect(unused_variables))]
fn copy(
    git: &Git,
    (mode, id): (&str, &str),
    root: &Path,
    path: &str,
) -> Result<Option<PathBuf>, Error> {
    let (file, bytes) = (root.join(path), git.raw(id)?);
    let folder = file.parent().unwrap_or(root);
    if !resolve(folder).starts_with(root) {
        return Err(Error::invalid(
            path,
            "it lies behind a link that leaves the repository",
        ));
    }
    std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
    #[cfg(unix)]
    if mode == LINK {
        let target = String::from_utf8_lossy(&bytes).into_owned();
        std::os::unix::fs::symlink(&target, &file).map_err(Error::io(&file))?;
        return Ok(Some(folder.join(target)));
    }
    std::fs::write(&file, bytes).map_err(Error::io(&file))?;
    Ok(None)
}
