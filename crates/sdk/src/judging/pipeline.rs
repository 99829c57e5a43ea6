//! From a subject and rules to verdicts in their bands. Every feature passes through here.

use std::time::{Duration, Instant};

use abide_core::{Band, Check, Enforcement, Judgment, Moment, Rule, Subject, Unchecked};
use futures_util::future::{BoxFuture, join_all};

use super::questions::{self, Stake};
use crate::Engine;
use crate::policy::Policy;

/// What a step of judging gets once a hook's time is used up. Those that clear a verdict come last.
const LEAST_TIME: Duration = Duration::from_millis(200);

impl Engine {
    /// Judges `subject` by the rules of its moment that are `wanted`, each by the first judge that accepts it.
    pub(crate) async fn judge(
        &self,
        policy: &Policy,
        subject: &Subject,
        wanted: impl Fn(&Rule) -> bool,
    ) -> Judgment {
        let timeout = if subject.moment == Moment::Turn {
            self.config.turn_timeout
        } else {
            self.config.edit_timeout
        };
        let now = Instant::now();
        let left =
            (self.config.ends_by).map(|end| end.saturating_duration_since(now).max(LEAST_TIME));
        let deadline = now + left.map_or(timeout, |left| left.min(timeout));
        let mut judgment = Judgment::default();
        let mut by_judge: Vec<Vec<&Rule>> = vec![Vec::new(); self.judges.len()];
        let mut others = Vec::new();
        let mut rules: Vec<&Rule> = policy
            .rules
            .iter()
            .filter(|it| it.runs_at(subject.moment) && wanted(it))
            .collect();
        let subject = &*self.with_file_facts(subject, &rules);
        let mut stakes = Vec::new();
        if let Some(questions) = take(&mut rules, |check| matches!(check, Check::Model(_))) {
            stakes = Box::pin(self.stakes(subject, questions, deadline, &mut judgment)).await;
        }
        let mut for_model = Vec::new();
        for stake in &stakes {
            let mut judges = self.judges.iter();
            match judges.position(|judge| judge.accepts(&stake.rule.check)) {
                Some(index) => by_judge[index].push(stake.rule),
                None if stake.has_matter(subject) => for_model.push(stake),
                None => {}
            }
        }
        for rule in rules {
            match self
                .judges
                .iter()
                .position(|judge| judge.accepts(&rule.check))
            {
                Some(index) => by_judge[index].push(rule),
                None if subject
                    .changes
                    .iter()
                    .any(|change| rule.covers(change.path())) =>
                {
                    others.push(rule)
                }
                None => {}
            }
        }
        // The built-in exact judge is last in line and goes first, so that a slow judge cannot use up its time. Those
        // that wait for something do so side by side.
        let busy = self.judges.iter().zip(&by_judge).rev();
        let mut work: Vec<BoxFuture<Judgment>> = (busy.filter(|(_, rules)| !rules.is_empty()))
            .map(|(judge, rules)| judge.judge(subject, rules, deadline))
            .collect();
        if !others.is_empty() || !for_model.is_empty() {
            work.push(Box::pin(
                self.judge_outside(subject, others, for_model, deadline),
            ));
        }
        (join_all(work).await.into_iter()).for_each(|part| judgment.merge(part));
        questions::follow_up(subject, stakes, &mut judgment);
        for verdict in &mut judgment.verdicts {
            let only_notes = verdict.band == Band::Flag;
            verdict.band = policy.thresholds.band(verdict.probability);
            if verdict.band == Band::Act {
                let force = policy
                    .rule(&verdict.rule_id)
                    .map_or(Enforcement::Note, |rule| rule.enforce);
                verdict.advice |= force == Enforcement::Advise && !only_notes;
                verdict.band = if only_notes || !force.interrupts() {
                    Band::Flag
                } else {
                    Band::Act
                };
            }
        }
        judgment
    }

    /// Asks the model and runs the linters side by side, so that neither can use up the other's time.
    #[cfg_attr(not(feature = "linter"), allow(unused_mut))]
    async fn judge_outside(
        &self,
        subject: &Subject,
        mut rules: Vec<&Rule>,
        stakes: Vec<&Stake<'_>>,
        deadline: Instant,
    ) -> Judgment {
        let mut judges: Vec<BoxFuture<Judgment>> = Vec::new();
        if !stakes.is_empty() {
            judges.push(Box::pin(self.ask_model(subject, &stakes, deadline)));
        }
        #[cfg(feature = "linter")]
        if let Some(linted) = take(
            &mut rules,
            |check| matches!(check, Check::Lint(check) if check.runs()),
        ) {
            judges.push(Box::pin(async move {
                self.run_linters(subject, &linted, deadline).await
            }));
        }
        let unchecked = rules
            .iter()
            .map(|rule| Unchecked::rule(&rule.id, why_no_judge(&rule.check)))
            .collect();
        let mut judgment = abide_core::build!(Judgment { unchecked });
        join_all(judges)
            .await
            .into_iter()
            .for_each(|part| judgment.merge(part));
        judgment
    }
}

fn take<'a>(rules: &mut Vec<&'a Rule>, wanted: impl Fn(&Check) -> bool) -> Option<Vec<&'a Rule>> {
    Some(
        rules
            .extract_if(.., |rule| wanted(&rule.check))
            .collect::<Vec<_>>(),
    )
    .filter(|taken| !taken.is_empty())
}

fn why_no_judge(check: &Check) -> &'static str {
    match check {
        Check::Lint(_) => "it is left to the repository's linter",
        _ => "no judge takes this kind of check",
    }
}
