//! Whether a command does all of the job that a rule names, a part of it, or none.

use std::collections::BTreeSet;

use abide_core::shell::{Invocation, ShellLine, Word};

use crate::programs::{self, IDLE_FLAGS, Job, LAUNCHERS, Tests, VOLUME_FLAGS, listed};
use crate::shell::{CommandPattern, spellings};

/// The endings of files that hold tests.
const SOURCES: &[&str] = &[
    "cjs", "dart", "exs", "go", "js", "jsx", "mjs", "php", "py", "rb", "ts", "tsx",
];

/// A tool that is given no folder takes these in.
const DEFAULT_FOLDERS: &[&str] = &[".", "src/", "test/", "tests/"];

/// The indexes of the commands of `line` that `pattern` matches.
pub fn matching(line: &ShellLine, pattern: &str) -> impl Iterator<Item = usize> + use<> {
    let spelled = spellings(pattern).chain([pattern.to_owned()]);
    let spelled = spelled.filter(|it| CommandPattern::could_match(it, line));
    let patterns = spelled.filter_map(|it| CommandPattern::new(&it).ok());
    BTreeSet::from_iter(patterns.flat_map(|it| it.find(line))).into_iter()
}

/// The indexes of the commands of `line` that do what `pattern` asks for, however they spell it.
pub(super) fn doing(line: &ShellLine, pattern: &str) -> Vec<usize> {
    let tool = LAUNCHERS
        .iter()
        .find_map(|launcher| pattern.strip_prefix(launcher)?.strip_prefix(' '));
    let tool = tool
        .filter(|tool| !tool.starts_with('-') && !tool.contains('@'))
        .unwrap_or(pattern);
    let mut words: Vec<&str> = tool.split(' ').collect();
    let name = words[0].rsplit_once("bin/").map(|(_, name)| name);
    let name = name
        .filter(|name| *name != "test" && programs::knows_program(name))
        .unwrap_or(words[0]);
    let is_own_copy = |program: &&str| {
        !name.is_empty() && programs::find(program).is_some_and(|it| it.stands_for == name)
    };
    words[0] = line
        .commands
        .iter()
        .map(|command| command.program.as_str())
        .find(is_own_copy)
        .unwrap_or(name);
    // To a container, `-v` is a volume.
    words.retain(|word| !VOLUME_FLAGS.contains(word) || pattern.contains(':'));
    let folder =
        words.pop_if(|last| DEFAULT_FOLDERS.contains(last) || listed(tests_of(name).folder, last));
    let takes_it_in = |folder: &str, command: &Invocation| {
        let mut operands = command
            .args
            .iter()
            .map(|word| word.text.as_str())
            .filter(|word| !word.starts_with('-'));
        let bare = |path: &str| {
            path.trim_end_matches('/')
                .trim_start_matches("./")
                .to_owned()
        };
        operands.clone().all(|word| words.contains(&word))
            || operands.any(|word| bare(word) == bare(folder))
    };
    let found = matching(line, &words.join(" ")).filter(|index| {
        let command = &line.commands[*index];
        !is_idle(pattern, command) && folder.is_none_or(|folder| takes_it_in(folder, command))
    });
    found.collect()
}

pub(super) fn tests_of(program: &str) -> &'static Tests {
    programs::find(program).unwrap_or(&programs::UNKNOWN).tests
}

/// Whether a flag keeps `command` from doing its job. A script hands flags on, so those of every program count.
fn is_idle(pattern: &str, command: &Invocation) -> bool {
    let idles =
        |word: &Word| IDLE_FLAGS.contains(&word.text.as_str()) && !pattern.contains(&word.text);
    let excludes = |flag: &str| {
        listed(tests_of(&command.program).exclude_flags, flag) && !pattern.contains(flag)
    };
    let excludes_tests = |pair: &[Word]| pair[1].text == "test" && excludes(&pair[0].text);
    command.args.iter().any(idles)
        || (command.args.windows(2).any(excludes_tests) && Job::Test.is_done_by(pattern))
}

/// The word by which `command` picks some of the tests that `pattern` would run.
pub(super) fn pick<'a>(pattern: &str, command: &'a Invocation) -> Option<&'a str> {
    let tests = tests_of(&command.program);
    let words: Vec<&str> = command.args.iter().map(|word| word.text.as_str()).collect();
    let picks = |at: &usize| {
        let (word, before) = (words[*at], at.checked_sub(1).map_or("", |at| words[at]));
        let may_be_value =
            before.starts_with('-') && !listed("-- -q -v -vv -x -s -xvs -sv --run", before);
        match word.split('=').next().unwrap_or(word) {
            name if listed(pattern, name) || listed(pattern, word) => false,
            name if name.starts_with('-') => listed(tests.filter_flags, name),
            _ if may_be_value => false,
            _ => is_test_file(word) || listed(tests.filter_after, before),
        }
    };
    // A rule that names a test file leaves it to the agent to add others.
    let is_whole = Job::Test.is_done_by(pattern) && !pattern.split(' ').any(is_test_file);
    (0..words.len())
        .find(picks)
        .map(|at| words[at])
        .filter(|_| is_whole)
}

/// `tests/test_a.py::test_b`, `spec/a_spec.rb:12`.
fn is_test_file(word: &str) -> bool {
    let file = word.split(':').next().unwrap_or(word);
    let is_source = file
        .rsplit_once('.')
        .is_some_and(|(_, ending)| SOURCES.contains(&ending));
    is_source && !file.contains(['*', '=']) && abide_core::permissions::is_test(file)
}
