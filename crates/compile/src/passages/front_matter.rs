//! The globs at the top of a Cursor, Claude Code or Copilot rules file.
//!
//! This is not read as YAML: Cursor writes `globs: *.ts,*.tsx`, which is no valid YAML.

const KEYS: &[&str] = &["globs", "paths", "applyTo"];

/// How many lines the front matter takes, with its fences.
pub(crate) fn line_count(text: &str) -> usize {
    let mut lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim_end);
    let opens = lines.next() == Some("---")
        && lines
            .clone()
            .next()
            .is_some_and(|it| it == "---" || is_entry(it));
    if opens {
        lines
            .position(|line| line == "---")
            .map_or(0, |inner| inner + 2)
    } else {
        0
    }
}

fn is_entry(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| {
        key.chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    })
}

/// The files to which the front matter confines the document; none if it speaks for all.
pub(crate) fn globs(text: &str) -> Vec<String> {
    let (mut globs, mut key) = (Vec::new(), "");
    for line in text
        .lines()
        .take(line_count(text).saturating_sub(1))
        .skip(1)
    {
        let mut value = line.trim().trim_start_matches("- ");
        if let Some((name, rest)) = line.split_once(':').filter(|_| is_entry(line)) {
            (key, value) = (name, rest.trim());
        }
        if key == "alwaysApply" && value == "true" {
            return Vec::new();
        }
        if KEYS.contains(&key) && !value.starts_with('#') {
            globs.extend(list(value.split(" #").next().unwrap_or(value)));
        }
    }
    if globs
        .iter()
        .any(|glob| matches!(glob.as_str(), "*" | "**" | "**/*"))
    {
        Vec::new()
    } else {
        globs
    }
}

/// Splits at the commas outside braces.
fn list(value: &str) -> impl Iterator<Item = String> {
    let mut depth = 0;
    let items = value
        .trim_start_matches('[')
        .trim_end_matches(']')
        .split(move |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        });
    items
        .map(|item| item.trim_matches([' ', '"', '\'']))
        .filter(|item| !matches!(*item, "" | "null"))
        .map(String::from)
}
