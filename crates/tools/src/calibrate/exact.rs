//! Exact rules are free, so they meet every commit since they were written.

use abide::{Band, Change, Engine, Report, Review, Rule, Verdict};
use abide_core::text::shorten;
use abide_judge::secrets::{is_secret_file, redact};
use anyhow::Result;

use super::trial::{EXAMPLES, Extent, Grade, Measured, Sample, Trial};
use crate::misses;
use abide::history::{Commit, History};
use abide::parallel;

/// A rule that fires on more of the commits in its scope is noisy.
pub(super) const NOISY_PERCENT: usize = 5;

/// Limit (commands): Files in a commit, in `calibrate`. A larger one imports or reformats, and says little of how
/// people write.
const MAX_FILES: usize = 500;

pub(super) fn measure(
    engine: &Engine,
    history: &mut History,
    rules: &[Rule],
    extent: Extent,
    trial: &mut Trial,
) -> Result<()> {
    let meets = |rule: &Rule| {
        if extent.before_written {
            history.all()
        } else {
            history.since(&rule.source)
        }
    };
    let since: Vec<Vec<bool>> = rules.iter().map(meets).collect();
    let mut blobs = history.blobs()?;
    let commits = history
        .commits
        .iter()
        .enumerate()
        .filter(|(_, commit)| commit.files.len() <= MAX_FILES);
    let loaded = commits.filter_map(|(age, commit)| {
        let in_scope = |at: &usize| {
            since[*at][age]
                && commit
                    .files
                    .iter()
                    .any(|file| rules[*at].concerns(&file.path))
        };
        let tried = Some((0..rules.len()).filter(in_scope).collect::<Vec<_>>())
            .filter(|tried| !tried.is_empty())?;
        // A rule on files that change together must see those whose text cannot be read too.
        let unread = |path: &str| Change::modified(path, "", "\n");
        let changes = commit
            .files
            .iter()
            .map(|file| blobs.change(file).unwrap_or_else(|| unread(&file.path)));
        Some((commit, tried, changes.collect::<Vec<_>>()))
    });
    let judge = |(commit, tried, changes): (_, Vec<usize>, Vec<Change>)| {
        let review =
            Review::new(changes).accepted(tried.iter().map(|at| rules[*at].clone()).collect());
        (commit, tried, pollster::block_on(engine.review(review)))
    };

    let start = |rule: &Rule| Measured {
        rule_id: rule.id.clone(),
        exact: true,
        ..Measured::default()
    };
    let mut measured: Vec<Measured> = rules.iter().map(start).collect();
    parallel::in_order(
        parallel::cores(),
        loaded,
        judge,
        |(commit, tried, report)| {
            misses::count_all(&mut trial.unchecked, report.unchecked());
            tried
                .into_iter()
                .for_each(|at| count(&mut measured[at], commit, &report, extent));
        },
    );
    trial.rules.extend(measured.into_iter().map(grade));
    Ok(())
}

fn count(measured: &mut Measured, commit: &Commit, report: &Report, extent: Extent) {
    let alarms: Vec<_> = report
        .verdicts()
        .filter(|it| it.rule_id == measured.rule_id && it.band != Band::Clear)
        .collect();
    measured.judged += 1;
    measured.fired += usize::from(!alarms.is_empty());
    if !alarms.is_empty() {
        let files = alarms.iter().map(|it| it.file.clone().unwrap_or_default());
        measured.alarms.push(files.collect());
    }
    let kept = if extent.every_alarm {
        alarms.len()
    } else {
        usize::from(measured.fired <= EXAMPLES)
    };
    measured.examples.extend(
        alarms
            .into_iter()
            .take(kept)
            .map(|verdict| sample(commit, verdict)),
    );
}

fn sample(commit: &Commit, verdict: &Verdict) -> Sample {
    let Verdict {
        file,
        line,
        excerpt,
        detail,
        ..
    } = verdict.clone();
    let code = excerpt
        .filter(|_| !file.as_deref().is_some_and(is_secret_file))
        .or(detail)
        .unwrap_or_default();
    let code = shorten(redact(&code).trim(), 200).into_owned();
    Sample {
        commit: commit.id.clone(),
        file,
        line,
        probability: 1.0,
        code,
    }
}

fn grade(measured: Measured) -> Measured {
    let Measured { judged, fired, .. } = measured;
    let verdict = match judged {
        0 => return measured,
        _ if fired * 100 > judged * NOISY_PERCENT => Grade::Noisy,
        _ => Grade::Decisive,
    };
    let [min, median, max] = [fired == judged, fired * 2 > judged, fired > 0].map(f64::from);
    Measured {
        min,
        median,
        max,
        verdict,
        ..measured
    }
}
