//! Shell commands in prose. What is known of each program is in `abide_judge::programs`.

use abide_judge::knows_program;
use abide_judge::programs::{self, Naming};

use super::code::{first_word, is_spelled};
use crate::readers::offline::tables::{CHECKS, DECLARERS, ENDLESS, EVASIONS, SCRIPT_NAMES, TASKS};

pub(crate) fn is_program(name: &str) -> bool {
    programs::naming(name).is_some()
}

/// Whether `name` is a program even with nothing else to show it.
pub(crate) fn is_bare_program(name: &str) -> bool {
    programs::naming(name) == Some(Naming::Unmistakable)
}

/// Whether `name` is a program and also an English word.
pub(crate) fn is_english(name: &str) -> bool {
    programs::naming(name) == Some(Naming::English)
}

/// Whether `code` reads as a shell command with nothing else to show it.
pub(crate) fn is_command(code: &str) -> bool {
    let mut words = code
        .trim_start_matches("$ ")
        .split_whitespace()
        .skip_while(|word| is_assignment(word));
    let (Some(program), next) = (words.next(), words.next()) else {
        return false;
    };
    let in_scripts = program.starts_with("script/") || program.starts_with("scripts/");
    let is_task = in_scripts && program.contains('-') && !program.contains(['.', '*']);
    let is_script = is_task || program.starts_with("./") || program.starts_with("bin/");
    match next {
        _ if program.contains('(') || code.contains(" = ") => false,
        Some(_) if is_script || program.ends_with(".sh") => true,
        Some(next) if next.starts_with("--") && !program.starts_with(['-', '/', '#']) => true,
        Some(next) => {
            (is_program(program) || knows_program(program))
                && !next.starts_with('{')
                && !next.contains('(')
        }
        None => is_script && !program.ends_with('/') || is_bare_program(program),
    }
}

pub(crate) fn is_assignment(word: &str) -> bool {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

/// Whether `code` tests, lints, builds or generates, with no flag that makes it do less.
pub(crate) fn is_check(code: &str) -> bool {
    let evades = |word: &str| {
        EVASIONS
            .iter()
            .any(|it| abide_core::language::fits(it, &word.to_lowercase()))
    };
    let names_check = code.split([' ', ':']).any(|word| CHECKS.has(word));
    names_check && !code.starts_with(['-', '@', '#', '/']) && !code.split(' ').any(evades)
}

/// Whether `code` can be run as a task, be its program known or not: `lein test`, `vendor/bin/phpunit`.
pub(crate) fn is_task(code: &str) -> bool {
    let mut words = code.split_whitespace();
    let (program, task) = (
        words.next().unwrap_or_default(),
        words.next().unwrap_or_default(),
    );
    let is_name = is_spelled(program, "-_./") && !program.contains(char::is_uppercase);
    let is_tool = program
        .rsplit_once("bin/")
        .is_some_and(|(_, name)| knows_program(name));
    let after_setting = code
        .split_once("\" ")
        .filter(|(setting, _)| is_assignment(setting));
    is_command(code)
        || is_name && (is_tool || TASKS.has(task) && !DECLARERS.has(program))
        || after_setting.is_some_and(|(_, rest)| is_task(rest))
}

/// Whether `code` has the shape of a command: `dune runtest`, `tflint`. Any other lone word may name an agent.
pub(crate) fn can_be_command(code: &str) -> bool {
    let (program, rest) = code.split_once(' ').unwrap_or((code, ""));
    let is_name = program.starts_with(char::is_lowercase) && is_spelled(program, "-");
    let is_linter = program.ends_with("lint") && !program.contains('-');
    let is_plain = !program.contains(char::is_uppercase) && !rest.contains(['(', '{', '=']);
    is_name && is_plain && !TASKS.has(program) && (is_linter || !rest.is_empty())
}

/// Whether `code` can be a script, where the sentence says that it is run.
pub(crate) fn can_be_script(code: &str) -> bool {
    let program = first_word(code);
    let Some((_, name)) = program.rsplit_once('/') else {
        return false;
    };
    let is_task = SCRIPT_NAMES.iter().any(|it| name.starts_with(it))
        || name == "test" && program.starts_with("script");
    is_task && !program.starts_with('/') && !program.contains('*') && !program.ends_with(".md")
}

/// The pattern for a banned command: without what only stands for its arguments, and without its comment.
pub(crate) fn banned(line: &str) -> Option<String> {
    let line = line.trim_start_matches("$ ").split(" #").next()?;
    let is_placeholder = |it: &&str| {
        it.starts_with(['<', '[', '…']) && it.len() > 1 || it.trim_matches('"') == "..."
    };
    let words: Vec<&str> = line
        .split_whitespace()
        .filter(|word| !is_placeholder(word))
        .collect();
    let is_simple = !words
        .iter()
        .any(|word| word.contains(['&', ';', '>', '<', '$', '(', '\\']) || *word == "||");
    let is_quoted_well = ['"', '\'']
        .iter()
        .all(|quote| line.matches(*quote).count().is_multiple_of(2));
    let is_whole = !words.first()?.starts_with(['-', '|']) && words.last() != Some(&"|");
    (is_simple && is_quoted_well && is_whole).then(|| words.join(" "))
}

/// The patterns that a line asks for: each command of a chain, up to its first placeholder or pipe. Where the sentence
/// says that it `is_run`, its program need not be known.
pub(crate) fn required(code: &str, is_run: bool) -> Vec<String> {
    let pattern = |command: &str| {
        let all: Vec<&str> = command
            .trim()
            .trim_start_matches("$ ")
            .split_whitespace()
            .collect();
        let signs = ['<', '>', '[', '{', '$', '|', '…', '\\', '*'];
        let is_open =
            |word: &&str| word.contains(signs) || *word == "..." || word.contains("path/to");
        let mut words = &all[..all.iter().position(is_open).unwrap_or(all.len())];
        if words.len() < all.len() && words.last()?.starts_with('-') {
            words = &words[..words.len() - 1];
        }
        let text = words.join(" ");
        let is_known = is_task(&text) || knows_program(words.first()?) || text.ends_with(".sh");
        let is_runnable = is_known || can_be_script(&text) || is_run && can_be_command(&text);
        (is_runnable && !words.iter().any(|word| ENDLESS.has(word))).then_some(text)
    };
    let commands = code
        .split("&&")
        .flat_map(|part| part.split(';'))
        .filter(|it| !it.trim_start().starts_with("cd "));
    commands
        .map(pattern)
        .collect::<Option<_>>()
        .filter(|_| !code.contains("||"))
        .unwrap_or_default()
}
