//! Why a call would ask.

use std::path::Path;

use abide_core::permissions::{Edit, Need, Prefix, Terms};
use abide_core::{FileEdit, Operation, ToolCall, Verdict};

use crate::judging::Call;
use crate::policy::Policy;
use crate::session::Session;
use crate::workspace::git::Git;
use crate::workspace::{resolve, with_slashes};

/// A call on its way through the permissions.
pub(super) struct PendingCall<'a> {
    pub policy: &'a Policy,
    pub tool: &'a ToolCall,
    pub call: &'a Call,
    /// The verdicts of rules that say to ask first.
    pub rules: &'a [&'a Verdict],
    /// After the table has ruled, only those that ask.
    pub needs: Needs,
}

#[derive(Default)]
pub(super) struct Needs {
    pub all: Vec<Need>,
    /// The prefix that would cover what a shell line needs.
    pub prefix: Option<Prefix>,
    /// The setting that covers some of the call.
    pub granted_by: Option<&'static str>,
    /// It writes files, whether or not it names them.
    pub writes: bool,
    /// The tests that are free for the session once the call has run.
    pub tests: Vec<String>,
}

impl Needs {
    /// What always asks comes first.
    pub fn reasons(&self) -> Vec<String> {
        let (always, rest): (Vec<&Need>, Vec<&Need>) =
            self.all.iter().partition(|need| need.scope().is_none());
        always
            .into_iter()
            .chain(rest)
            .map(ToString::to_string)
            .collect()
    }
}

impl Session<'_> {
    pub(super) fn needs(
        &self,
        terms: &Terms,
        PendingCall { tool, call, .. }: &PendingCall,
    ) -> Needs {
        let mut needs = Needs::default();
        match (&tool.operation, &call.subject.shell) {
            (_, Some(line)) => {
                let found = terms.needs_of_line(line);
                needs.granted_by = found.has_allowed.then_some("allow_commands");
                (needs.all, needs.prefix, needs.writes) = (found.needs, found.prefix, found.writes);
                return needs;
            }
            // An edit whose files are not known may change any.
            (Operation::Edit { files }, _) if files.is_empty() => {
                needs.all.push(Need::UnknownTool(tool.tool.clone()))
            }
            (Operation::Edit { files }, _) => {
                for need in files.iter().map(|file| self.need_of_edit(file)) {
                    needs
                        .all
                        .extend(Some(need).filter(|need| !needs.all.contains(need)));
                }
            }
            (operation, _) => {
                let reads = matches!(operation, Operation::Read { .. } | Operation::Delegate);
                needs.all.extend(terms.need_of_tool(&tool.tool, reads));
            }
        }
        needs.writes = matches!(tool.operation, Operation::Edit { .. })
            || matches!(needs.all[..], [Need::Edit(_)]);
        needs
    }

    fn need_of_edit(&self, file: &FileEdit) -> Need {
        let whole = self.cwd().join(&file.path);
        let in_git = |path: &str| {
            path.split('/')
                .any(|part| part.eq_ignore_ascii_case(".git"))
        };
        match self.in_any_worktree(&whole) {
            Some(path) if !in_git(&path) => Need::Edit(self.edit_of(file)),
            _ => Need::EditElsewhere(resolve(&whole).display().to_string()),
        }
    }

    /// Where `path` lies in this working tree, or in another of the same repository in which a coder works.
    pub(super) fn in_any_worktree(&self, path: &Path) -> Option<String> {
        let (workspace, real) = (&self.engine.workspace, resolve(path));
        let linked = workspace.git().and_then(|ours| {
            let theirs = real
                .ancestors()
                .take_while(|folder| *folder != ours.root())
                .find_map(Git::at)?;
            real.strip_prefix(theirs.root())
                .ok()
                .filter(|_| theirs.common_folder() == ours.common_folder())
        });
        linked.map(with_slashes).or_else(|| workspace.locate(path))
    }

    pub(super) fn edit_of(&self, file: &FileEdit) -> Edit {
        let path = self.shown_path(file);
        let existed = file.before.is_some() || self.exists(&path);
        match (file.deletes, existed, &file.after) {
            (true, ..) => Edit::Delete,
            (_, false, _) => Edit::Create,
            (_, true, Some(_)) => Edit::Overwrite,
            (_, true, None) => Edit::Change,
        }
    }

    /// Whether there is a file at `path`, without reading it.
    pub(super) fn exists(&self, path: &str) -> bool {
        match self.engine.root() {
            Some(root) => root
                .join(path)
                .symlink_metadata()
                .is_ok_and(|found| !found.is_dir()),
            None => self.engine.workspace.read(path).exists(),
        }
    }
}
