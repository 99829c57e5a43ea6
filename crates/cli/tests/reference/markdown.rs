//! Pieces of a page. Each block ends in a blank line.

pub fn heading(level: usize, text: &str) -> String {
    format!("{} {text}\n\n", "#".repeat(level))
}

pub fn paragraph(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("{text}\n\n")
    }
}

/// A table, or nothing if it has no rows.
pub fn table<const N: usize>(
    columns: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let cell = |text: String| {
        text.split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace('|', "\\|")
    };
    let body: String = rows
        .into_iter()
        .map(|row| format!("| {} |\n", row.map(cell).join(" | ")))
        .collect();
    if body.is_empty() {
        return body;
    }
    format!(
        "| {} |\n|{}\n{body}\n",
        columns.join(" | "),
        "---|".repeat(N)
    )
}

pub fn code(text: &str) -> String {
    if text.contains('`') {
        format!("`` {text} ``")
    } else {
        format!("`{text}`")
    }
}

pub fn codes<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    texts.into_iter().map(code).collect::<Vec<_>>().join(", ")
}
