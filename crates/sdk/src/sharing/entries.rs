//! Changes the `extends` of the repository's rubric, and fetches what it names.

use std::path::{Path, PathBuf};

use abide_core::{Revision, Rubric, SharedRubric, build};

use crate::reading::differences;
use crate::rules::rubrics::{Outcomes, RUBRIC};
use crate::rules::shared::{Inheritance, folder_grant, title};
use crate::workspace::{resolve, with_slashes};
use crate::{Engine, Error, Layer};

impl Engine {
    /// Makes the repository extend `entry`, which is fetched and pinned. Its paths start `from` that folder. Naming a
    /// folder is to trust it, so never call this on the agent's word.
    #[doc(hidden)]
    pub fn add_shared(&self, mut entry: SharedRubric, from: &Path) -> Result<Revision, Error> {
        self.change_extends(|root, extends| {
            let refused = |cause: String| Err(Error::invalid(title(&entry.name), cause));
            if let Some(fault) = entry.fault_before_pinning() {
                return refused(fault);
            }
            if extends.iter().any(|it| it.name == entry.name) {
                return refused("the name is taken; `--name` gives another".into());
            }
            let is_folder = entry.git.is_none();
            let place = entry.git.as_mut().or(entry.path.as_mut());
            if let Some(path) = place.filter(|it| is_folder || !SharedRubric::is_remote(it)) {
                let folder = resolve(&from.join(&*path));
                if folder == root {
                    return Err(Error::invalid(&*path, "that is this repository"));
                }
                if is_folder && folder.is_dir() && !folder.starts_with(root) {
                    self.trust_also(&folder_grant(&folder))?;
                }
                if folder.starts_with(root) || Path::new(path).is_relative() {
                    *path = relative(&folder, root);
                }
            }
            if let Some(twin) = extends
                .iter()
                .find(|it| (&it.git, &it.path) == (&entry.git, &entry.path))
            {
                return Err(Error::invalid(
                    title(&twin.name),
                    "it has these rules already",
                ));
            }
            self.pin(&mut entry, root)?;
            let name = entry.name.clone();
            extends.push(entry);
            Ok(vec![name])
        })
    }

    /// Pins the shared rubric `name`, or all, at the tip of its branch or else at `reference`.
    #[doc(hidden)]
    pub fn update_shared(
        &self,
        name: Option<&str>,
        reference: Option<&str>,
    ) -> Result<Revision, Error> {
        self.change_extends(|root, extends| {
            if let Some(name) = name {
                position(extends, name)?;
            }
            let mut changed = Vec::new();
            for entry in extends
                .iter_mut()
                .filter(|it| name.is_none_or(|name| name == it.name))
            {
                entry.reference = reference.map(String::from).or(entry.reference.take());
                self.pin(entry, root)?;
                changed.push(entry.name.clone());
            }
            Ok(changed)
        })
    }

    /// Stops extending the shared rubric `name`.
    #[doc(hidden)]
    pub fn remove_shared(&self, name: &str) -> Result<Revision, Error> {
        self.change_extends(|_, extends| {
            extends.remove(position(extends, name)?);
            Ok(Vec::new())
        })
    }

