//! A pinned policy as a JSON list of two parts, each on its own line, so that most hooks parse only the first.
//!
//! The first is the policy with the rules that a call may need. The second has those on what files hold, which are
//! most, each with its place among all. An earlier release wrote the first part alone, with all rules.

use std::io;

use abide_core::{Check, Enforcement, Moment, Rule};

use super::Policy;
use crate::store::Store;

impl Policy {
    pub fn read(store: &dyn Store, key: &str) -> Option<Self> {
        Self::read_part(store, key, true)
    }

    /// Perhaps without the rules that only a file's new text can break.
    pub fn read_for_call(store: &dyn Store, key: &str) -> Option<Self> {
        Self::read_part(store, key, false)
    }

    fn read_part(store: &dyn Store, key: &str, wants_all: bool) -> Option<Self> {
        let text = String::from_utf8(store.read(key)?).ok()?;
        let (first, rest) = match text.strip_prefix('[') {
            Some(parts) => parts.strip_suffix(']')?.split_once(",\n")?,
            None => (&*text, "[]"),
        };
        let mut policy: Self = serde_json::from_str(first).ok()?;
        // An approval may have to look at the turn's work.
        policy.is_partial = !wants_all && !policy.permissions.is_on();
        if !policy.is_partial {
            let later: Vec<(usize, Rule)> = serde_json::from_str(rest).ok()?;
            let mut others = std::mem::take(&mut policy.rules).into_iter();
            policy.rules.reserve(others.len() + later.len());
            for (place, rule) in later {
                let gap = place.checked_sub(policy.rules.len())?;
                policy.rules.extend(others.by_ref().take(gap).chain([rule]));
            }
            policy.rules.extend(others);
        }
        Some(policy.migrated())
    }

    pub fn write(&self, store: &dyn Store, key: &str) -> io::Result<()> {
        let mut first = self.clone();
        first.rules.retain(|rule| !waits_for_text(rule));
        let placed = self.rules.iter().enumerate();
        let later = Vec::from_iter(placed.filter(|(_, rule)| waits_for_text(rule)));
        let (first, later) = (
            serde_json::to_string(&first)?,
            serde_json::to_string(&later)?,
        );
        store.write(key, format!("[{first},\n{later}]").as_bytes())
    }
}

/// A rule that asks first or comes from the chat makes calls keep the dialogue, and one on paths makes them list files.
fn waits_for_text(rule: &Rule) -> bool {
    !(rule.runs_at(Moment::Call)
        || rule.check.is_gate()
        || rule.enforce == Enforcement::Ask
        || rule.source.is_chat()
        || matches!(rule.trigger(), Some(Check::Path(_))))
}
