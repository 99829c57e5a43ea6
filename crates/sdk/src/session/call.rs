//! Before a tool runs: what cannot be undone is stopped here.

use abide_core::journal::Fact;
use abide_core::{
    Access, Band, Effect, Enforcement, FileEdit, Moment, Operation, Outcome, Subject, ToolCall, Touch, Verdict, build,
};

use super::{Session, edit, message, name_of};
use crate::judging::{Call, Target, unread};
use crate::policy::Policy;
use crate::records::lifts::Mode;

impl Session<'_> {
    pub(super) async fn before_call(&mut self, policy: &Policy, tool: &ToolCall) {
        let call = self.describe(policy, &tool.operation);
        let mut judgment = self.engine.judge(policy, &call.subject, |_| true).await;
        judgment.unchecked.extend(unread(&call.subject));
        self.engine.excuse_new_files(policy, &mut judgment.verdicts);
        self.excuse_ordered(policy, &call.subject, &mut judgment.verdicts).await;
        self.apply_lifts(&mut judgment.verdicts);

        let acts: Vec<&Verdict> = judgment.verdicts.iter().filter(|verdict| verdict.band == Band::Act).collect();
        let asks = |verdict: &&Verdict| policy.rule(&verdict.rule_id).is_some_and(|it| it.enforce == Enforcement::Ask);
        // A call that is forbidden anyway gets no reminder, and nobody is asked about one that a gate holds back.
        let is_permissible = acts.iter().all(asks);
        let held_back = is_permissible && self.gate_call(policy, &tool.operation, &call).await;
        match self.mode {
            _ if held_back => {}
            Mode::Enforce if is_permissible => self.permit(policy, tool, &call, &acts).await,
            Mode::Enforce => {
                self.decision.effect = Effect::Deny;
                self.decision.tell_agent(message::refusal(policy, &acts, call.subject.shell.is_some(), false));
                self.decision.tell_user(message::way_out("refused a call", policy, &acts));
            }
            _ => {}
        }
        self.conclude(policy, &call.subject, judgment);

        if self.decision.effect != Effect::Deny {
            match &tool.operation {
                Operation::Edit { files } => files.iter().for_each(|file| self.record_intent(tool, file)),
                Operation::Shell { .. } if call.subject.shell.as_ref().is_some_and(|line| line.effects.reads_only) => {}
                Operation::Shell { .. } | Operation::Unknown => {
                    call.subject.shell.iter().for_each(|line| self.sight_foreign_work(policy, &tool.id, line));
                    self.record_at(self.tick().start, Fact::Opened { call: tool.id.clone() });
                }
                _ => {}
            }
        }
    }

    fn describe(&self, policy: &Policy, operation: &Operation) -> Call {
        let workspace = &self.engine.workspace;
        let mut call = Call { subject: build!(Subject { moment: Moment::Call }), written: Vec::new() };
        match operation {
            Operation::Shell { command } => return self.engine.shell_call(policy, command, self.cwd()),
            Operation::Read { paths } => {
                let inside = paths.iter().filter_map(|path| workspace.locate(&self.cwd().join(path)));
                call.subject.touches.extend(inside.map(|path| Touch::new(path, Access::Read)));
            }
            Operation::Edit { files } => {
                for file in files {
                    call.written.push(Target { path: self.cwd().join(&file.path), deletes: file.deletes });
                    if let Some(path) = self.judged_path(policy, file) {
                        let exists = file.before.is_some() || workspace.read(&path).exists();
                        call.subject.touches.push(Touch::new(path, Access::between(exists, !file.deletes)));
                    }
                }
            }
            _ => {}
        }
        call
    }

    /// Keeps the old text, which not every host reports afterwards.
    fn record_intent(&mut self, tool: &ToolCall, file: &FileEdit) {
        let workspace = &self.engine.workspace;
        let Some(path) = self.own_path(file) else { return };
        let (changed, before) = (workspace.changed(&path), workspace.read(&path));
        let after = edit::result_of(file, &before).as_ref().and_then(name_of);
        self.record(Fact::Intended { call: tool.id.clone(), before: self.keep(&before), path, after, changed });
    }

    pub(super) fn close_window(&mut self, call: &str, outcome: &Outcome) {
        let call = call.to_owned();
        if outcome.running {
            self.record(Fact::Detached { call });
        } else {
            self.record_at(self.tick().end, Fact::Closed { call, ran_ms: outcome.duration_ms });
        }
    }
}
