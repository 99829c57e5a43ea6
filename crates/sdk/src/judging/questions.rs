//! Which questions are at stake, which of them are asked now, and what becomes of those that get no answer.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Instant;

use abide_core::{Access, Band, Check, Judgment, Moment, Rule, Subject, Unchecked, Verdict};

use super::subject::files_of;
use crate::Engine;

/// Limit (judges): Questions for one edit, counted once for each file. The others are put off to the end of the turn.
const MAX_QUESTIONS: usize = 15;

/// Limit (judges): Questions for an edit that has too many. Only those whose trigger matched are asked beyond it.
const FEW_QUESTIONS: usize = 5;

const MAX_NAMED_FILES: usize = 5;

/// A question that is at stake.
pub(super) struct Stake<'a> {
    pub rule: &'a Rule,
    /// Where its trigger matched; empty if it has none.
    pub matches: Vec<Verdict>,
}

impl Stake<'_> {
    /// The changed files that it is asked about.
    fn files<'s>(&self, subject: &'s Subject) -> impl Iterator<Item = &'s str> {
        let has_match = |path: &str| {
            self.matches
                .iter()
                .any(|it| it.file.as_deref() == Some(path))
        };
        let paths = subject.changes.iter().map(|change| change.path());
        paths.filter(move |path| {
            self.rule.covers(path) && (self.matches.is_empty() || has_match(path))
        })
    }

    /// Whether a judge that sees only texts and commands has anything to be asked.
    pub fn has_matter(&self, subject: &Subject) -> bool {
        !self.matches.is_empty() || self.files(subject).next().is_some()
    }
}

impl Engine {
    /// Those of `questions` that are to be asked about `subject` now. What is put off goes to `judgment`.
    pub(super) async fn stakes<'a>(
        &self,
        subject: &Subject,
        mut questions: Vec<&'a Rule>,
        deadline: Instant,
        judgment: &mut Judgment,
    ) -> Vec<Stake<'a>> {
        let files = files_of(subject);
        questions.retain(|rule| {
            let is_on_commands =
                matches!(rule.trigger(), Some(Check::Command(_) | Check::Commit(_)));
            (is_on_commands && subject.shell.is_some())
                || files.iter().any(|path| rule.covers(path))
        });
        let untriggered = |rule| Stake {
            rule,
            matches: Vec::new(),
        };
        // Nobody could use the matches.
        if questions.is_empty() || !(is_at_work(subject) || self.has_judge()) {
            return questions.into_iter().map(untriggered).collect();
        }
        let found = self.match_triggers(subject, &questions, deadline).await;
        judgment.unchecked.extend(found.unchecked);
        let stake = |rule: &'a Rule| {
            let own = found.verdicts.iter().filter(|it| it.rule_id == rule.id);
            let matches: Vec<Verdict> = own.cloned().collect();
            (rule.trigger().is_none() || !matches.is_empty()).then_some(Stake { rule, matches })
        };
        let mut stakes: Vec<Stake> = questions.into_iter().filter_map(stake).collect();
        let count = |stake: &Stake| stake.files(subject).count();
        if subject.provisional
            && stakes.iter().map(count).sum::<usize>() > MAX_QUESTIONS
            && self.has_judge()
        {
            stakes.sort_by_key(|it| (it.matches.is_empty(), Reverse(it.rule.narrowness())));
            let mut asked = 0;
            stakes.retain(|stake| {
                let most = if stake.matches.is_empty() {
                    FEW_QUESTIONS
                } else {
                    MAX_QUESTIONS
                };
                let fits = asked + count(stake) <= most;
                if fits {
                    asked += count(stake);
                } else {
                    judgment
                        .unchecked
                        .push(Unchecked::rule(&stake.rule.id, Unchecked::PUT_OFF));
                }
                fits
            });
        }
        stakes
    }

    /// The places at which the triggers of `questions` match.
    pub(crate) async fn match_triggers(
        &self,
        subject: &Subject,
        questions: &[&Rule],
        deadline: Instant,
    ) -> Judgment {
        let mut triggers: Vec<Rule> = questions.iter().filter_map(|it| it.exact_part()).collect();
        for trigger in triggers
            .iter_mut()
            .filter(|_| subject.moment == Moment::Call)
        {
            // A write is judged once it has been made.
            if let Check::Path(check) = &mut trigger.check {
                (check.forbid, check.name) = (vec![Access::Read], None);
            }
        }
        let Some(exact) = self.judges.last().filter(|_| !triggers.is_empty()) else {
            return Judgment::default();
        };
        let mut found = exact
            .judge(subject, &Vec::from_iter(&triggers), deadline)
            .await;
        found.verdicts.retain(|verdict| verdict.band != Band::Clear);
        found
    }

    /// Whether anything here answers a question.
    pub(crate) fn has_judge(&self) -> bool {
        #[cfg(feature = "model")]
        if matches!(self.model_settings(), Ok(Some(_))) {
            return true;
        }
        self.has_own_judge()
    }

    /// Whether questions go to the user's coding agent, which is asked only at the end of a turn.
    pub(crate) fn has_slow_judge(&self) -> bool {
        #[cfg(feature = "model")]
        if matches!(self.model_settings(), Ok(Some(settings)) if settings.is_agent()) {
            return !self.has_own_judge();
        }
        false
    }

    fn has_own_judge(&self) -> bool {
        let question = Check::Model(Default::default());
        self.config.backend.is_some() || self.judges.iter().any(|judge| judge.accepts(&question))
    }
}

