//! Finds the rule that an override is for. A new reading may have given it another id, check or wording.

use abide_compile::letters;
use abide_core::text::{fingerprint, shorten};
use abide_core::{Check, Likeness, Overrides, Rule, build};
use serde_json::{Value, json};

const MAX_TEXT_CHARS: usize = 100;
const MAX_TERMS: usize = 6;
const MAX_TERM_CHARS: usize = 40;

/// Two wordings of a rule have at least this share of their pairs of letters in common.
const REWORDED: f64 = 0.5;

/// The same for the names of two checks that were made of one sentence.
const RENAMED: f64 = 0.4;

/// Unrelated checks agree in these fields.
const PLAIN_FIELDS: &[&str] = &[
    "type",
    "languages",
    "mode",
    "forbid",
    "in",
    "on",
    "before",
    "question",
    "reason",
    "linter",
    "unless",
];

/// An override, and the rules that it is for by their indexes, the one that it was made for first.
pub(crate) struct Bond {
    pub key: String,
    pub rules: Vec<usize>,
}

/// What is stored of `rule`, which is one of `rules`.
pub(crate) fn likeness(rule: &Rule, rules: &[Rule]) -> Likeness {
    let is_sibling =
        |other: &&Rule| (&other.source.path, &other.text) == (&rule.source.path, &rule.text);
    build!(Likeness {
        file: rule.source.path.clone(),
        text: shorten(&rule.text, MAX_TEXT_CHARS).into_owned(),
        check: digest(rule),
        about: terms(rule),
        shared: rules.iter().filter(is_sibling).count() > 1,
    })
}

pub(super) fn digest(rule: &Rule) -> String {
    let written = json!([rule.check, rule.scope, rule.source.scope]).to_string();
    fingerprint(written)[..6].to_owned()
}

pub(super) fn has_same_words(was: &Likeness, rule: &Rule) -> bool {
    letters(&was.text) == letters(&shorten(&rule.text, MAX_TEXT_CHARS))
}

/// One bond for each override. No rule is in two.
pub(crate) fn bonds(overrides: &Overrides, rules: &[Rule]) -> Vec<Bond> {
    let mut pairs: Vec<(f64, usize, usize)> = Vec::new();
    for (entry, (key, it)) in overrides.iter().enumerate() {
        let scores = scores(key, it.was.as_ref(), rules);
        pairs.extend(scores.into_iter().map(|(score, at)| (score, entry, at)));
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));

    let bond = |key: &String| Bond {
        key: key.clone(),
        rules: Vec::new(),
    };
    let mut bonds: Vec<Bond> = overrides.keys().map(bond).collect();
    let mut is_taken = vec![false; rules.len()];
    for (_, entry, at) in pairs {
        if bonds[entry].rules.is_empty() && !std::mem::replace(&mut is_taken[at], true) {
            bonds[entry].rules.push(at);
        }
    }
    for (bond, it) in bonds.iter_mut().zip(overrides.values()) {
        let (Some(&first), Some(was)) = (bond.rules.first(), &it.was) else {
            continue;
        };
        for (at, rule) in rules.iter().enumerate() {
            if !is_taken[at] && is_companion(was, &rules[first], rule) {
                is_taken[at] = true;
                bond.rules.push(at);
            }
        }
    }
    bonds
}

/// The rules that could be the one, each with how well it fits.
fn scores(id: &str, was: Option<&Likeness>, rules: &[Rule]) -> Vec<(f64, usize)> {
    let Some(was) = was else {
        let named = rules.iter().position(|rule| rule.id == id);
        return Vec::from_iter(named.map(|at| (1.0, at)));
    };
    let is_unchanged = |rule: &Rule| rule.id == id && digest(rule) == was.check;
    if let Some(at) = rules.iter().position(is_unchanged) {
        return vec![(f64::MAX, at)];
    }
    let (old_words, old_name) = (
        letters(&was.text),
        letters(&(id.to_owned() + &was.about.concat())),
    );
    let score = |rule: &Rule| {
        let (is_named, has_check) = (rule.id == id, digest(rule) == was.check);
        let is_in_file = rule.source.path == was.file;
        if !is_in_file && !has_check {
            return None;
        }
        let (words, own_terms) = (letters(&rule.text), terms(rule));
        // One reader quotes a sentence, and another its whole line.
        let has_sentence = !words.is_empty()
            && !old_words.is_empty()
            && (words.contains(&old_words) || old_words.contains(&words));
        let is_known = |term: &String| was.about.iter().any(|it| is_same_term(it, term));
        let has_term = own_terms.iter().any(is_known);
        let name = strsim::sorensen_dice(
            &old_name,
            &letters(&(rule.id.clone() + &own_terms.concat())),
        );
        let is_reworded = || strsim::sorensen_dice(&old_words, &words) >= REWORDED;
        let fits = is_named
            || (has_term && (has_check || has_sentence || is_reworded()))
            || (has_sentence && (has_check || (name >= RENAMED && !was.shared)))
            || (has_same_words(was, rule) && (!was.shared || name >= RENAMED));
        let signs = [
            (has_check, 4.0),
            (is_named, 3.0),
            (has_sentence, 2.0),
            (has_term, 1.0),
        ];
        let weight: f64 = signs.iter().filter(|it| it.0).map(|it| it.1).sum();
        fits.then_some(weight + name)
    };
    let scored = rules.iter().enumerate();
    scored
        .filter_map(|(at, rule)| Some((score(rule)?, at)))
        .collect()
}

/// A sentence that gave one rule may give several when it is read again. And while a model's rule waits for that, the
/// offline patterns add their own check of the same thing.
fn is_companion(was: &Likeness, first: &Rule, other: &Rule) -> bool {
    let is_stand_in = || {
        let own = terms(first);
        first.source.reader != other.source.reader
            && !has_same_words(was, other)
            && terms(other)
                .iter()
                .any(|term| own.iter().any(|it| is_same_term(it, term)))
    };
    (&first.source.path, first.source.line) == (&other.source.path, other.source.line)
        && ((!was.shared && has_same_words(was, other)) || is_stand_in())
}

fn is_same_term(one: &str, other: &str) -> bool {
    let own = letters(one);
    one == other || (!own.is_empty() && own == letters(other))
}

fn terms(rule: &Rule) -> Vec<String> {
    let mut found = Vec::new();
    if matches!(
        rule.trigger().unwrap_or(&rule.check),
        Check::Path(_) | Check::Together(_)
    ) {
        found.extend_from_slice(rule.scope.as_slice());
    }
    texts_in(&json!(rule.check), &mut found);
    let first = found.iter().take(MAX_TERMS);
    first
        .map(|it| shorten(it, MAX_TERM_CHARS).into_owned())
        .collect()
}

fn texts_in(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::String(text) if !text.is_empty() && !found.contains(text) => {
            found.push(text.clone())
        }
        Value::Array(items) => items.iter().for_each(|it| texts_in(it, found)),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| !PLAIN_FIELDS.contains(&key.as_str()))
            .for_each(|(_, it)| texts_in(it, found)),
        _ => {}
    }
}
