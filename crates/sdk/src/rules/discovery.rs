//! Finds the instruction files that speak for a repository, and reads them with their imports.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use abide_compile::Document;
use abide_core::text::{decode, fingerprint, normalize, sha256};
use abide_core::{Problem, Source};
use abide_judge::secrets::is_secret_file;
use abide_schema::instructions::{EXCEPT, NAMES, PLACES};

use crate::workspace::git::Git;
use crate::workspace::snapshot::walk;
use crate::workspace::{Index, Workspace, read_bytes, resolve, with_slashes};

/// Limit (instructions): The depth of `@` imports, as in Claude Code. A deeper file is left out.
const MAX_IMPORT_DEPTH: usize = 5;

/// Why a file that a partial clone has not fetched is left out.
pub(crate) const NOT_FETCHED: &str =
    "it is outside this sparse checkout and was never fetched, so it is not read";

/// The folder for which the instruction file at `path` speaks; `None` if it is no instruction file.
pub(crate) fn folder_of(path: &str) -> Option<&str> {
    let in_place = PLACES.iter().find_map(|(place, ending)| {
        let (folder, rest) = path.split_once(place)?;
        let fits = if ending.is_empty() {
            rest.is_empty()
        } else {
            rest.ends_with(ending)
        };
        (fits && (folder.is_empty() || folder.ends_with('/'))).then(|| folder.trim_end_matches('/'))
    });
    let in_place = in_place.filter(|_| !EXCEPT.iter().any(|folder| path.contains(folder)));
    in_place.or_else(|| match path.rsplit_once('/') {
        // Deeper down, an `agents.md` is more often a page about agents.
        Some((folder, name)) => NAMES.contains(&name).then_some(folder),
        None => NAMES
            .iter()
            .any(|name| name.eq_ignore_ascii_case(path))
            .then_some(""),
    })
}

/// The glob that confines the rules of a nested instruction file.
pub(crate) fn scope_of(path: &str) -> Option<String> {
    folder_of(path)
        .filter(|folder| !folder.is_empty())
        .map(|folder| format!("{}/**", glob::Pattern::escape(folder)))
}

/// Whether the folder itself has instructions or policy files.
pub(crate) fn has_instructions(folder: &Path) -> bool {
    let places = PLACES.iter().map(|(place, _)| place);
    NAMES
        .iter()
        .chain(places)
        .chain(&[".abide"])
        .any(|name| folder.join(name).exists())
}

/// A number that changes when git's index gains or loses an instruction file, or one of them comes or goes on the disk.
pub(crate) fn indexed_instructions(git: &Git) -> Option<u64> {
    let Some(index) = Index::of(git).filter(|_| Index::is_whole(git)) else {
        return git.index_changed();
    };
    let parts = NAMES.iter().chain(PLACES.iter().map(|(place, _)| place));
    let paths = parts.flat_map(|part| index.paths_with(part));
    let state = Vec::from_iter(paths.map(|path| (git.root().join(&*path).exists(), path)));
    // At the root, a name counts in any letter case.
    let names =
        (git.root().read_dir().ok()?.flatten()).filter_map(|it| it.file_name().into_string().ok());
    let at_root = BTreeSet::from_iter(names.filter(|name| folder_of(name).is_some()));
    u64::from_str_radix(&fingerprint(format!("{state:?}{at_root:?}")), 16).ok()
}

/// The repository's instruction files, outermost first.
pub(crate) fn instruction_files(workspace: &dyn Workspace) -> Vec<String> {
    let Some(root) = workspace.root() else {
        return Vec::new();
    };
    let nested = NAMES
        .iter()
        .map(|name| format!("*/{name}"))
        .chain(PLACES.iter().map(|(place, _)| format!("*{place}*")));
    let nested: Vec<String> = nested.collect();
    let listing: Vec<&str> = ["ls-files", "-z", "-co", "--exclude-standard", "--"]
        .into_iter()
        .chain(nested.iter().map(String::as_str))
        .collect();
    // Git refuses, for one, a repository that another user owns.
    let listed = workspace.git().and_then(|git| git.entries(&listing).ok());
    let mut paths = BTreeSet::from_iter(listed.unwrap_or_else(|| walk(root).0));
    // The root's own files count even if git ignores them.
    paths.extend(
        root.read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok()),
    );
    for (place, ending) in PLACES.iter() {
        match *ending {
            "" => paths.extend([place.to_string()]),
            _ => paths.extend(
                walk(&root.join(place))
                    .0
                    .into_iter()
                    .map(|path| format!("{place}{path}")),
            ),
        }
    }
    paths.retain(|path| folder_of(path).is_some() && !is_vendored(root, path));
    let off_disk = off_disk(workspace.git(), paths.iter());
    paths.retain(|path| root.join(path).is_file() || off_disk.contains_key(path));
    let overridden = |path: &str| {
        path.strip_suffix("AGENTS.md")
            .is_some_and(|at| paths.contains(&format!("{at}AGENTS.override.md")))
    };
    let mut files: Vec<String> = paths
        .iter()
        .filter(|path| !overridden(path))
        .cloned()
        .collect();
    files.sort_by_cached_key(|path| {
        let rank = NAMES
            .iter()
            .position(|name| path.rsplit('/').next() == Some(name));
        (
            folder_of(path).map(String::from),
            rank.unwrap_or(NAMES.len()),
        )
    });
    files
}

fn off_disk<'a>(
    git: Option<&Git>,
    paths: impl Iterator<Item = &'a String>,
) -> HashMap<String, Option<Vec<u8>>> {
    git.map(|git| git.off_disk(&Vec::from_iter(paths.map(String::as_str))))
        .unwrap_or_default()
}

