//! What rules need to know of a shell line beyond its words. Each thing is looked up only where a rule asks.

use std::path::Path;

use abide_core::check::CommitPart;
use abide_core::shell::{Dialect, ShellLine};
use abide_core::{Check, Moment, Subject};

use crate::Engine;
use crate::policy::Policy;
use crate::workspace::{Content, read_bytes};

impl Engine {
    /// Reads a line that starts in `cwd`, with the scripts into which the rules of `moment` look.
    pub(crate) fn read_line(
        &self,
        policy: &Policy,
        text: &str,
        dialect: Dialect,
        cwd: &Path,
        moment: Moment,
    ) -> ShellLine {
        let mut line = abide_judge::parse_shell_as(text, dialect, &policy.wrappers);
        let read = |path: &str| {
            self.workspace
                .read(&self.workspace.locate(&cwd.join(path))?)
                .into_text()
        };
        abide_judge::open_scripts(&mut line, moment, &policy.rules, &policy.wrappers, &read);
        line
    }

    /// Adds what `commit` checks need: the messages that stand in files, and what is not yet committed.
    pub(super) fn add_commit_facts(&self, policy: &Policy, subject: &mut Subject, cwd: &Path) {
        let parts =
            policy
                .rules
                .iter()
                .filter_map(|rule| match rule.trigger().unwrap_or(&rule.check) {
                    Check::Commit(check) => Some(check.part),
                    _ => None,
                });
        if parts.clone().any(|part| part != CommitPart::Staged) {
            let with_text = |path: String| Some((path.clone(), self.message_in(&cwd.join(path))?));
            subject.message_files = abide_judge::message_files(subject)
                .into_iter()
                .filter_map(with_text)
                .collect();
        }
        if parts.clone().any(|part| part == CommitPart::Staged)
            && subject.shell.as_ref().is_some_and(abide_judge::stages)
            && let Some(git) = self.workspace.git()
        {
            subject.uncommitted = git.uncommitted().unwrap_or_default();
        }
    }

    /// A message is often kept in a temporary folder, outside the repository.
    fn message_in(&self, path: &Path) -> Option<String> {
        match self.workspace.locate(path) {
            Some(inside) => self.workspace.read(&inside).into_text(),
            None => Content::decode(&read_bytes(&self.root()?.join(path)).ok()??).into_text(),
        }
    }
}
