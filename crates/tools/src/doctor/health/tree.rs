//! The repository's files, now and when a rule was written.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use abide::Engine;
use abide::history::output;
use abide_core::text::decode;

/// Limit (commands): Commits of one instruction file in which `doctor` looks for when a name was written.
const MAX_VERSIONS: usize = 500;

/// Each commit that changed a file, newest first, with the lines that it added.
type Versions = Vec<(String, String)>;

#[derive(Default)]
pub(super) struct Tree {
    root: Option<PathBuf>,
    /// Those that git tracks or would.
    pub files: Vec<String>,
    versions: RefCell<HashMap<String, Rc<Versions>>>,
    listings: RefCell<HashMap<String, Rc<Vec<String>>>>,
}

impl Tree {
    pub fn of(engine: &Engine) -> Self {
        let root = engine.root().map(Path::to_owned);
        let mut tree = Self {
            root,
            ..Self::default()
        };
        let deleted: HashSet<String> = tree.list(&["ls-files", "-z", "-d"]).into_iter().collect();
        tree.files = tree.list(&["ls-files", "-z", "-co", "--exclude-standard"]);
        tree.files.retain(|file| !deleted.contains(file));
        tree
    }

    fn git(&self, arguments: &[&str]) -> Option<String> {
        output(self.root.as_ref()?, arguments).ok()
    }

    fn list(&self, arguments: &[&str]) -> Vec<String> {
        let listed = self.git(arguments).unwrap_or_default();
        listed.split_terminator('\0').map(String::from).collect()
    }

    pub fn is_shallow(&self) -> bool {
        self.git(&["rev-parse", "--is-shallow-repository"])
            .is_some_and(|it| it.trim() == "true")
    }

    pub fn read(&self, path: &str) -> Option<String> {
        let path = self.root.as_ref()?.join(path);
        let is_plain = path.symlink_metadata().ok()?.is_file();
        decode(&is_plain.then(|| std::fs::read(path).ok())??)
    }

    /// Whether `path` is on this disk, or is one that a build or a person makes for themselves.
    pub fn is_local(&self, path: &str) -> bool {
        let is_ignored = |path: &str| {
            self.git(&["check-ignore", "--no-index", "--", path])
                .is_some()
        };
        self.root
            .as_ref()
            .is_some_and(|root| root.join(path).exists())
            || is_ignored(path)
            || is_ignored(&format!("{path}/"))
    }

    /// The last and the first commit that wrote a line with `name` into `file`. For one that is not committed, `HEAD`.
    pub fn written(&self, file: &str, name: &str) -> [String; 2] {
        let mut known = self.versions.borrow_mut();
        let versions = known
            .entry(file.to_owned())
            .or_insert_with(|| Rc::new(self.read_versions(file)));
        let mut commits = versions
            .iter()
            .filter(|(_, added)| added.contains(name))
            .map(|(id, _)| id.as_str());
        let last = commits.next().unwrap_or("HEAD");
        [last, commits.next_back().unwrap_or(last)].map(String::from)
    }

    fn read_versions(&self, file: &str) -> Versions {
        // AGENTS.md is often a link to CLAUDE.md.
        let real = self
            .root
            .as_ref()
            .and_then(|root| root.join(file).canonicalize().ok());
        let file = real.as_ref().and_then(|it| it.to_str()).unwrap_or(file);
        let limit = format!("--max-count={MAX_VERSIONS}");
        let options =
            "log --format=%x01%H -p -U0 --no-color --no-ext-diff --no-textconv --no-renames";
        let arguments: Vec<&str> = options.split(' ').chain([&*limit, "--", file]).collect();
        let version = |entry: &str| {
            let (id, diff) = entry.split_once('\n')?;
            let added = diff.lines().filter(|line| line.starts_with('+'));
            Some((id.to_owned(), Vec::from_iter(added).join("\n")))
        };
        let log = self.git(&arguments).unwrap_or_default();
        log.split('\x01').filter_map(version).collect()
    }

    pub fn files_at(&self, commit: &str) -> Rc<Vec<String>> {
        let mut known = self.listings.borrow_mut();
        let list = || Rc::new(self.list(&["ls-tree", "-r", "-z", "--name-only", commit]));
        known.entry(commit.to_owned()).or_insert_with(list).clone()
    }

    /// The lines of `files` that have `word` at `commit`.
    pub fn lines_at(&self, commit: &str, word: &str, files: &[&str]) -> String {
        let arguments = [
            "--literal-pathspecs",
            "grep",
            "-h",
            "-F",
            "--no-color",
            "-e",
            word,
            commit,
            "--",
        ];
        let found = (!files.is_empty()).then(|| self.git(&[&arguments, files].concat()));
        found.flatten().unwrap_or_default()
    }
}

/// The file or folder among `files` whose path ends in `name`, for each file that it holds.
pub(super) fn ending_in<'a>(files: &'a [String], name: &'a str) -> impl Iterator<Item = &'a str> {
    files.iter().filter_map(move |file| {
        let is_whole = |at: &usize| {
            let (before, after) = (&file[..*at], &file[at + name.len()..]);
            (before.is_empty() || before.ends_with('/'))
                && (after.is_empty() || after.starts_with('/'))
        };
        let at = file.match_indices(name).map(|(at, _)| at).find(is_whole)?;
        Some(&file[..at + name.len()])
    })
}

/// The folder of `path` with its `/`, and its name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || "-_".contains(c)
}

pub(super) fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_name_char) && !text[at + word.len()..].starts_with(is_name_char)
    })
}
