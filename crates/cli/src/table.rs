//! Figures in columns.

use abide_core::text::printable;
use abide_tools::Miss;
pub use abide_tools::dollars;

use crate::output::{BOLD, DIM};

/// A heading that starts with `>` has its column set flush right.
pub fn print<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
    if let [titles, rows @ ..] = &lines(headings, rows)[..] {
        say!("{BOLD}{titles}{BOLD:#}");
        rows.iter().for_each(|row| say!("{row}"));
    }
}

/// The lines that [`print`] prints: none if there are no rows.
pub fn lines<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<String> {
    let titles = headings.map(|heading| heading.trim_start_matches('>').to_owned());
    let rows: Vec<[String; N]> = rows
        .into_iter()
        .map(|row| row.map(|cell| printable(&cell).into_owned()))
        .collect();
    let width = |at: usize| {
        rows.iter()
            .chain([&titles])
            .map(|row| row[at].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cell = |at: usize| match (&row[at], widths[at].min(200)) {
            (text, width) if headings[at].starts_with('>') => format!("{text:>width$}"),
            (text, width) => format!("{text:<width$}"),
        };
        (0..N)
            .map(cell)
            .collect::<Vec<_>>()
            .join("  ")
            .trim_end()
            .to_owned()
    };
    let titles = (!rows.is_empty()).then_some(&titles);
    titles.into_iter().chain(&rows).map(line).collect()
}

/// One line for each reason.
pub fn misses(misses: &[Miss]) {
    misses.iter().for_each(|it| {
        say!(
            "{DIM}Not checked ({}): {}{DIM:#}",
            it.count,
            printable(&it.reason)
        )
    });
}
