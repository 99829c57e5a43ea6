//! Puts a proved answer into the rubric. It touches only what rests on the lines that were waiting.

use std::collections::HashSet;

use abide_core::check::Reason;
use abide_core::text::one_line;
use abide_core::{Check, Problem, Proof, ProofStep, ReadBy, Rubric, Rule, build};

use super::follow::is_intact;
use crate::passages::Outline;
use crate::proof::Fault;
use crate::readers::model::{Answer, Proposal, Repair, waiting};

/// Stores `answer`, whose proposals have `faults`, one list each. A reading that fails for the first time is added to
/// `repairs`, and those that the answer deals with are taken out. Returns the readings that a rule of the user's outranks.
pub fn settle(
    rubric: &mut Rubric,
    outlines: &[Outline],
    answer: Answer,
    faults: Vec<Vec<Fault>>,
    repairs: &mut Vec<Repair>,
) -> Vec<Problem> {
    let waiting = waiting(outlines, rubric);
    let mut replaced: Vec<Rule> = Vec::new();
    for (document, outline) in outlines.iter().enumerate() {
        let file = File::new(document, outline, &waiting[document], &answer);
        replaced.extend(rubric.rules.extract_if(.., |rule| {
            rule.source.path == outline.path() && file.replaces(rule)
        }));
        rubric
            .rules
            .iter_mut()
            .filter(|rule| rule.source.path == outline.path())
            .for_each(|rule| file.overrule(rule));
        repairs.retain(|repair| repair.path != outline.path() || !file.closes(repair));
        file.mark_read(rubric);
    }
    repairs.retain(|repair| repair.is_due(rubric));

    let mut outranked = Vec::new();
    let mut taken: HashSet<String> = rubric.rules.iter().map(|rule| rule.id.clone()).collect();
    for (mut proposal, faults) in answer.proposals.into_iter().zip(faults) {
        let open = rule_on(&mut proposal, faults);
        let rules = [proposal.rule].into_iter().chain(
            proposal
                .rest
                .filter(|_| open.is_empty() || proposal.mends.is_some()),
        );
        for (index, mut rule) in rules.enumerate() {
            if let Some(other) = rubric.rules.iter().find(|other| repeats(&rule, other)) {
                if !other.is_untouched() && other.enforce != rule.enforce {
                    let cause = format!(
                        "it is read as weaker than rule \"{0}\", which keeps its force; `abide rule force {0}` changes that",
                        other.id
                    );
                    outranked.push(Problem::new(rule.source.to_string(), cause));
                }
                continue;
            }
            let is_edited_by_user = |old: &Rule| !old.is_untouched() && old.check == rule.check;
            if let Some(at) = replaced.iter().position(is_edited_by_user) {
                let mut kept = carry_over(replaced.remove(at), rule);
                kept.id = super::merge::free_id(&kept.id, &mut taken);
                rubric.rules.push(kept);
                continue;
            }
            // The user may know the rule by its id, and have calibrated it.
            if let Some(old) = replaced
                .iter()
                .find(|old| old.source.reader == Some(ReadBy::Model) && repeats(&rule, old))
            {
                (rule.id, rule.calibration) = (old.id.clone(), old.calibration.clone());
            }
            rule.id = super::merge::free_id(&rule.id, &mut taken);
            (rule.source.scope, rule.source.seal) = (Default::default(), Some(rule.seal()));
            if index == 0 && !open.is_empty() && proposal.mends.is_none() {
                repairs.push(Repair {
                    id: rule.id.clone(),
                    path: rule.source.path.clone(),
                    passages: rule.source.passages.clone(),
                    written: proposal.written.clone(),
                    evidence: open.iter().map(Fault::for_reader).collect(),
                    disputed: open
                        .iter()
                        .filter(|fault| fault.may_stand)
                        .map(|fault| fault.step)
                        .collect(),
                    is_asked_for: false,
                });
            }
            rubric.rules.push(rule);
        }
    }
    super::merge::sort(&mut rubric.rules, outlines);
    outranked
}

/// The user's own version of a rule, now that its new words have been read as the same check.
fn carry_over(mut edited: Rule, read: Rule) -> Rule {
    if let Some(proof) = edited
        .proof
        .take_if(|proof| proof.failed == Some(ProofStep::Passage))
    {
        edited.enforce = proof.wanted;
    }
    (edited.text, edited.source.line, edited.source.passages) =
        (read.text, read.source.line, read.source.passages);
    edited
}

