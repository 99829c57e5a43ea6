//! `evidence`: the gate starts at NEEDS WORK, and only a pass after the last relevant change opens it.

use abide_core::check::{EvidenceCheck, RemindCheck};
use abide_core::gate::{Facts, Run, RunEnd};
use abide_core::permissions::is_test;
use abide_core::shell::{ShellLine, UseKind};
use abide_core::text::count;
use abide_core::{Check, Language, Moment, Rule, Subject, Verdict};

use super::failure::{locate, needs_work};
use super::pipes::readers;
use super::report;
use super::scripts::including;
use super::selection::{doing, matching, pick};
use crate::programs::{self, Prints};

/// No test, build or linter of code reads these.
const PROSE: &[&str] = &[
    "adoc",
    "authors",
    "changelog",
    "gif",
    "jpeg",
    "jpg",
    "license",
    "md",
    "png",
    "readme",
    "rst",
];

/// Whether a change to `path` calls for the evidence of `rule`, or voids it.
pub fn needs_evidence(rule: &Rule, path: &str) -> bool {
    let kind = path
        .rsplit(['.', '/'])
        .next()
        .unwrap_or(path)
        .to_lowercase();
    let only_prose = PROSE.contains(&kind.as_str()) && rule.scope.is_empty() && !is_fixture(path);
    let prose_counts = matches!(
        &rule.check,
        Check::Evidence(EvidenceCheck { prose: true, .. })
    ) || matches!(&rule.check, Check::Remind(RemindCheck { prose: true, .. }));
    rule.covers(path) && (!only_prose || prose_counts)
}

fn is_fixture(path: &str) -> bool {
    // A folder `spec` may as well hold a specification.
    (is_test(path) && !path.contains("spec"))
        || ["fixtures/", "testdata/", "snapshots"]
            .iter()
            .any(|it| path.contains(it))
}

/// The duty to commit is the main agent's, for its subagents' work too.
pub(super) fn committed(rule: &Rule, facts: &Facts) -> Result<Option<Verdict>, String> {
    if facts.agent.is_some() || !facts.due.iter().any(|path| rule.covers(path)) {
        return Ok(None);
    }
    let files = facts
        .uncommitted
        .as_ref()
        .ok_or("git cannot tell what is committed here")?;
    let mut files = files.iter().filter(|path| rule.covers(path));
    let Some(first) = files.next() else {
        return Ok(Some(Verdict::clear(&rule.id)));
    };
    let others = match files.count() {
        0 => String::new(),
        more => format!(" and {}", count(more, "other file")),
    };
    Ok(Some(needs_work(
        rule,
        format!("The changes to {first}{others} are not committed."),
        "Commit your own changes, and no others, then finish. If the work is not ready for that, tell the user why.".into(),
        "A commit holds all that you changed.".into(),
    )))
}

pub(super) fn decide(
    rule: &Rule,
    check: &EvidenceCheck,
    subject: &Subject,
    facts: &Facts,
) -> Option<Verdict> {
    let agent = check.agent.as_deref().map(Run::of_agent);
    if subject.moment == Moment::Turn {
        if agent.is_some() && agent == facts.agent.as_deref().map(Run::of_agent) {
            return Some(report::decide(rule, facts));
        }
        // A subagent cannot start another.
        if !check.before.is_empty() || (facts.agent.is_some() && check.commands.is_empty()) {
            return None;
        }
    }
    let rewritten = subject
        .shell
        .as_ref()
        .and_then(|line| rewritten_first(rule, check, line));
    let due = facts
        .due
        .iter()
        .find(|path| needs_evidence(rule, path))
        .or(rewritten.map(|(path, _)| path))?;
    let own =
        |(run, _): &&(Run, _)| check.commands.contains(&run.of) || agent.as_ref() == Some(&run.of);
    let runs: Vec<&(Run, Vec<String>)> = facts.runs.iter().filter(own).collect();
    let voided_by = |changed: &'_ [String]| {
        changed
            .iter()
            .find(|path| needs_evidence(rule, path))
            .cloned()
    };
    let conclusive = runs.iter().rfind(|(run, _)| run.end.is_conclusive());
    let holds = conclusive
        .is_some_and(|(run, changed)| run.end == RunEnd::Passed && voided_by(changed).is_none());
    let from = rewritten.map_or(0, |(_, index)| index);
    if (holds && rewritten.is_none())
        || subject
            .shell
            .as_ref()
            .is_some_and(|line| runs_it_first(check, line, from))
    {
        return Some(Verdict::clear(&rule.id));
    }
    let last = runs.last().map(|(run, changed)| {
        (
            run,
            rewritten
                .map(|(path, _)| path.clone())
                .or(voided_by(changed)),
        )
    });
    Some(failure(rule, check, subject.moment, due, last))
}

