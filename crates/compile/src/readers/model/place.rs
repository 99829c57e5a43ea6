//! Lines of an instruction file, as an answer names them: `AGENTS.md:12,40-41`.

use std::ops::RangeInclusive;

use crate::passages::Outline;

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub document: usize,
    /// Never empty, and each within the file.
    pub ranges: Vec<RangeInclusive<usize>>,
}

impl Place {
    /// An edition after `#` is not looked at.
    pub fn parse(written: &str, outlines: &[Outline]) -> Result<Self, String> {
        let shape = || "it is no place such as `AGENTS.md:12` or `AGENTS.md:12-14`".to_owned();
        let written = split_edition(written).0.trim_start_matches("./");
        let names = |it: &Outline| {
            written
                .strip_prefix(it.path())
                .is_some_and(|rest| rest.starts_with(':'))
        };
        let Some(document) = outlines.iter().position(names) else {
            return Err(if written.contains(':') {
                "there is no such instruction file".into()
            } else {
                shape()
            });
        };
        let (path, count) = (outlines[document].path(), outlines[document].line_count());
        let range = |text: &str| {
            let text = text.trim();
            let text = text
                .strip_prefix(path)
                .and_then(|rest| rest.strip_prefix(':'))
                .unwrap_or(text);
            let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
            let [first, last] = [first, last].map(|number| number.trim().parse::<usize>().ok());
            match first.zip(last).ok_or_else(shape)? {
                (first, last) if first > last => Err(shape()),
                (first, _) if first == 0 || first > count => {
                    Err(format!("{path} has only lines 1 to {count}"))
                }
                (first, last) => Ok(first..=last.min(count)),
            }
        };
        Ok(Self {
            document,
            ranges: written.split(',').map(range).collect::<Result<_, _>>()?,
        })
    }

    pub fn has(&self, line: usize) -> bool {
        self.ranges.iter().any(|range| range.contains(&line))
    }

    /// The passages that it touches, in the order in which it names them.
    pub fn passages(&self, outline: &Outline) -> Vec<usize> {
        let mut seen = std::collections::HashSet::new();
        self.ranges
            .iter()
            .flat_map(|range| outline.within(range))
            .filter(|at| seen.insert(*at))
            .collect()
    }
}

/// A place, and the edition of its file that a request showed: `AGENTS.md:1-40#9c1e`.
pub(super) fn split_edition(written: &str) -> (&str, Option<&str>) {
    match written
        .trim()
        .rsplit_once('#')
        .filter(|(_, edition)| !edition.contains(':'))
    {
        Some((place, edition)) => (place, Some(edition)),
        None => (written.trim(), None),
    }
}

/// Names `passages`, joining those that follow each other.
pub(crate) fn name(outline: &Outline, passages: &[usize]) -> String {
    let range = |run: &[usize]| {
        let (first, last) = (
            outline.passages[run[0]].lines.start(),
            outline.passages[run[run.len() - 1]].lines.end(),
        );
        if first == last {
            first.to_string()
        } else {
            format!("{first}-{last}")
        }
    };
    let ranges: Vec<String> = passages.chunk_by(|a, b| a + 1 == *b).map(range).collect();
    format!("{}:{}", outline.path(), ranges.join(","))
}
