//! One call of a task runner, which each kind of manifest turns into the shell lines that it runs.

use abide_core::shell::Word;
use abide_core::text::shell_word;

pub(super) struct Call<'a> {
    /// The manifest's text.
    pub text: &'a str,
    /// The command that starts another script of that manifest, once its name is added.
    pub again: String,
    /// The operands after the runner's own words.
    pub operands: &'a [&'a Word],
    /// All the words after the first of those.
    pub passed: &'a [Word],
}

impl Call<'_> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.operands.iter().map(|word| word.text.as_str())
    }

    /// The line that runs the script `name`.
    pub fn other(&self, name: &str) -> String {
        format!("{} {}", self.again, shell_word(name))
    }

    /// What a script is handed, as it would be written after its line.
    pub fn arguments(&self) -> String {
        let separator = self.passed.iter().position(|word| word.text == "--");
        let passed = self
            .passed
            .iter()
            .enumerate()
            .filter(|(at, _)| Some(*at) != separator);
        passed
            .map(|(_, word)| {
                format!(
                    " {}",
                    if word.dynamic {
                        UNKNOWN.into()
                    } else {
                        shell_word(&word.text)
                    }
                )
            })
            .collect()
    }
}

/// Stands for a value that only the runner can tell.
pub(super) const UNKNOWN: &str = "${value}";

/// A line whose failure does not fail the script.
pub(super) fn ignoring_failure(line: &str) -> String {
    format!("(\n{line}\n) || true")
}

/// A recipe's line without the marks before it; none for a comment.
pub(super) fn recipe_line(line: &str) -> Option<String> {
    let bare = line.trim_start_matches(['@', '-', '+', ' ', '\t']);
    let may_fail = line[..line.len() - bare.len()].contains('-');
    (!bare.is_empty() && !bare.starts_with('#')).then(|| {
        if may_fail {
            ignoring_failure(bare)
        } else {
            bare.to_owned()
        }
    })
}

/// Replaces each `{{ NAME }}` by its `value`.
pub(super) fn fill(mut text: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut filled = String::new();
    while let Some((before, (name, after))) = text
        .split_once("{{")
        .and_then(|(a, b)| Some((a, b.split_once("}}")?)))
    {
        filled.extend([before, value(name.trim()).as_deref().unwrap_or(UNKNOWN)]);
        text = after;
    }
    filled + text
}

/// A text without the quotes around it.
pub(super) fn unquoted(text: &str) -> Option<&str> {
    let inside = |quote: char| {
        text.strip_prefix(quote)?
            .strip_suffix(quote)
            .filter(|it| !it.contains(quote))
    };
    inside('"').or_else(|| inside('\''))
}
