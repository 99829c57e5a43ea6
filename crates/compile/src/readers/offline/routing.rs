//! Hands a rule that no exact check decides to a linter that the repository has.

use abide_core::check::{LintCheck, Linter};
use abide_core::{Check, Moment, Rule, build};

/// Sentences that one of a linter's own rules decides. A sentence must have these words and, but for fillers, no
/// others: "except in tests" would make the linter wrong.
#[rustfmt::skip]
const KNOWN: &[(&str, Linter, &[&str])] = &[
    ("no|remove|delete unused import", Linter::Ruff, &["F401"]),
    ("no|remove|delete unused variable", Linter::Ruff, &["F841"]),
    ("no mutable default argument|parameter|value", Linter::Ruff, &["B006"]),
    ("sort|sorted import", Linter::Ruff, &["I001"]),
    ("type hint|annotation function", Linter::Ruff, &["ANN001", "ANN201", "ANN202"]),
    ("type hint|annotation public function", Linter::Ruff, &["ANN201"]),
    ("docstring public function", Linter::Ruff, &["D103"]),
    ("docstring public function class", Linter::Ruff, &["D101", "D103"]),
    ("no shadow builtin", Linter::Ruff, &["A001", "A002"]),
    ("strict equality", Linter::Eslint, &["eqeqeq"]),
    ("no nested|nest ternary|ternarie", Linter::Eslint, &["no-nested-ternary"]),
    ("no reassign|reassigning parameter|argument", Linter::Eslint, &["no-param-reassign"]),
    ("const no reassigned variable", Linter::Eslint, &["prefer-const"]),
    ("const over let", Linter::Eslint, &["prefer-const"]),
    ("no duplicate import", Linter::Eslint, &["no-duplicate-imports"]),
    ("unsafe block safety comment", Linter::Clippy, &["undocumented_unsafe_blocks"]),
    ("inline format! arg|argument|variable", Linter::Clippy, &["uninlined_format_args"]),
    ("collapse nested if statement", Linter::Clippy, &["collapsible_if"]),
    ("collapse if statement", Linter::Clippy, &["collapsible_if"]),
];

const FILLERS: &str = "a add all always an and any are be behind code do each every for has have in is keep leave must \
    need new on prefer require should that the to use with write";

/// With the linter's name, these say no more than "it must find nothing".
const CLEAN: &str = "check clean error fix free lint no of pass passe resolve rule violation warning without zero";

/// A sentence with one of these is about switching a lint off.
const LIFTING: &[&str] =
    &["allow", "disabl", "except", "expect", "ignor", "noqa", "silenc", "suppress", "unless", " off", "fine", "may "];

/// Gives `rule` a linter's check if its sentence names a lint, asks for a clean run, or is one that a lint decides.
/// `has` tells whether the repository uses a linter.
pub fn route(rule: &mut Rule, has: impl Fn(Linter) -> bool) {
    let lower = rule.text.to_lowercase();
    if rule.check.is_exact() || LIFTING.iter().any(|word| lower.contains(word)) {
        return;
    }
    let words = words(&lower);
    for linter in [Linter::Ruff, Linter::Eslint, Linter::Clippy] {
        let named = Some(named_lints(&rule.text, &lower, linter)).filter(|codes| !codes.is_empty());
        let codes = named.or_else(|| known(&words, linter)).or_else(|| is_clean_run(&words, linter).then(Vec::new));
        if let Some(codes) = codes.filter(|_| has(linter)) {
            rule.check = Check::Lint(build!(LintCheck { linter: Some(linter), codes }));
            // Between two edits, an import may be unused and a variable not yet reassigned.
            rule.when = Some(Moment::Turn);
            return;
        }
    }
}

/// The words that carry meaning, in the singular, with every negation as `no`.
fn words(lower: &str) -> Vec<&str> {
    let words = lower.split(|c: char| !c.is_alphanumeric() && !"!'’".contains(c)).map(|word| match word {
        "never" | "not" | "don't" | "don’t" | "avoid" => "no",
        "classes" => "class",
        _ if word.len() > 3 && !word.ends_with("ss") => word.trim_end_matches('s'),
        _ => word,
    });
    words.filter(|word| !word.is_empty() && !FILLERS.split(' ').any(|filler| filler == *word)).collect()
}

fn known(words: &[&str], linter: Linter) -> Option<Vec<String>> {
    let says = |phrase: &str| {
        let mut wanted = phrase.split(' ');
        wanted.clone().count() == words.len() && wanted.all(|one_of| one_of.split('|').any(|it| words.contains(&it)))
    };
    let (.., codes) = KNOWN.iter().find(|(phrase, owner, _)| *owner == linter && says(phrase))?;
    Some(codes.iter().map(|code| code.to_string()).collect())
}

fn is_clean_run(words: &[&str], linter: Linter) -> bool {
    let others = words.iter().filter(|word| ![linter.name(), "cargo"].contains(word));
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    let (none, findings) = (has(&["no", "zero", "without", "free"]), has(&["warning", "error", "violation"]));
    let orders =
        if has(&["fix", "resolve"]) { !none } else { none == findings && (none || has(&["pass", "passe", "clean"])) };
    words.contains(&linter.name()) && orders && others.into_iter().all(|it| CLEAN.split(' ').any(|word| word == *it))
}

fn named_lints(text: &str, lower: &str, linter: Linter) -> Vec<String> {
    let tokens = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_:".contains(c)).map(|it| it.trim_matches(':'));
    let mentioned = lower.contains(linter.name());
    let codes: Vec<&str> = match linter {
        Linter::Clippy => {
            // A group's findings carry their own names.
            let groups = [
                "all",
                "pedantic",
                "nursery",
                "restriction",
                "style",
                "perf",
                "complexity",
                "correctness",
                "suspicious",
                "cargo",
            ];
            tokens.filter_map(|token| token.strip_prefix("clippy::")).filter(|name| !groups.contains(name)).collect()
        }
        Linter::Ruff if mentioned => tokens.filter(|token| is_ruff_code(token)).collect(),
        Linter::Eslint if mentioned => text.split('`').skip(1).step_by(2).filter(|it| is_eslint_rule(it)).collect(),
        _ => Vec::new(),
    };
    codes.into_iter().map(String::from).collect()
}

fn is_ruff_code(token: &str) -> bool {
    let digits = token.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let prefix = &token[..token.len() - digits.len()];
    let is_number = (3..=4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number && (1..=5).contains(&prefix.len()) && !["PEP", "RFC", "ISO", "SHA", "PY"].contains(&prefix)
}

fn is_eslint_rule(span: &str) -> bool {
    let name = span.strip_prefix("@typescript-eslint/").unwrap_or(span);
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') && !name.is_empty();
    let core = name.starts_with("no-") || name.starts_with("prefer-") || ["eqeqeq", "curly"].contains(&name);
    is_name && (core || name.len() < span.len())
}
