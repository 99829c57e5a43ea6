//! The files that git ignores.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use ignore::gitignore::Gitignore;

use super::git::Git;
use super::{Index, Workspace, nested};

/// For more files than this, one process is cheaper than searching the index for each.
const FEW: usize = 20;

/// Those of `paths` that git ignores, at one process for each repository that holds any.
pub(crate) fn ignored<'a>(
    workspace: &dyn Workspace,
    paths: impl IntoIterator<Item = &'a str>,
) -> HashSet<&'a str> {
    let (mut roots, mut groups) = (HashMap::new(), BTreeMap::<&str, Vec<&str>>::new());
    for path in paths {
        let folder = path.rfind('/').map_or("", |at| &path[..at]);
        let root = *roots.entry(folder).or_insert_with(|| {
            let inside = nested::holder(workspace, path).map_or(path.len(), |(_, it)| it.len());
            path.get(..path.len().saturating_sub(inside))
                .unwrap_or_default()
        });
        groups.entry(root).or_default().push(path);
    }
    let mut found = HashSet::new();
    for (root, paths) in groups {
        // Git refuses to be asked about a path inside a submodule.
        let is_hidden = |git: &Git| git.ignores(root.trim_end_matches('/'));
        if !root.is_empty() && workspace.git().is_some_and(is_hidden) {
            found.extend(paths);
            continue;
        }
        let Some(git) = workspace.repository(root) else {
            continue;
        };
        let inside: Vec<&str> = paths.iter().map(|path| &path[root.len()..]).collect();
        let ignored: HashSet<String> = git.ignored(&inside).into_iter().collect();
        found.extend(
            paths
                .into_iter()
                .filter(|path| ignored.contains(&path[root.len()..])),
        );
    }
    found
}

impl Git {
    pub fn ignores(&self, path: &str) -> bool {
        !self.ignored(&[path]).is_empty()
    }

    /// Those of `paths` that git ignores. If it cannot tell, the `.gitignore` files do.
    pub fn ignored(&self, paths: &[&str]) -> Vec<String> {
        let asked = self.perhaps_untracked(paths);
        if asked.is_empty() {
            return Vec::new();
        }
        let input: String = asked.iter().map(|path| format!("./{path}\0")).collect();
        match self.output(&["check-ignore", "-z", "--stdin"], &input) {
            Ok(output) if matches!(output.status.code(), Some(0 | 1)) => {
                String::from_utf8_lossy(&output.stdout)
                    .split('\0')
                    .filter_map(|it| it.strip_prefix("./"))
                    .map(String::from)
                    .collect()
            }
            _ => listed(self.root(), &asked),
        }
    }

    /// Spares most violations a process.
    fn perhaps_untracked<'a>(&self, paths: &[&'a str]) -> Vec<&'a str> {
        let are_few = (1..=FEW).contains(&paths.len());
        let index = are_few.then(|| Index::of(self)).flatten();
        let is_tracked = |path: &str| index.as_ref().is_some_and(|it| it.has(path));
        paths
            .iter()
            .copied()
            .filter(|path| !is_tracked(path))
            .collect()
    }
}

/// Those of `paths` that the nearest `.gitignore` with a word on them hides.
fn listed(root: &Path, paths: &[&str]) -> Vec<String> {
    let mut lists = HashMap::new();
    let is_listed = |path: &&&str| {
        let answer = Path::new(path).ancestors().skip(1).find_map(|folder| {
            let list = lists.entry(folder.to_owned()).or_insert_with(|| {
                let file = root.join(folder).join(".gitignore");
                file.is_file().then(|| Gitignore::new(file).0)
            });
            let found = list
                .as_ref()?
                .matched_path_or_any_parents(root.join(path), false);
            (!found.is_none()).then(|| found.is_ignore())
        });
        answer == Some(true)
    };
    paths
        .iter()
        .filter(is_listed)
        .map(|path| path.to_string())
        .collect()
}
