//! Text as people save it, and text made safe to show.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

/// Decodes a file: UTF-8, or UTF-16 with a byte order mark. `None` for a binary file.
///
/// Bytes that are not UTF-8 become U+FFFD, so a Latin-1 comment does not hide the code around it.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    (!text.contains('\0')).then(|| text.into_owned())
}

/// Drops a byte order mark, and turns CRLF and CR into LF.
pub fn normalize(text: String) -> String {
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    };
    match text.strip_prefix('\u{feff}') {
        Some(rest) => rest.to_owned(),
        None => text,
    }
}

/// How the lines of `text` end, for a line that is added to it.
pub fn line_end(text: &str) -> &'static str {
    ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|end| text.contains(end))
        .unwrap_or("\n")
}

/// Which of git's conflict markers `line` is: `<`, `|`, `=` or `>`.
pub fn conflict_marker(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(|c| "<|=>".contains(*c))?;
    let label = line.trim_start_matches(mark);
    (line.len() - label.len() >= 7 && label.chars().next().is_none_or(char::is_whitespace))
        .then_some(mark)
}

/// `text` as one word of a shell line.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(text).unwrap_or_default()
}

/// The SHA-256 of `bytes`, in hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    let digits = Sha256::digest(bytes)
        .into_iter()
        .flat_map(|byte| [byte >> 4, byte & 15]);
    digits
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

/// A short hash, for names and for telling whether something changed.
pub fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    let mut hex = sha256(bytes);
    hex.truncate(16);
    hex
}

/// One line of text that a terminal will show and not obey: control and bidirectional characters are spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(obeyed) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if obeyed(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// At most `limit` characters, the last of them an ellipsis if any were cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    let mut starts = text
        .char_indices()
        .map(|(at, _)| at)
        .skip(limit.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(cut), Some(_)) => Cow::Owned(format!("{}…", &text[..cut])),
        _ => Cow::Borrowed(text),
    }
}

/// Text from a file or an agent, cut to one line that is safe to show.
pub fn one_line(text: &str, limit: usize) -> String {
    printable(&shorten(text.trim(), limit)).into_owned()
}

/// "1 rule", "2 rules".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// JSON as people write it: comments and trailing commas pass, a missing comma or quote does not.
pub fn jsonc_options() -> jsonc_parser::ParseOptions {
    jsonc_parser::ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        ..Default::default()
    }
}

/// Parses JSON that may have comments and trailing commas. The error names the line and column.
pub fn parse_jsonc(text: &str) -> Result<serde_json::Value, String> {
    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text).or_else(|_| {
        jsonc_parser::parse_to_serde_value(text, &jsonc_options())
            .map_err(|error| error.to_string())
    })
}

/// The name and value on one line of a `.env` file. `$NAME` is not expanded, so a file cannot read the environment.
pub fn env_line(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let (name, value) = line
        .strip_prefix("export ")
        .unwrap_or(line)
        .split_once('=')?;
    let (name, value) = (name.trim(), value.trim_start());
    let quoted = ['"', '\'']
        .iter()
        .find_map(|quote| value.strip_prefix(*quote)?.split_once(*quote));
    let bare = || {
        value
            .split(" #")
            .next()
            .filter(|it| !it.starts_with('#'))
            .unwrap_or_default()
            .trim_end()
    };
    (!name.starts_with('#')).then(|| (name, quoted.map_or_else(bare, |(inside, _)| inside)))
}

/// What follows each `/` of a path, the longest first.
pub fn path_tails(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[at + 1..])
}
