//! Shell lines: how they are read, and the checks on them.
//!
//! `lex` and `quoting` cut a line into tokens, and `syntax` has tree-sitter nest them. `flow` walks that tree and
//! `command` lists what each simple command starts. From there on, all that is known of a program is its row in
//! `programs`, by which `reading` tells its subcommand, flags and operands apart.

mod check;
mod command;
mod commit;
mod effects;
mod expand;
mod flow;
mod lex;
mod paths;
mod pattern;
mod programs;
mod quoting;
mod reading;
mod scripts;
mod syntax;
mod walker;
mod wrapped;

use abide_core::shell::{ShellLine, Span};
pub(crate) use check::{decide, validate};
pub use pattern::{CommandPattern, PatternError};

/// Limit (shell): The length of a line.
const MAX_LENGTH: usize = 16 << 20;
/// Limit (shell): Words, blanks, quoted parts and expansions in one line.
const MAX_PIECES: usize = 100_000;
/// Limit (shell): Commands in one line.
const MAX_COMMANDS: usize = 1000;
/// Limit (shell): Levels of brackets, substitutions, wrappers and shells.
const MAX_DEPTH: usize = 40;
/// Limit (shell): A line once its variables, heredocs and wrappers are filled in.
const MAX_EXPANDED: usize = 4 * MAX_LENGTH;

/// Reads a shell line. `wrappers` are the user's own programs that run the rest of their arguments.
///
/// ```
/// let line = abide_judge::parse_shell("cd web && sudo sh -c 'rm -rf dist'", &[]);
///
/// let programs: Vec<&str> = line.commands.iter().map(|command| command.program.as_str()).collect();
/// assert_eq!(programs, ["cd", "sudo", "sh", "rm"]);
/// assert_eq!(line.effects.files[0].path, "web/dist");
/// ```
pub fn parse_shell(line: &str, wrappers: &[String]) -> ShellLine {
    walker::Walker::read(line, wrappers)
}

/// Cuts a line into stretches to colour. They are in order and cover all of it.
pub fn shell_spans(line: &str) -> Vec<Span> {
    lex::Lexer::spans(line)
}

/// Whether `name` is a command-line program that the judge has data on.
pub fn knows_program(name: &str) -> bool {
    programs::find(name).is_some()
}

/// Whether `word` is in a list that is separated by spaces.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Whether `text` matches `pattern`, in which `*` is any text.
fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}

/// Whether `text` matches any wildcard pattern of a list that is separated by spaces.
fn fits_any(patterns: &str, text: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| wildcard(pattern, text))
}
