//! What a command is for. A project's script tells only by its name, so a word counts wherever it stands:
//! `npm run lint:fix` lints, and rewrites files.

use super::entry::{Job, Naming, Rewrites, Task};
use super::prose::{is_versatile, naming, test_commands, verb_takers};
use super::table::{TASK_RUNNERS, TASKS};

impl Job {
    /// Whether `command` does this job, to judge by its words.
    pub fn is_done_by(self, command: &str) -> bool {
        tasks_in(command).any(|task| task.job == Some(self))
    }

    /// The commands that do this job in any project that has their program.
    pub fn tools(self) -> impl Iterator<Item = &'static str> {
        let usual = test_commands().iter().copied();
        let own = |word: &&str| is_program(word) && !is_versatile(word);
        let programs = self.words().filter(own);
        usual
            .filter(move |_| self == Self::Test)
            .chain(programs.filter(|it| !test_commands().contains(it)))
    }

    /// The patterns of the scripts and subcommands that are named for this job.
    pub fn tasks(self) -> impl Iterator<Item = String> {
        self.words().filter(|it| !is_program(it)).flat_map(|word| {
            let runners = TASK_RUNNERS.iter().copied().chain(verb_takers());
            runners.map(move |runner| format!("{runner} {word}"))
        })
    }

    fn words(self) -> impl Iterator<Item = &'static str> {
        let own = TASKS.iter().filter(move |task| task.job == Some(self));
        own.map(|task| task.word)
    }
}

/// Whether it is the purpose of `command` to change files: it formats, fixes, generates or installs.
pub fn is_meant_to_write(command: &str) -> bool {
    tasks_in(command)
        .any(|task| matches!(task.rewrites, Some(Rewrites::Sources | Rewrites::Outputs)))
}

/// Whether a command with this `word` may rewrite files that people edit, without naming them.
pub fn may_rewrite_sources(word: &str) -> bool {
    tasks_in(word)
        .any(|task| matches!(task.rewrites, Some(Rewrites::Sources | Rewrites::Sometimes)))
}

/// Whether a program, script or switch of this `name` is there to change files.
pub(crate) fn names_writer(name: &str) -> bool {
    tasks_named(name)
        .any(|task| matches!(task.rewrites, Some(Rewrites::Sources | Rewrites::Outputs)))
}

/// Whether one of this `name` tests, lints or builds.
pub(crate) fn names_job(name: &str) -> bool {
    tasks_named(name).any(|task| task.job.is_some())
}

/// Stricter than [`tasks_in`]: `codegen` and `db:generate` generate, but `agent` does not.
fn tasks_named(name: &str) -> impl Iterator<Item = &'static Task> {
    TASKS.iter().filter(move |task| {
        let mut parts = name.split([':', '-', '_']);
        name == task.word
            || parts.any(|part| part.starts_with(task.word) || part.ends_with(task.word))
    })
}

fn is_program(word: &str) -> bool {
    naming(word).is_some_and(|it| it != Naming::English)
}

fn tasks_in(text: &str) -> impl Iterator<Item = &'static Task> {
    TASKS.iter().filter(move |task| text.contains(task.word))
}
