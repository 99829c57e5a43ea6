//! Measures what an edit costs here: with this repository's rules and files, on this machine, with the user's model.

use std::sync::Arc;
use std::time::Instant;

use abide::{Change, Check, Engine, Review, Rule, Usage};
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::audit::Tree;
use crate::misses::{self, Miss};
use crate::statistics::Latency;

/// Each timed edit adds this many lines: the last ones of a real file.
pub const LINES: usize = 30;

/// A larger file is not what an agent edits.
const MAX_FILE_BYTES: u64 = 200_000;

/// The figures of one run.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Bench {
    /// The model, if one is set up.
    pub model: Option<String>,
    /// One for each judge that has rules and gave verdicts.
    pub judges: Vec<Timing>,
    /// The checks that did not run.
    pub unchecked: Vec<Miss>,
    /// What the run cost, in US dollars.
    pub spend_usd: f64,
}

/// What one judge takes for one edit.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    /// `exact`, `linter` or `model`.
    pub judge: &'static str,
    /// How many rules it has.
    pub rules: usize,
    /// Its time.
    #[serde(flatten)]
    pub latency: Latency,
    /// The mean of the tokens sent.
    pub input_tokens: u64,
    /// The mean price in US dollars.
    pub cost_usd: f64,
}

/// Times `runs` edits with each judge. `fresh` makes an engine, so that each edit starts as cold as a hook.
pub fn run(fresh: impl Fn() -> Result<Engine>, runs: usize) -> Result<Bench> {
    let engine = fresh()?;
    let (all, tree) = (engine.rules(), Tree::new(&engine, &[])?);
    ensure!(!all.is_empty(), "there are no rules here to measure");
    let mut bench = Bench {
        model: engine.model().ok().flatten(),
        ..Bench::default()
    };
    for judge in ["exact", "linter", "model"] {
        let rules: Arc<[Rule]> = all
            .iter()
            .filter(|rule| judge_of(rule) == Some(judge))
            .cloned()
            .collect();
        let (mut times, mut usage) = (Vec::new(), Usage::default());
        for file in files(&tree, &rules, runs).iter().cycle().take(runs) {
            let engine = fresh()?;
            // A hook finds its rules ready in the session.
            engine.rules();
            let review = Review::new([edit(file, judge == "model")])
                .task("Extend this file.")
                .accepted(rules.clone());
            let started = Instant::now();
            let report = pollster::block_on(engine.review(review));
            times.extend(
                report
                    .verdicts()
                    .next()
                    .map(|_| started.elapsed().as_micros() as f64 / 1000.0),
            );
            usage += report.usage;
            misses::count_all(&mut bench.unchecked, report.unchecked());
        }
        bench.spend_usd += usage.cost_usd;
        if let Some(input_tokens) = usage.input_tokens.checked_div(times.len() as u64) {
            let (latency, cost_usd) = (Latency::of(&times), usage.cost_usd / times.len() as f64);
            bench.judges.push(Timing {
                judge,
                rules: rules.len(),
                latency,
                input_tokens,
                cost_usd,
            });
        }
    }
    Ok(bench)
}

fn judge_of(rule: &Rule) -> Option<&'static str> {
    match &rule.check {
        Check::Model(_) => Some("model"),
        Check::Lint(check) => check.runs().then_some("linter"),
        check => check.reads_content().then_some("exact"),
    }
}

/// The files that the most rules apply to, source code first.
fn files(tree: &Tree, rules: &[Rule], wanted: usize) -> Vec<Change> {
    let weigh = |path: String| {
        let rules = rules.iter().filter(|rule| rule.concerns(&path)).count();
        (rules > 0).then(|| {
            (
                std::cmp::Reverse((abide::Language::of(&path).is_some(), rules)),
                path,
            )
        })
    };
    let mut paths: Vec<_> = tree
        .files()
        .take(if rules.is_empty() { 0 } else { 20_000 })
        .flatten()
        .filter_map(weigh)
        .collect();
    paths.sort();
    let fitting = paths
        .iter()
        .filter(|(_, path)| (1..=MAX_FILE_BYTES).contains(&tree.size(path)));
    fitting
        .filter_map(|(_, path)| tree.read(path).ok())
        .take(wanted)
        .collect()
}

/// A `unique` edit has no answer in the model's cache.
fn edit(file: &Change, unique: bool) -> Change {
    let text = file.after().unwrap_or_default();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mark = if unique {
        format!("\n{}\n", jiff::Timestamp::now())
    } else {
        String::new()
    };
    Change::modified(
        file.path(),
        lines[..lines.len().saturating_sub(LINES)].concat(),
        format!("{text}{mark}"),
    )
}