/// Whether the file came with a skill. It speaks to whoever uses or writes that skill, and not for the repository.
fn is_vendored(root: &Path, path: &str) -> bool {
    let folder = folder_of(path).unwrap_or_default();
    let parts: Vec<&str> = folder.split('/').collect();
    parts
        .windows(2)
        .any(|pair| pair[0].starts_with('.') && pair[1] == "skills")
        || (!folder.is_empty() && root.join(folder).join("SKILL.md").is_file())
}

/// Instruction files that were read.
#[derive(Default)]
pub(crate) struct Reading {
    pub documents: Vec<Document>,
    /// Every file that was tried, so that a change to it can be noticed.
    pub files: Vec<PathBuf>,
    /// Files that were left out, and why.
    pub skipped: Vec<Problem>,
    /// The documents that are here only because another imports them.
    pub imported: Vec<String>,
}

impl Reading {
    pub fn extend(&mut self, other: Self) {
        // Two hosts' files may import the same one.
        let is_new = |new: &Document| self.documents.iter().all(|known| known.path != new.path);
        let documents: Vec<Document> = other.documents.into_iter().filter(is_new).collect();
        self.documents.extend(documents);
        self.files.extend(other.files);
        self.skipped.extend(other.skipped);
        self.imported.extend(other.imported);
    }
}

/// Reads `sources` and what they import. Paths are relative to `base`, and no import may leave it; they are cited
/// with `prefix` in front.
pub(crate) fn read(base: &Path, prefix: &str, sources: Vec<Source>) -> Reading {
    read_with(None, base, prefix, sources)
}

/// The same in a working tree. What a sparse checkout has left off the disk is read from git's index.
pub(crate) fn read_tracked(
    workspace: &dyn Workspace,
    root: &Path,
    sources: Vec<Source>,
) -> Reading {
    read_with(workspace.git(), root, "", sources)
}

fn read_with(git: Option<&Git>, base: &Path, prefix: &str, sources: Vec<Source>) -> Reading {
    let mut in_index = off_disk(git, sources.iter().map(|source| &source.path));
    let real_base = resolve(base);
    let mut reading = Reading::default();
    let mut seen = HashSet::new();
    let mut queue: VecDeque<_> = sources
        .into_iter()
        .map(|source| (source.path, source.scope, 0))
        .collect();
    while let Some((path, scope, depth)) = queue.pop_front() {
        let (file, cited) = (base.join(&path), format!("{prefix}{path}"));
        let real = resolve(&file);
        reading.files.push(file);
        // A link to one's dotfiles is common; one to a key or a password file is a trap in a clone.
        let is_linked_prose = depth == 0 && is_prose(&real) && folder_of(&path).is_some();
        if prefix.is_empty() && !real.starts_with(&real_base) && !is_linked_prose {
            reading.skipped.push(Problem::new(
                cited,
                "it leads out of the repository, so it is not read",
            ));
            continue;
        }
        let inside = real.strip_prefix(&real_base).map(with_slashes);
        if inside.is_ok_and(|path| is_secret_file(&path)) {
            let cause = "it leads to a file of secrets, so it is not read";
            reading.skipped.push(Problem::new(cited, cause));
            continue;
        }
        if !seen.insert((real.clone(), scope.clone())) {
            continue;
        }
        if depth > 0 {
            in_index.extend(off_disk(git, [&path].into_iter()));
        }
        let bytes = match in_index.get(&path) {
            Some(None) => Err(std::io::Error::other(NOT_FETCHED)),
            Some(bytes) => Ok(bytes.clone()),
            None => read_bytes(&real),
        };
        let (sha, text) = match bytes
            .map(|bytes| bytes.map(|bytes| (sha256(&bytes), decode(&bytes).map(normalize))))
        {
            Ok(Some((sha, Some(text)))) => (sha, text),
            Ok(None) => continue,
            Ok(Some((_, None))) => {
                reading.skipped.push(Problem::new(cited, "it is not text"));
                continue;
            }
            Err(error) => {
                reading.skipped.push(Problem::new(cited, error.to_string()));
                continue;
            }
        };
        for import in abide_compile::imports(&text)
            .into_iter()
            .filter(|import| is_prose(Path::new(import)))
        {
            match imported(&path, &import, prefix) {
                Some(_) if depth == MAX_IMPORT_DEPTH => {
                    let cause = format!(
                        "the import of {import} is more than {MAX_IMPORT_DEPTH} deep, so it is not read"
                    );
                    reading.skipped.push(Problem::new(&cited, cause));
                }
                Some(target) => queue.push_back((target, scope.clone(), depth + 1)),
                None => {
                    let cause =
                        format!("the import of {import} leaves the repository, so it is not read");
                    reading.skipped.push(Problem::new(&cited, cause));
                }
            }
        }
        if depth > 0 {
            reading.imported.push(cited.clone());
        }
        reading.documents.push(Document {
            path: cited,
            text,
            sha,
            scope,
        });
    }
    reading
}

/// `@package.json` shows the agent a file; it holds no rules.
pub(crate) fn is_prose(path: &Path) -> bool {
    path.extension().is_some_and(|end| {
        ["md", "mdc", "markdown", "txt"]
            .iter()
            .any(|it| end.eq_ignore_ascii_case(it))
    })
}

/// Where `import`, written in the file `from`, leads; `None` if that is outside the base.
pub(crate) fn imported(from: &str, import: &str, prefix: &str) -> Option<String> {
    if import.starts_with(['~', '/']) {
        return import
            .strip_prefix(prefix)
            .filter(|_| !prefix.is_empty())
            .map(String::from);
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in import.split('/') {
        match part {
            "." | "" => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
