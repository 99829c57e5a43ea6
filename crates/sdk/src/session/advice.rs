//! Shows the agent a rule beside the line that may break it. Advice never holds the agent up.

use std::cmp::Reverse;

use abide_core::journal::Fact;
use abide_core::text::fingerprint;
use abide_core::{Effect, Event, EventKind, Moment, Rule, Verdict, build};

use super::{Session, message};
use crate::policy::Policy;
use crate::records::lifts::Mode;

/// Limit (turns): Rules shown as advice at once. An agent that is shown more learns to skip them all.
pub(super) const MAX_ADVICE: usize = 3;

impl Session<'_> {
    /// Whether the agent can be told something now without being sent back.
    pub(super) fn may_advise(&self) -> bool {
        self.mode == Mode::Enforce && self.action.moment() != Moment::Turn
    }

    /// Gives the most specific of the advice that the agent has not had for that file in this turn.
    pub(super) fn advise(&mut self, policy: &Policy, verdicts: &[&Verdict]) {
        // A call that is refused or put to the user may not happen at all.
        if verdicts.is_empty() || matches!(self.decision.effect, Effect::Deny | Effect::Ask) {
            return;
        }
        let (notes, agent) = (self.notes(), self.agent().map(String::from));
        let key = |verdict: &Verdict| {
            fingerprint(format!(
                "advice {agent:?} {} {:?}",
                verdict.rule_id, verdict.file
            ))
        };
        let new: Vec<&Verdict> = verdicts
            .iter()
            .copied()
            .filter(|verdict| !notes.has_told(&key(verdict)))
            .collect();
        let mut rules = message::by_rule(policy, &new);
        rules.sort_by_key(|(rule, _)| Reverse(specificity(rule)));
        rules.truncate(MAX_ADVICE - self.advised);
        if rules.is_empty() {
            return;
        }
        self.advised += rules.len();
        let given: Vec<&Verdict> = rules
            .iter()
            .flat_map(|(_, verdicts)| verdicts)
            .copied()
            .collect();
        for key in given
            .iter()
            .map(|verdict| key(verdict))
            .collect::<std::collections::BTreeSet<_>>()
        {
            self.record(Fact::Told { key });
        }
        self.decision.tell_agent(message::advice(policy, &given));
        self.log(build!(Event {
            kind: EventKind::Advice,
            rule_ids: rules.iter().map(|it| it.0.id.clone()).collect()
        }));
    }
}

/// A check that matched says more than a trigger, and a rule on a deep folder more than one on all files.
fn specificity(rule: &Rule) -> (bool, usize) {
    let globs = rule
        .scope
        .as_slice()
        .iter()
        .chain(rule.source.scope.as_slice());
    (
        rule.check.is_exact(),
        globs
            .map(|glob| glob.find('*').unwrap_or(glob.len()))
            .max()
            .unwrap_or(0),
    )
}
