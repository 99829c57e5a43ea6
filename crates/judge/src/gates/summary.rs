//! What test runners, compilers and linters say of their own result.

use std::borrow::Cow;

use regex::{Regex, RegexBuilder};

/// Any of these means that something failed.
const FAILURES: &[&str] = &[
    r"\b[1-9]\d* (tests? |checks? |suites? )?(failed|failing|fail\b|failures?\b|errors?\b|offenses? detected)",
    r"\b(fail(ed|ures?)?|errors?)[:=] *[1-9]",
    r"(^#|^\S{1,3}|[,|]) fail(ed)? [1-9]|^\[ +FAILED|\bsome tests failed|\btest failed \*|result: fail|exited \([1-9]",
    r"^[ \t]*(?-i:(--- )?FAIL(ED)?|not ok|Diff in|E  +\w)|\berror TS\d",
    r"^npm (ERR!|error)|ELIFECYCLE|^g?make(\[\d+\])?: \*\*\*|test result: FAILED",
    r"\bbuild fail|would reformat|code style issues|coverage.* not (met|reached)|does not meet .*threshold",
    r"exit(ed with)? (code|status):? [1-9]",
];

/// These mean a failure too, unless a tally of passed tests follows: tests of error paths print them.
const ERRORS: &[&str] = &[
    r"^[ \t]*(fatal )?error(\[\w+\])?:|: (fatal )?error\b",
    r"^[ \t]*Traceback|panicked at|timed out|interrupted|^killed",
];

/// The line of a test that passed, whose title may say anything.
const PASSED_TITLE: &[&str] =
    &[r"^[ \t]*(✓|✔|√|\(pass\)|ok \d+ |--- PASS:).*|^test .* \.\.\. ok$|^\S+::.* (?-i:PASSED).*"];

/// At least one test ran and passed.
const PASSED_TESTS: &[&str] = &[
    r"\b[1-9]\d* (tests? |specs? )?(passed|passing|pass\b|success(es)?\b)",
    r"\b[1-9]\d* (examples?|runs?|specs?|tests?)\b.*\s0 failures|^1\.\.[1-9]\d*\nok 1\b",
    r"(^#|^\S{1,3}|\|) pass [1-9]|\b(passed|succeeded): +[1-9]|^\[ +PASSED +\] [1-9]|tests run: [1-9]|100% tests passed|\bOK \([1-9]\d* tests?",
    r"^ok[ \t]+\S+[ \t]+(\d\S*s|\(cached\))([ \t]+coverage.*)?$",
    r"^Ran [1-9]\d* tests? in .*\s+OK\b",
];

/// A pass, of which it is not said how many tests it rests on.
const PASSED: &[&str] = &[
    r"^[ \t]*(?-i:OK|PASS(ED)?)\b",
    r"\ball (\w+ )?(checks|tests) (pass|succe)|\btest suite \S+ passed",
    r"\b(build|test) succe|\btasks: +[1-9]\d* successful|congratulations :\)",
];

/// A tool other than a test runner ended well.
const FINISHED: &[&str] = &[
    r"^[ \t]*(Finished|Done in|Success|All done)\b|compiled successfully|\bbuilt in \d",
    r"\b(0|no) (errors|problems|issues|offenses|warnings or errors|eslint warnings)\b",
    r"files? (already formatted|left unchanged|reformatted)|all matched files use|no fixes applied|rated at 10\.00/10",
];

const NO_TESTS: &[&str] = &[
    r"\bno tests?( files?)?( was| were| is)? (found|ran|run|to run|collected|executed|matched|available|specified)",
    r"^g?make: nothing to be done for .tests?.\.",
    r"\[no test files\]|\b(running|ran|collected|executed) 0 (tests|items)",
    r"\b0 (passed|passing|examples|runs|specs|tests)\b|tests run: 0|^(#|\S{1,3}) tests 0",
    r"^Tests:? +(0 total|\d+ skipped(, \d+ total| \(\d+\)))|^=* *\d+ (skipped|deselected) in ",
];

