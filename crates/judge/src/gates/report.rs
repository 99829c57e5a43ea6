//! A QA subagent's report: a PASS needs evidence, and a FAIL all six fields.

use abide_core::gate::{Facts, Run, RunEnd};
use abide_core::text::shorten;
use abide_core::{Failure, Rule, Verdict};

use super::failure::needs_work;
use super::summary;

const LABELS: &[&str] = &["verdict", "result", "status", "outcome", "overall", "qa"];

pub(super) fn decide(rule: &Rule, facts: &Facts) -> Verdict {
    let all = Failure::FIELDS.join(", ");
    let text = facts.text.to_lowercase().replace(['_', '-'], " ");
    let labelled =
        |field: &str| has_label(&text, field) || has_label(&text, &field.replace(' ', ""));
    let lacking: Vec<&str> = Failure::FIELDS
        .into_iter()
        .filter(|it| !labelled(&it.to_lowercase()))
        .collect();
    let (issue, fix) = match passes(&facts.text) {
        Some(true) if !facts.has_checked => (
            "The report says PASS, but no check that ran and succeeded stands behind it."
                .to_owned(),
            "Run the checks. Report what they showed under \"Evidence\", and then the verdict."
                .to_owned(),
        ),
        Some(false) if !lacking.is_empty() => (
            format!("The report says FAIL, but lacks: {}.", lacking.join(", ")),
            format!("Report again, with each of: {all}."),
        ),
        None => (
            "The report has no verdict.".into(),
            "Report again, and end with `Verdict: PASS` or `Verdict: FAIL`.".into(),
        ),
        Some(_) => return Verdict::clear(&rule.id),
    };
    needs_work(
        rule,
        issue,
        fix,
        format!("PASS with its evidence, or FAIL with {all}."),
    )
}

/// The run of the subagent that has just reported.
pub fn run_of_agent(facts: &Facts) -> Option<Run> {
    let mut run = Run {
        of: Run::of_agent(facts.agent.as_deref()?),
        ..Run::default()
    };
    match passes(&facts.text) {
        Some(true) if facts.has_checked => run.end = RunEnd::Passed,
        Some(false) => {
            let issue = facts
                .text
                .lines()
                .find(|line| has_label(&line.to_lowercase(), "issue"));
            (run.end, run.finding) = (
                RunEnd::Failed,
                issue.map(|line| shorten(line.trim(), 200).into_owned()),
            );
            run.place = summary::places(&facts.text).into_iter().next();
        }
        _ => {}
    }
    Some(run)
}

/// Whether `name` stands as a label, heading, table cell or JSON key.
fn has_label(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let rest = text[at + name.len()..].trim_start_matches(['s', '*', '"', '`', ' ']);
        rest.starts_with([':', '|', '\n', '\r', '(', '=', '–', '—'])
    })
}

/// The verdict on a labelled line, or else in capitals anywhere. Where both stand, FAIL counts.
fn passes(report: &str) -> Option<bool> {
    fn verdict<'a>(words: impl Iterator<Item = &'a str>) -> Option<bool> {
        let read = |word| match word {
            "PASS" | "PASSED" | "APPROVED" => Some(true),
            "FAIL" | "FAILED" | "REJECTED" | "NEEDS_WORK" => Some(false),
            _ => None,
        };
        words.filter_map(read).min()
    }
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
    }
    let labelled = |line: &str| {
        let line = line.to_uppercase().replace("NEEDS WORK", "NEEDS_WORK");
        let mut rest = words(&line).skip_while(|it| *it == "FINAL").peekable();
        let is_label = |word: &&str| LABELS.contains(&word.to_lowercase().as_str());
        rest.next_if(is_label)?;
        verdict(rest.skip_while(is_label).take(1))
    };
    let report = report.replace("NEEDS WORK", "NEEDS_WORK");
    let opening = || verdict(words(&report).take(1));
    report
        .lines()
        .filter_map(labelled)
        .min()
        .or_else(opening)
        .or_else(|| verdict(words(&report)))
}
