//! The names of instruction files: those that all hosts read, and each host's own.

use std::sync::LazyLock;

use crate::hosts::HOSTS;

/// The files in which a team writes its rules, the likeliest first.
pub static MAIN: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let own = HOSTS.iter().flat_map(|host| host.instruction_files().names);
    distinct(["AGENTS.md"].iter().chain(own))
});

/// The user's own notes on a repository. Their rules hold, but never enter the rubric that the team shares.
pub static PERSONAL: LazyLock<Vec<&str>> = LazyLock::new(|| {
    distinct(
        HOSTS
            .iter()
            .flat_map(|host| host.instruction_files().personal),
    )
});

/// Files that speak for the folder that they are in, in the order in which they are read.
pub static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    distinct(
        ["AGENTS.override.md"]
            .iter()
            .chain(&*MAIN)
            .chain(&*PERSONAL),
    )
});

/// Places whose files speak for the folder above them, with the ending that those files have.
pub static PLACES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    distinct(
        HOSTS
            .iter()
            .flat_map(|host| host.instruction_files().places),
    )
});

/// Folders below [`PLACES`] that hold no rules.
pub static EXCEPT: LazyLock<Vec<&str>> = LazyLock::new(|| {
    distinct(
        HOSTS
            .iter()
            .flat_map(|host| host.instruction_files().except),
    )
});

/// What is read in each folder above the repository.
pub static ABOVE: LazyLock<Vec<&str>> =
    LazyLock::new(|| distinct(HOSTS.iter().flat_map(|host| host.instruction_files().above)));

/// Whether the file at `path` is one of [`PERSONAL`].
pub fn is_personal(path: &str) -> bool {
    PERSONAL.iter().any(|name| path.ends_with(name))
}

fn distinct<'a, T: Copy + PartialEq + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(item) {
            kept.push(*item);
        }
    }
    kept
}
