//! Before a tool runs: what cannot be undone is stopped here.

use abide_core::journal::Fact;
use abide_core::{
    Access, Band, Effect, Enforcement, FileEdit, Moment, Operation, Outcome, Subject, ToolCall,
    Touch, Verdict, build,
};

use super::{Session, edit, message, name_of};
use crate::judging::{Call, Target, unread};
use crate::policy::Policy;
use crate::records::lifts::Mode;
use crate::stages::Occasion;

impl Session<'_> {
    pub(super) async fn before_call(&mut self, policy: &Policy, tool: &ToolCall) {
        let call = self.describe(policy, tool);
        let mut judgment = self.engine.judge(policy, &call.subject, |_| true).await;
        judgment.unchecked.extend(unread(&call.subject));
        if call.is_cut_short {
            self.mention_deletion();
        }
        let settled = self
            .settle(Occasion::Call, policy, &call.subject, judgment)
            .await;

        let only_asks = |verdict: &Verdict| {
            policy
                .rule(&verdict.rule_id)
                .is_some_and(|it| it.enforce == Enforcement::Ask)
        };
        let is_forbidden = settled
            .judgment
            .verdicts
            .iter()
            .any(|verdict| verdict.band == Band::Act && !only_asks(verdict));
        let acts = settled.acts();
        // A call that is forbidden anyway gets no reminder, and nobody is asked about one that a gate holds back.
        if !is_forbidden {
            let is_held_back = self.gate_call(policy, &tool.operation, &call).await;
            if !is_held_back && self.mode == Mode::Enforce {
                self.permit(policy, tool, &call, &acts).await;
            }
        } else if !acts.is_empty() {
            self.decision.effect = Effect::Deny;
            self.decision.tell_agent(message::refusal(
                policy,
                &acts,
                call.subject.shell.is_some(),
                false,
            ));
            self.decision
                .tell_user(message::way_out("refused a call", policy, &acts));
        }
        self.conclude(policy, &call.subject, settled);

        if self.decision.effect != Effect::Deny {
            let line = call.subject.shell.as_ref().filter(|_| !call.is_cut_short);
            if let Some(cause) = line.and_then(|line| line.unread.as_deref()) {
                self.mention_unread_line(policy, cause);
            }
            match &tool.operation {
                Operation::Edit { files } => {
                    files.iter().for_each(|file| self.record_intent(tool, file))
                }
                Operation::Shell { .. }
                    if call
                        .subject
                        .shell
                        .as_ref()
                        .is_some_and(|line| line.effects.reads_only) => {}
                Operation::Shell { .. } | Operation::Unknown => {
                    call.subject
                        .shell
                        .iter()
                        .for_each(|line| self.keep_work_of_others(policy, &tool.id, line));
                    self.keep_named_files(policy, &tool.id, &call);
                    self.record_at(
                        self.tick().start,
                        Fact::Opened {
                            call: tool.id.clone(),
                        },
                    );
                }
                _ => {}
            }
        }
    }

    fn describe(&self, policy: &Policy, tool: &ToolCall) -> Call {
        let workspace = &self.engine.workspace;
        let mut call = Call {
            subject: build!(Subject {
                moment: Moment::Call
            }),
            ..Call::default()
        };
        match &tool.operation {
            Operation::Unknown => {
                let files = abide_schema::file_uses(&tool.tool, &tool.input);
                return self.engine.call_on_files(policy, &files, &[], self.cwd());
            }
            Operation::Shell { command } => {
                return self
                    .engine
                    .shell_call_as(policy, command, tool.dialect, self.cwd());
            }
            Operation::Read { paths } => {
                let inside = paths
                    .iter()
                    .filter_map(|path| workspace.locate_file(&self.cwd().join(path)));
                call.subject
                    .touches
                    .extend(inside.map(|path| Touch::new(path, Access::Read)));
            }
            Operation::Edit { files } => {
                for file in files {
                    call.written.push(Target {
                        path: self.cwd().join(&file.path),
                        deletes: file.deletes,
                    });
                    if let Some(path) = self.judged_path(policy, file) {
                        let exists = file.before.is_some()
                            || file.needs_file()
                            || workspace.read(&path).exists();
                        call.subject
                            .touches
                            .push(Touch::new(path, Access::between(exists, !file.deletes)));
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
        let Some(path) = self.own_path(file) else {
            return;
        };
        let (changed, before) = (workspace.changed(&path), workspace.read(&path));
        let after = edit::result_of(file, &before).as_ref().and_then(name_of);
        self.record(Fact::Intended {
            call: tool.id.clone(),
            before: self.keep(&path, &before),
            path,
            after,
            changed,
        });
    }

    pub(super) fn close_window(&mut self, call: &str, outcome: &Outcome) {
        let call = call.to_owned();
        if outcome.running {
            self.record(Fact::Detached { call });
        } else {
            self.record_at(
                self.tick().end,
                Fact::Closed {
                    call,
                    ran_ms: outcome.duration_ms,
                },
            );
        }
    }
}
