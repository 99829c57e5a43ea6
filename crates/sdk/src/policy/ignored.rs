//! `.abideignore`.

use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

/// The paths that are never checked: `.abideignore`, in the syntax of `.gitignore`, and Abide's own folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ignored {
    pub patterns: String,
    #[serde(skip)]
    matcher: OnceLock<Gitignore>,
}

impl Ignored {
    pub fn new(patterns: &str) -> Self {
        Self {
            patterns: patterns.to_owned(),
            matcher: OnceLock::new(),
        }
    }

    pub fn hides(&self, path: &str) -> bool {
        let build = || {
            let mut builder = GitignoreBuilder::new("");
            // As in git, a line that is no pattern matches nothing.
            self.patterns
                .lines()
                .for_each(|line| drop(builder.add_line(None, line)));
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        };
        let listed = || {
            self.matcher
                .get_or_init(build)
                .matched_path_or_any_parents(path.trim_start_matches('/'), false)
        };
        path.starts_with(".abide/") || (!self.patterns.is_empty() && listed().is_ignore())
    }
}
