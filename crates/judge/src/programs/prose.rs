//! What a reader of instructions needs to know of the programs that they name.

use super::entry::{Naming, Program};
use super::lookup::find;
use super::table::{ACTIONS, NAMED_BY_FLAG, PROGRAMS, RUNNERS, TEST_COMMANDS};
use super::words::listed;

/// Prose uses few of a program's aliases: `py` and `dir` mean other things.
fn named(word: &str) -> Option<&'static Program> {
    find(word).filter(|program| program.name == word || listed(program.prose.also, word))
}

/// How surely `word` means a program; `None` if prose does not use it for one.
pub fn naming(word: &str) -> Option<Naming> {
    let program = named(word)?;
    if program.name == word {
        program.prose.name
    } else {
        Some(Naming::Unmistakable)
    }
}

/// Whether a program has so many uses that to ban it for one purpose is not to ban it.
pub fn is_versatile(name: &str) -> bool {
    named(name).is_some_and(|program| program.prose.versatile)
}

/// The words for what a program is for, separated by spaces. To ban it for that is to ban it.
pub fn purpose(name: &str) -> Option<&'static str> {
    named(name)
        .map(|program| program.prose.purpose)
        .filter(|words| !words.is_empty())
}

/// Each action that people name in words, such as `publishing`, with each command that does it.
pub fn actions() -> &'static [(&'static str, &'static str)] {
    ACTIONS
}

/// The commands that run another in the project's environment: `uv run`.
pub fn runners() -> &'static [&'static str] {
    RUNNERS
}

/// The usual commands that run a project's tests.
pub fn test_commands() -> &'static [&'static str] {
    TEST_COMMANDS
}

/// The programs whose subcommands are verbs such as `build` and `install`.
pub fn verb_takers() -> impl Iterator<Item = &'static str> {
    PROGRAMS
        .iter()
        .filter(|program| program.prose.takes_verbs)
        .map(|program| program.name)
}

/// The commands that a flag stands for by itself: `git commit --amend` for `--amend`.
pub fn commands_named_by(flag: &str) -> Vec<&'static str> {
    NAMED_BY_FLAG
        .iter()
        .copied()
        .filter(|command| command.rsplit(' ').next() == Some(flag))
        .collect()
}

/// The commands that a project gives up when it chooses the tool `name`; `None` if that has no rivals.
pub fn rival_commands(name: &str) -> Option<Vec<&'static str>> {
    let chosen =
        find(name).filter(|program| program.name == name && !program.prose.rivals.is_empty())?;
    let rivals = PROGRAMS
        .iter()
        .filter(|other| other.prose.rivals == chosen.prose.rivals && other.name != name);
    Some(
        rivals
            .flat_map(|rival| rival.prose.managing_commands)
            .copied()
            .collect(),
    )
}

/// For each client that runs queries that start with `verb`, its pattern, in which `QUERY` stands for one.
pub fn queries(verb: &str) -> Vec<&'static str> {
    let clients = PROGRAMS
        .iter()
        .filter(|program| listed(program.prose.query_verbs, verb));
    clients.map(|client| client.prose.query).collect()
}
