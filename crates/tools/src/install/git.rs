//! Git's `pre-commit` and `commit-msg` hooks, beside whatever hooks the repository has.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::files::{MAX_FILE_BYTES, read, replace};
use super::line::{ADVICE, USUAL_FOLDERS, is_executable, quoted};
use super::{Installer, Outcome};

/// Each hook, with the arguments that Abide gets.
const HOOKS: [(&str, &str); 2] = [
    ("pre-commit", "check --staged"),
    ("commit-msg", r#"check --message-file "$1""#),
];

/// Ends the one line that Abide adds to a hook.
const MARK: &str = " # added by `abide init git`\n";

/// A hook that can take no line is moved to its name with this extension, and called from there.
const DISPLACED: &str = "before-abide";

/// The rest of a hook that Abide wrote itself.
const OWN_SCRIPT: &str =
    "#!/bin/sh\nif [ -x \"$0.before-abide\" ]; then exec \"$0.before-abide\" \"$@\"; fi\n";

/// The folder in which git looks for the repository's hooks.
pub fn folder(root: &Path) -> Result<PathBuf> {
    let output = Command::new("git")
        .arg("-C")
        .arg(root)
        .args(["rev-parse", "--git-path", "hooks"])
        .output();
    let output = output.context("git cannot be run")?;
    if !output.status.success() {
        bail!("{} is not in a git repository", root.display());
    }
    Ok(root.join(String::from_utf8(output.stdout)?.trim_end_matches('\n')))
}

/// Whether both hooks call Abide.
pub fn is_installed(root: &Path) -> bool {
    let marked = |hook: PathBuf| {
        script(&hook)
            .ok()
            .flatten()
            .is_some_and(|text| text.contains(MARK))
    };
    folder(root).is_ok_and(|folder| HOOKS.iter().all(|(name, _)| marked(folder.join(name))))
}

/// Adds Abide to both hooks. A commit is refused for a broken rule, and never because Abide is missing or failed.
pub fn install(installer: &Installer) -> Result<Outcome> {
    let folder = folder(&installer.root)?;
    // With `core.hooksPath` the hooks may be committed, and run on a colleague's machine.
    let shared = folder
        .strip_prefix(&installer.root)
        .is_ok_and(|it| !it.starts_with(".git") && !it.starts_with(".."));
    each_hook(&folder, |hook, arguments| {
        let call = if shared {
            format!(
                "({USUAL_FOLDERS}; command -v abide >/dev/null && exec abide {arguments}; echo '{ADVICE}')"
            )
        } else {
            format!("{} {arguments}", quoted(&installer.program))
        };
        add(hook, &format!("{call} || [ $? -ne 1 ] || exit 1{MARK}"))
    })
}

/// Leaves both hooks as they were before `install`.
pub fn uninstall(root: &Path) -> Result<Outcome> {
    each_hook(&folder(root)?, |hook, _| {
        let Some(text) = script(hook)?.filter(|text| text.contains(MARK)) else {
            return Ok(Outcome::Unchanged);
        };
        let (rest, displaced) = (unmarked(&text), hook.with_extension(DISPLACED));
        match rest == OWN_SCRIPT {
            true if displaced.symlink_metadata().is_ok() => fs::rename(displaced, hook)?,
            true => fs::remove_file(hook)?,
            false => replace(hook, Some(rest.as_bytes()))?,
        }
        Ok(Outcome::Changed)
    })
}

fn each_hook(folder: &Path, change: impl Fn(&Path, &str) -> Result<Outcome>) -> Result<Outcome> {
    HOOKS
        .iter()
        .try_fold(Outcome::Unchanged, |so_far, (name, arguments)| {
            let hook = folder.join(name);
            let outcome = change(&hook, arguments).with_context(|| hook.display().to_string())?;
            Ok(if outcome == Outcome::Changed {
                outcome
            } else {
                so_far
            })
        })
}

/// The line goes first, since a script may end in `exec` or `exit`.
fn add(hook: &Path, line: &str) -> Result<Outcome> {
    let old = script(hook)?;
    if old.is_none() && hook.symlink_metadata().is_ok() {
        let displaced = hook.with_extension(DISPLACED);
        if displaced.symlink_metadata().is_ok() {
            bail!("it cannot make way, since {} exists", displaced.display());
        }
        fs::rename(hook, displaced)?;
    }
    let rest = old
        .as_deref()
        .map_or_else(|| OWN_SCRIPT.to_owned(), unmarked);
    let new = rest.replacen('\n', &format!("\n{line}"), 1);
    if old.as_ref() == Some(&new) {
        return Ok(Outcome::Unchanged);
    }
    replace(hook, Some(new.as_bytes()))?;
    #[cfg(unix)]
    if old.is_none() {
        fs::set_permissions(hook, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(Outcome::Changed)
}

/// The text of a hook that can take a line: a shell script that git runs, and no link to one of the project's files.
fn script(hook: &Path) -> Result<Option<String>> {
    if hook.is_symlink() || !is_executable(hook) || hook.metadata()?.len() > MAX_FILE_BYTES {
        return Ok(None);
    }
    let is_shell = |text: &String| {
        let first = text
            .split_once('\n')
            .and_then(|(first, _)| first.strip_prefix("#!"));
        first.is_some_and(|first| first.split([' ', '/']).any(abide_judge::programs::is_shell))
    };
    Ok(read(hook)?
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .filter(is_shell))
}

fn unmarked(text: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| !line.ends_with(MARK))
        .collect()
}
