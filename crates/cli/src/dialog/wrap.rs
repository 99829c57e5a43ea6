//! Text made safe to show, and broken into rows so that none of it is cut off.

use abide_core::text::printable;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// One line of text, before the width is known.
#[derive(Default)]
pub struct Text {
    /// What stands before the first row, and before each further one.
    gutter: [Span<'static>; 2],
    spans: Vec<Span<'static>>,
    /// It breaks between words. Code breaks at the edge, so that no space is lost from sight.
    prose: bool,
}

impl Text {
    pub fn code(text: &str, style: Style) -> Self {
        Self::default().and(text, style)
    }

    pub fn prose(text: &str, style: Style) -> Self {
        Self {
            prose: true,
            ..Self::code(text, style)
        }
    }

    pub fn behind(self, first: Span<'static>, further: Span<'static>) -> Self {
        Self {
            gutter: [first, further],
            ..self
        }
    }

    /// Adds `text`. What a terminal would obey or hide is spelled out, in a style of its own.
    pub fn and(mut self, text: &str, style: Style) -> Self {
        let hidden = |c: char| {
            matches!(
                c,
                '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}'
            )
        };
        let odd = |c: char| {
            !(' '..='~').contains(&c) && (hidden(c) || *printable(&c.to_string()) != c.to_string())
        };
        for piece in text.replace('\t', "    ").split_inclusive(odd) {
            let plain = piece.trim_end_matches(odd);
            self.spans.push(Span::styled(plain.to_owned(), style));
            let spelled = piece[plain.len()..].escape_default().to_string();
            self.spans
                .extend((!spelled.is_empty()).then(|| spelled.magenta().reversed()));
        }
        self
    }

    pub fn rows(&self, width: usize) -> Vec<Line<'static>> {
        // On a very narrow screen the text matters more than its numbers.
        let has_gutter = self.gutter[0].width() * 2 < width;
        let room = width
            - if has_gutter {
                self.gutter[0].width()
            } else {
                0
            };
        let cells: Vec<(&str, Style)> = self
            .spans
            .iter()
            .flat_map(|span| span.content.graphemes(true).map(|it| (it, span.style)))
            .collect();
        let (mut rows, mut rest) = (Vec::new(), &cells[..]);
        while !rest.is_empty() || rows.is_empty() {
            let (row, next) = rest.split_at(self.fitting(rest, room));
            let gutter = has_gutter.then(|| self.gutter[usize::from(!rows.is_empty())].clone());
            let runs = row.chunk_by(|a, b| a.1 == b.1);
            let spans = runs.map(|run| {
                Span::styled(run.iter().map(|cell| cell.0).collect::<String>(), run[0].1)
            });
            rows.push(gutter.into_iter().chain(spans).collect());
            rest = next;
        }
        rows
    }

    /// How many of `cells` go on a row: at least one.
    fn fitting(&self, cells: &[(&str, Style)], room: usize) -> usize {
        let mut used = 0;
        let overflows = |(cell, _): &(&str, Style)| {
            used += cell.width();
            used > room
        };
        let Some(most) = cells.iter().position(overflows) else {
            return cells.len();
        };
        let space = cells[..=most]
            .iter()
            .rposition(|(cell, _)| self.prose && *cell == " ");
        space.map_or(most.max(1), |space| space + 1)
    }
}
