//! "Skip the tests": the user's word outranks a gate, and they are told that the work is unverified.

use abide_core::check::EvidenceCheck;

use crate::session::prompt::{self, among};

/// What comes after one of these is not wanted. They need a verb: "don't run the tests", not "don't break the tests".
const DISMISSALS: &str = "without,no need to,don't,dont,do not,never,needn't,need not,no,i'll,i will,i can,let me,\
    don't need to,do not need to,don't have to,do not have to,don't need you to,don't want you to,do not want you to,\
    fine not to,ok not to,okay not to,fine to not,ok to not,avoid,hold off on,no point,no point in";

/// These dismiss a check by its name alone.
const BY_NAME: &str = "skip,skipping,ignore,omit,bypass,no need for,forget,forget about,don't bother,do not bother,\
    don't worry about,do not worry about,never mind,don't waste time,don't waste time on,don't care about";

/// These dismiss the check that stands before them.
const AFTER_NAME: &str = "not needed,not necessary,not required,aren't needed,aren't necessary,aren't required,\
    isn't needed,isn't necessary,isn't required,unnecessary,optional,can wait,can be skipped";

const VERBS: &str = "run running rerun re-run execute executing call calling";
const FILLERS: &str = "a all and any e2e full integration of or the to unit usual whole with entire";
const NARROWING: &str =
    "case cases data directory file files folder if in marked named tagged that under when where which whose";
const NEGATIONS: &str = "don't dont never not why should shouldn't can't no said says";

/// "Feel free to skip" allows it. "A flag to skip" does not.
const ALLOWS_TO: &str = "free ok okay fine allowed you want need safe permission have";

/// A word for a kind of check, and what a command of that kind has in it. With nothing, every check.
const KINDS: &[(&[&str], &[&str])] = &[
    (
        &["test", "tests", "testing", "specs", "suite"],
        &["test", "spec", "jest", "mocha", "tox", "nox", "phpunit", "qa", "verify", " check", " ci"],
    ),
    (&["lint", "linter", "linters", "linting"], &["lint", "clippy", "ruff", "flake8", "rubocop", "vet", "biome"]),
    (&["build", "building", "compile", "compiling"], &["build", "compile", "make"]),
    (&["format", "formatter", "formatting"], &["format", "fmt", "prettier", "black"]),
    (&["typecheck", "type-check", "typechecking"], &["type", "tsc", "mypy", "pyright"]),
    (&["check", "checks", "verification", "verifying", "verify", "validation", "anything", "ci"], &[""]),
];

pub(in crate::session) fn waives(prompt: &str, check: &EvidenceCheck) -> bool {
    let prompt = prompt.to_lowercase().replace('’', "'");
    let name = |name: &String| words_of(&name.to_lowercase()).collect::<Vec<_>>().join(" ");
    let names: Vec<String> = check.commands.iter().chain(&check.agent).map(name).collect();
    let sentences = prompt.lines().flat_map(prompt::sentences).filter(|sentence| !sentence.ends_with('?'));
    let (mut waived, mut is_topic, mut is_whole) = (false, false, false);
    for clause in sentences.flat_map(|sentence| sentence.split([',', ':', '(', '—'])) {
        let words = words_of(clause);
        // "Leave the tests, I'll run them later."
        let refers = |word: &str| (word == "them" && is_topic) || (word == "it" && is_whole);
        let words: Vec<&str> = words.map(|word| if refers(word) { "checks" } else { word }).collect();
        // "It" is the check only in "the suite is broken, skip it". After "that test" it is one test.
        let text = words.join(" ");
        is_whole = (words.contains(&"suite") && lists(&["suite"], &names)) || names.iter().any(|it| text.contains(it));
        is_topic |= (0..words.len()).any(|at| lists(&words[at..], &names));
        let start = words.iter().take_while(|word| among("and but please do then still also just", word)).count();
        // The later word counts: "skip the tests while you work, but run the tests at the end".
        waived &= !matches!(&words[start..], ["run", rest @ ..] if lists(rest, &names) && !rest.contains(&"myself"));
        waived |= (0..words.len()).any(|at| may_dismiss(&words[..at], words[at]) && dismisses(&words[at..], &names))
            || is_called_needless(&words[start..], &names);
    }
    waived
}

