//! The proof: the same steps for every check, whoever wrote it.

use std::collections::BTreeMap;

use abide_compile::{
    Answer, Fault, HeldUp, Outline, Project, against_form, against_tree, idle_globs,
    lacks_examples, overreaches,
};
use abide_core::{Problem, ProofStep, ReadBy, Rubric, Rule};

use super::{examples, replay};
use crate::rules::rubrics::Outcomes;
use crate::workspace::snapshot::walk;
use crate::{Compiled, Engine, Error, Layer};

/// The outcome of the quick steps: the first fault of each rule that has one, by its id.
type FirstFaults = BTreeMap<String, (ProofStep, String)>;

impl Engine {
    /// What the proof has against a layer's rules, and the lines and scopes that look like slips. These are warnings:
    /// nothing is changed, and a person's rule keeps its force.
    pub fn prove(&self, layer: Layer) -> Result<Vec<Problem>, Error> {
        let compiled = self.compile(layer)?;
        let (outlines, project) = (compiled.outlines(), self.project(layer));
        let rules: Vec<Rule> = compiled.rubric.active_rules().collect();
        let rules: Vec<&Rule> = rules.iter().collect();
        let mut warnings = Vec::new();
        let mut warn = |rule: &Rule, cause: String| {
            warnings.push(Problem::new(compiled.place_of(rule), cause))
        };
        for rule in compiled
            .stored
            .iter()
            .flat_map(|stored| &stored.rules)
            .filter(|it| !compiled.stale.contains(&it.source.path))
        {
            if let Some(line) = abide_compile::true_line(rule, &compiled.documents) {
                warn(
                    rule,
                    format!("its words stand on line {line}, not in {}", rule.source),
                );
            }
        }
        for (rule, mut faults) in rules
            .iter()
            .zip(self.faults(layer, &outlines, &project, &rules, &rules))
        {
            // `Compiled::validate` has these as errors, and a reader has answered those.
            let is_invalid =
                !rule.failed(ProofStep::Examples) && !abide_judge::validate(rule).is_empty();
            let is_answered = |fault: &Fault| {
                fault.may_stand && rule.is_untouched() && rule.source.reader == Some(ReadBy::Model)
            };
            faults.retain(|fault| {
                !(is_answered(fault) || (is_invalid && fault.step <= ProofStep::Examples))
            });
            if let Some((_, cause)) = rule
                .failure()
                .filter(|(step, _)| *step != ProofStep::Reader)
            {
                warn(rule, format!("it failed its proof: {cause}"));
                continue;
            }
            if faults.iter().all(|fault| fault.step != ProofStep::Tree) {
                let idle = idle_globs(rule, &project, &|path| self.is_local(path));
                idle.into_iter()
                    .for_each(|glob| warn(rule, format!("`{glob}` in its scope matches no file")));
            }
            faults.into_iter().for_each(|fault| warn(rule, fault.cause));
        }
        Ok(warnings)
    }

    pub(super) fn prove_answer(
        &self,
        compiled: &Compiled,
        outlines: &[Outline],
        project: &Project,
        answer: &Answer,
    ) -> Vec<Vec<Fault>> {
        let proposed: Vec<&Rule> = answer
            .proposals
            .iter()
            .map(|proposal| &proposal.rule)
            .collect();
        let kept = compiled
            .rubric
            .rules
            .iter()
            .filter(|rule| rule.source.reader != Some(ReadBy::Offline));
        let others: Vec<&Rule> = kept.chain(proposed.iter().copied()).collect();
        let mut all = self.faults(compiled.layer, outlines, project, &proposed, &others);
        for (proposal, faults) in answer.proposals.iter().zip(&mut all) {
            faults.extend(
                proposal
                    .malformed
                    .as_ref()
                    .map(|cause| Fault::new(ProofStep::Form, cause)),
            );
            faults.extend(lacks_examples(&proposal.rule));
            faults.extend(overreaches(&proposal.rule));
            faults.sort_by_key(|fault| fault.step);
        }
        all
    }

    /// Every step. A question's trigger gets those on its form, its examples and the tree.
    fn faults(
        &self,
        layer: Layer,
        outlines: &[Outline],
        project: &Project,
        rules: &[&Rule],
        others: &[&Rule],
    ) -> Vec<Vec<Fault>> {
        let (held_up, stage) = (
            HeldUp::new(outlines, project),
            examples::Stage::new(self.root()),
        );
        let of_rule = |rule: &&Rule| match against_form(rule) {
            Some(fault) => vec![fault],
            None => {
                let mut faults = stage.against(rule);
                faults.extend(against_tree(rule, project, &|path| self.is_local(path)));
                faults.extend(
                    rule.enforce
                        .interrupts()
                        .then(|| held_up.against(rule, others))
                        .flatten(),
                );
                faults
            }
        };
        let mut all: Vec<Vec<Fault>> = rules.iter().map(of_rule).collect();
        if layer == Layer::Repository {
            let runs = |at: &usize| all[*at].iter().all(|fault| fault.step != ProofStep::Form);
            let places: Vec<usize> = (0..rules.len()).filter(runs).collect();
            let tried: Vec<&Rule> = places.iter().map(|at| rules[*at]).collect();
            places
                .into_iter()
                .zip(replay::against(self, &tried))
                .for_each(|(at, fault)| all[at].extend(fault));
        }
        all
    }

