//! `abide-allow: RULE reason` comments, on the offending line or alone on the line above.

use abide_core::{Severity, Verdict};

use super::lines::SourceLines;
use super::reason::{Reason, Reasons};
use super::{Becomes, Case, Occasion};

pub(crate) const MARKER: &str = "abide-allow:";

struct Marker<'a> {
    /// From the word `abide-allow:` to the end of the line.
    text: &'a str,
    reason: &'a str,
}

/// A comment from before the turn clears its line. A new one is an objection, unless the rule is critical.
pub(super) fn marked(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let source = SourceLines::new(&case.subject.changes);
    let is_review = case.occasion == Occasion::Review;
    let reason = |verdict: &&Verdict| {
        let (marker, rule) = (find(&source, verdict)?, case.rule(verdict)?);
        let whole = case
            .turn()
            .iter()
            .find(|change| Some(change.path()) == verdict.file.as_deref());
        if case.is_accepted
            || whole.is_some_and(|change| marker.stood_in(change.before(), change.after()))
        {
            let becomes = if is_review {
                Becomes::Clear(marker.reason.into())
            } else {
                Becomes::Nothing
            };
            return Some(Reason::overridden(
                "an abide-allow comment clears the line",
                becomes,
            ));
        }
        let becomes = match marker.reason {
            _ if rule.severity == Severity::Critical => return None,
            words if is_review => {
                Becomes::Note(Some(format!("a new comment allows this: {words}")))
            }
            "" => return None,
            words => Becomes::Objection(words.into()),
        };
        Some(Reason::overridden(
            "the agent objects in an abide-allow comment",
            becomes,
        ))
    };
    verdicts.iter().map(reason).collect()
}

/// The comment that names the verdict's rule at the verdict's line.
fn find<'a>(source: &SourceLines<'a>, verdict: &Verdict) -> Option<Marker<'a>> {
    let stands_alone = |line: &&str| {
        line.find(MARKER)
            .is_some_and(|at| !line[..at].contains(char::is_alphanumeric))
    };
    let mut lines = source
        .of(verdict)
        .into_iter()
        .chain(source.above(verdict, 1).filter(stands_alone));
    lines.find_map(|line| {
        let text = line[line.find(MARKER)?..].trim_end();
        let rest = text[MARKER.len()..].trim_start();
        let (ids, reason) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let reason = reason
            .trim_end_matches('}')
            .trim_end_matches("*/")
            .trim_end_matches("-->");
        let reason =
            reason.trim_matches(|c: char| c.is_whitespace() || matches!(c, '-' | ':' | '—'));
        ids.trim_end_matches(':')
            .split(',')
            .any(|id| id == verdict.rule_id)
            .then_some(Marker { text, reason })
    })
}

impl Marker<'_> {
    /// Whether the comment stood in `before` as often as it does in `after`: a copy of an old one is a new one.
    fn stood_in(&self, before: Option<&str>, after: Option<&str>) -> bool {
        let count = |text: Option<&str>| text.unwrap_or_default().matches(self.text).count();
        count(before) >= count(after)
    }
}
