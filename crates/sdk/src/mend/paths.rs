//! Makes globs of the paths that the user types, and adds them to an override.

use std::path::Path;

use abide_core::{Globs, Override, Rule, TestCode, is_test_path};

use crate::rules::overrides::amend;
use crate::{Engine, Error};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

impl Engine {
    /// A path counts from `folder` if it is there, and else from the root, as Abide's messages give it.
    pub(super) fn glob_of(&self, typed: &str, folder: &Path) -> Result<String, Error> {
        let root = self.root().unwrap_or(Path::new(""));
        let invalid = |cause: &str| Error::invalid(format!("`{typed}`"), cause);
        let is_there = |path: &str| [folder, root].iter().any(|it| it.join(path).exists());
        let (stem, rest) = match typed.find(WILDCARDS).filter(|_| !is_there(typed)) {
            Some(at) => typed.split_at(typed[..at].rfind('/').map_or(0, |slash| slash + 1)),
            None => (typed, ""),
        };
        let is_near = !stem.is_empty() && (folder.join(stem).exists() || stem.starts_with("../"));
        let whole = if is_near { folder } else { root }.join(stem);
        let inside = self.workspace.locate(&whole);
        let inside = inside.ok_or_else(|| invalid("it is outside the repository"))?;
        let is_folder = whole.is_dir() || stem.ends_with('/');
        let rest = if rest.is_empty() && is_folder {
            "**"
        } else {
            rest
        };
        let glob = match (literal(&inside), rest) {
            (inside, "" | "*" | "**" | "**/*") if inside.is_empty() => {
                return Err(invalid(
                    "that is the whole repository; `abide rule off` switches a rule off",
                ));
            }
            (inside, rest) if inside.is_empty() || rest.is_empty() => inside + rest,
            (inside, rest) => format!("{inside}/{rest}"),
        };
        match Globs::from_iter([&glob]).problem() {
            Some(problem) => Err(invalid(&problem)),
            None => Ok(glob),
        }
    }

    /// Whether `glob` starts with a file or folder that is not there, which may be a slip.
    pub(super) fn leads_nowhere(&self, glob: &str) -> bool {
        let stem = match glob.find(WILDCARDS) {
            Some(at) => &glob[..glob[..at].rfind('/').unwrap_or(0)],
            None => glob,
        };
        self.root().is_some_and(|root| !root.join(stem).exists())
    }
}

/// A glob that matches `path`, whose name may be `[id].tsx`.
fn literal(path: &str) -> String {
    glob::Pattern::escape(path).replace(['{', '}'], "?")
}

pub(super) fn exclude(own: &mut Override, glob: &str) {
    if !Override::take_glob(&mut own.include, glob) {
        Override::add_glob(&mut own.exclude, glob);
    }
}

/// `below` is the rule without `own`.
pub(super) fn include(own: &mut Override, below: &Rule, glob: &str) -> Result<(), Error> {
    let with = |own: &Override| {
        let mut rule = below.clone();
        amend(&mut rule, own.clone());
        rule
    };
    let before = with(own);
    if !Override::take_glob(&mut own.exclude, glob) {
        Override::add_glob(&mut own.include, glob);
    }
    let (after, sample) = (with(own), glob.replace("**", "x").replace('*', "x"));
    let reach = |rule: &Rule| [&rule.scope, &rule.source.scope, &rule.exclude].map(Globs::clone);
    let mut exempt = after.exclude.as_slice().iter();
    let cause = if let Some(wider) = exempt.find(|it| Globs::from_iter([*it]).matches(&sample)) {
        format!(
            "`{glob}` lies in `{wider}`, which is exempt; include all of that, then exclude the rest"
        )
    } else if after.tests == Some(TestCode::Skip) && is_test_path(&sample) {
        "it spares test code wherever that is; take its `tests` out of the rubric".into()
    } else if reach(&before) == reach(&after)
        && !before.scope.as_slice().iter().any(|it| it == glob)
    {
        format!("it holds in `{glob}` already; `abide rule exclude` narrows it")
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("rule \"{}\"", below.id), cause))
}
