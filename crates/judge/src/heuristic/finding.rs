//! What a rule has to say about one file.

use std::ops::Range;

use abide_core::text::shorten;
use abide_core::{Rule, Verdict};

use super::side::Side;

/// A longer line is cut in a verdict.
pub(super) const MAX_EXCERPT_CHARS: usize = 400;

/// The places at which a rule is broken in a file, or why that is not known.
pub(super) type Finding = Result<Vec<Verdict>, String>;

/// `rule` is broken by the file at `path`.
pub(super) fn broken_in(rule: &Rule, path: &str, detail: Option<String>) -> Verdict {
    let mut verdict = Verdict::broken(&rule.id);
    (verdict.file, verdict.detail) = (Some(path.to_owned()), detail);
    verdict
}

/// `verdict`, pointing at the part of `line` that lies in `bytes`.
pub(super) fn located(
    mut verdict: Verdict,
    side: &Side,
    line: usize,
    bytes: &Range<usize>,
) -> Verdict {
    let (text, line_start) = (side.line(line), side.start_of(line));
    let within = |at: usize| text.floor_char_boundary(at.saturating_sub(line_start));
    let start = if bytes.start < line_start {
        text.len() - text.trim_start().len()
    } else {
        within(bytes.start)
    };
    let column = text[..start].chars().count() + 1;
    verdict.line = Some(line + 1);
    verdict.column = Some(column);
    verdict.end_column = Some(column + text[start..within(bytes.end).max(start)].chars().count());
    verdict.excerpt = Some(if column < MAX_EXCERPT_CHARS {
        shorten(text, MAX_EXCERPT_CHARS).into()
    } else {
        format!("…{}", shorten(&text[start..], MAX_EXCERPT_CHARS))
    });
    verdict
}