    /// The steps that a hook can afford, for the new rules of the offline patterns: their form and the instructions.
    /// Returns the ids of those rules.
    pub(crate) fn prove_offline(&self, compiled: &mut Compiled, outcomes: Outcomes) -> Vec<String> {
        let is_new =
            |rule: &Rule| rule.source.reader == Some(ReadBy::Offline) && rule.source.seal.is_none();
        let all: Vec<Rule> = compiled
            .rubric
            .active_rules()
            .filter(|rule| rule.check.is_exact())
            .collect();
        let tried: Vec<&Rule> = all
            .iter()
            .filter(|rule| is_new(rule) && rule.enforce.interrupts())
            .collect();
        let mut failed = FirstFaults::new();
        if !tried.is_empty() {
            let project = self.root_project(compiled.layer);
            let texts: Vec<&String> = compiled
                .documents
                .iter()
                .map(|document| &document.sha)
                .collect();
            let input = (texts, project.scripts(), &tried);
            let key = format!("proof-{:?}.json", compiled.layer);
            failed = self.cached(&key, input, outcomes, || {
                let (outlines, others) = (compiled.outlines(), all.iter().collect::<Vec<_>>());
                let held_up = HeldUp::new(&outlines, &project);
                let fault = |rule: &&Rule| {
                    let fault = against_form(rule).or_else(|| held_up.against(rule, &others))?;
                    Some((rule.id.clone(), (fault.step, fault.cause)))
                };
                tried.iter().filter_map(fault).collect()
            });
        }
        let seal = |rule: &mut Rule| {
            failed
                .remove(&rule.id)
                .into_iter()
                .for_each(|(step, cause)| rule.demote(step, cause));
            rule.source.seal = Some(rule.seal());
            rule.id.clone()
        };
        compiled
            .rubric
            .rules
            .iter_mut()
            .filter(|rule| is_new(rule))
            .map(seal)
            .collect()
    }

    /// The other steps, before those rules are stored. No reader can speak for them, so each fault stands.
    pub(super) fn prove_offline_fully(
        &self,
        compiled: &Compiled,
        project: &Project,
        rubric: &mut Rubric,
    ) {
        let fresh: std::collections::HashSet<&String> = compiled.fresh.iter().collect();
        let is_due = |rule: &Rule| {
            rule.source.reader == Some(ReadBy::Offline)
                && rule.enforce.interrupts()
                && rule.check.is_exact()
                && fresh.contains(&rule.id)
        };
        let rules: Vec<Rule> = rubric.active_rules().filter(is_due).collect();
        let rules: Vec<&Rule> = rules.iter().collect();
        let history = if compiled.layer == Layer::Repository {
            replay::against(self, &rules)
        } else {
            vec![None; rules.len()]
        };
        for (tried, history) in rules.iter().zip(history) {
            let Some(fault) = against_tree(tried, project, &|path| self.is_local(path)).or(history)
            else {
                continue;
            };
            for rule in rubric.rules.iter_mut().filter(|rule| rule.id == tried.id) {
                rule.demote(fault.step, &fault.cause);
                rule.proof
                    .iter_mut()
                    .for_each(|proof| proof.history = fault.history);
                rule.source.seal = Some(rule.seal());
            }
        }
    }

    /// The facts of the repository. The user's global rules are for every repository, so they meet none.
    pub(super) fn project(&self, layer: Layer) -> Project {
        let Some(root) = self.root().filter(|_| layer != Layer::Global) else {
            return Project::default();
        };
        let mut files = match self.workspace.git() {
            Some(git) => git
                .entries(&["ls-files", "-z", "-co", "--exclude-standard"])
                .unwrap_or_default(),
            None => walk(root).0,
        };
        let ignored = crate::policy::Ignored::new(&self.ignore_patterns());
        files.retain(|path| !ignored.hides(path));
        let mut project = Project::new(files, |path| self.manifest(path));
        project.linters = crate::rules::routing::linters_in(root);
        project
    }

    /// Only what stands in the root, which takes no process.
    pub(crate) fn root_project(&self, layer: Layer) -> Project {
        let entries = self
            .root()
            .filter(|_| layer != Layer::Global)
            .and_then(|root| root.read_dir().ok());
        let names = entries
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        Project::new(names.collect(), |path| self.manifest(path))
    }

    /// A clone's link must not put a file from outside into a request.
    fn manifest(&self, path: &str) -> Option<String> {
        self.workspace
            .read(
                &self
                    .workspace
                    .locate(path.as_ref())
                    .filter(|real| real == path)?,
            )
            .into_text()
    }

    fn is_local(&self, path: &str) -> bool {
        let is_ignored = || self.workspace.git().is_some_and(|git| git.ignores(path));
        self.root().is_some_and(|root| root.join(path).exists()) || is_ignored()
    }
}
