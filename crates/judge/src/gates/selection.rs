//! Whether a command does all of the job that a rule names, a part of it, or none.

use abide_core::shell::Invocation;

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

pub(super) fn runs_tests(pattern: &str) -> bool {
    TEST_WORDS.iter().any(|word| pattern.contains(word))
}

pub(super) fn rehearses(pattern: &str, command: &Invocation) -> bool {
    command.args.iter().any(|word| REHEARSALS.contains(&word.text.as_str()) && !pattern.contains(&word.text))
}

/// The word by which `command` picks some of the tests that `pattern` would run.
pub(super) fn pick<'a>(pattern: &str, command: &'a Invocation) -> Option<&'a str> {
    let has = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let flags = SELECTORS.iter().find(|(programs, _)| has(programs, &command.program)).map_or("", |(_, flags)| flags);
    let words: Vec<&str> = command.args.iter().map(|word| word.text.as_str()).collect();
    let picks = |at: &usize| {
        let (word, before) = (words[*at], at.checked_sub(1).map_or("", |at| words[at]));
        let may_be_value = before.starts_with('-') && !has("-- -q -v -vv -x -s -xvs -sv --run", before);
        match word.split('=').next().unwrap_or(word) {
            name if has(pattern, name) || has(pattern, word) => false,
            name if name.starts_with('-') => has(flags, name),
            _ if may_be_value => false,
            _ => is_test_file(word) || (command.program == "cargo" && has("test t --", before)),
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