/// The last source file that the line itself rewrites before its guarded command, and the index of the writer.
fn rewritten_first<'a>(
    rule: &Rule,
    check: &EvidenceCheck,
    line: &'a ShellLine,
) -> Option<(&'a String, usize)> {
    let guarded = check
        .before
        .iter()
        .flat_map(|pattern| matching(line, pattern))
        .max()?;
    let is_source = |path: &str| {
        !path.starts_with(['/', '~']) && Language::of(path).is_some() && needs_evidence(rule, path)
    };
    let written = line
        .effects
        .files
        .iter()
        .filter(|file| file.kind != UseKind::Read && is_source(&file.path));
    let writers = written.map(|file| {
        (
            &file.path,
            file.named_by.unwrap_or_else(|| redirecting(line)),
        )
    });
    writers
        .filter(|(_, index)| *index < guarded)
        .max_by_key(|(_, index)| *index)
}

/// A line does not tell whose a redirect is. It is taken for that of the first command that only prints text.
fn redirecting(line: &ShellLine) -> usize {
    let prints = |index: &usize| {
        let prints = programs::prints(&line.commands[*index].program);
        matches!(prints, Prints::Words | Prints::Files | Prints::EditedText)
            && readers(line, *index).next().is_none()
    };
    (0..line.commands.len()).find(prints).unwrap_or(0)
}

/// `REQUIRED && git commit`: the shell itself sees to the rule, if it runs the command at `from` or later.
fn runs_it_first(check: &EvidenceCheck, line: &ShellLine, from: usize) -> bool {
    let counts = |pattern: &str, index: usize| {
        let command = &line.commands[index];
        index >= from && (pick(pattern, command).is_none() || check.partial)
    };
    let of = |pattern| {
        doing(line, pattern)
            .into_iter()
            .chain(including(line, pattern, check.partial))
            .filter(move |index| counts(pattern, *index))
    };
    let required: Vec<usize> = check
        .commands
        .iter()
        .map(String::as_str)
        .flat_map(of)
        .collect();
    let mut guarded = check
        .before
        .iter()
        .flat_map(|pattern| matching(line, pattern));
    guarded.all(|index| {
        line.commands[index]
            .after
            .iter()
            .any(|earlier| required.contains(earlier))
    })
}

fn failure(
    rule: &Rule,
    check: &EvidenceCheck,
    moment: Moment,
    due: &str,
    last: Option<(&Run, Option<String>)>,
) -> Verdict {
    let names = check.commands.iter().map(|command| format!("`{command}`"));
    let names: Vec<String> = names
        .chain(
            check
                .agent
                .iter()
                .map(|agent| format!("the `{agent}` agent")),
        )
        .collect();
    // The ways to meet the rule are listed once. Elsewhere the one that ran, or else the first, stands for them.
    let mut ways = check.commands.iter();
    let ran = last
        .as_ref()
        .and_then(|(run, _)| ways.position(|it| *it == run.of));
    let by_agent = last
        .as_ref()
        .is_some_and(|(run, _)| run.of.starts_with('@'));
    let one = if by_agent {
        names.last()
    } else {
        names.get(ran.unwrap_or(0))
    };
    let (what, then) = (
        one.map_or("", String::as_str),
        if moment == Moment::Turn {
            "finish"
        } else {
            "try the line again"
        },
    );
    let run_it = format!(
        "Run {}, mend what it reports, then {then}.",
        names.join(" or ")
    );
    let (issue, fix) = match &last {
        None => (format!("{due} changed, and {what} has not run."), run_it),
        Some((_, Some(changed))) => (format!("{changed} changed after {what} last ran."), run_it),
        Some((run, None)) => match run.end {
            RunEnd::Failed => {
                (format!("{what} failed."), format!("Mend the cause, not the check. Run it again, then {then}."))
            }
            RunEnd::NotFound => (
                format!("{what} could not run: a program or script was not found."),
                "Set the project up as its documentation says, and run it again. If you cannot, tell the user.".into(),
            ),
            RunEnd::Empty if run.finding.is_some() => {
                (format!("Only some of the tests of {what} ran."), format!("Run all of them, then {then}."))
            }
            RunEnd::Empty => {
                (format!("{what} ran no test."), format!("Run it so that it finds the tests, then {then}."))
            }
            RunEnd::Running => (format!("{what} has not finished."), format!("Wait for its end, then {then}.")),
            _ if run.of.starts_with('@') => (format!("{what} gave no PASS with evidence."), run_it),
            RunEnd::Hidden => (
                format!("The line hid the exit status of {what}, and its output shows no pass."),
                format!("Run it with no pipe, `||`, `;` or `&` after it, then {then}."),
            ),
            _ => (format!("No exit status is known for {what}, and its output shows no pass."), run_it),
        },
    };
    let mut verdict = needs_work(
        rule,
        issue,
        fix,
        format!("A pass of {what}, with no change after it."),
    );
    if let Some((run, None)) = last {
        verdict.excerpt = run.finding.clone();
        run.place
            .iter()
            .for_each(|place| locate(&mut verdict, place.clone()));
    }
    verdict
}
