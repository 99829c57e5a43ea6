use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Band, Moment, Problem, Rule, Unchecked, Verdict};

/// The result of a check outside any session. `abide check --json` prints it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The repository; absent for an engine that runs in memory.
    pub root: Option<PathBuf>,
    /// One for each moment that was judged.
    pub sections: Vec<Section>,
    /// The rules that the verdicts outside the clear band name.
    pub rules: Vec<Rule>,
    /// Rules and rubrics that could not be loaded.
    pub problems: Vec<Problem>,
    /// What a model was paid, in US dollars.
    pub spend_usd: f64,
    /// The tokens behind that price.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub usage: crate::Usage,
}

/// The verdicts of one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Section {
    /// The moment.
    pub phase: Moment,
    /// The files that were judged.
    pub files: Vec<String>,
    /// One for each place at which a rule is broken, and a clear one for each rule that is kept.
    pub verdicts: Vec<Verdict>,
    /// The checks that did not run.
    pub unchecked: Vec<Unchecked>,
}

impl Report {
    /// Every verdict, in every band.
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.sections.iter().flat_map(|section| &section.verdicts)
    }

    /// The verdicts on which an agent would have to act.
    pub fn broken(&self) -> impl Iterator<Item = &Verdict> {
        self.verdicts().filter(|verdict| verdict.band == Band::Act)
    }

    /// The checks that did not run.
    pub fn unchecked(&self) -> Vec<&Unchecked> {
        self.sections
            .iter()
            .flat_map(|section| &section.unchecked)
            .collect()
    }

    /// The rule that a verdict outside the clear band names.
    pub fn rule(&self, verdict: &Verdict) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == verdict.rule_id)
    }
}
