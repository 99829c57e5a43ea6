//! The three things to do next, by what the log shows.

use std::path::Path;

use abide::{Engine, EventKind, Rule};
use abide_core::text::count;

use super::tally::{Catch, Outcome, Tally};
use super::{Activity, RuleActivity};
use crate::logs::Logs;
use crate::steps::{CommonFolder, Step, first_three};

/// Less than this is chance.
const HABIT: usize = 3;

/// So much advice with no effect only costs tokens.
const IGNORED_ADVICE: usize = 20;

pub(super) fn steps(
    engine: &Engine,
    rules: &[Rule],
    logs: &Logs,
    activity: &Activity,
    tally: &Tally,
) -> Vec<Step> {
    let is_own = logs.named == 0;
    let mut fired: Vec<&RuleActivity> = activity.rules.iter().collect();
    fired.sort_by_key(|it| std::cmp::Reverse(it.objections()));
    let mut mends = fired.into_iter().filter_map(|record| {
        let rule = rules.iter().find(|rule| rule.id == record.rule_id)?;
        mend(rule, record, tally, is_own)
    });
    let failures = activity.unchecked.iter().filter(|it| it.code.is_some());
    let failures: usize = failures.map(|miss| miss.count).sum();
    let obeyed = |rule: &RuleActivity| rule.counts.repairs + rule.counts.stopped;
    let undisputed = activity
        .rules
        .iter()
        .rev()
        .filter(|it| it.objections() == 0);
    let habit = (undisputed.max_by_key(|it| obeyed(it))).filter(|it| is_own && obeyed(it) >= HABIT);

    let mut steps = Vec::new();
    let suspension = engine.suspension().filter(|_| is_own);
    steps.extend(suspension.map(|it| Step::new(format!("At present {it}:"), &["resume"])));
    // A third mend must not crowd out all else.
    steps.extend(mends.by_ref().take(2));
    steps.extend(left_broken(engine, rules, &tally.catches));
    steps.extend((failures > 0).then(|| {
        let why = format!(
            "{} failed to run. To find the cause:",
            count(failures, "check")
        );
        Step::new(why, &["doctor"])
    }));
    steps.extend(mends);
    steps.extend(habit.map(|it| {
        let (rule, times) = (&it.rule_id, it.counts.catches);
        let why = format!("Agents broke {rule} {times} times. To teach it to them:");
        Step::new(why, &["learn"])
    }));
    steps.extend(Step::of_setup(engine, rules));
    steps.push(Step::new(
        "See where today's code breaks the rules:",
        &["audit"],
    ));
    first_three(steps.into_iter().chain(Step::routine()))
}

/// The change to a rule that people or agents work against.
fn mend(rule: &Rule, record: &RuleActivity, tally: &Tally, is_own: bool) -> Option<Step> {
    let dispute = tally.disputes.get(&*rule.id).copied().unwrap_or_default();
    let (objections, counts) = (dispute.objections, record.counts);
    if counts.advised >= IGNORED_ADVICE
        && counts.heeded == 0
        && dispute.changed == 0
        && !rule.enforce.interrupts()
    {
        let evidence = format!("It advised {} times and nothing changed.", counts.advised);
        return Step::weaken(&evidence, rule).filter(|_| rule.check.reads_content());
    }
    if objections == 0 || !rule.enforce.interrupts() {
        return None;
    }
    let own: Vec<&Catch> = (tally.catches.iter())
        .filter(|it| it.place.0 == rule.id && it.event >= dispute.changed)
        .collect();
    let is_overruled = |it: &&Catch| it.outcome == Outcome::Hidden(EventKind::Override);
    let is_obeyed = |it: &&&Catch| matches!(it.outcome, Outcome::Repaired | Outcome::Stopped);
    let held = own.iter().filter(is_obeyed).count();
    if objections > 1 {
        let mut folder = CommonFolder::default();
        (own.iter().copied().filter(is_overruled))
            .for_each(|it| folder.add(it.place.1.unwrap_or_default()));
        let is_inside = |it: &&Catch| it.place.1.is_some_and(|file| folder.holds(file));
        // The folder is not the cause if the rule was also obeyed in it, or fires nowhere else.
        let held_outside = own.iter().any(|it| !is_inside(it))
            && !(own.iter()).any(|it| is_inside(it) && it.outcome == Outcome::Repaired);
        let evidence = format!("Overruled {objections} times, in one folder only.");
        let narrower = Step::exclude(&evidence, rule, folder.name()).filter(|_| held_outside);
        let evidence = match held {
            0 => format!("Overruled {objections} times, and never obeyed."),
            _ => format!(
                "Overruled {objections} times, and obeyed {}.",
                count(held, "time")
            ),
        };
        let weaker = || Step::weaken(&evidence, rule).filter(|_| objections >= held);
        if let Some(step) = narrower.or_else(weaker) {
            return Some(step);
        }
    }
    // Only this machine has the text of its last alarm.
    (is_own
        && own
            .last()
            .is_some_and(|it| is_overruled(it) && it.event >= dispute.answered))
    .then(|| {
        let why = "The last alarm of this rule was overruled. If it was false:";
        Step::new(why, &["rule", "wrong", &rule.id])
    })
}

/// The latest file that an agent left broken, and that `audit` can judge.
fn left_broken(engine: &Engine, rules: &[Rule], catches: &[Catch]) -> Option<Step> {
    let root = engine.root()?;
    let mut left = catches
        .iter()
        .rev()
        .filter(|it| it.outcome.is_left_broken());
    left.find_map(|catch| {
        let (id, file) = (catch.place.0, catch.place.1?);
        rules
            .iter()
            .find(|it| it.id == id && it.check.reads_content())?;
        let whole = root.join(file).canonicalize().ok()?;
        let is_short = Path::new(file).canonicalize().is_ok_and(|it| it == whole);
        let path = if is_short && !file.starts_with('-') {
            file
        } else {
            whole.to_str()?
        };
        let why = format!("An agent left {id} broken. To see whether it still is:");
        whole
            .starts_with(root)
            .then(|| Step::new(why, &["audit", path]))
    })
}
