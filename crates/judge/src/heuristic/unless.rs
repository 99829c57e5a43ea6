//! Clears the matches that an `unless` excuses.

use std::ops::Range;

use abide_core::{Band, Judgment, Rule, Subject, Unchecked, Verdict};

use super::cache::Cache;
use super::pairing::Spot;
use super::pattern::Pattern;
use super::side::Side;

/// Limit (files): Lines of a call's arguments, and of the comment above it, that a rule's `unless` reads.
const MAX_LINES: usize = 20;

/// How a line of a comment or an annotation starts.
const REMARKS: &[&str] = &["//", "/*", "*", "#", "--", "<!--", "{/*", "@"];

/// Those of `spots` whose lines, as `reach` widens them, do not match `unless`.
pub(super) fn without_cleared(
    spots: Vec<Spot>,
    unless: Option<&Pattern>,
    side: &Side,
    reach: fn(&Side, Range<usize>) -> Range<usize>,
) -> Result<Vec<Spot>, String> {
    let Some(unless) = unless.filter(|_| !spots.is_empty()) else {
        return Ok(spots);
    };
    // A long line may hold many matches, and is searched only once.
    let mut last = (0..0, false);
    let mut kept = Vec::new();
    for spot in spots {
        let lines = side.lines_of(&spot.bytes);
        if lines != last.0 {
            let read = reach(side, lines.clone());
            let text = &side.text[side.start_of(read.start)..side.start_of(read.end)];
            let text = text.strip_suffix('\n').unwrap_or(text);
            last = (lines, unless.is_match(text)?);
        }
        kept.extend((!last.1).then_some(spot));
    }
    Ok(kept)
}

/// `lines` with the comment above them, and on to where the parentheses that they open are closed.
pub(super) fn with_surroundings(side: &Side, lines: Range<usize>) -> Range<usize> {
    let is_remark = |line: &usize| {
        let text = side.line(*line).trim_start();
        REMARKS.iter().any(|mark| text.starts_with(mark))
    };
    let above = (0..lines.start).rev().take(MAX_LINES).take_while(is_remark);
    let opened = |line: usize| {
        let count = |bracket: char| side.line(line).matches(bracket).count().cast_signed();
        count('(') - count(')')
    };
    let (mut open, mut end) = (lines.clone().map(opened).sum::<isize>(), lines.end);
    while open > 0 && end < side.line_count().min(lines.end + MAX_LINES) {
        (open, end) = (open + opened(end), end + 1);
    }
    lines.start - above.count()..end
}

/// Clears the verdicts on a shell line of each rule whose `unless` matches that line.
pub(crate) fn excuse_line(
    cache: &Cache,
    subject: &Subject,
    rules: &[&Rule],
    judgment: &mut Judgment,
) {
    let Some(line) = &subject.shell else { return };
    for rule in rules {
        let is_broken = |it: &Verdict| it.rule_id == rule.id && it.band != Band::Clear;
        let is_needed = |_: &&String| judgment.verdicts.iter().any(is_broken);
        let Some(unless) = rule.unless.as_ref().filter(is_needed) else {
            continue;
        };
        let matches = cache.matches(unless, &line.text);
        if matches != Ok(false) {
            judgment.verdicts.retain(|it| !is_broken(it));
        }
        match matches {
            Ok(true) => judgment.verdicts.push(Verdict::clear(&rule.id)),
            Ok(false) => {}
            Err(reason) => judgment.unchecked.push(Unchecked::rule(&rule.id, reason)),
        }
    }
}
