//! The one screen with which `report` and `audit` open.

use abide_core::text::printable;
use abide_tools::Step;
use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::output::{BOLD, DIM, GOOD};
use crate::table;

/// A terminal of 24 lines also has the prompt to show.
const LINES: usize = 23;
pub const COLUMNS: usize = 100;

#[derive(Default)]
pub struct Screen(Vec<String>);

impl Screen {
    /// What is too long is cut.
    pub fn line(&mut self, style: Style, text: impl AsRef<str>) {
        let text = fit(text.as_ref(), COLUMNS);
        self.0.push(format!("{style}{text}{style:#}"));
    }

    /// Starts a part.
    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.0.push(String::new());
        self.line(BOLD, text);
    }

    pub fn table<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        for (at, line) in table::lines(headings, rows).iter().enumerate() {
            let style = if at == 0 { DIM } else { Style::new() };
            self.line(style, format!("  {line}"));
        }
    }

    /// Each command has a line to itself, so that it can be copied into any shell.
    pub fn steps(&mut self, steps: &[Step]) {
        self.heading("Next");
        for Step { why, command } in steps {
            self.line(Style::new(), format!("  {why}"));
            self.line(GOOD, format!("      {command}"));
        }
    }

    pub fn lines_left(&self) -> usize {
        LINES.saturating_sub(self.0.len())
    }

    pub fn print(&self) {
        say!("{}", self.0.join("\n"));
    }
}

/// `text`, safe to print, in at most so many columns.
pub fn fit(text: &str, columns: usize) -> String {
    let text = printable(text).replace('\t', " ");
    if text.width() <= columns {
        return text;
    }
    let mut used = 0;
    let start = text.graphemes(true).take_while(|it| {
        used += it.width();
        used < columns
    });
    start.chain(["…"]).collect()
}

/// The same for a path, whose end tells the most.
pub fn fit_path(path: &str, columns: usize) -> String {
    let reversed = |text: &str| text.graphemes(true).rev().collect::<String>();
    reversed(&fit(&reversed(&printable(path)), columns))
}
