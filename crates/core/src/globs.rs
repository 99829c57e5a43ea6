use std::sync::OnceLock;

use glob::{MatchOptions, Pattern};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One glob may expand to this many alternatives through `{a,b}`.
const MAX_ALTERNATIVES: usize = 1024;

/// Globs over paths that are relative to the repository and use `/`.
///
/// `**` crosses folders and `{a,b}` lists alternatives. A glob that names a folder covers all below it. A glob with
/// a wildcard and no `/` (`*.snap`) matches at any depth; a plain name (`LICENSE`) matches only at the root.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Globs {
    written: Vec<String>,
    #[serde(skip)]
    compiled: OnceLock<Vec<Pattern>>,
}

impl Globs {
    /// Whether any glob matches `path` or a folder above it. An invalid glob matches nothing.
    pub fn matches(&self, path: &str) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let compiled = self
            .compiled
            .get_or_init(|| self.written.iter().flat_map(|glob| compile(glob).unwrap_or_default()).collect());
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        std::iter::once(path).chain(folders).any(|part| compiled.iter().any(|glob| glob.matches_with(part, options)))
    }

    /// The globs as written.
    pub fn as_slice(&self) -> &[String] {
        &self.written
    }

    /// Whether there are no globs.
    pub fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    /// What is wrong with the first invalid glob.
    pub fn problem(&self) -> Option<String> {
        self.written.iter().find_map(|glob| compile(glob).err().map(|cause| format!("glob `{glob}`: {cause}")))
    }
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl<S: Into<String>> FromIterator<S> for Globs {
    fn from_iter<I: IntoIterator<Item = S>>(globs: I) -> Self {
        Self { written: globs.into_iter().map(Into::into).collect(), compiled: OnceLock::new() }
    }
}

fn compile(glob: &str) -> Result<Vec<Pattern>, String> {
    let anchor = |glob: String| {
        let anywhere = !glob.contains('/') && glob.contains(['*', '?']);
        let path = glob.trim_start_matches("./").trim_matches('/');
        Pattern::new(&if anywhere { format!("**/{path}") } else { path.to_owned() }).map_err(|error| error.msg.into())
    };
    expand_braces(glob)?.into_iter().map(anchor).collect()
}

/// Expands the innermost braces first, so that nesting needs no recursion.
fn expand_braces(glob: &str) -> Result<Vec<String>, String> {
    let (mut open, mut done) = (vec![glob.to_owned()], Vec::new());
    for _ in 0..2 * MAX_ALTERNATIVES {
        let Some(glob) = open.pop() else { return Ok(done) };
        let Some(start) = glob.rfind('{') else {
            done.push(glob);
            continue;
        };
        let end = start + glob[start..].find('}').ok_or("a `{` is not closed")?;
        open.extend(glob[start + 1..end].split(',').map(|choice| [&glob[..start], choice, &glob[end + 1..]].concat()));
    }
    Err(format!("more than {MAX_ALTERNATIVES} alternatives"))
}

/// Whether `path` is test code by its folder or its name.
pub fn is_test_path(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    folders.split('/').any(|folder| matches!(folder, "tests" | "test" | "__tests__" | "spec"))
        || name.starts_with("test_")
        || matches!(name, "tests.rs" | "tests.py" | "conftest.py")
        || name.contains(".test.")
        || name.contains(".spec.")
        || ["_test", "_tests", "_spec", "Test", "Tests"].iter().any(|end| stem.len() > end.len() && stem.ends_with(end))
}
