//! Which matches are new? Each match of one side is paired, if it can be, with the one that it was on the other.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::side::Side;

/// Limit (files): Pairs of lines compared in one run of changed lines, to tell which is new. Past it the number of
/// violations is still right, but the last lines of the run get the blame.
const MAX_COMPARISONS: usize = 2_500;

/// Limit (files): Pairs of lines compared in one file.
const MAX_TOTAL_COMPARISONS: usize = 10 * MAX_COMPARISONS;

/// Only this much of a line is compared with others.
const MAX_COMPARED_CHARS: usize = 400;

/// A place at which a search matched.
#[derive(Clone, Default)]
pub(super) struct Spot {
    pub bytes: Range<usize>,
    /// What it is known by wherever it stands; the text of its line if absent.
    pub name: Option<String>,
    /// How far it goes. A heavier spot is not excused by a lighter one.
    pub weight: usize,
    pub detail: Option<String>,
}

impl From<Range<usize>> for Spot {
    fn from(bytes: Range<usize>) -> Self {
        Self {
            bytes,
            ..Self::default()
        }
    }
}

/// The spots that start on one line.
pub(super) struct Hit {
    /// The first, or the heaviest.
    pub spot: Spot,
    pub lines: Range<usize>,
    /// The first hunk that touches it.
    pub hunk: Option<usize>,
    count: usize,
}

/// Groups `spots`, which are in order, by line.
pub(super) fn hits(side: &Side, spots: impl IntoIterator<Item = Spot>) -> Vec<Hit> {
    let mut hits: Vec<Hit> = Vec::new();
    for spot in spots {
        let lines = side.lines_of(&spot.bytes);
        match hits
            .last_mut()
            .filter(|last| last.lines.start == lines.start)
        {
            Some(last) => {
                last.count += usize::from(last.spot.bytes != spot.bytes);
                last.lines.end = last.lines.end.max(lines.end);
                last.hunk = side.hunk_in(&last.lines);
                if spot.weight > last.spot.weight {
                    last.spot = spot;
                }
            }
            None => hits.push(Hit {
                spot,
                hunk: side.hunk_in(&lines),
                lines,
                count: 1,
            }),
        }
    }
    hits
}

/// The hits of `side` that the change brought about: those with no counterpart among the hits of `other`.
pub(super) fn unpaired(
    side: &Side,
    hits: Vec<Hit>,
    other: &Side,
    other_hits: Vec<Hit>,
) -> Vec<Hit> {
    let mut pairing = Pairing {
        new: hits,
        old: other_hits,
        new_side: side,
        old_side: other,
    };
    pairing.pair_by(|side, hit| side.rank(hit.lines.start));
    pairing.new.retain(|hit| hit.hunk.is_some());
    pairing.old.retain(|hit| hit.hunk.is_some());
    pairing.pair_by(|side, hit| {
        Some(
            hit.spot
                .name
                .clone()
                .unwrap_or_else(|| squeeze(side.line(hit.lines.start))),
        )
    });
    pairing.pair_rewrapped();
    pairing.pair_in_hunks()
}

/// The hits that are still without a partner.
struct Pairing<'a> {
    new: Vec<Hit>,
    old: Vec<Hit>,
    new_side: &'a Side<'a>,
    old_side: &'a Side<'a>,
}