/// Without backticks and closing signs, so that `go test ./...` reads alike in a rule and at the end of a sentence.
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_whitespace().map(|word| word.trim_end_matches(['.', '!', ';', ')', '`']));
    words.map(|word| word.trim_start_matches('`')).filter(|word| !word.is_empty())
}

/// Whether what starts with `word` is the user's own wish, by the words `before` it.
fn may_dismiss(before: &[&str], word: &str) -> bool {
    match before {
        _ if before.iter().any(|it| among(NEGATIONS, it)) => false,
        [.., wish, "to"] => among(ALLOWS_TO, wish),
        [.., "are" | "is" | "has"] => word != "no",
        _ => true,
    }
}

/// "Tests aren't needed", "no tests", "leave the tests to me".
fn is_called_needless(words: &[&str], names: &[String]) -> bool {
    let text = format!("{} ", words.join(" "));
    let is_bare = |rest: &[&str]| rest.iter().all(|it| among("please this time for now", it));
    match words {
        ["leave", named @ .., "to" | "for", "me" | "ci" | "later"] => lists(named, names),
        ["no", name, rest @ ..] if is_bare(rest) => lists(&[name], names),
        _ => {
            let named = &words[usize::from(words.first() == Some(&"running"))..];
            lists(named, names) && AFTER_NAME.split(',').any(|it| text.contains(&format!(" {it} ")))
        }
    }
}

/// Whether `words` start by dismissing one of the checks in `names`.
fn dismisses(words: &[&str], names: &[String]) -> bool {
    let mut all = DISMISSALS.split(',').map(|it| (it, false)).chain(BY_NAME.split(',').map(|it| (it, true)));
    all.any(|(dismissal, by_name)| {
        let Some(rest) = words.strip_prefix(&dismissal.split(' ').collect::<Vec<_>>()[..]) else { return false };
        let has_verb = rest.first().is_some_and(|word| among(VERBS, word));
        // "Don't test it" and "without testing" are verb and name at once.
        let is_verb =
            rest.first().is_some_and(|it| (it.ends_with("ing") || !it.ends_with('s')) && kind_of(it).is_some());
        let is_needless = rest.iter().take(4).any(|word| among("needed necessary required", word));
        let is_own_verb =
            is_verb && dismissal != "no" && rest.get(1).is_none_or(|it| among("it this anything for yet myself", it));
        let is_habit = rest.iter().any(|word| among("often usually normally", word));
        (has_verb || is_own_verb || is_needless || by_name) && !is_habit && lists(&rest[usize::from(has_verb)..], names)
    })
}

/// Whether the list of checks at the start of `words` has one of `names`: "the tests and the linter".
fn lists(words: &[&str], names: &[String]) -> bool {
    for (at, word) in words.iter().enumerate().filter(|(_, word)| !among(FILLERS, word)) {
        let rest = format!("{} ", words[at..].join(" "));
        let is_program = |name: &String| name.split(' ').skip(usize::from(name.contains(' '))).any(|it| it == *word);
        if names
            .iter()
            .any(|name| rest.starts_with(&format!("{name} ")) || (kind_of(word).is_none() && is_program(name)))
        {
            return true;
        }
        // "Skip the test that flakes" and "skip tests in legacy/" are about what to write.
        let is_narrowed = words.get(at + 1).is_some_and(|it| among(NARROWING, it));
        match kind_of(word).filter(|_| !is_narrowed) {
            Some(marks) if marks.iter().any(|mark| names.iter().any(|name| name.contains(mark))) => return true,
            Some(_) => {}
            None => return false,
        }
    }
    false
}

fn kind_of(word: &str) -> Option<&'static [&'static str]> {
    KINDS.iter().find(|(words, _)| words.contains(&word)).map(|(_, marks)| *marks)
}
