//! What is tried, and what comes of it.

use abide::Usage;
use serde::Serialize;

use crate::misses::Miss;

/// Limit (commands): Examples of one rule's mistakes, in `calibrate` and `tune`.
pub(super) const EXAMPLES: usize = 5;

/// How much of the history is tried, and how much of the result is kept.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// How far back the commits go.
    pub commits: usize,
    /// How many hunks a model rule meets.
    pub hunks: usize,
    /// Whether an exact rule also meets the commits made before it was written.
    pub before_written: bool,
    /// Whether an exact rule's examples are all the places at which it fired.
    pub every_alarm: bool,
}

impl Default for Extent {
    fn default() -> Self {
        Self {
            commits: 300,
            hunks: 20,
            before_written: false,
            every_alarm: false,
        }
    }
}

/// How the rules fared.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    /// Each rule that history can try, in the rubric's order.
    pub rules: Vec<Measured>,
    /// The checks that did not run.
    pub unchecked: Vec<Miss>,
    /// The model's tokens.
    pub usage: Usage,
    /// What the model was paid, in US dollars.
    pub spend_usd: f64,
}

/// How one rule fared.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Measured {
    /// The rule.
    pub rule_id: String,
    /// Whether it is an exact check, which meets whole commits. A model rule meets hunks.
    pub exact: bool,
    /// The commits or hunks in its scope that were judged.
    pub judged: usize,
    /// Those on which it fired.
    pub fired: usize,
    /// The lowest probability.
    pub min: f64,
    /// The median.
    pub median: f64,
    /// The highest.
    pub max: f64,
    /// What follows.
    pub verdict: Grade,
    /// Where it fired, or came closest to it.
    pub examples: Vec<Sample>,
    /// For a noisy rule whose alarms gather in a few paths, the command that exempts those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mend: Option<String>,
    /// It is critical, so no result takes its force.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub critical: bool,
    /// The files in which it fired, for each commit or hunk.
    #[serde(skip)]
    pub(super) alarms: Vec<Vec<String>>,
}

impl Measured {
    /// Whether it is weak or noisy.
    pub fn is_wanting(&self) -> bool {
        matches!(self.verdict, Grade::Weak | Grade::Noisy)
    }

    /// Whether it is better narrowed or reworded than quieted.
    pub fn keeps_force(&self) -> bool {
        self.critical || self.mend.is_some()
    }
}

/// What history says of a rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// There is too little history to tell.
    #[default]
    Skipped,
    /// It is quiet on accepted work.
    Decisive,
    /// The model sits in the middle on nearly everything.
    Weak,
    /// It fires too often.
    Noisy,
}

/// One place in history.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    /// The commit's id.
    pub commit: String,
    /// The file.
    pub file: Option<String>,
    /// The line, for an exact rule.
    pub line: Option<usize>,
    /// That the rule is broken there.
    pub probability: f64,
    /// The line or the hunk, without secrets.
    pub code: String,
}

impl Grade {
    /// Its name in a rubric.
    pub fn name(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Decisive => "decisive",
            Self::Weak => "weak",
            Self::Noisy => "noisy",
        }
    }
}
