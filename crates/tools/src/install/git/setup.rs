//! Puts the line of each hook into its places, and takes it out of all.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::hook::{HOOKS, Hook};
use super::places::{Place, Places};
use super::{lefthook, script};
use crate::install::files::{Outcome, read, replace};
use crate::install::installer::Installer;
use crate::install::registration::Scope;

/// What `install` or `uninstall` did.
pub struct Report {
    /// Whether any file changed.
    pub outcome: Outcome,
    /// The folders of scripts, and the settings files, in which the lines stand or stood.
    pub places: Vec<PathBuf>,
}

/// Whether a hook's line stands anywhere, even where git no longer reaches it.
pub fn is_installed(root: &Path) -> bool {
    Places::of(root).is_ok_and(|places| {
        let has_line = |hook: &Hook| places.all(*hook).iter().any(|it| it.line(*hook).is_some());
        HOOKS.iter().any(has_line)
    })
}

/// Adds Abide to both hooks. `scope` chooses between lefthook's settings files.
pub fn install(installer: &Installer, scope: Scope) -> Result<Report> {
    let (root, mut report) = (&installer.root, Report::new());
    let places = Places::of(root)?;
    for hook in HOOKS {
        let wanted = places.wanted(hook, scope);
        for place in &wanted {
            let program = (!places.is_shared(place)).then_some(installer.program.as_str());
            let outcome = add(root, &places, place, hook, &hook.line(program));
            report.note(place, outcome)?;
        }
        // A line that is left from before a manager came would never run, or run twice.
        let is_wanted = |place: &Place| wanted.iter().any(|it| it.file() == place.file());
        for place in places.all(hook) {
            if !is_wanted(&place)
                && !places.is_shared(&place)
                && remove(&places, &place, hook)? == Outcome::Changed
            {
                report.outcome = Outcome::Changed;
            }
        }
    }
    Ok(report)
}

/// Leaves the hooks, and the managers' files, as they were before `install`.
pub fn uninstall(root: &Path) -> Result<Report> {
    let (places, mut report) = (Places::of(root)?, Report::new());
    for hook in HOOKS {
        for place in places.all(hook) {
            match remove(&places, &place, hook) {
                Ok(Outcome::Unchanged) => {}
                outcome => report.note(&place, outcome)?,
            }
        }
    }
    Ok(report)
}

impl Report {
    fn new() -> Self {
        Self {
            outcome: Outcome::Unchanged,
            places: Vec::new(),
        }
    }

    fn note(&mut self, place: &Place, outcome: Result<Outcome>) -> Result<()> {
        let file = place.file();
        if outcome.with_context(|| file.display().to_string())? == Outcome::Changed {
            self.outcome = Outcome::Changed;
        }
        let shown = match place {
            Place::Lefthook(_) => file,
            _ => file.parent().unwrap_or(file),
        };
        if !self.places.iter().any(|it| it == shown) {
            self.places.push(shown.to_owned());
        }
        Ok(())
    }
}

fn add(root: &Path, places: &Places, place: &Place, hook: Hook, line: &str) -> Result<Outcome> {
    if places.is_in_tree(place) && !matches!(place, Place::Script(_)) && leads_out(root, place) {
        bail!("it leads out of the repository");
    }
    match place {
        Place::Script(file) => script::add(file, line),
        Place::Husky(file) => script::add_for_husky(file, line),
        Place::Lefthook(file) => {
            let is_new = file.symlink_metadata().is_err();
            let outcome = lefthook::add(file, hook, line)?;
            if is_new {
                exclude(places, true)?;
            }
            Ok(outcome)
        }
    }
}

fn remove(places: &Places, place: &Place, hook: Hook) -> Result<Outcome> {
    match place {
        Place::Script(file) | Place::Husky(file) => script::remove(file),
        Place::Lefthook(file) => {
            let outcome = lefthook::remove(file, hook)?;
            if outcome == Outcome::Changed && !file.exists() {
                exclude(places, false)?;
            }
            Ok(outcome)
        }
    }
}

/// A clone's links must not choose which of the user's files is written.
fn leads_out(root: &Path, place: &Place) -> bool {
    let mut folders = place.file().ancestors().skip(1);
    let real = folders.find_map(|it| abide::real_path(it).ok());
    !real.is_some_and(|it| it.starts_with(root))
}

/// Keeps the settings file that Abide made out of `git status`, or stops doing so.
fn exclude(places: &Places, hides: bool) -> Result<()> {
    let file = places.common.join("info/exclude");
    let lines = format!("# added by `abide init git`\n/{}\n", lefthook::LOCAL);
    let old = read(&file)?.unwrap_or_default();
    let rest = old.strip_prefix(lines.as_bytes()).unwrap_or(&old);
    let new = [if hides { lines.as_bytes() } else { &[] }, rest].concat();
    if new != old {
        replace(&file, Some(&new))?;
    }
    Ok(())
}
