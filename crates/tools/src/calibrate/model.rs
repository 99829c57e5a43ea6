//! Each model rule meets a few recent hunks in its scope.

use std::ops::RangeInclusive;

use abide::{Change, Engine, Review, Rule, Thresholds};
use abide_judge::secrets::{is_secret_file, redact};
use anyhow::Result;

use super::trial::{EXAMPLES, Grade, Measured, Sample, Trial};
use crate::misses;
use crate::statistics::quantile;
use abide::history::{Commit, History};
use abide::parallel;

/// A hunk here is what one commit does to one file, if that adds about as many lines as an agent's edit.
const ADDED_LINES: RangeInclusive<usize> = 1..=150;

/// One commit gives no more hunks while others have some to give.
const HUNKS_PER_COMMIT: usize = 3;

/// Fewer answers switch nothing off.
const MIN_ANSWERS: usize = 5;

/// From here up to the threshold for acting, an answer is neither a yes nor a no.
const UNSURE_FROM: f64 = 0.25;

const AT_ONCE: usize = 8;

struct Hunk<'a> {
    commit: &'a Commit,
    change: Change,
    rules: Vec<usize>,
}

pub(super) fn measure(
    engine: &Engine,
    history: &History,
    rules: &[Rule],
    thresholds: Thresholds,
    wanted: usize,
    trial: &mut Trial,
) -> Result<()> {
    let judge = |hunk: Hunk<'_>| {
        let asked = hunk.rules.iter().map(|at| rules[*at].clone()).collect();
        let review = Review::new([hunk.change.clone()])
            .task(&hunk.commit.subject)
            .accepted(asked);
        (
            hunk.commit.id.clone(),
            hunk.change,
            hunk.rules,
            pollster::block_on(engine.review(review)),
        )
    };
    let mut samples: Vec<Vec<Sample>> = vec![Vec::new(); rules.len()];
    let hunks = choose(history, rules, wanted)?.into_iter();
    parallel::in_order(AT_ONCE, hunks, judge, |(commit, change, asked, report)| {
        misses::count_all(&mut trial.unchecked, report.unchecked());
        trial.usage += report.usage;
        trial.spend_usd += report.spend_usd;
        let (file, code) = (Some(change.path().to_owned()), show(&change));
        let sample = Sample {
            commit,
            file,
            code,
            ..Sample::default()
        };
        for at in asked {
            let verdict = report
                .verdicts()
                .find(|verdict| verdict.rule_id == rules[at].id);
            samples[at].extend(verdict.map(|it| Sample {
                probability: it.probability,
                ..sample.clone()
            }));
        }
    });
    trial.rules.extend(
        rules
            .iter()
            .zip(samples)
            .map(|(rule, samples)| grade(rule, samples, thresholds)),
    );
    Ok(())
}

/// Rules share hunks where their scopes allow, so that one request serves them all.
fn choose<'a>(history: &'a History, rules: &[Rule], wanted: usize) -> Result<Vec<Hunk<'a>>> {
    let of_commit = |commit: &'a Commit| {
        commit
            .files
            .iter()
            .enumerate()
            .map(move |(at, file)| (at, commit, file))
    };
    let mut files: Vec<_> = history.commits.iter().flat_map(of_commit).collect();
    files.sort_by_key(|(at, ..)| at / HUNKS_PER_COMMIT);

    let (mut blobs, mut needed, mut hunks) =
        (history.blobs()?, vec![wanted; rules.len()], Vec::new());
    for (_, commit, file) in files
        .into_iter()
        .filter(|(.., file)| !is_secret_file(&file.path))
    {
        let is_rules = file.path.starts_with(".abide/")
            || rules.iter().any(|rule| rule.source.path == file.path);
        let asked: Vec<usize> = (0..rules.len())
            .filter(|at| needed[*at] > 0 && rules[*at].covers(&file.path))
            .collect();
        let change = if asked.is_empty() || is_rules {
            None
        } else {
            blobs.change(file)
        };
        if let Some(change) =
            change.filter(|change| ADDED_LINES.contains(&change.added_lines().count()))
        {
            asked.iter().for_each(|at| needed[*at] -= 1);
            hunks.push(Hunk {
                commit,
                change,
                rules: asked,
            });
        }
    }
    Ok(hunks)
}

fn show(change: &Change) -> String {
    let text = redact(change.after().unwrap_or_default());
    let lines: Vec<&str> = text.split('\n').collect();
    let line = |(number, _): (usize, &str)| {
        format!("+{}\n", abide_core::text::shorten(lines[number - 1], 200))
    };
    change.added_lines().map(line).collect()
}

fn grade(rule: &Rule, mut samples: Vec<Sample>, thresholds: Thresholds) -> Measured {
    let answers: Vec<f64> = samples.iter().map(|sample| sample.probability).collect();
    let fired = answers
        .iter()
        .filter(|answer| **answer >= thresholds.act)
        .count();
    let unsure = answers
        .iter()
        .filter(|answer| (UNSURE_FROM..thresholds.act).contains(answer))
        .count();
    let verdict = match answers.len() {
        ..MIN_ANSWERS => Grade::Skipped,
        judged if fired * 2 > judged => Grade::Noisy,
        judged if unsure * 5 >= judged * 4 => Grade::Weak,
        _ => Grade::Decisive,
    };
    let acted = samples.iter().filter(|it| it.probability >= thresholds.act);
    let alarms = acted.map(|it| Vec::from_iter(it.file.clone())).collect();
    samples.retain(|sample| sample.probability >= UNSURE_FROM);
    samples.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    samples.truncate(EXAMPLES);
    let [min, median, max] = [0.0, 0.5, 1.0].map(|share| quantile(&answers, share));
    let (rule_id, judged) = (rule.id.clone(), answers.len());
    Measured {
        rule_id,
        exact: false,
        judged,
        fired,
        min,
        median,
        max,
        verdict,
        examples: samples,
        alarms,
        ..Measured::default()
    }
}
