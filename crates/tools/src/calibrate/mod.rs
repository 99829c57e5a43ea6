//! Tries rules on the repository's own history. People accepted those changes, so a rule that fires on them is suspect.

mod exact;
mod model;
mod trial;

use abide::history::{History, can_replay, output};
use abide::{Calibration, Check, Compiled, Enforcement, Engine, Rule, Severity, Status};
use anyhow::{Context, Result};

pub use self::trial::{Extent, Grade, Measured, Sample, Trial};
use crate::narrowing;

/// Tries the `wanted` rules of a rubric. Nothing is changed.
pub fn measure(
    engine: &Engine,
    compiled: &Compiled,
    wanted: impl Fn(&Rule) -> bool,
    extent: Extent,
) -> Result<Trial> {
    // A rule that an earlier calibration switched off gets another chance.
    let mut rubric = compiled.with_context();
    rubric
        .rules
        .retain(|rule| rule.status != Status::Disabled && wanted(rule));
    rubric
        .rules
        .iter_mut()
        .for_each(|rule| rule.status = Status::Active);
    let in_force = engine.inventory().rules;
    let rules = rubric
        .active_rules()
        .filter_map(|rule| as_overridden(rule, &in_force));
    let (exact, mut others): (Vec<Rule>, Vec<Rule>) = rules.partition(can_replay);
    others.retain(|rule| matches!(rule.check, Check::Model(_)));

    let root = engine.root().context("there is no repository")?;
    let mut history = History::read(root, extent.commits)?;
    let mut trial = Trial::default();
    exact::measure(engine, &mut history, &exact, extent, &mut trial)?;
    model::measure(
        engine,
        &history,
        &others,
        rubric.thresholds,
        extent.hunks,
        &mut trial,
    )?;
    trial
        .rules
        .sort_by_cached_key(|it| rubric.rules.iter().position(|rule| rule.id == it.rule_id));
    if trial.rules.iter().any(Measured::is_wanting) {
        let listed = output(root, &["ls-files", "-z"])?;
        let files: Vec<String> = listed.split_terminator('\0').map(String::from).collect();
        for rule in exact.iter().chain(&others) {
            let own = trial.rules.iter_mut().find(|it| it.rule_id == rule.id);
            own.into_iter().for_each(|it| propose(it, rule, &files));
        }
    }
    Ok(trial)
}

/// The rule as `abide rule` has left it; `None` if that is off.
fn as_overridden(mut rule: Rule, in_force: &[Rule]) -> Option<Rule> {
    let is_it = |it: &&Rule| {
        it.id.starts_with(&rule.id) && (&it.text, &it.check) == (&rule.text, &rule.check)
    };
    if let Some(changed) = in_force
        .iter()
        .find(is_it)
        .filter(|it| !it.overrides.is_empty())
    {
        let (id, context) = (rule.id, rule.source.context);
        rule = changed.clone();
        (rule.id, rule.source.context) = (id, context);
    }
    (rule.status != Status::Disabled).then_some(rule)
}

fn propose(measured: &mut Measured, rule: &Rule, files: &[String]) {
    measured.critical = rule.severity == Severity::Critical;
    if measured.verdict == Grade::Noisy {
        let may_stay = measured.judged * exact::NOISY_PERCENT / 100;
        let globs = narrowing::exclusions(rule, &measured.alarms, files, may_stay);
        measured.mend = narrowing::command(rule, &globs);
    }
}

/// Writes the results into the rubric. A weak or noisy model rule is switched off; a noisy exact one leaves notes.
/// Not so one that is critical or can be narrowed.
pub fn apply(trial: &Trial, compiled: &mut Compiled) -> Result<()> {
    for measured in trial
        .rules
        .iter()
        .filter(|measured| measured.verdict != Grade::Skipped)
    {
        let Some(rule) = compiled
            .rubric
            .rules
            .iter_mut()
            .find(|rule| rule.id == measured.rule_id)
        else {
            continue;
        };
        match (measured.exact, measured.verdict) {
            _ if measured.is_wanting() && measured.keeps_force() => {}
            (true, Grade::Noisy) => rule.enforce = Enforcement::Note,
            (false, Grade::Noisy) => rule.status = Status::Noisy,
            (false, Grade::Weak) => rule.status = Status::Weak,
            _ => rule.status = Status::Active,
        }
        let Measured {
            judged,
            fired,
            min,
            median,
            max,
            verdict,
            ..
        } = *measured;
        let at = rule
            .calibration
            .as_ref()
            .map(|earlier| earlier.at.clone())
            .unwrap_or_default();
        let verdict = verdict.name().to_owned();
        let mut calibration = abide_core::build!(Calibration {
            at,
            hunks: judged,
            fired,
            min,
            median,
            max,
            verdict
        });
        // The rubric is tracked, so the same result must not change it.
        if rule.calibration.as_ref() != Some(&calibration) {
            calibration.at = format!("{:.3}", jiff::Timestamp::now());
            rule.calibration = Some(calibration);
        }
    }
    compiled.save()?;
    Ok(())
}