    /// Fetches each pinned commit that is missing, also those that the commit `base` pins. Returns what failed.
    #[doc(hidden)]
    pub fn fetch_shared(&self, base: Option<&str>) -> Vec<Error> {
        let own = self.open_repository_rubric().rubric.map(|it| it.extends);
        let mut failures = self.fetch_missing(&own.unwrap_or_default()).1;
        match base.map(|base| self.extends_at(base)) {
            Some(Ok(extends)) => failures.extend(self.fetch_missing(&extends).1),
            Some(Err(error)) => failures.push(error),
            None => {}
        }
        *self
            .policy
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner) = None;
        failures
    }

    fn extends_at(&self, base: &str) -> Result<Vec<SharedRubric>, Error> {
        let unknown = || Error::invalid(base, "no such commit here; fetch it first");
        let git = self.workspace.git().ok_or_else(unknown)?;
        let tip = git.lines(
            &[
                "rev-parse",
                "-q",
                "--verify",
                "--end-of-options",
                &format!("{base}^{{commit}}"),
            ],
            "",
        );
        let tip = tip.ok().and_then(|mut it| it.pop()).ok_or_else(unknown)?;
        let Some(text) = git
            .contents(Some(&tip), &[RUBRIC])?
            .pop()
            .and_then(|it| it.into_text())
        else {
            return Ok(Vec::new());
        };
        let rubric = Rubric::parse(&text)
            .map_err(|error| Error::invalid(format!("{base}:{RUBRIC}"), error))?;
        Ok(rubric.0.extends)
    }

    /// What is fetched may extend more.
    fn fetch_missing(&self, extends: &[SharedRubric]) -> (Inheritance, Vec<Error>) {
        let (mut tried, mut failures) = (Vec::new(), Vec::new());
        loop {
            let inheritance = self.inherit(extends, Outcomes::Forget);
            let mut due = inheritance
                .rubrics
                .iter()
                .filter(|it| !tried.contains(&it.entry));
            let Some((entry, from)) =
                due.find_map(|it| Some((it.entry.clone(), it.missing.clone()?)))
            else {
                return (inheritance, failures);
            };
            failures.extend(self.fetch(&entry, &from).err());
            tried.push(entry);
        }
    }

    fn pin(&self, entry: &mut SharedRubric, root: &Path) -> Result<(), Error> {
        if entry.git.is_some() {
            entry.commit = None;
            let commit = self.fetch(entry, root)?;
            // A commit has no tip to follow.
            entry
                .reference
                .take_if(|it| it.len() > 3 && commit.starts_with(&it.to_lowercase()));
            entry.commit = Some(commit);
        }
        Ok(())
    }

    /// Stores what `change` makes of the list, unless one of the rubrics that it names in return cannot be used.
    fn change_extends(
        &self,
        change: impl FnOnce(&Path, &mut Vec<SharedRubric>) -> Result<Vec<String>, Error>,
    ) -> Result<Revision, Error> {
        let compiled = self.compile(Layer::Repository)?;
        compiled.ensure_sound()?;
        let mut extends = compiled.rubric.extends;
        let before = self.inherit(&extends, Outcomes::Forget);
        let changed = change(self.root().unwrap_or(Path::new("")), &mut extends)?;
        let after = if changed.is_empty() {
            self.inherit(&extends, Outcomes::Forget)
        } else {
            self.fetch_missing(&extends).0
        };
        let mut own = after
            .rubrics
            .iter()
            .filter(|it| it.through.is_none() && changed.contains(&it.entry.name));
        if let Some(problem) = own.find_map(|it| it.problems.first()) {
            return Err(Error::Invalid(problem.clone()));
        }

        // Fetching takes too long to hold the lock, or to count on the rest of the file.
        let _lock = self.store.lock("rubric.lock");
        self.compile(Layer::Repository)?
            .save_settings(|it| it.extends = extends)?;
        self.adopt_repository()?;
        let (added, removed) = differences(&before.rules, &after.rules);
        Ok(build!(Revision { added, removed }))
    }
}

fn position(extends: &[SharedRubric], name: &str) -> Result<usize, Error> {
    let found = extends.iter().position(|it| it.name == name);
    found.ok_or_else(|| {
        Error::invalid(
            title(name),
            "this repository's rubric does not name it; see `abide shared list`",
        )
    })
}

/// The way from `root` to `folder`.
fn relative(folder: &Path, root: &Path) -> String {
    let mut ways = root.ancestors().enumerate();
    let Some((up, rest)) = ways.find_map(|(up, it)| Some((up, folder.strip_prefix(it).ok()?)))
    else {
        return folder.to_string_lossy().into_owned();
    };
    with_slashes(&PathBuf::from_iter(
        std::iter::repeat_n(Path::new(".."), up).chain(rest.iter().map(Path::new)),
    ))
}
