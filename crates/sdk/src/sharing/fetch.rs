//! Has git fetch one commit of a shared rubric, and keeps the files that may hold its rules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};
use std::process::{Command, Stdio};

use abide_core::text::one_line;
use abide_core::{Rubric, SharedRubric};

use crate::rules::discovery::{folder_of, imported, is_prose};
use crate::rules::shared::{FETCHED, last_fetched, title};
use crate::rules::stored::RUBRIC;
use crate::store::write_atomically;
use crate::workspace::git::Git;
use crate::{Engine, Error};

/// Inside a git hook these name the user's repository.
const OF_OTHER_REPOSITORY: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
];

const SHA_256_DIGITS: usize = 64;

impl Engine {
    /// Fetches the commit that `entry` pins, or with none the tip of its `ref`, and returns its id. A relative URL starts
    /// `from` that folder.
    pub(super) fn fetch(&self, entry: &SharedRubric, from: &Path) -> Result<String, Error> {
        let failed = |cause: String| Error::invalid(title(&entry.name), cause);
        if let Some(fault) = entry
            .commit
            .as_ref()
            .map_or_else(|| entry.fault_before_pinning(), |_| entry.fault())
        {
            return Err(failed(fault));
        }
        let state = self.config.state.as_ref();
        let cache = state
            .ok_or_else(|| failed("there is no state folder to fetch it into".into()))?
            .join(FETCHED);
        std::fs::create_dir_all(&cache).map_err(Error::io(&cache))?;
        let scratch = tempfile::tempdir_in(&cache).map_err(Error::io(&cache))?;
        let (git, commit) = download(entry, from, scratch.path())
            .map_err(|cause| failed(format!("{entry} cannot be fetched: {cause}")))?;

        let (files, target) = (scratch.path().join("files"), cache.join(&commit));
        export(&git, &commit, &files)?;
        // Whoever finds the folder finds all of it, and one that is there already holds the same.
        if let Err(error) = std::fs::rename(&files, &target)
            && !target.is_dir()
        {
            return Err(Error::io(target)(error));
        }
        let last = last_fetched(&cache, entry);
        write_atomically(&last, commit.as_bytes()).map_err(Error::io(last))?;
        Ok(commit)
    }
}

/// A new repository in `folder` with the commit that `entry` asks for, and its id.
fn download(entry: &SharedRubric, from: &Path, folder: &Path) -> Result<(Git, String), String> {
    let url = entry.git.clone().unwrap_or_default();
    let url = if SharedRubric::is_remote(&url) {
        url
    } else {
        from.join(url).to_string_lossy().into_owned()
    };
    let wanted = entry
        .commit
        .as_deref()
        .or(entry.reference.as_deref())
        .unwrap_or("HEAD");
    let head = run(folder, &["ls-remote", "--", &url, "HEAD"])?;
    let format = match head.split_whitespace().next().unwrap_or(wanted).len() {
        SHA_256_DIGITS => "--object-format=sha256",
        _ => "--object-format=sha1",
    };
    run(folder, &["init", "-q", "--template=", format])?;

    let fetch = |options: &[&str], refs: &[&str]| {
        let quiet = [
            "fetch",
            "-q",
            "--no-tags",
            "--no-recurse-submodules",
            "--no-auto-gc",
        ];
        run(folder, &[&quiet, options, &["--", &url], refs].concat())
    };
    let name = if fetch(&["--depth=1"], &[wanted]).is_ok() {
        "FETCH_HEAD"
    } else {
        // No server takes a short id, and some take no id at all.
        let all = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
        fetch(&["--update-head-ok"], &all)?;
        wanted
    };
    let commit = run(
        folder,
        &[
            "rev-parse",
            "-q",
            "--verify",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ],
    );
    let is_asked_for = |id: &String| {
        entry
            .commit
            .as_ref()
            .is_none_or(|it| it.eq_ignore_ascii_case(id))
    };
    let commit = commit
        .ok()
        .filter(is_asked_for)
        .ok_or_else(|| format!("it has no commit, branch or tag {wanted}"))?;
    Ok((Git::at(folder).ok_or("git made no repository")?, commit))
}

/// Unlike the git of a hook, this one reaches out, with the user's own credentials.
fn run(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut git = Command::new("git");
    for name in OF_OTHER_REPOSITORY {
        git.env_remove(name);
    }
    let output = git
        .current_dir(folder)
        .args(arguments)
        .env("GIT_ALLOW_PROTOCOL", SharedRubric::protocols())
        .env("GIT_TERMINAL_PROMPT", "0")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("git cannot be run: {error}"))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned());
    }
    let words = String::from_utf8_lossy(&output.stderr);
    Err(one_line(words.lines().next().unwrap_or("git failed"), 300))
}

/// Writes the commit's rubrics and prose to `target`. Nothing is checked out, so no filter runs and no link is made.
fn export(git: &Git, commit: &str, target: &Path) -> Result<(), Error> {
    let listing = git.entries(&["ls-tree", "-r", "-z", commit])?;
    let is_plain = |path: &str| {
        let mut parts = Path::new(path).components();
        parts.all(|it| matches!(it, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")))
    };
    let is_link: BTreeMap<&str, bool> = (listing.iter())
        .filter_map(|it| it.split_once('\t'))
        .filter(|(fields, path)| fields.contains(" blob ") && is_plain(path))
        .map(|(fields, path)| (path, fields.starts_with("120000")))
        .collect();
    let text = |path: &str| git.contents(Some(commit), &[path]).ok()?.pop()?.into_text();

    let may_hold_rules = |path: &&str| is_prose(Path::new(path)) || folder_of(path).is_some();
    let mut wanted: BTreeSet<&str> = is_link.keys().copied().filter(may_hold_rules).collect();
    for &path in is_link.keys() {
        let Some(folder) = path.strip_suffix(RUBRIC) else {
            continue;
        };
        wanted.insert(path);
        // A rubric can make an instruction file of any file.
        let rubric = text(path).and_then(|it| Rubric::parse(&it).ok());
        let sources = rubric.into_iter().flat_map(|it| it.0.sources);
        wanted
            .extend(sources.filter_map(|it| {
                Some(*is_link.get_key_value(&*format!("{folder}{}", it.path))?.0)
            }));
    }

    std::fs::create_dir(target).map_err(Error::io(target))?;
    let wanted = Vec::from_iter(wanted);
    for (path, content) in wanted.iter().zip(git.contents(Some(commit), &wanted)?) {
        let mut content = content.into_text();
        if is_link[path] {
            let linked = content.and_then(|to| imported(path, &to, ""));
            content = linked
                .filter(|it| is_link.get(it.as_str()) == Some(&false))
                .and_then(|it| text(&it));
        }
        let (Some(content), file) = (content, target.join(path)) else {
            continue;
        };
        std::fs::create_dir_all(file.parent().unwrap_or(target))
            .and_then(|()| std::fs::write(&file, content))
            .map_err(Error::io(file))?;
    }
    Ok(())
}
