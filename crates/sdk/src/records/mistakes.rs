//! The agents' recent mistakes, with the offending text. That may be private, so it is kept apart from the log.

use std::collections::{BTreeMap, BTreeSet};

use abide_core::text::shorten;
use abide_core::{Example, Rule, build};
use abide_judge::secrets::{is_secret_file, redact};
use serde::{Deserialize, Serialize};

use crate::Engine;
use crate::policy::Policy;
use crate::store::{SECOND, now};

const MISTAKES: &str = "mistakes.jsonl";

/// Limit (storage): The age of an offending line that is kept for `learn`.
const MEMORY: u64 = 30 * 24 * 3600 * SECOND;
/// Limit (storage): Offending lines that are kept for `learn`.
const MAX_KEPT: usize = 500;
const MAX_TEXT_CHARS: usize = 400;

const LATELY: u64 = 7 * 24 * 3600 * SECOND;

/// A rule that was broken in this many turns is a habit.
const HABIT_TURNS: usize = 3;
/// Limit (turns): Often broken rules that the agent is shown at the start of a session.
const MAX_HABITS: usize = 5;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mistake {
    pub at: u64,
    /// When its turn began.
    pub turn: u64,
    /// The id of the rule that was broken, or the note with which the user refused a call.
    pub against: String,
    /// Absent for a command.
    pub file: Option<String>,
    pub text: Option<String>,
}

impl Mistake {
    fn is_private(&self) -> bool {
        self.file.as_deref().is_some_and(is_secret_file)
            || self.text.iter().any(|it| redact(it) != *it)
    }
}

impl Engine {
    /// Recent lines and commands that broke the rule with this id, or that the user refused with this note.
    /// The newest come first. One that seems to hold a secret is left out.
    #[doc(hidden)]
    pub fn mistakes(&self, against: &str) -> Vec<Example> {
        let example = |Mistake { file, text, .. }| {
            let text: Option<String> = text;
            match file {
                None => Some(build!(Example {
                    command: Some(text?)
                })),
                path => Some(build!(Example {
                    path,
                    after: text.map(|line| format!("{}\n", line.trim()))
                })),
            }
        };
        self.recent_mistakes()
            .into_iter()
            .rev()
            .filter(|it| it.against == against && !it.is_private())
            .filter_map(example)
            .collect()
    }

    pub(crate) fn remember_mistake(&self, mut mistake: Mistake) {
        mistake.at = now();
        self.store.bound(MISTAKES, MAX_KEPT * MAX_TEXT_CHARS);
        if mistake.is_private() {
            (mistake.file, mistake.text) = (None, None);
        }
        mistake.text = mistake
            .text
            .map(|text| shorten(&text, MAX_TEXT_CHARS).into_owned());
        let _ = serde_json::to_vec(&mistake).map(|line| self.store.append_line(MISTAKES, &line));
    }

    /// The rules that the agents keep breaking, the worst first. Forgets old mistakes on the way.
    pub(crate) fn habits<'a>(&self, policy: &'a Policy) -> Vec<&'a Rule> {
        // Sessions in memory share no repository.
        if self.root().is_none() {
            return Vec::new();
        }
        let mistakes = self.recent_mistakes();
        if self.store.written(MISTAKES).is_some() {
            let lines = mistakes
                .iter()
                .filter_map(|it| serde_json::to_string(it).ok());
            let _ = self.store.write(
                MISTAKES,
                lines.map(|line| line + "\n").collect::<String>().as_bytes(),
            );
        }
        let mut turns: BTreeMap<&str, BTreeSet<u64>> = BTreeMap::new();
        for mistake in &mistakes {
            turns
                .entry(&mistake.against)
                .or_default()
                .insert(mistake.turn);
        }
        let mut habits: Vec<_> = turns
            .into_iter()
            .filter(|(_, turns)| turns.len() >= HABIT_TURNS)
            .collect();
        habits.sort_by_key(|(_, turns)| std::cmp::Reverse(turns.len()));
        habits
            .into_iter()
            .filter_map(|(id, _)| policy.rule(id))
            .take(MAX_HABITS)
            .collect()
    }

    /// The ids of the rules that were broken lately, the latest first. One may stand several times.
    pub(crate) fn lately_broken(&self) -> Vec<String> {
        let newest = self.recent_mistakes().into_iter().rev();
        let recent = newest.take_while(|it| now().saturating_sub(it.at) < LATELY);
        recent.map(|it| it.against).collect()
    }

    fn recent_mistakes(&self) -> Vec<Mistake> {
        let bytes = self.store.read(MISTAKES).unwrap_or_default();
        let newest = bytes
            .rsplit(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Mistake>(line).ok());
        let mut recent: Vec<Mistake> = newest
            .take(MAX_KEPT)
            .filter(|it| now().saturating_sub(it.at) < MEMORY)
            .collect();
        recent.reverse();
        recent
    }
}
