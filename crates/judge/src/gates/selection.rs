//! Whether a command does all of the job that a rule names, a part of it, or none.

use abide_core::shell::{Invocation, ShellLine, Word};

use super::matching;
use crate::shell::listed;

/// With one of these a command does not do its job.
const REHEARSALS: &[&str] = &[
    "--co",
    "--collect-only",
    "--dry-run",
    "--help",
    "--list",
    "--list-tests",
    "--listTests",
    "--no-run",
    "--version",
    "-DskipTests",
    "-DskipTests=true",
    "-Dmaven.test.skip=true",
    "-list",
];

const TEST_WORDS: &[&str] = &["test", "spec", "jest", "mocha", "tox", "nox", "e2e", "phpunit"];

/// Programs, and the flags by which they pick single tests. A folder or a package is no pick: it may hold them all.
const SELECTORS: &[(&str, &str)] = &[
    ("pytest py.test python python3 tox", "-k --lf --last-failed"),
    ("npm pnpm yarn bun jest vitest mocha playwright", "-t -g --grep --testNamePattern --test-name-pattern"),
    ("cargo", "--test --doc"),
    ("go", "-run"),
    ("mvn mvnw", "-Dtest"),
    ("gradle gradlew", "--tests"),
    ("dotnet phpunit swift deno", "--filter"),
    ("rspec", "-e --example --only-failures"),
    ("ctest", "-R"),
];

/// The endings of files that hold tests.
const SOURCES: &[&str] = &["cjs", "dart", "exs", "go", "js", "jsx", "mjs", "php", "py", "rb", "ts", "tsx"];

/// These start a tool and add nothing to it.
const LAUNCHERS: &[&str] = &["npx ", "bunx ", "python -m ", "python3 -m "];

/// These change only how much is printed.
const VOLUMES: &[&str] = &["-q", "-v", "-vv", "--quiet", "--silent", "--verbose"];

/// A tool that is given no folder takes these in.
const DEFAULT_FOLDERS: &[&str] = &[".", "src/", "test/", "tests/"];

/// The indexes of the commands of `line` that do what `pattern` asks for, however they spell it.
pub(super) fn doing(line: &ShellLine, pattern: &str) -> Vec<usize> {
    let tool = LAUNCHERS.iter().find_map(|launcher| pattern.strip_prefix(launcher));
    let tool = tool.filter(|tool| !tool.starts_with('-') && !tool.contains('@')).unwrap_or(pattern);
    let mut words: Vec<&str> = tool.split(' ').collect();
    let name = words[0].rsplit_once("bin/").map(|(_, name)| name);
    let name = name.filter(|name| *name != "test" && crate::knows_program(name)).unwrap_or(words[0]);
    let is_own_copy = |program: &&str| matches!((name, *program), ("mvn", "mvnw") | ("gradle", "gradlew"));
    words[0] = line.commands.iter().map(|command| command.program.as_str()).find(is_own_copy).unwrap_or(name);
    // To a container, `-v` is a volume.
    words.retain(|word| !VOLUMES.contains(word) || pattern.contains(':'));
    let folder = words.pop_if(|last| DEFAULT_FOLDERS.contains(last) || (*last == "tests" && name == "pytest"));
    let takes_it_in = |folder: &str, command: &Invocation| {
        let mut operands = command.args.iter().map(|word| word.text.as_str()).filter(|word| !word.starts_with('-'));
        let bare = |path: &str| path.trim_end_matches('/').trim_start_matches("./").to_owned();
        operands.clone().all(|word| words.contains(&word)) || operands.any(|word| bare(word) == bare(folder))
    };
    let found = matching(line, &words.join(" ")).filter(|index| {
        let command = &line.commands[*index];
        !rehearses(pattern, command) && folder.is_none_or(|folder| takes_it_in(folder, command))
    });
    found.collect()
}

pub(super) fn runs_tests(pattern: &str) -> bool {
    TEST_WORDS.iter().any(|word| pattern.contains(word))
}

fn rehearses(pattern: &str, command: &Invocation) -> bool {
    let excludes_tests = |pair: &[Word]| pair[0].text == "-x" && pair[1].text == "test";
    command.args.iter().any(|word| REHEARSALS.contains(&word.text.as_str()) && !pattern.contains(&word.text))
        || (command.program.starts_with("gradle")
            && runs_tests(pattern)
            && !pattern.contains("-x")
            && command.args.windows(2).any(excludes_tests))
}

/// The word by which `command` picks some of the tests that `pattern` would run.
pub(super) fn pick<'a>(pattern: &str, command: &'a Invocation) -> Option<&'a str> {
    let flags =
        SELECTORS.iter().find(|(programs, _)| listed(programs, &command.program)).map_or("", |(_, flags)| flags);
    let words: Vec<&str> = command.args.iter().map(|word| word.text.as_str()).collect();
    let picks = |at: &usize| {
        let (word, before) = (words[*at], at.checked_sub(1).map_or("", |at| words[at]));
        let may_be_value = before.starts_with('-') && !listed("-- -q -v -vv -x -s -xvs -sv --run", before);
        match word.split('=').next().unwrap_or(word) {
            name if listed(pattern, name) || listed(pattern, word) => false,
            name if name.starts_with('-') => listed(flags, name),
            _ if may_be_value => false,
            _ => is_test_file(word) || (command.program == "cargo" && listed("test t --", before)),
        }
    };
    // A rule that names a test file leaves it to the agent to add others.
    let is_whole = runs_tests(pattern) && !pattern.split(' ').any(is_test_file);
    (0..words.len()).find(picks).map(|at| words[at]).filter(|_| is_whole)
}

/// `tests/test_a.py::test_b`, `spec/a_spec.rb:12`.
fn is_test_file(word: &str) -> bool {
    let file = word.split(':').next().unwrap_or(word);
    let is_source = file.rsplit_once('.').is_some_and(|(_, ending)| SOURCES.contains(&ending));
    is_source && !file.contains(['*', '=']) && abide_core::permissions::is_test(file)
}
