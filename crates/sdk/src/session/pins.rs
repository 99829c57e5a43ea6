//! Puts the rules that matter most before an agent that has lost them in a compaction, or never had them.

use std::cmp::Reverse;
use std::path::Path;

use abide_core::journal::{Fact, Journal};
use abide_core::{Check, Moment, Rule, Severity};

use super::{Session, message};
use crate::policy::Policy;
use crate::records::lifts::Mode;
use crate::store::keys::JOURNAL;

/// Limit (turns): Rules that are put back after a compaction, or given to a subagent. The least important are left out.
const MAX_PINS: usize = 20;

/// Limit (turns): Characters of those rules.
const MAX_PINNED_CHARS: usize = 6000;

/// The files being worked on are the last so many.
const MAX_FILES: usize = 20;

/// So many words of the user's prompt are tried as paths.
const MAX_NAMES: usize = 50;

impl Session<'_> {
    pub(super) fn pin_rules(&mut self) {
        // With no journal the session has only begun, and the host has just loaded the instructions.
        if self.mode != Mode::Enforce || self.engine.store.written(&self.key(JOURNAL)).is_none() {
            return;
        }
        let Some(policy) = (match self.agent() {
            Some(_) => self.policy(),
            None => {
                let mut policy = Policy::clone(&self.engine.current_policy());
                policy.set_chat_rules(self.said_rules());
                Some(policy)
            }
        }) else {
            return;
        };
        let mut lines: Vec<String> = Vec::new();
        let (mut room, mut shown) = (MAX_PINNED_CHARS, Vec::<&Rule>::new());
        for rule in self.by_importance(&policy) {
            // One sentence may have given several rules.
            if lines.len() == MAX_PINS || shown.iter().any(|it| it.text == rule.text) {
                continue;
            }
            let line = message::pinned(rule);
            if let Some(left) = room.checked_sub(line.chars().count()) {
                room = left;
                lines.push(line);
                shown.push(rule);
            }
        }
        if !lines.is_empty() {
            self.decision
                .tell_agent(message::PINNED.to_owned() + &lines.concat());
        }
    }

    /// The rules from the chat, the critical ones, those that were broken lately or advised, and those of the files at hand.
    fn by_importance<'p>(&self, policy: &'p Policy) -> Vec<&'p Rule> {
        let journal = self.journal();
        let critical = policy
            .rules
            .iter()
            .filter(|it| it.severity == Severity::Critical);
        let broken = self.engine.lately_broken();
        let advised = journal.turn().iter().rev().filter_map(|it| match &it.fact {
            Fact::Advised { rule, .. } => Some(rule),
            _ => None,
        });
        let files = self.files_at_hand(&journal);
        let mut at_stake: Vec<&Rule> = (policy.rules.iter())
            .filter(|rule| is_about_files(rule) && files.iter().any(|path| rule.concerns(path)))
            .collect();
        // An exact check will speak up by itself.
        at_stake.sort_by_key(|it| (it.check.is_exact(), Reverse(it.narrowness())));
        (policy.rules.iter().filter(|it| it.source.is_chat()))
            .chain(critical)
            .chain(
                broken
                    .iter()
                    .chain(advised)
                    .filter_map(|id| policy.rule(id)),
            )
            .chain(at_stake)
            .filter(|rule| !journal.allows(&rule.id))
            .collect()
    }

    /// The files that the session wrote last, and those that the user's prompt names.
    fn files_at_hand(&self, journal: &Journal) -> Vec<String> {
        let mut files: Vec<String> = Vec::new();
        for record in journal.records().iter().rev() {
            if let Fact::Wrote { path, .. } = &record.fact
                && files.len() < MAX_FILES
                && !files.contains(path)
            {
                files.push(path.clone());
            }
        }
        let (workspace, is_mark) = (&self.engine.workspace, |c: char| "`'\"@,;:()".contains(c));
        let words = journal
            .prompt()
            .split(|c: char| c.is_whitespace() || is_mark(c));
        let names = words
            .map(|it| it.trim_end_matches(['.', '?', '!']))
            .filter(|it| it.contains('.'));
        let paths = names
            .take(MAX_NAMES)
            .filter_map(|name| workspace.locate(Path::new(name)));
        files.extend(paths.filter(|path| workspace.read(path).exists()));
        files
    }
}

fn is_about_files(rule: &Rule) -> bool {
    match &rule.check {
        Check::Deferred(_) | Check::Unenforceable(_) | Check::Remind(_) => rule.narrowness() > 0,
        Check::Evidence(_) => true,
        check => !check.is_gate() && rule.runs_at(Moment::Turn),
    }
}
