//! After an edit tool wrote: the content is judged, and a violation sent back for repair.

use abide_core::journal::Fact;
use abide_core::text::normalize;
use abide_core::{Check, Effect, FileEdit, Moment, Outcome, Rule, ToolCall};

use super::{Session, message};
use crate::judging::{NOT_TOLD, subject_of};
use crate::policy::Policy;
use crate::rules::discovery::folder_of;
use crate::stages::{Occasion, follow_renames};
use crate::workspace::snapshot::Difference;
use crate::workspace::{Content, nested};

impl Session<'_> {
    pub(super) async fn after_edit(
        &mut self,
        policy: &Policy,
        call: &ToolCall,
        files: &[FileEdit],
        outcome: &Outcome,
    ) {
        if outcome.status.is_some_and(|status| status != 0) {
            self.record(Fact::Closed {
                call: call.id.clone(),
                ran_ms: None,
            });
            return;
        }
        let mut written: Vec<Difference> = {
            // Of two edits that end at once, one must start from the other's text.
            let _lock = self.engine.store.lock(&self.key("lock"));
            self.journal.take();
            let record = |file| self.record_write(policy, call, file);
            files.iter().filter_map(record).collect()
        };
        if written
            .iter()
            .any(|file| !file.before.exists() && folder_of(&file.path).is_some())
        {
            self.take_in_changes(&mut policy.clone());
        }
        follow_renames(&mut written);

        let (mut subject, unreadable) = subject_of(Moment::Edit, written);
        subject.provisional = true;
        if policy.needs_task() {
            subject.task = Some(self.notes().task());
        }
        // Paths were judged before the call, and the user may have agreed there.
        let of_content = |rule: &Rule| !matches!(rule.check, Check::Path(_));
        let mut judgment = self.engine.judge(policy, &subject, of_content).await;
        judgment.unchecked.extend(unreadable);
        judgment
            .verdicts
            .extend(self.further_advice(policy, &subject).await);
        let settled = self
            .settle(Occasion::Edit, policy, &subject, judgment)
            .await;

        let acts = settled.acts();
        if !acts.is_empty() {
            self.decision.effect = Effect::Repair;
            self.decision.tell_agent(message::repair(policy, &acts));
            self.decision
                .tell_user(message::way_out("asked for a repair", policy, &acts));
        }
        self.gate_edit(policy, &subject).await;
        self.conclude(policy, &subject, settled);
    }

    /// The path of an edited file, if rules apply to it.
    pub(super) fn judged_path(&self, policy: &Policy, file: &FileEdit) -> Option<String> {
        self.own_path(file)
            .filter(|path| !policy.ignored.hides(path))
    }

    /// The path of an edited file, if it belongs to this working tree.
    pub(super) fn own_path(&self, file: &FileEdit) -> Option<String> {
        let workspace = &*self.engine.workspace;
        workspace
            .locate_file(&self.cwd().join(&file.path))
            .filter(|path| !nested::in_other_worktree(workspace, path))
    }

    fn record_write(
        &mut self,
        policy: &Policy,
        call: &ToolCall,
        file: &FileEdit,
    ) -> Option<Difference> {
        let path = self.judged_path(policy, file)?;
        let before = match &file.before {
            Some(text) => Content::of(text.clone()),
            None if file.creates => Content::Absent,
            None => self.text_before(call, file, &path),
        };
        let after = self.text_after(file, &path, &before);
        self.engine.workspace.remember(&path, &after);
        let fact = Fact::Wrote {
            call: call.id.clone(),
            path: path.clone(),
            before: self.keep(&path, &before),
            after: self.keep(&path, &after),
        };
        self.record(fact);
        Some(Difference {
            path,
            before,
            after,
        })
    }

    fn text_before(&self, call: &ToolCall, edit: &FileEdit, file: &str) -> Content {
        if self.engine.root().is_none() {
            return match self.engine.workspace.read(file) {
                known @ Content::Text(_) => known,
                _ if edit.needs_file() => Content::Opaque(NOT_TOLD.into()),
                _ => Content::Absent,
            };
        }
        let (journal, mut by_sibling) = (self.journal(), None);
        for record in journal.turn().iter().rev() {
            match &record.fact {
                Fact::Wrote {
                    call: id,
                    path,
                    after,
                    ..
                } if *id != call.id && path == file => _ = by_sibling.get_or_insert(after),
                Fact::Intended {
                    call: id,
                    path,
                    before,
                    ..
                } if *id == call.id && path == file => {
                    return self.kept(by_sibling.unwrap_or(before).as_deref());
                }
                _ => {}
            }
        }
        Content::Opaque(
            "its text before the edit is not known; the end of the turn will judge it".into(),
        )
    }

    /// The disk comes second, since it may hold what others have written too.
    fn text_after(&self, edit: &FileEdit, file: &str, before: &Content) -> Content {
        let worked_out = result_of(edit, before);
        if self.engine.root().is_none() {
            return worked_out.unwrap_or_else(|| Content::Opaque(NOT_TOLD.into()));
        }
        let on_disk = || self.engine.workspace.read(file);
        // Of a text that stands twice, some tools replace only the first.
        let first_only = replaced(edit, before, 1).filter(|it| Some(it) != worked_out.as_ref());
        (first_only.filter(|it| *it == on_disk()).or(worked_out)).unwrap_or_else(on_disk)
    }
}

/// What an edit makes of `before`, if the edit says enough to tell.
pub(super) fn result_of(file: &FileEdit, before: &Content) -> Option<Content> {
    if file.deletes {
        return Some(Content::Absent);
    }
    if let Some(text) = &file.after {
        return Some(Content::decode(text.as_bytes()));
    }
    // A host refuses to replace a text that stands twice unless it is told to replace all.
    replaced(file, before, usize::MAX)
}

fn replaced(file: &FileEdit, before: &Content, times: usize) -> Option<Content> {
    let mut text = before
        .text()
        .filter(|_| !file.replacements.is_empty())?
        .to_owned();
    for (old, new) in &file.replacements {
        let old = normalize(old.clone());
        if old.is_empty() || !text.contains(&old) {
            return None;
        }
        text = text.replacen(&old, &normalize(new.clone()), times);
    }
    Some(Content::Text(text))
}
