//! A report for machines that show it beside the code: SARIF 2.1.0, and GitHub's workflow commands.

use abide::{Band, Report, Rule, Verdict};
use abide_core::text::printable;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub fn sarif(report: &Report) -> Value {
    let problems = report
        .problems
        .iter()
        .map(|problem| ("error", problem.to_string()));
    let notes = problems.chain(unchecked(report).map(|text| ("note", text)));
    let notes: Vec<Value> = notes
        .map(|(level, text)| json!({"level": level, "message": message(&text)}))
        .collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "Abide",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": report.rules.iter().map(descriptor).collect::<Vec<_>>(),
            }},
            "invocations": [{"executionSuccessful": report.problems.is_empty(), "toolExecutionNotifications": notes}],
            "columnKind": "unicodeCodePoints",
            "results": findings(report).map(|(rule, verdict)| result(rule, verdict)).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    let help = format!(
        "{} From {}.",
        rule.fix.as_deref().unwrap_or(&rule.text),
        rule.source
    );
    json!({"id": rule.id, "shortDescription": {"text": printable(&rule.text)}, "help": {"text": printable(&help)}})
}

fn result(rule: &Rule, verdict: &Verdict) -> Value {
    // Code scanning drops a result that has no place.
    let (file, line) = verdict
        .file
        .as_ref()
        .map_or((&rule.source.path, rule.source.line), |file| {
            (file, verdict.line)
        });
    let mut region = json!({"startLine": line.unwrap_or(1).max(1)});
    if let (Some(_), Some(start), Some(end)) = (&verdict.file, verdict.column, verdict.end_column) {
        (region["startColumn"], region["endColumn"]) = (json!(start), json!(end));
    }
    let artifact =
        json!({"uri": utf8_percent_encode(file, IN_PATHS).to_string(), "uriBaseId": "%SRCROOT%"});
    let mut result = json!({
        "ruleId": rule.id,
        "level": level(verdict),
        "message": message(&describe(rule, verdict)),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    });
    // All messages that break a rule have its sentence as their place, and only this tells them apart.
    if let Some(commit) = &verdict.commit {
        result["partialFingerprints"] = json!({"commitSha/v1": commit});
    }
    result
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = printable(text)
        .replace('\\', r"\\")
        .replace('[', r"\[")
        .replace(']', r"\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

/// One command a line.
pub fn github(report: &Report) -> Vec<String> {
    let annotation = |(rule, verdict): (&Rule, &Verdict)| {
        let numbers = [
            ("line", verdict.line),
            ("col", verdict.column),
            ("endColumn", verdict.end_column),
        ];
        let numbers = numbers
            .into_iter()
            .filter_map(|(name, number)| Some(format!("{name}={},", number?)));
        let place = verdict
            .file
            .as_ref()
            .map(|file| format!("file={},{}", property(file), numbers.collect::<String>()));
        let (title, text) = (
            property(&format!("Abide: {}", rule.id)),
            data(&describe(rule, verdict)),
        );
        format!(
            "::{} {}title={title}::{text}",
            level(verdict),
            place.unwrap_or_default()
        )
    };
    let problems = report
        .problems
        .iter()
        .map(|problem| format!("::error title=Abide::{}", data(&problem.to_string())));
    let notices = unchecked(report).map(|text| format!("::notice title=Abide::{}", data(&text)));
    findings(report)
        .map(annotation)
        .chain(problems)
        .chain(notices)
        .collect()
}

fn data(text: &str) -> String {
    printable(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
    .into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

fn findings(report: &Report) -> impl Iterator<Item = (&Rule, &Verdict)> {
    let found = report
        .verdicts()
        .filter(|verdict| verdict.band != Band::Clear);
    found.filter_map(|verdict| Some((report.rule(verdict)?, verdict)))
}

fn level(verdict: &Verdict) -> &'static str {
    if verdict.band == Band::Act {
        "error"
    } else {
        "warning"
    }
}

/// Never with the source line, which may hold a secret.
fn describe(rule: &Rule, verdict: &Verdict) -> String {
    let detail = verdict
        .detail
        .as_ref()
        .map(|detail| format!("; {detail}"))
        .unwrap_or_default();
    let commit = (verdict.commit.as_ref())
        .map(|commit| format!("Commit {commit:.12}: "))
        .unwrap_or_default();
    format!("{commit}{} ({}{detail})", rule.text, rule.source)
}

/// One text for each reason.
fn unchecked(report: &Report) -> impl Iterator<Item = String> {
    let reasons = crate::diagnostics::unchecked_by_reason(report).into_iter();
    reasons.map(
        |(reason, names)| match names.into_iter().collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => format!("Not checked: {reason}"),
            names => format!("Not checked: {names}: {reason}"),
        },
    )
}
