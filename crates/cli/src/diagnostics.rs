//! A report for people: the source line, the rule's own words, and where they are written.

use std::collections::{BTreeMap, BTreeSet};

use abide::{Band, Check, Report, Rule, Verdict};
use abide_core::text::{count, printable};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::output::{self, DIM, ERROR, GOOD};

pub fn print(report: &Report, all: bool) {
    let mut found: Vec<_> = report
        .verdicts()
        .filter(|verdict| verdict.band != Band::Clear)
        .collect();
    found.sort_by_key(|verdict| (&verdict.file, verdict.line));
    for verdict in &found {
        report
            .rule(verdict)
            .into_iter()
            .for_each(|rule| say!("{}\n", render(rule, verdict)));
    }
    report.problems.iter().for_each(output::warning);
    let judged: BTreeSet<&str> = report
        .verdicts()
        .map(|verdict| verdict.rule_id.as_str())
        .collect();
    if all {
        let kept = judged
            .iter()
            .filter(|id| !found.iter().any(|verdict| verdict.rule_id == **id));
        kept.for_each(|id| say!("{GOOD}kept{GOOD:#}: {}", printable(id)));
    }
    print_unchecked(report, all);

    let files: BTreeSet<&String> = report
        .sections
        .iter()
        .flat_map(|section| &section.files)
        .collect();
    let mut extent = count(judged.len(), "rule") + " judged";
    if !files.is_empty() {
        extent += &format!(" on {}", count(files.len(), "file"));
    }
    let broken = report.broken().count();
    let notes = if found.len() > broken {
        format!(", {}", count(found.len() - broken, "note"))
    } else {
        String::new()
    };
    match broken {
        0 => say!("{GOOD}No rule is broken{GOOD:#}{notes} ({extent})."),
        _ => say!(
            "{ERROR}{}{ERROR:#}{notes} ({extent}).",
            count(broken, "violation")
        ),
    }
}

/// The rules and files that were not checked.
pub fn unchecked_by_reason(report: &Report) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut by_reason: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for unchecked in report.unchecked() {
        let name = unchecked.rule_id.as_deref().or(unchecked.file.as_deref());
        by_reason.entry(&unchecked.reason).or_default().extend(name);
    }
    by_reason
}

fn print_unchecked(report: &Report, all: bool) {
    for (reason, names) in unchecked_by_reason(report) {
        let shown = if all { names.len() } else { names.len().min(3) };
        let mut list = names
            .iter()
            .take(shown)
            .copied()
            .collect::<Vec<_>>()
            .join(", ");
        if shown < names.len() {
            list += &format!(" and {} more", names.len() - shown);
        }
        let line = if list.is_empty() {
            reason.to_owned()
        } else {
            format!("{list}: {reason}")
        };
        say!("{DIM}not checked: {}{DIM:#}", printable(&line));
    }
}

/// One violation, in the look of rustc's diagnostics.
pub fn render(rule: &Rule, verdict: &Verdict) -> String {
    let level = if verdict.band == Band::Act {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut group = Group::with_title(
        level
            .primary_title(printable(&rule.text))
            .id(printable(&rule.id)),
    );
    let commit = verdict.commit.as_ref().map(|id| format!("commit {id:.12}"));
    let file = verdict.file.as_deref().or(commit.as_deref()).map(printable);
    // A command check's detail is its own pattern, which the rule's words give better.
    let mut detail = verdict
        .detail
        .as_deref()
        .filter(|_| !matches!(rule.check, Check::Command(_)))
        .map(printable);
    if let Some(excerpt) = &verdict.excerpt {
        let (line, span) = marked(excerpt, verdict);
        let snippet = Snippet::source(line)
            .line_start(verdict.line.unwrap_or(1))
            .path(file);
        group = group
            .element(snippet.annotation(AnnotationKind::Primary.span(span).label(detail.take())));
    } else if let Some(file) = file {
        group = group.element(
            verdict
                .line
                .into_iter()
                .fold(Origin::path(file), Origin::line),
        );
    }
    group = group.elements(detail.map(|detail| Level::NOTE.message(detail)));
    let mut origin = format!("from {}", rule.source);
    if matches!(rule.check, Check::Model(_)) {
        origin += &format!(
            "; a model's verdict, probability {:.2}",
            verdict.probability
        );
    }
    group = group.element(Level::NOTE.message(origin));
    let fix = rule.further_fix();
    Renderer::styled().render(&[group.elements(fix.map(|fix| Level::HELP.message(printable(fix))))])
}

/// The line made safe to print, and the bytes of the match in it.
fn marked(line: &str, verdict: &Verdict) -> (String, std::ops::Range<usize>) {
    let safe = |text: &str| {
        text.split('\t')
            .map(printable)
            .collect::<Vec<_>>()
            .join("\t")
    };
    let offset = |column: usize| {
        safe(
            &line
                .chars()
                .take(column.saturating_sub(1))
                .collect::<String>(),
        )
        .len()
    };
    let whole = safe(line);
    let start = verdict
        .column
        .map_or(whole.len() - whole.trim_start().len(), offset);
    let end = verdict.end_column.map_or(whole.len(), offset);
    (whole, start..end.max(start))
}
