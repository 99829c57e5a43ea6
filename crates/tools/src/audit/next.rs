//! The three things to do next, by what an audit has found.

use abide::{Engine, Rule};
use abide_core::text::count;

use super::summary::{RuleCount, Summary};
use crate::steps::{Step, first_three};

/// Fewer files are soon repaired.
const MANY_FILES: usize = 20;

/// People do not keep a rule that one file in so many breaks, and an agent copies what it finds.
const WIDESPREAD: usize = 10;

/// Fewer files share a folder by chance.
const CLUSTER: usize = 5;

/// `rules` are those that were applied. Only an audit of the whole repository says anything about a rule.
pub(super) fn steps(
    engine: &Engine,
    rules: &[Rule],
    summary: &Summary,
    is_whole: bool,
) -> Vec<Step> {
    let broken = summary.rules.iter().filter(|it| it.broken > 0 && is_whole);
    let mends = broken.clone().filter_map(|record| {
        let rule = rules.iter().find(|rule| rule.id == record.rule_id)?;
        mend(rule, record, &summary.judged)
    });
    let rare = broken.rev().find(|it| it.files < MANY_FILES);
    let rare = rare.filter(|_| rules.len() > 1).map(|it| {
        let why = format!(
            "Repair {}, and this rule is kept everywhere:",
            count(it.broken, "place")
        );
        Step::new(why, &["audit", "--rule", &it.rule_id, "--all"])
    });
    let setup = Step::of_setup(engine, &engine.rules());
    let guard = Step::new("Hold people's commits to the same rules:", &["init", "git"]);
    let pressing = mends.take(2).chain(rare).chain(setup);
    first_three(pressing.chain(Step::routine()).chain([guard]))
}

fn mend(rule: &Rule, record: &RuleCount, judged: &[String]) -> Option<Step> {
    let (files, folder) = (record.files, &record.broken_in);
    if files < CLUSTER {
        return None;
    }
    let covered: Vec<&String> = judged.iter().filter(|file| rule.concerns(file)).collect();
    let inside = covered.iter().filter(|file| folder.holds(file)).count();
    // The folder is an exception only if most of it breaks the rule, and most of the rule lies elsewhere.
    let is_exception = 2 * files >= inside && 2 * inside < covered.len();
    let evidence = format!("All {files} files that break it are in one folder.");
    let narrower = Step::exclude(&evidence, rule, folder.name()).filter(|_| is_exception);
    let evidence = format!(
        "{files} of the {} files under this rule break it.",
        covered.len()
    );
    let is_widespread = files >= MANY_FILES && WIDESPREAD * files >= covered.len();
    narrower.or_else(|| Step::weaken(&evidence, rule).filter(|_| is_widespread))
}
