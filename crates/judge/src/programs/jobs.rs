//! What a command is for. A project's script tells only by its name, so a word counts wherever it stands:
//! `npm run lint:fix` lints, and rewrites files.

use super::entry::{Job, Rewrites, Task};
use super::table::TASKS;

impl Job {
    /// Whether `command` does this job, to judge by its words.
    pub fn is_done_by(self, command: &str) -> bool {
        tasks_in(command).any(|task| task.job == Some(self))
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

fn tasks_in(text: &str) -> impl Iterator<Item = &'static Task> {
    TASKS.iter().filter(move |task| text.contains(task.word))
}
