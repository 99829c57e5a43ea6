//! The first words of a command that runs unasked.

use crate::shell::{Invocation, Word};

/// A suggested prefix has a program and at most this many of its plain words: `npm run build`.
const MAX_SUBCOMMANDS: usize = 2;

/// A longer command will not come again as it is.
const MAX_SUGGESTED_CHARS: usize = 100;

/// Variables that change how a program reports, never which code it runs.
const HARMLESS_VARIABLES: &[&str] = &[
    "CARGO_INCREMENTAL",
    "CARGO_TERM_COLOR",
    "CGO_ENABLED",
    "CI",
    "COLUMNS",
    "DEBUG",
    "FORCE_COLOR",
    "GOARCH",
    "GOOS",
    "LANG",
    "LC_ALL",
    "LOG_LEVEL",
    "NODE_ENV",
    "NO_COLOR",
    "PORT",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONHASHSEED",
    "PYTHONUNBUFFERED",
    "RUST_BACKTRACE",
    "RUST_LOG",
    "TERM",
    "TZ",
    "VERBOSE",
];

/// Whole words that one command starts with, and the variables that may be set for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prefix {
    assignments: Vec<String>,
    words: Vec<String>,
}

impl Prefix {
    /// Reads a prefix as a shell would. `None` if it is empty or more than one command.
    pub fn parse(text: &str) -> Option<Self> {
        // A no-break space comes with text that is copied from a web page.
        let mut words = shlex::split(&text.replace('\u{a0}', " "))?;
        let assignments: Vec<String> = words
            .drain(..words.iter().take_while(|it| is_assignment(it)).count())
            .collect();
        let chains = text.trim().contains(|c: char| c.is_control() && c != '\t')
            || words
                .iter()
                .any(|word| ["&&", "||", "|", "&", ";", ">", ">>"].contains(&word.as_str()));
        (!words.is_empty() && !chains).then_some(Self { assignments, words })
    }

    /// The prefix to offer for `command`: its program and subcommands, or all of it if an option comes first.
    pub fn suggested(command: &Invocation) -> Option<Self> {
        let plain = command
            .args
            .iter()
            .take_while(|word| !word.text.starts_with('-'))
            .take(MAX_SUBCOMMANDS)
            .count();
        let args = if plain == 0 {
            &command.args[..]
        } else {
            &command.args[..plain]
        };
        let words: Vec<&Word> = std::iter::once(&command.path).chain(args).collect();
        let set = command
            .assignments
            .iter()
            .filter(|(name, _)| !HARMLESS_VARIABLES.contains(&name.as_str()));
        let prefix = Self {
            assignments: set
                .map(|(name, value)| format!("{name}={}", value.text))
                .collect(),
            words: words.iter().map(|word| word.text.clone()).collect(),
        };
        let text = prefix.to_string();
        let reusable = text.len() <= MAX_SUGGESTED_CHARS && command.stdin.is_none();
        (reusable && Self::parse(&text).is_some_and(|saved| saved.covers(command)))
            .then_some(prefix)
    }

    /// Whether `command` starts with these words.
    pub fn covers(&self, command: &Invocation) -> bool {
        let mut actual = std::iter::once(&command.path).chain(&command.args);
        let expected = |(name, value): &(String, Word)| {
            HARMLESS_VARIABLES.contains(&name.as_str())
                || (!value.dynamic && self.assignments.contains(&format!("{name}={}", value.text)))
        };
        // `npm` is also `npm.cmd`, and `Get-Content` also `gc`. In a folder, it is another program.
        let is_program =
            |word: &String| *word == command.program && !command.path.text.contains('/');
        self.words.iter().enumerate().all(|(at, word)| {
            let is_same = |it: &Word| it.text == *word || (at == 0 && is_program(word));
            actual.next().is_some_and(|it| !it.dynamic && is_same(it))
        }) && command.assignments.iter().all(expected)
    }
}

/// As it is written in `allow_commands`.
impl std::fmt::Display for Prefix {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quoted = |word: &String| {
            let plain = !word.is_empty()
                && word
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_=+./:@,%".contains(c));
            if plain {
                word.clone()
            } else {
                crate::text::shell_word(word).into_owned()
            }
        };
        out.write_str(
            &self
                .assignments
                .iter()
                .chain(&self.words)
                .map(quoted)
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}

fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}
