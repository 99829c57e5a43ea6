//! The figures of an audit.

use abide::{Band, Problem, Report, Rule, Usage, Verdict};
use serde::Serialize;

use crate::misses::{self, Miss};
use crate::sentences::Sentences;
use crate::steps::{CommonFolder, Step};

/// The counts of a whole audit.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The files that were judged.
    pub files: usize,
    /// Each rule that was applied, the most broken first.
    pub rules: Vec<RuleCount>,
    /// The checks that did not run.
    pub unchecked: Vec<Miss>,
    /// Rules and rubrics that could not be loaded.
    pub problems: Vec<Problem>,
    /// The model's tokens.
    pub usage: Usage,
    /// What the model was paid, in US dollars.
    pub spend_usd: f64,
    /// The three things to do next.
    pub next: Vec<Step>,
    #[serde(skip)]
    pub(super) judged: Vec<String>,
}

/// How one rule fared. A place that breaks several rules of one sentence counts for one of them.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RuleCount {
    /// The rule.
    pub rule_id: String,
    /// Its sentence.
    pub text: String,
    /// The places that an agent would have to repair.
    pub broken: usize,
    /// The places of which only the user would be told.
    pub notes: usize,
    /// The files with either.
    pub files: usize,
    /// The places that an `abide-allow` comment clears.
    pub allowed: usize,
    /// The first place that is broken or noted.
    #[serde(skip)]
    pub first: Option<String>,
    #[serde(skip)]
    pub(super) broken_in: CommonFolder,
}

impl Summary {
    pub(super) fn new(rules: &[Rule], unchecked: Vec<Miss>) -> Self {
        let count = |rule: &Rule| RuleCount {
            rule_id: rule.id.clone(),
            text: rule.text.clone(),
            ..Default::default()
        };
        Self {
            rules: rules.iter().map(count).collect(),
            unchecked,
            ..Self::default()
        }
    }

    /// Counts a batch that was judged by `rules`, and returns its violations by file and line.
    pub(super) fn add(&mut self, rules: &[Rule], report: Report) -> Vec<Verdict> {
        misses::count_all(&mut self.unchecked, report.unchecked());
        let files = report.sections.first().map_or(&[][..], |it| &it.files);
        self.files += files.len();
        self.judged.extend_from_slice(files);
        self.usage += report.usage;
        self.spend_usd += report.spend_usd;
        self.problems = report.problems;

        let sections = report.sections.into_iter();
        let mut verdicts: Vec<Verdict> = sections.flat_map(|it| it.verdicts).collect();
        verdicts.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        let violations = Sentences::new(rules).violations(&verdicts, |_| false);
        for rule in &mut self.rules {
            // A check that is certain is cleared only by a comment.
            let is_allowed = |it: &&Verdict| it.band == Band::Clear && it.probability >= 1.0;
            let allowed = verdicts.iter().filter(is_allowed);
            rule.allowed += allowed.filter(|it| it.rule_id == rule.rule_id).count();
            for of_file in violations.chunk_by(|a, b| a.file == b.file) {
                rule.add(of_file);
            }
        }
        violations.into_iter().cloned().collect()
    }
}

impl RuleCount {
    fn add(&mut self, of_file: &[&Verdict]) {
        let own = of_file.iter().filter(|it| it.rule_id == self.rule_id);
        let Some(first) = own.clone().next() else {
            return;
        };
        let broken = own.clone().filter(|it| it.band == Band::Act).count();
        self.notes += own.count() - broken;
        self.broken += broken;
        self.files += 1;
        let file = first.file.as_deref().unwrap_or_default();
        self.broken_in.add(file);
        self.first.get_or_insert_with(|| match first.line {
            Some(line) => format!("{file}:{line}"),
            None => file.to_owned(),
        });
    }
}