const PLACE: &str = r#"([\w./@-]+\.[a-z]{1,5})(?::|\(|", line )(\d{1,7})\b"#;

/// An output names more places than this only in stack traces.
const MAX_PLACES: usize = 50;

/// What an output shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shown {
    Pass,
    Failure,
    NoTests,
    Nothing,
}

fn any_of(patterns: &[&str]) -> Regex {
    let pattern = patterns.iter().map(|it| format!("(?:{it})")).collect::<Vec<_>>().join("|");
    // ASCII classes compile thirty times faster. `\S` and `.` must still take any character.
    let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9a-z_]").replace(r"\d", "[0-9]");
    RegexBuilder::new(&pattern).multi_line(true).case_insensitive(true).build().expect("the patterns are tested")
}

/// The text without colours and carriage returns.
pub(super) fn plain(output: &str) -> Cow<'_, str> {
    if !output.contains(['\x1b', '\r']) {
        return output.into();
    }
    any_of(&[r"\x1b\[[0-9;?]*[a-z]", r"\r$"]).replace_all(output, "").replace('\r', "\n").into()
}

pub(super) fn ran_no_test(output: &str, runs_tests: bool) -> bool {
    (any_of(NO_TESTS).is_match(output) || (runs_tests && has_only_idle_tasks(output)))
        && !any_of(PASSED_TESTS).is_match(output)
}

/// Gradle counts no tests. It names each module's test task, and says which had nothing to do.
fn has_only_idle_tasks(output: &str) -> bool {
    let tasks = output.lines().filter_map(|line| line.strip_prefix("> Task ")?.rsplit(':').next());
    let tasks = tasks.map(|task| task.split_once(' ').unwrap_or((task, "")));
    let mut tests = tasks.filter(|(name, _)| *name == "test" || name.ends_with("Test")).peekable();
    tests.peek().is_some() && tests.all(|(_, end)| matches!(end.trim(), "NO-SOURCE" | "SKIPPED"))
}

/// A test runner has not passed just because it has finished compiling.
pub(super) fn shown(output: &str, runs_tests: bool) -> Shown {
    if shows_failure(output) {
        Shown::Failure
    } else if ran_no_test(output, runs_tests) {
        Shown::NoTests
    } else if any_of(&[PASSED_TESTS, PASSED, if runs_tests { &[] } else { FINISHED }].concat()).is_match(output) {
        Shown::Pass
    } else {
        Shown::Nothing
    }
}

fn shows_failure(output: &str) -> bool {
    if !any_of(&[FAILURES, ERRORS].concat()).is_match(output) {
        return false;
    }
    let output = any_of(PASSED_TITLE).replace_all(output, "");
    let tally = any_of(PASSED_TESTS).find_iter(&output).last().map_or(0, |found| found.start());
    let from_tally = &output[output[..tally].rfind('\n').unwrap_or(0)..];
    any_of(FAILURES).is_match(&output) || any_of(ERRORS).is_match(from_tally)
}

pub(super) fn is_missing(output: &str) -> bool {
    let missing = [
        r"command not found|^\S*sh: .*: not found$|missing script|no rule to make target|no such (sub)?command",
        r"is not recognized as|does not contain recipe|: no module named \w+$",
    ];
    any_of(&missing).is_match(output)
}

/// The first line that tells of a failure, or else the last one.
pub(super) fn finding(output: &str) -> Option<&str> {
    let first = any_of(&[FAILURES, ERRORS].concat()).find(output).map(|found| line_at(output, found.start()));
    first.or_else(|| output.lines().rfind(|line| !line.trim().is_empty())).map(str::trim)
}

pub(super) fn line_at(text: &str, offset: usize) -> &str {
    text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..].lines().next().unwrap_or_default()
}

/// The files and lines that an output names, in order.
pub(super) fn places(output: &str) -> Vec<(String, usize)> {
    let place = |found: regex::Captures| Some((found[1].trim_start_matches("./").to_owned(), found[2].parse().ok()?));
    any_of(&[PLACE]).captures_iter(output).take(MAX_PLACES).filter_map(place).collect()
}
