//! `abide-allow: RULE reason` comments, on the offending line or alone on the line above.

use abide_core::Verdict;

use crate::stages::moves::SourceLines;

pub(crate) const MARKER: &str = "abide-allow:";

pub(crate) struct Marker<'a> {
    /// From the word `abide-allow:` to the end of the line.
    pub text: &'a str,
    pub reason: &'a str,
}

/// The comment that names the verdict's rule at the verdict's line.
pub(crate) fn find<'a>(source: &SourceLines<'a>, verdict: &Verdict) -> Option<Marker<'a>> {
    let stands_alone = |line: &&str| line.find(MARKER).is_some_and(|at| !line[..at].contains(char::is_alphanumeric));
    let mut lines = source.of(verdict).into_iter().chain(source.above(verdict, 1).filter(stands_alone));
    lines.find_map(|line| {
        let text = line[line.find(MARKER)?..].trim_end();
        let rest = text[MARKER.len()..].trim_start();
        let (ids, reason) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let reason = reason.trim_end_matches('}').trim_end_matches("*/").trim_end_matches("-->");
        let reason = reason.trim_matches(|c: char| c.is_whitespace() || matches!(c, '-' | ':' | '—'));
        ids.trim_end_matches(':').split(',').any(|id| id == verdict.rule_id).then_some(Marker { text, reason })
    })
}

impl Marker<'_> {
    /// Whether the comment stood in `before` as often as it does in `after`: a copy of an old one is a new one.
    pub fn stood_in(&self, before: Option<&str>, after: Option<&str>) -> bool {
        let count = |text: Option<&str>| text.unwrap_or_default().matches(self.text).count();
        count(before) >= count(after)
    }
}
