//! The instruction files that are the user's own: global ones, and those in the folders above a repository.

use std::path::{Path, PathBuf};

use abide_core::{Source, build};
use abide_schema::HOSTS;
use abide_schema::instructions::{ABOVE, is_personal};

use crate::Engine;
use crate::rules::discovery::{self, Reading};
use crate::workspace::snapshot::walk;

impl Engine {
    pub(crate) fn read_global(&self) -> Reading {
        let mut reading = Reading::default();
        let Some(home) = &self.config.home else {
            return reading;
        };
        for host in HOSTS {
            let (settings, files) = (host.settings(), host.instruction_files());
            let moved = self
                .config
                .environment
                .as_ref()
                .and_then(|lookup| lookup(settings.moved_by.0));
            let folder = settings.locate(
                files.folder,
                home,
                moved
                    .as_deref()
                    .map(Path::new)
                    .filter(|it| it.is_absolute()),
            );
            let (base, prefix) = if folder.starts_with(home) {
                (home.as_path(), "~/")
            } else {
                (Path::new("/"), "/")
            };
            let inside = folder.strip_prefix(base).unwrap_or(&folder);
            let source = |name: String| {
                build!(Source {
                    path: crate::workspace::with_slashes(&inside.join(name))
                })
            };
            let names = files
                .global
                .iter()
                .flat_map(|name| files_named(&folder, name, &mut reading.files))
                .collect::<Vec<_>>();
            reading.extend(discovery::read(
                base,
                prefix,
                names.into_iter().map(source).collect(),
            ));
        }
        reading
    }

    /// The repository's `files` that are for this user alone, and those in the folders above it.
    pub(crate) fn read_personal(&self, files: &[String]) -> Reading {
        let Some(root) = self.root() else {
            return Reading::default();
        };
        let own = files.iter().filter(|path| is_personal(path));
        let mut reading = discovery::read(
            root,
            "",
            own.map(|path| crate::rules::rubrics::source(path))
                .collect(),
        );
        if self.config.home.is_none() || self.config.covered || self.config.copy_of.is_some() {
            return reading;
        }
        // A worktree may lie inside its own repository, whose files it has a copy of.
        let main = self
            .workspace
            .git()
            .filter(|git| git.is_linked())
            .map(|git| git.common_folder());
        for (depth, folder) in root.ancestors().enumerate().skip(1) {
            if main
                .as_ref()
                .is_none_or(|main| main.parent() != Some(folder))
            {
                let sources = ABOVE
                    .iter()
                    .map(|name| {
                        build!(Source {
                            path: name.to_string()
                        })
                    })
                    .collect();
                reading.extend(discovery::read(folder, &"../".repeat(depth), sources));
            }
        }
        reading
    }
}

/// `rules/` stands for the Markdown files below it, and `a|b` for the first that exists. `tried` gets what to watch.
fn files_named(folder: &Path, name: &str, tried: &mut Vec<PathBuf>) -> Vec<String> {
    if name.ends_with('/') {
        tried.push(folder.join(name));
        let mut below = if folder.join(name).is_dir() {
            walk(&folder.join(name)).0
        } else {
            Vec::new()
        };
        below.retain(|path| path.ends_with(".md"));
        below.sort();
        return below
            .into_iter()
            .map(|path| format!("{name}{path}"))
            .collect();
    }
    let (first, second) = name.split_once('|').unwrap_or((name, name));
    tried.push(folder.join(first));
    vec![
        if folder.join(first).exists() {
            first
        } else {
            second
        }
        .to_owned(),
    ]
}
