//! A reading that goes back to its reader because the user has called one of its alarms wrong.

use abide_core::text::one_line;
use abide_core::{Check, Example, Problem, ReadBy, Rubric, Rule, Severity};
use serde_json::{Value, json};

use super::{Answer, Proposal, Repair};
use crate::proof::Fault;

impl Repair {
    /// Asks for a reading of `rule` that lets `alarms` pass. `None` if it is not as a model left it.
    pub fn for_wrong_alarms(rule: &Rule, alarms: &[Example]) -> Option<Self> {
        let is_models = rule.source.reader == Some(ReadBy::Model) && rule.is_untouched();
        let evidence = |alarm: &Example| {
            let text = alarm.command.as_ref().or(alarm.after.as_ref());
            let text = text.map(|it| format!(" `{}`", one_line(it, 300)));
            let path = alarm
                .path
                .as_ref()
                .map(|it| format!(" in {}", one_line(it, 200)));
            format!(
                "the user says that it was wrong to stop the agent{}{}; narrow it, and keep what the lines do forbid",
                text.map(|it| format!(" at{it}")).unwrap_or_default(),
                path.unwrap_or_default()
            )
        };
        let mut evidence_of_all: Vec<String> = alarms.iter().map(evidence).collect();
        if alarms.is_empty() {
            evidence_of_all.push(evidence(&Example::default()));
        }
        (is_models && !rule.source.passages.is_empty()).then(|| Self {
            id: rule.id.clone(),
            path: rule.source.path.clone(),
            passages: rule.source.passages.clone(),
            written: as_reading(rule).to_string(),
            evidence: evidence_of_all,
            disputed: Vec::new(),
            is_asked_for: true,
        })
    }

    /// Whether both are about one rule.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.id, &self.path) == (&other.id, &other.path)
    }
}

impl Answer {
    /// A rule that is read again at the user's wish works as it is, so a reading that fails its proof, or that would
    /// disarm a critical rule, does not take its place. `faults` has a list for each proposal.
    pub fn drop_worse(&mut self, faults: &mut Vec<Vec<Fault>>, rubric: &Rubric) -> Vec<Problem> {
        let objection = |proposal: &Proposal, faults: &[Fault]| {
            let repair = proposal.mends.as_ref().filter(|it| it.is_asked_for)?;
            let old = rubric.rules.iter().find(|it| it.id == repair.id)?;
            let stops = |rule: &Rule| rule.check.is_exact() && rule.enforce.interrupts();
            let cause = match faults.first() {
                Some(fault) => one_line(&fault.cause, 300),
                None if old.severity == Severity::Critical
                    && stops(old)
                    && !stops(&proposal.rule) =>
                {
                    "it would stop nothing".into()
                }
                None => return None,
            };
            let cause = format!(
                "rule \"{}\" keeps its check; the new one fails: {cause}",
                old.id
            );
            Some(Problem::new(old.source.to_string(), cause))
        };
        let mut dropped = Vec::new();
        let proposals = std::mem::take(&mut self.proposals);
        for (proposal, own) in proposals.into_iter().zip(std::mem::take(faults)) {
            match objection(&proposal, &own) {
                Some(problem) => dropped.push(problem),
                None => {
                    self.proposals.push(proposal);
                    faults.push(own);
                }
            }
        }
        dropped
    }
}

/// The rule as a reader would have written it, without its examples.
fn as_reading(rule: &Rule) -> Value {
    let mut reading = json!({
        "at": "",
        "name": rule.id,
        "rule": rule.gist,
        "in": rule.scope,
        "except": rule.exclude,
        "unless": rule.unless,
        "tests": rule.tests,
        "force": rule.enforce,
        "asked": rule.asked,
    });
    if let Check::Model(check) = &rule.check {
        reading["question"] = check.question.instructions().into();
    }
    let check = Some(rule.trigger().unwrap_or(&rule.check));
    if let Some(check) = check.filter(|it| !matches!(it, Check::Model(_)))
        && let Value::Object(mut fields) = json!(check)
    {
        fields.shift_remove("type");
        reading[check.kind()] = fields.into();
    }
    if let Value::Object(fields) = &mut reading {
        fields.retain(|_, it| !it.is_null() && *it != json!([]));
    }
    reading
}
