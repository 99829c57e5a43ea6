//! A session on an engine with no disk, which knows of files only what the session's calls tell.

use std::path::Path;
use std::sync::Arc;

use abide_core::{Action, Decision, FileEdit, Operation, Step, ToolCall, Unchecked};

use super::Session;
use crate::Engine;
use crate::judging::{BY_COMMAND, Target, skips};
use crate::store::keys::session_folder;
use crate::workspace::Content;

impl Engine {
    pub(super) async fn handle_in_memory(&self, action: &Action) -> Decision {
        let engine = self.in_session(&action.session, action.cwd.as_deref());
        let mut decision = engine.handle_here(action).await;
        let mut misses = engine.untold(action);
        if let Step::Done { call, outcome } = &action.step
            && outcome.status.is_none_or(|status| status == 0)
        {
            misses.extend(Session::new(&engine, action).forget_written(call));
        }
        skips(&misses, action.moment()).for_each(|event| Session::new(&engine, action).log(event));
        decision.unchecked.extend(misses);
        decision
    }

    /// This engine in memory, with only the files of one session. The first `folder` that is named is their root.
    fn in_session(&self, session: &str, folder: Option<&Path>) -> Self {
        let mut sessions = self.held.files();
        let new = || Arc::new(self.config.workspace_in_memory());
        let workspace = sessions
            .entry(session_folder(session))
            .or_insert_with(new)
            .clone();
        drop(sessions);
        folder
            .into_iter()
            .for_each(|folder| workspace.start_at(folder));
        Self {
            workspace,
            ..self.clone()
        }
    }

    fn untold(&self, action: &Action) -> Vec<Unchecked> {
        let (call, has_run) = match &action.step {
            Step::Call { call } => (call, false),
            Step::Done { call, .. } => (call, true),
            _ => return Vec::new(),
        };
        let whole = |path: &Path| action.cwd.as_deref().unwrap_or(Path::new("")).join(path);
        let unplaced = |path: &Path| self.unplaced(&whole(path), action.moment());
        let of_edit = |file: &FileEdit| {
            let is_told =
                file.creates || file.deletes || file.before.is_some() || file.needs_file();
            let mut misses = unplaced(&file.path);
            if !has_run && !is_told {
                misses.extend(self.unseen(&whole(&file.path)));
            }
            misses
        };
        match &call.operation {
            Operation::Edit { files } => files.iter().flat_map(of_edit).collect(),
            Operation::Read { paths } if !has_run => {
                paths.iter().flat_map(|it| unplaced(it)).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Session<'_> {
    /// The agent may have repaired or removed what a shell line names, so its last known text is not to be judged.
    fn forget_written(&self, call: &ToolCall) -> Vec<Unchecked> {
        let Operation::Shell { command } = &call.operation else {
            return Vec::new();
        };
        let workspace = &self.engine.workspace;
        let mut files = workspace.tracked();
        let Some(policy) = (!files.is_empty()).then(|| self.pinned_policy()).flatten() else {
            return Vec::new();
        };
        let line = (self.engine).shell_call_as(&policy, command, call.dialect, self.cwd());
        let is_hit = |file: &str, target: &Target| {
            let named = workspace.locate_file(&target.path);
            named
                .is_some_and(|it| it == file || (target.deletes && Path::new(file).starts_with(it)))
        };
        files.retain(|file| line.written.iter().any(|target| is_hit(file, target)));
        let forget = |file: String| {
            workspace.remember(&file, &Content::Opaque(BY_COMMAND.into()));
            Unchecked::file(file, BY_COMMAND)
        };
        files.into_iter().map(forget).collect()
    }
}