impl Pairing<'_> {
    /// Pairs hits with equal keys, one to one.
    fn pair_by<K: std::hash::Hash + Eq>(&mut self, key: impl Fn(&Side, &Hit) -> Option<K>) {
        if self.old.is_empty() || self.new.is_empty() {
            return;
        }
        // Among equals the heaviest goes with the heaviest.
        self.old.sort_by_key(|hit| hit.spot.weight);
        self.new
            .sort_by_key(|hit| std::cmp::Reverse(hit.spot.weight));
        let mut waiting: HashMap<Option<K>, Vec<Hit>> = HashMap::new();
        self.old.drain(..).for_each(|hit| {
            waiting
                .entry(key(self.old_side, &hit))
                .or_default()
                .push(hit)
        });
        self.new.retain(|hit| {
            let equals = key(self.new_side, hit).and_then(|key| waiting.get_mut(&Some(key)));
            equals
                .and_then(|equals| equals.pop_if(|old| old.spot.weight >= hit.spot.weight))
                .is_none()
        });
        self.old = waiting.into_values().flatten().collect();
        self.old.sort_by_key(|hit| hit.lines.start);
        self.new.sort_by_key(|hit| hit.lines.start);
    }

    /// A formatter splits a line into pieces of it, or joins pieces into one.
    fn pair_rewrapped(&mut self) {
        if self.old.is_empty() {
            return;
        }
        if self.new.len().saturating_mul(self.old.len()) > MAX_COMPARISONS {
            return self.pair_by(|side, hit| side.text.get(hit.spot.bytes.clone()).map(squeeze));
        }
        let head = |side: &Side, hit: &Hit| squeeze(compared(side, hit));
        let old_lines: Vec<String> = self
            .old
            .iter()
            .map(|hit| head(self.old_side, hit))
            .collect();
        self.new.retain(|hit| {
            let (line, mut open) = (head(self.new_side, hit), hit.count);
            for (old, old_line) in self.old.iter_mut().zip(&old_lines) {
                let is_piece = old_line.contains(&line) || line.contains(old_line.as_str());
                if is_piece
                    && !line.is_empty()
                    && !old_line.is_empty()
                    && old.spot.weight >= hit.spot.weight
                {
                    let shared = open.min(old.count);
                    (open, old.count) = (open - shared, old.count - shared);
                }
            }
            open == hit.count
        });
        self.old.retain(|hit| hit.count > 0);
    }

    /// Changing a line that already broke the rule is no new violation.
    fn pair_in_hunks(mut self) -> Vec<Hit> {
        let olds: HashMap<_, _> = self
            .old
            .chunk_by(|a, b| a.hunk == b.hunk)
            .map(|run| (run[0].hunk, run))
            .collect();
        let (mut excused, mut budget) = (HashSet::new(), MAX_TOTAL_COMPARISONS);
        for run in self.new.chunk_by(|a, b| a.hunk == b.hunk) {
            let Some(old) = olds.get(&run[0].hunk) else {
                continue;
            };
            let heaviest = old.iter().map(|hit| hit.spot.weight).max();
            let mut new: Vec<&Hit> = run
                .iter()
                .filter(|hit| Some(hit.spot.weight) <= heaviest)
                .collect();
            // A hunk is worse only if it has both more lines that match and more matches.
            let more_matches = (new.iter().map(|hit| hit.count).sum::<usize>())
                .saturating_sub(old.iter().map(|hit| hit.count).sum());
            let surplus = new.len().saturating_sub(old.len()).min(more_matches);
            let comparisons = new.len().saturating_mul(old.len());
            if surplus > 0 && comparisons <= MAX_COMPARISONS.min(budget) {
                budget -= comparisons;
                new.sort_by_cached_key(|hit| old.iter().map(|old| self.likeness(hit, old)).max());
            }
            excused.extend(new[surplus..].iter().map(|hit| hit.lines.start));
        }
        self.new.retain(|hit| !excused.contains(&hit.lines.start));
        self.new
    }

    /// The share of their pairs of bytes that two lines have in common, in percent.
    fn likeness(&self, new: &Hit, old: &Hit) -> usize {
        let [new, old] = [compared(self.new_side, new), compared(self.old_side, old)]
            .map(|line| line.as_bytes().windows(2).collect::<HashSet<_>>());
        200 * new.intersection(&old).count() / (new.len() + old.len()).max(1)
    }
}

fn compared<'a>(side: &Side<'a>, hit: &Hit) -> &'a str {
    let line = side.line(hit.lines.start).trim_start();
    &line[..line.floor_char_boundary(MAX_COMPARED_CHARS)]
}

/// Text without what formatters change.
fn squeeze(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, ',' | ';' | '{' | '}' | '"' | '\'' | '`'))
        .collect()
}