/// Gives the proposal's rule the outcome of its proof. Returns the faults that stand against it.
fn rule_on(proposal: &mut Proposal, mut faults: Vec<Fault>) -> Vec<Fault> {
    let rule = &mut proposal.rule;
    if let Some(history) = faults.iter().find_map(|fault| fault.history) {
        rule.proof = Some(build!(Proof {
            history: Some(history)
        }));
    }
    let disputed = proposal
        .mends
        .iter()
        .filter(|_| proposal.stands)
        .flat_map(|repair| &repair.disputed);
    let disputed: Vec<&ProofStep> = disputed.collect();
    faults.retain(|fault| !(fault.may_stand && disputed.contains(&&fault.step)));
    if let Some(fault) = faults.first() {
        let cause = one_line(&fault.cause, 300);
        if fault.step == ProofStep::Form {
            rule.check = Check::Deferred(build!(Reason {
                reason: format!("its reading cannot be used: {cause}")
            }));
            (rule.examples, rule.when) = Default::default();
        }
        rule.demote(fault.step, cause);
    }
    faults
}

/// Whether two rules of one file do the same.
fn repeats(rule: &Rule, other: &Rule) -> bool {
    let is_same_note = rule.source.line == other.source.line && rule.gist == other.gist;
    rule.source.path == other.source.path
        && (&rule.check, &rule.scope, &rule.exclude, rule.tests)
            == (&other.check, &other.scope, &other.exclude, other.tests)
        && (is_same_note
            || (rule.check.is_exact()
                && !matches!(rule.check, Check::Remind(_))
                && rule.enforce <= other.enforce))
}

/// What an answer does to one document.
struct File<'a> {
    outline: &'a Outline<'a>,
    waiting: &'a [bool],
    /// For each passage, whether the answer says that it has read it.
    read: Vec<bool>,
    proposals: Vec<&'a Proposal>,
}

impl<'a> File<'a> {
    fn new(document: usize, outline: &'a Outline, waiting: &'a [bool], answer: &'a Answer) -> Self {
        let is_read = |line: &usize| {
            answer
                .read
                .iter()
                .any(|place| place.document == document && place.has(*line))
        };
        let read = outline
            .passages
            .iter()
            .map(|it| is_read(it.lines.start()) && is_read(it.lines.end()))
            .collect();
        let proposals = answer
            .proposals
            .iter()
            .filter(|it| it.place.document == document)
            .collect();
        Self {
            outline,
            waiting,
            read,
            proposals,
        }
    }

    /// The passage that `rule` quotes, if it was waiting.
    fn waiting_passage(&self, rule: &Rule) -> Option<usize> {
        self.outline
            .at(rule.source.line?)
            .filter(|at| self.waiting[*at])
    }

    fn replaces(&self, rule: &Rule) -> bool {
        if self
            .proposals
            .iter()
            .any(|it| it.mends.as_ref().is_some_and(|repair| repair.id == rule.id))
        {
            return true;
        }
        let Some(passage) = self.waiting_passage(rule) else {
            return false;
        };
        let starts_here =
            |it: &&Proposal| it.rule.source.passages[0] == self.outline.passages[passage].digest;
        let is_read_anew = self.proposals.iter().any(starts_here);
        let takes_over = |it: &&Proposal| {
            let is_note = matches!(
                it.rule.check,
                Check::Remind(_) | Check::Unenforceable(_) | Check::Deferred(_)
            );
            let is_judged = it.rule.exact_part().is_some() && !is_note;
            rule.source.line.is_some_and(|line| it.place.has(line))
                && (is_judged || !rule.check.is_exact() || matches!(rule.check, Check::Remind(_)))
        };
        match rule.source.reader {
            Some(ReadBy::Model) if !is_intact(rule, self.outline) => {
                is_read_anew || self.read[passage]
            }
            _ if !rule.is_untouched() => false,
            Some(ReadBy::Model) => is_read_anew,
            _ => {
                self.proposals.iter().any(takes_over)
                    || (self.read[passage] && !rule.check.is_exact())
            }
        }
    }

    /// Where a model found no check, that of the offline patterns only advises.
    fn overrule(&self, rule: &mut Rule) {
        let is_offline = rule.source.reader == Some(ReadBy::Offline) && rule.is_untouched();
        if is_offline
            && rule.enforce.interrupts()
            && self.waiting_passage(rule).is_some_and(|at| self.read[at])
        {
            rule.demote(
                ProofStep::Reader,
                "only the offline patterns found this check; the model that read its lines did not",
            );
            rule.source.seal = Some(rule.seal());
        }
    }

    /// Whether the answer is the one that a failed reading gets.
    fn closes(&self, repair: &Repair) -> bool {
        let first = repair
            .passages
            .first()
            .and_then(|digest| self.outline.find(digest));
        first.is_none_or(|at| self.read[at] && !self.waiting[at])
    }

    fn mark_read(&self, rubric: &mut Rubric) {
        let Some(source) = rubric
            .sources
            .iter_mut()
            .find(|source| source.path == self.outline.path())
        else {
            return;
        };
        let mut read: HashSet<String> = source.read_by_model.drain(..).collect();
        let now = (0..self.read.len()).filter(|at| self.read[*at] && self.waiting[*at]);
        read.extend(now.map(|at| self.outline.passages[at].digest.clone()));
        super::merge::list_passages(source, self.outline, &read);
    }
}
