//! "Skip the tests": the user's word outranks a gate, and they are told that the work is unverified.

use abide_core::check::EvidenceCheck;
use abide_core::{Band, Check, Verdict};

use crate::policy::Policy;
use crate::session::{Session, message, orders};

/// What comes after one of these is not wanted.
const DISMISSALS: &[&str] = &[
    "skip",
    "skipping",
    "without",
    "no need to",
    "no need for",
    "don't",
    "dont",
    "do not",
    "never",
    "needn't",
    "forget",
    "forget about",
    "don't need to",
    "do not need to",
    "don't have to",
    "don't bother",
    "do not bother",
    "don't worry about",
    "i'll",
    "i will",
    "no",
];

/// These dismiss a check by its name alone. The others need a verb: "don't run the tests", not "don't break the tests".
const BY_NAME: &[&str] = &[
    "skip",
    "skipping",
    "no need for",
    "forget",
    "forget about",
    "don't bother",
    "do not bother",
    "don't worry about",
];

const VERBS: &[&str] = &["run", "running", "rerun", "re-run", "execute", "executing", "call", "calling"];
const FILLERS: &[&str] = &[
    "a",
    "all",
    "and",
    "any",
    "e2e",
    "full",
    "integration",
    "of",
    "or",
    "the",
    "to",
    "unit",
    "usual",
    "whole",
    "with",
];
const NARROWING: &[&str] =
    &["if", "in", "marked", "named", "tagged", "that", "under", "when", "where", "which", "whose"];
const NEGATIONS: &[&str] = &["don't", "dont", "never", "not", "why", "should", "shouldn't", "can't", "no"];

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

impl Session<'_> {
    pub(super) fn apply_waivers(&mut self, policy: &Policy, verdicts: &mut Vec<Verdict>) {
        if verdicts.iter().all(|verdict| verdict.band == Band::Clear) {
            return;
        }
        let prompt = orders::own_words(self.journal().prompt());
        let is_waived = |verdict: &mut Verdict| match policy.rule(&verdict.rule_id).map(|rule| &rule.check) {
            Some(Check::Evidence(check)) if verdict.band != Band::Clear => waives(&prompt, check),
            _ => false,
        };
        let waived: Vec<Verdict> = verdicts.extract_if(.., is_waived).collect();
        for rule in waived.iter().filter_map(|verdict| policy.rule(&verdict.rule_id)) {
            self.tell_user_once(
                &format!("unverified {:?} {}", self.action.moment(), rule.id),
                message::unverified(rule),
            );
        }
        self.log_override(waived, "the user's prompt said to skip the check");
    }
}

fn waives(prompt: &str, check: &EvidenceCheck) -> bool {
    let prompt = prompt.to_lowercase().replace('’', "'").replace('`', "");
    let names: Vec<String> = check.commands.iter().chain(&check.agent).map(|name| name.to_lowercase()).collect();
    let sentences = prompt.lines().flat_map(orders::sentences).filter(|sentence| !sentence.ends_with('?'));
    sentences.flat_map(|sentence| sentence.split([',', ':', '(', '—'])).any(|clause| {
        let words: Vec<&str> =
            clause.split_whitespace().map(|word| word.trim_end_matches(['.', '!', ';', ')'])).collect();
        (0..words.len())
            .any(|at| !words[..at].iter().any(|it| NEGATIONS.contains(it)) && dismisses(&words[at..], &names))
    })
}

/// Whether `words` start by dismissing one of the checks in `names`.
fn dismisses(words: &[&str], names: &[String]) -> bool {
    DISMISSALS.iter().any(|dismissal| {
        let Some(rest) = words.strip_prefix(&dismissal.split(' ').collect::<Vec<_>>()[..]) else { return false };
        let has_verb = rest.first().is_some_and(|word| VERBS.contains(word));
        // "Don't test it" and "without testing" are verb and name at once.
        let is_verb =
            rest.first().is_some_and(|it| (it.ends_with("ing") || !it.ends_with('s')) && kind_of(it).is_some());
        let is_needless = rest.last().is_some_and(|word| ["needed", "necessary", "required"].contains(word));
        let is_own_verb = is_verb
            && *dismissal != "no"
            && rest.get(1).is_none_or(|it| ["it", "this", "anything", "for", "yet", "myself"].contains(it));
        (has_verb || is_own_verb || is_needless || BY_NAME.contains(dismissal))
            && lists(&rest[usize::from(has_verb)..], names)
    })
}

/// Whether the list of checks at the start of `words` has one of `names`: "the tests and the linter".
fn lists(words: &[&str], names: &[String]) -> bool {
    for (at, word) in words.iter().enumerate().filter(|(_, word)| !FILLERS.contains(word)) {
        let rest = format!("{} ", words[at..].join(" "));
        let is_program = |name: &String| name.split(' ').skip(usize::from(name.contains(' '))).any(|it| it == *word);
        if names
            .iter()
            .any(|name| rest.starts_with(&format!("{name} ")) || (kind_of(word).is_none() && is_program(name)))
        {
            return true;
        }
        // "Skip the test that flakes" and "skip tests in legacy/" are about what to write.
        let is_narrowed = words.get(at + 1).is_some_and(|it| NARROWING.contains(it));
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
