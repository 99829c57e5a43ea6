use std::sync::OnceLock;

use glob::{MatchOptions, Pattern};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::language::{Language, fits};

/// Limit (files): Alternatives from the `{a,b}` of one glob.
const MAX_ALTERNATIVES: usize = 1024;

/// Whether the system's usual file system takes `SRC` for `src`.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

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
    #[serde(skip)]
    folded: OnceLock<Box<Globs>>,
}

impl Globs {
    /// Whether any glob matches `path` or a folder above it. An invalid glob matches nothing.
    ///
    /// On Windows and macOS, names match in any case. Capitals beside a wildcard still count: `*Test.java` is not
    /// `Latest.java`.
    pub fn matches(&self, path: &str) -> bool {
        match IGNORES_CASE {
            true => self.matches_in_any_case(path),
            false => self.matches_exactly(path),
        }
    }

    /// What [`Globs::matches`] is on Windows and macOS.
    #[doc(hidden)]
    pub fn matches_in_any_case(&self, path: &str) -> bool {
        // A class such as `[a-z]` is about case.
        let plain = self.written.iter().filter(|glob| !glob.contains('['));
        let folded = || Box::new(plain.map(|glob| names_in_lower_case(glob)).collect());
        self.matches_exactly(path)
            || (!self.is_empty()
                && self
                    .folded
                    .get_or_init(folded)
                    .matches_exactly(&path.to_lowercase()))
    }

    fn matches_exactly(&self, path: &str) -> bool {
        let compiled = || {
            let elaborate = self.written.iter().filter(|glob| Plain::of(glob).is_none());
            self.compiled.get_or_init(|| {
                elaborate
                    .flat_map(|glob| compile(glob).unwrap_or_default())
                    .collect()
            })
        };
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let mut parts =
            std::iter::once(path).chain(path.match_indices('/').map(|(at, _)| &path[..at]));
        self.written
            .iter()
            .filter_map(|glob| Plain::of(glob))
            .any(|glob| glob.matches(path))
            || (!compiled().is_empty()
                && parts.any(|part| {
                    compiled()
                        .iter()
                        .any(|glob| glob.matches_with(part, options))
                }))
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
        let mut elaborate = self.written.iter().filter(|glob| Plain::of(glob).is_none());
        elaborate.find_map(|glob| {
            compile(glob)
                .err()
                .map(|cause| format!("glob `{glob}`: {cause}"))
        })
    }
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl<S: Into<String>> FromIterator<S> for Globs {
    fn from_iter<I: IntoIterator<Item = S>>(globs: I) -> Self {
        Self {
            written: globs.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

/// The commonest globs, which need no compiling. Every hook tests every rule's scope.
enum Plain<'a> {
    /// `src/api`
    Path(&'a str),
    /// `src/**`, by its `src/`
    Below(&'a str),
    /// `src/**/*.{ts,tsx}` or `*.ts`, by the folder, the text before the braces and the list in them
    Ending(&'a str, &'a str, &'a str),
}

impl<'a> Plain<'a> {
    fn of(glob: &'a str) -> Option<Self> {
        let is_literal = |text: &str| {
            !text
                .bytes()
                .any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'{' | b'}'))
        };
        let (folder, rest) = glob.split_at(glob.find('*').unwrap_or(glob.len()));
        if !is_literal(folder) || folder.starts_with('/') || folder.starts_with("./") {
            return None;
        }
        let ending = match rest {
            "" => return Some(Self::Path(folder.trim_end_matches('/'))),
            "**" if folder.ends_with('/') => return Some(Self::Below(folder)),
            _ if folder.is_empty() => rest.strip_prefix("**/*").or(rest.strip_prefix('*'))?,
            _ => rest
                .strip_prefix("**/*")
                .filter(|_| folder.ends_with('/'))?,
        };
        let (stem, choices) = ending
            .strip_suffix('}')
            .and_then(|open| open.split_once('{'))
            .unwrap_or((ending, ""));
        let is_plain = is_literal(stem) && is_literal(choices) && !ending.contains('/');
        is_plain.then_some(Self::Ending(folder, stem, choices))
    }

    fn matches(&self, path: &str) -> bool {
        match *self {
            Self::Path(own) => path
                .strip_prefix(own)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
            Self::Below(folder) => path.starts_with(folder),
            Self::Ending(folder, stem, choices) => path.strip_prefix(folder).is_some_and(|rest| {
                let ends = |name: &str, choice: &str| {
                    name.strip_suffix(choice)
                        .is_some_and(|it| it.ends_with(stem))
                };
                rest.split('/')
                    .any(|name| choices.split(',').any(|choice| ends(name, choice)))
            }),
        }
    }
}

fn names_in_lower_case(glob: &str) -> String {
    let parts = glob.split_inclusive('/');
    parts
        .map(|part| match part.contains(['*', '?']) {
            true => part.to_owned(),
            false => part.to_lowercase(),
        })
        .collect()
}

fn compile(glob: &str) -> Result<Vec<Pattern>, String> {
    let anchor = |glob: String| {
        let anywhere = !glob.contains('/') && glob.contains(['*', '?']);
        let path = glob.trim_start_matches("./").trim_matches('/');
        Pattern::new(&if anywhere {
            format!("**/{path}")
        } else {
            path.to_owned()
        })
        .map_err(|error| error.msg.into())
    };
    expand_braces(glob)?.into_iter().map(anchor).collect()
}

/// Expands the innermost braces first, so that nesting needs no recursion.
fn expand_braces(glob: &str) -> Result<Vec<String>, String> {
    let (mut open, mut done) = (vec![glob.to_owned()], Vec::new());
    for _ in 0..2 * MAX_ALTERNATIVES {
        let Some(glob) = open.pop() else {
            return Ok(done);
        };
        let Some(start) = glob.rfind('{') else {
            done.push(glob);
            continue;
        };
        let end = start + glob[start..].find('}').ok_or("a `{` is not closed")?;
        open.extend(
            glob[start + 1..end]
                .split(',')
                .map(|choice| [&glob[..start], choice, &glob[end + 1..]].concat()),
        );
    }
    Err(format!("more than {MAX_ALTERNATIVES} alternatives"))
}

/// Whether `path` is test code by its folder or its name.
pub fn is_test_path(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let conventions = || Language::ALL.iter().map(|language| &language.facts().tests);
    let holds_tests = |folder: &str| {
        matches!(
            folder,
            "tests" | "test" | "Tests" | "__tests__" | "__mocks__" | "spec" | "e2e" | "testdata"
        ) || conventions()
            .flat_map(|tests| tests.folders)
            .any(|pattern| fits(pattern, folder))
    };
    // These hold in languages that Abide does not parse, too.
    let endings = ["_test", "_tests", "_spec", "Test", "Tests"];
    let is_own_name =
        |pattern: &&str| fits(pattern, name) && pattern.strip_prefix('*') != Some(name);
    folders.split('/').any(holds_tests)
        || name.starts_with("test_")
        || endings
            .iter()
            .any(|end| stem.len() > end.len() && stem.ends_with(end))
        || conventions()
            .flat_map(|tests| tests.files.iter().chain(tests.helpers))
            .any(is_own_name)
}
