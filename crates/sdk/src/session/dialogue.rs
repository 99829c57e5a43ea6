//! What the user and the agent said in earlier turns, for the rules that ask first and those from the chat. Without
//! such a rule nothing is kept.

use abide_core::text::shorten;
use abide_core::{Enforcement, Rule, Verdict};
use serde::{Deserialize, Serialize};

use super::Session;
use super::prompt::{Mark, Turn};
use crate::policy::Policy;

const DIALOGUE: &str = "dialogue.jsonl";

/// Limit (turns): Earlier turns in which an order may still hold. Of older ones, only standing orders and what may take
/// them back are kept.
const RECENT_TURNS: usize = 8;

/// Limit (turns): Turns that are kept for their standing orders. The oldest lapse.
const MAX_TURNS: usize = 64;

/// Limit (turns): Characters kept of an earlier prompt, and of the end of the agent's last message.
const MAX_KEPT_CHARS: usize = 2000;

/// One line of the file. A prompt rewrites it with whole turns, and the other hooks append to the last.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    Turn(Turn),
    Reply(String),
    Held(Mark),
    Passed(Mark),
}

fn asks_first(policy: &Policy) -> bool {
    policy.rules.iter().any(yields_to_yes)
}

fn yields_to_yes(rule: &Rule) -> bool {
    rule.enforce == Enforcement::Ask || rule.source.is_chat()
}

impl Session<'_> {
    pub(super) fn note_prompt(&self, policy: &Policy, prompt: &str) {
        if !asks_first(policy) {
            return;
        }
        let mut turns = self.stored_turns();
        if let Some(at) = turns.len().checked_sub(RECENT_TURNS) {
            let follows_order = turns[..at].iter().any(|it| !it.prompt.is_empty());
            turns[at].age(follows_order);
        }
        turns.dedup_by(|turn, before| turn.prompt.is_empty() && before.prompt.is_empty());
        turns.drain(..turns.len().saturating_sub(MAX_TURNS));
        turns.push(Turn::new(&shorten(prompt, MAX_KEPT_CHARS)));
        let lines = turns
            .into_iter()
            .filter_map(|it| serde_json::to_string(&Entry::Turn(it)).ok());
        let text: String = lines.map(|line| line + "\n").collect();
        self.stored(
            self.engine
                .store
                .write(&self.key(DIALOGUE), text.as_bytes()),
        );
    }

    pub(super) fn note_reply(&self, policy: &Policy, message: &str) {
        if asks_first(policy) && self.agent().is_none() {
            let start = message
                .char_indices()
                .rev()
                .nth(MAX_KEPT_CHARS)
                .map_or(0, |it| it.0);
            self.append(&Entry::Reply(message[start..].to_owned()));
        }
    }

    /// Notes what the rules that ask first have `held` back, and what has `passed` by the user's word.
    pub(super) fn note_requests(&self, policy: &Policy, held: &[&Verdict], passed: &[&Verdict]) {
        let asks = |verdict: &&&Verdict| policy.rule(&verdict.rule_id).is_some_and(yields_to_yes);
        let held = held.iter().filter(asks).map(|it| Entry::Held(Mark::of(it)));
        let passed = passed
            .iter()
            .filter(asks)
            .map(|it| Entry::Passed(Mark::of(it)));
        held.chain(passed).for_each(|entry| self.append(&entry));
    }

    /// The turns that are kept, ending with the present one.
    pub(super) fn turns(&self) -> Vec<Turn> {
        let (journal, mut turns) = (self.journal(), self.stored_turns());
        // Otherwise a prompt was missed, which may have taken an order back.
        if turns
            .pop()
            .is_none_or(|last| last.prompt != shorten(journal.prompt(), MAX_KEPT_CHARS))
        {
            turns.clear();
        }
        turns.push(Turn::new(journal.prompt()));
        turns
    }

    pub(super) fn stored_turns(&self) -> Vec<Turn> {
        let bytes = self
            .engine
            .store
            .read(&self.key(DIALOGUE))
            .unwrap_or_default();
        let mut turns: Vec<Turn> = Vec::new();
        for entry in bytes
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Entry>(line).ok())
        {
            match (entry, turns.last_mut()) {
                (Entry::Turn(turn), _) => turns.push(turn),
                (Entry::Reply(text), Some(turn)) => turn.reply = Some(text),
                (Entry::Held(mark), Some(turn)) if !turn.held.contains(&mark) => {
                    turn.held.push(mark)
                }
                (Entry::Passed(mark), Some(turn)) if !turn.passed.contains(&mark) => {
                    turn.passed.push(mark)
                }
                _ => {}
            }
        }
        turns
    }

    fn append(&self, entry: &Entry) {
        let line = serde_json::to_vec(entry).unwrap_or_default();
        self.stored(self.engine.store.append_line(&self.key(DIALOGUE), &line));
    }
}
