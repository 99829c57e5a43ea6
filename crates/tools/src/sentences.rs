//! One sentence can give several rules. A place that breaks two of them is one violation.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use abide::{Band, Rule, Verdict};

/// For each rule's id, that of the first rule with the same words.
#[derive(Default)]
pub(crate) struct Sentences<'a>(HashMap<&'a str, &'a str>);

impl<'a> Sentences<'a> {
    pub fn new(rules: &'a [Rule]) -> Self {
        let mut firsts: HashMap<&str, &str> = HashMap::new();
        let entry = |rule: &'a Rule| (&*rule.id, *firsts.entry(&rule.text).or_insert(&rule.id));
        Self(rules.iter().map(entry).collect())
    }

    /// What the rules of one sentence have in common.
    pub fn of(&self, rule: &'a str) -> &'a str {
        self.0.get(rule).copied().unwrap_or(rule)
    }

    /// One of `verdicts` for each violation, in their order: the strongest, and among equals one that is `preferred`.
    pub fn violations<'v>(
        &self,
        verdicts: &'v [Verdict],
        preferred: impl Fn(&'v Verdict) -> bool,
    ) -> Vec<&'v Verdict> {
        let found = verdicts.iter().filter(|it| it.band != Band::Clear);
        let mut found: Vec<(usize, &Verdict)> = found.enumerate().collect();
        found.sort_by_key(|&(_, it)| (Reverse(it.band), !preferred(it), it.line.is_none()));
        let mut seen = HashSet::new();
        found.retain(|&(_, it)| {
            let sentence = self.0.get(&*it.rule_id).copied().unwrap_or(&it.rule_id);
            let is_new = seen.insert((sentence, &it.file, it.line));
            // A verdict on the whole file adds nothing to one that has found the line.
            seen.insert((sentence, &it.file, None));
            is_new
        });
        found.sort_by_key(|(at, _)| *at);
        found.into_iter().map(|(_, verdict)| verdict).collect()
    }
}
