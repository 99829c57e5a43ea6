//! Finds a program's entry, and answers what needs only its name.

use abide_core::check::NamedAction;
use abide_core::shell::{Activity, Dialect};
use abide_core::windows::without_ending;

use super::action::{Action, Wording};
use super::entry::{Prints, Program, Trait, Wraps};
use super::table::{CMD_NAMES, MANIFESTS, NAMED_ACTIONS, NAMES, POWERSHELL_NAMES, PROGRAMS};
use super::words::listed;

pub(crate) static UNKNOWN: Program = Program {
    traits: &[Trait::Ordered],
    ..Program::EMPTY
};
pub(crate) static USERS_WRAPPER: Program = Program {
    does: Activity::Reads,
    wraps: Wraps::Command,
    ..Program::EMPTY
};

/// The entry of a program. `pip3.12` and `git.exe` are `pip` and `git`.
pub(crate) fn find(name: &str) -> Option<&'static Program> {
    // `test.cmd` is a project's own script.
    let stem = without_ending(name);
    let exact =
        |name: &str| indexed(NAMES, name).filter(|it| stem.is_none() || !it.is(Trait::Builtin));
    let name = stem.unwrap_or(name);
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    exact(name).or_else(|| {
        exact(unversioned).filter(|it| it.name == unversioned && it.is(Trait::Versioned))
    })
}

/// The entry of a command that PowerShell or `cmd` has itself, by any of its names in lower case.
pub(crate) fn builtin(dialect: Dialect, name: &str) -> Option<&'static Program> {
    match dialect {
        Dialect::PowerShell => indexed(POWERSHELL_NAMES, name),
        Dialect::Cmd => indexed(CMD_NAMES, name),
        _ => None,
    }
}

#[cfg(test)]
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    NAMES.iter().map(|(name, _)| *name)
}

fn indexed(index: &[(&str, usize)], name: &str) -> Option<&'static Program> {
    let at = index.binary_search_by_key(&name, |(known, _)| known).ok()?;
    Some(&PROGRAMS[index[at].1])
}

/// The entry of a program, if that says how its words are read.
pub(crate) fn described(name: &str) -> Option<&'static Program> {
    find(name).filter(|program| program.is_described)
}

/// Whether `name` is a command-line program whose words the judge can read.
pub fn knows_program(name: &str) -> bool {
    described(name).is_some()
}

/// Whether `name` is a shell that reads the language of `sh`.
pub fn is_shell(name: &str) -> bool {
    find(name).is_some_and(|program| program.wraps == Wraps::Shell && !program.is(Trait::Builtin))
}

/// Whether `name` only takes the shell to another folder.
pub fn changes_folder(name: &str) -> bool {
    find(name).is_some_and(|program| program.is(Trait::ChangesFolder))
}

/// Whether `name` hands on all the text that it is given, as a line does to write a file.
pub fn passes_text_on(name: &str) -> bool {
    matches!(prints(name), Prints::Words | Prints::Files | Prints::Input)
}

pub(crate) fn prints(name: &str) -> Prints {
    find(name).map_or(Prints::Other, |program| program.prints)
}

/// The commands that run the scripts of a file called `manifest`, each with the lock files that speak for it.
pub fn script_commands(manifest: &str) -> Vec<(&'static str, Vec<&'static str>)> {
    // This is asked of every file in a repository.
    if !MANIFESTS.contains(&manifest) {
        return Vec::new();
    }
    let readers = PROGRAMS
        .iter()
        .map(|program| program.scripts)
        .filter(|it| listed(it.manifests, manifest));
    readers
        .flat_map(|it| {
            it.commands
                .iter()
                .map(|command| (*command, it.lock_files.split_whitespace().collect()))
        })
        .collect()
}

/// The names of the files that hold the scripts which `program` runs.
pub fn script_files(program: &str) -> Vec<&'static str> {
    let files = find(program).map(|it| it.scripts.manifests.split_whitespace());
    files.into_iter().flatten().collect()
}

pub(crate) fn named_actions() -> &'static [Action] {
    NAMED_ACTIONS
}

/// Each named action, with the words by which a user orders it.
pub fn wordings() -> impl Iterator<Item = (NamedAction, &'static Wording)> + Clone {
    NAMED_ACTIONS.iter().map(|it| (it.name, it.words))
}