/// Gives the answers the places that only their triggers know. An agent at work is shown the unanswered as advice.
pub(super) fn follow_up(subject: &Subject, stakes: Vec<Stake>, judgment: &mut Judgment) {
    for stake in stakes {
        let (id, mut is_answered) = (&stake.rule.id, false);
        for verdict in judgment.verdicts.iter_mut().filter(|it| it.rule_id == *id) {
            place(verdict, &stake, subject);
            is_answered = true;
        }
        // Of a command, silence is no answer: a judge may know only changes.
        let is_missed = subject.moment == Moment::Call
            || (judgment.unchecked.iter())
                .any(|it| it.rule_id.as_ref() == Some(id) && it.reason != Unchecked::PUT_OFF);
        if is_at_work(subject) && is_missed && !is_answered {
            judgment
                .verdicts
                .extend(stake.matches.into_iter().map(as_advice));
        }
    }
}

/// A trigger's match, which says only that its rule is at stake.
pub(crate) fn as_advice(mut verdict: Verdict) -> Verdict {
    (verdict.band, verdict.advice, verdict.detail) = (Band::Flag, true, None);
    verdict
}

fn place(verdict: &mut Verdict, stake: &Stake, subject: &Subject) {
    if verdict.line.is_some() || verdict.excerpt.is_some() {
        return;
    }
    let mut here = stake.matches.iter().filter(|it| it.file == verdict.file);
    match (here.next(), here.next()) {
        // Of several lines it is not known which one is meant.
        (Some(first), second) if second.is_none() || first.file.is_none() => {
            (verdict.line, verdict.excerpt) = (first.line, first.excerpt.clone())
        }
        _ if verdict.file.is_none() && verdict.probability >= 0.5 && verdict.detail.is_none() => {
            let files: BTreeSet<&str> = stake.files(subject).collect();
            let more = if files.len() > MAX_NAMED_FILES {
                ", …"
            } else {
                ""
            };
            let named = Vec::from_iter(files.into_iter().take(MAX_NAMED_FILES)).join(", ");
            verdict.detail = (!named.is_empty()).then(|| format!("in {named}{more}"));
        }
        _ => {}
    }
}

/// Whether the agent can still be told something without being sent back.
fn is_at_work(subject: &Subject) -> bool {
    subject.moment == Moment::Call || subject.provisional
}
