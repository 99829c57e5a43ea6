//! Finds a rule's words in its source, whatever the emphasis, links and line breaks.

use super::markdown::passages;

/// Stands in a rule's text where words of the source are left out, as between a lead-in and one of its items.
pub(crate) const GAP: char = '…';

/// The line on which `quote` starts in `source_text`.
///
/// Only letters and digits are compared. A quote may be pieced together with `…`; every piece must be found.
pub fn find_quote(source_text: &str, quote: &str) -> Option<usize> {
    match source_text.find(quote).filter(|_| !quote.trim().is_empty()) {
        Some(at) => Some(source_text[..at].matches('\n').count() + 1),
        None => Letters::of_source(source_text)
            .find(quote)
            .or_else(|| Letters::of_prose(source_text).find(quote)),
    }
}

/// The letters and digits of `text`, in lower case.
pub fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// A text's letters, and where in them each line starts.
#[derive(Default)]
struct Letters {
    letters: String,
    lines: Vec<(usize, usize)>,
}

impl Letters {
    fn of_source(text: &str) -> Self {
        Self::default().with(text, 1)
    }

    /// Without link targets and list numbers.
    fn of_prose(text: &str) -> Self {
        passages(text).iter().fold(Self::default(), |all, passage| {
            all.with(&passage.text, passage.line)
        })
    }

    fn with(mut self, text: &str, first_line: usize) -> Self {
        for (number, line) in (first_line..).zip(text.lines()) {
            self.lines.push((self.letters.len(), number));
            self.letters += &letters(line);
        }
        self
    }

    fn find(&self, quote: &str) -> Option<usize> {
        let pieces = quote
            .split(GAP)
            .map(letters)
            .filter(|piece| !piece.is_empty());
        let starts: Vec<usize> = pieces
            .map(|piece| self.letters.find(&piece))
            .collect::<Option<_>>()?;
        let first = starts.first()?;
        Some(self.lines[self.lines.partition_point(|(start, _)| start <= first) - 1].1)
    }
}
