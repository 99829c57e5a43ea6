//! Gathers the facts by which gates are judged, at each moment that has any.

mod reminders;
mod reply;
mod runs;
mod tries;
mod uncommitted;

use std::collections::BTreeSet;
use std::time::Duration;

use abide_core::gate::Facts;
use abide_core::journal::{Fact, STRIKES};
use abide_core::shell::ShellLine;
use abide_core::{
    Access, Check, Effect, Judgment, Moment, Operation, Outcome, Rule, Subject, ToolCall, Touch,
    Verdict, build,
};
use abide_judge::gates::{is_worth_waiting_for, matching};

use super::{Session, message};
use crate::judging::Call;
use crate::policy::Policy;
use crate::records::lifts::Mode;
use crate::stages::{Occasion, Settled, Work};
use crate::workspace::git::Git;

/// Limit (turns): Unpushed commits that a gate on pushing looks at. Older ones call for no evidence.
const MAX_UNPUSHED: &str = "200";

fn has_gates(policy: &Policy, moment: Moment) -> bool {
    policy
        .rules
        .iter()
        .any(|rule| rule.check.is_gate() && rule.runs_at(moment))
}

impl Session<'_> {
    pub(super) async fn gate_prompt(&mut self, policy: &Policy, prompt: &str) {
        if has_gates(policy, Moment::Prompt) {
            let facts = Facts {
                text: prompt.to_owned(),
                ..Facts::default()
            };
            let mut judgment = self
                .judge_gates(
                    policy,
                    &mut build!(Subject {
                        moment: Moment::Prompt
                    }),
                    facts,
                )
                .await;
            self.remind(policy, &mut judgment.verdicts).await;
        }
        // A host attaches the file that a prompt names after `@`.
        let attached = prompt
            .split_whitespace()
            .filter_map(|word| word.strip_prefix('@'));
        let attached = attached.map(|path| {
            self.cwd()
                .join(path.trim_end_matches(['.', ',', ':', ';', '?', '!']))
        });
        self.note_read(policy, &attached.collect::<Vec<_>>());
    }

    /// Returns whether the call is held back.
    pub(super) async fn gate_call(
        &mut self,
        policy: &Policy,
        operation: &Operation,
        call: &Call,
    ) -> bool {
        if !has_gates(policy, Moment::Call) {
            return false;
        }
        let written = call
            .written
            .iter()
            .filter_map(|target| self.engine.workspace.locate(&target.path));
        let touches = written
            .filter(|path| !policy.ignored.hides(path))
            .map(|path| Touch::new(path, Access::Change));
        let mut subject = build!(Subject {
            moment: Moment::Call,
            shell: call.subject.shell.clone(),
            touches: touches.collect()
        });
        self.note_reading(policy, operation, subject.shell.as_ref());
        let due = subject
            .shell
            .as_ref()
            .map(|line| self.carried_by(policy, line))
            .unwrap_or_default();
        let mut judgment = self.judge_step(policy, &mut subject, due).await;

        let reminded = self.remind(policy, &mut judgment.verdicts).await;
        let settled = self.settle_gates(policy, &subject, judgment, true).await;
        let failed = settled.acts();
        if !failed.is_empty() {
            self.decision.effect = Effect::Deny;
            self.decision
                .tell_agent(message::held_back(policy, &failed));
            self.decision
                .tell_user(message::way_out("refused a call", policy, &failed));
            self.escalate_spent(policy, &failed);
        } else if reminded {
            self.decision.effect = Effect::Deny;
            self.decision.tell_agent(message::REPEAT_THE_CALL);
        }
        self.conclude(policy, &subject, settled);
        self.decision.effect == Effect::Deny
    }

    /// After an edit tool wrote the files of `edit`.
    pub(super) async fn gate_edit(&mut self, policy: &Policy, edit: &Subject) {
        if has_gates(policy, Moment::Edit) {
            let touches = edit
                .changes
                .iter()
                .map(Touch::from)
                .chain(edit.touches.iter().cloned())
                .collect();
            let mut subject = build!(Subject {
                moment: Moment::Edit,
                touches
            });
            let mut judgment = self
                .judge_step(policy, &mut subject, crate::judging::files_of(edit))
                .await;
            self.remind(policy, &mut judgment.verdicts).await;
        }
    }

    pub(super) async fn gate_result(
        &mut self,
        policy: &Policy,
        tool: &ToolCall,
        outcome: &Outcome,
    ) {
        if !policy.rules.iter().any(|rule| rule.check.is_gate()) {
            return;
        }
        let Operation::Shell { command } = &tool.operation else {
            return self.note_checking(policy, None);
        };
        let line = self
            .engine
            .read_line(policy, command, tool.dialect, self.cwd(), Moment::Result);
        self.record_runs(policy, &tool.id, &line, outcome);
        if outcome.running || !has_gates(policy, Moment::Result) {
            return;
        }
        let mut subject = build!(Subject {
            moment: Moment::Result,
            shell: Some(line)
        });
        let facts = Facts {
            text: outcome.output.clone(),
            ..Facts::default()
        };
        let judgment = self.judge_gates(policy, &mut subject, facts).await;
        let settled = self.settle_gates(policy, &subject, judgment, true).await;
        let failed = settled.acts();
        if !failed.is_empty() {
            self.escalate_spent(policy, &failed);
            let repairs: Vec<&Verdict> = failed
                .into_iter()
                .filter(|verdict| !is_spent(verdict))
                .collect();
            if !repairs.is_empty() {
                self.decision.effect = Effect::Repair;
                self.decision
                    .tell_agent(message::needs_work(policy, &repairs));
                self.decision
                    .tell_user(message::way_out("asked for a repair", policy, &repairs));
            }
        }
        self.conclude(policy, &subject, settled);
    }

    /// What the gates make of the turn's `work` and the agent's last message. Nothing is recorded.
    pub(super) async fn gate_turn(
        &self,
        policy: &Policy,
        work: &[Work],
        message: &str,
    ) -> (Subject, Judgment) {
        let mut subject = build!(Subject {
            moment: Moment::Turn
        });
        if !has_gates(policy, Moment::Turn) && self.agent().is_none() {
            return (subject, Judgment::default());
        }
        let own = work.iter().filter(|work| work.own).map(|work| &work.file);
        let touch = |file: &crate::workspace::snapshot::Difference| {
            Touch::new(
                &file.path,
                Access::between(file.before.exists(), file.after.exists()),
            )
        };
        subject.touches = own.map(touch).collect();
        let mut facts = self.facts(crate::judging::files_of(&subject), message.to_owned());
        facts.reply = self.reply_in(policy, message).to_owned();
        let must_commit = |rule: &Rule| matches!(&rule.check, Check::Evidence(it) if it.committed);
        if self.agent().is_none() && policy.rules.iter().any(must_commit) {
            facts.uncommitted = self.uncommitted(work);
        }
        let judgment = self.judge_gates(policy, &mut subject, facts).await;
        (subject, judgment)
    }

    /// Records what the stop tells. Gives the verdicts that count, and whether a reminder sends the agent back.
    pub(super) async fn settle_turn(
        &mut self,
        policy: &Policy,
        subject: &Subject,
        mut judgment: Judgment,
        may_send_back: bool,
    ) -> (Settled, bool) {
        if let Some(facts) = &subject.facts {
            self.record_report(policy, facts);
            self.keep_message(policy, &facts.text);
        }
        if !may_send_back {
            judgment
                .verdicts
                .retain(|verdict| !reminders::is_reminder(policy, verdict));
        }
        let reminded = self.remind(policy, &mut judgment.verdicts).await;
        (
            self.settle_gates(policy, subject, judgment, may_send_back)
                .await,
            reminded,
        )
    }

    /// Judges a call or an edit. Earlier runs can only satisfy a gate, so they are looked up only if one is met.
    async fn judge_step(
        &self,
        policy: &Policy,
        subject: &mut Subject,
        due: Vec<String>,
    ) -> Judgment {
        let agent = self.action.agent.as_ref().map(|agent| agent.kind.clone());
        let mut judgment = self
            .judge_gates(
                policy,
                subject,
                Facts {
                    agent,
                    due: due.clone(),
                    ..Facts::default()
                },
            )
            .await;
        judgment.verdicts.retain(|it| {
            !(reminders::is_reminder(policy, it) && self.notes().has_reminded(&it.rule_id))
        });
        if judgment.verdicts.is_empty() {
            return judgment;
        }
        self.judge_gates(policy, subject, self.facts(due, String::new()))
            .await
    }

    async fn judge_gates(&self, policy: &Policy, subject: &mut Subject, facts: Facts) -> Judgment {
        subject.facts = Some(facts);
        self.engine
            .judge(policy, subject, |rule| rule.check.is_gate())
            .await
    }

    /// Takes the gates' verdicts through the stages, and counts the try.
    async fn settle_gates(
        &mut self,
        policy: &Policy,
        subject: &Subject,
        judgment: Judgment,
        counts: bool,
    ) -> Settled {
        let mut settled = self.settle(Occasion::Gate, policy, subject, judgment).await;
        if counts && self.mode == Mode::Enforce {
            let due = subject.facts.as_ref().map_or(&[][..], |facts| &facts.due);
            for verdict in &mut settled.judgment.verdicts {
                let Some(rule) = policy.rule(&verdict.rule_id) else {
                    continue;
                };
                self.count_try(policy, rule, due, verdict).await;
            }
        }
        settled
    }

    fn escalate_spent(&mut self, policy: &Policy, failed: &[&Verdict]) {
        let is_new =
            |verdict: &&Verdict| is_spent(verdict) && self.tries(&verdict.rule_id).len() == STRIKES;
        let spent: Vec<&Verdict> = failed.iter().copied().filter(is_new).collect();
        self.escalate(policy, &spent);
    }

    fn facts(&self, due: Vec<String>, text: String) -> Facts {
        let agent = self.action.agent.as_ref().map(|agent| agent.kind.clone());
        let runs = self.runs(&due);
        let has_checked = agent.is_some() && self.has_checked(&runs, &text);
        Facts {
            agent,
            text,
            due,
            runs,
            has_checked,
            ..Facts::default()
        }
    }

    /// Whether a command that still runs in the background could change how this stop is judged.
    pub(super) fn awaits_command(&self, policy: &Policy) -> bool {
        self.action.background.iter().any(|line| {
            let line = self.engine.read_line(
                policy,
                line,
                abide_judge::dialect_of(line),
                self.cwd(),
                Moment::Result,
            );
            is_worth_waiting_for(&line, &policy.rules)
        })
    }

    /// The files that a guarded command of `line` would take along: uncommitted work, and unless it only commits,
    /// unpushed work too.
    fn carried_by(&self, policy: &Policy, line: &ShellLine) -> Vec<String> {
        let guards = |rule: &'_ Rule| match &rule.check {
            Check::Evidence(check) => check.before.clone(),
            Check::Remind(check) if check.agent.is_some() => check.commands.clone(),
            _ => Vec::new(),
        };
        let patterns = policy.rules.iter().flat_map(guards);
        let met: Vec<String> = patterns
            .filter(|pattern| matching(line, pattern).next().is_some())
            .collect();
        if met.is_empty() {
            return Vec::new();
        }
        let Some(git) = self.engine.workspace.git() else {
            return self.typed_paths().into_iter().collect();
        };
        let status = git
            .status()
            .inspect_err(|error| self.log_error("git", error.to_string()));
        let mut files: BTreeSet<String> = status
            .into_iter()
            .flat_map(|it| it.dirty)
            .map(|(path, _)| path)
            .collect();
        if met.iter().any(|pattern| !pattern.starts_with("git commit")) {
            files.extend(self.unpushed(git));
        }
        files
            .into_iter()
            .filter(|path| !policy.ignored.hides(path))
            .collect()
    }

    /// The files of the commits that no remote has. With no remote branch that is all of history, so then only the
    /// session's own work counts, if it has done any.
    fn unpushed(&self, git: &Git) -> Vec<String> {
        let changed_by = |commits: &[&str]| {
            let log = [
                "log",
                "-z",
                "--name-only",
                "--format=",
                "-n",
                MAX_UNPUSHED,
                "HEAD",
            ];
            git.entries(&[&log, commits].concat()).unwrap_or_default()
        };
        let mut files = changed_by(&["--not", "--remotes"]);
        if files.is_empty()
            || git
                .entries(&["rev-list", "-n1", "--remotes"])
                .is_ok_and(|tips| !tips.is_empty())
        {
            return files;
        }
        let journal = self.journal();
        let began = Duration::from_nanos(journal.records().first().map_or(0, |record| record.at));
        let mut own =
            BTreeSet::from_iter(changed_by(&[&format!("--max-age={}", began.as_secs() + 1)]));
        for record in journal.records() {
            if let Fact::Wrote { path, .. } = &record.fact {
                own.insert(path.clone());
            }
        }
        files.retain(|path| own.is_empty() || own.contains(path));
        files
    }

    /// The files that this agent's edit tools, or its subagents', wrote in this turn.
    fn typed_paths(&self) -> BTreeSet<String> {
        let journal = self.journal();
        let own = journal
            .turn()
            .iter()
            .filter(|it| self.agent().is_none() || it.agent.as_deref() == self.agent());
        own.filter_map(|it| {
            if let Fact::Wrote { path, .. } = &it.fact {
                Some(path.clone())
            } else {
                None
            }
        })
        .collect()
    }
}

fn is_spent(verdict: &Verdict) -> bool {
    verdict
        .failure
        .as_ref()
        .is_some_and(|failure| failure.retry_count >= STRIKES)
}
