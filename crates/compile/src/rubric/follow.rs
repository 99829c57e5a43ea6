//! Finds the line of each stored rule, and follows a model's rule when its passage is edited.

use std::collections::HashSet;

use abide_core::{ProofStep, ReadBy, Rule};

use crate::passages::outline::{Outline, same_signature};

/// A passage continues an old one if it has this share of the quote's runs of letters.
const LIKENESS: f64 = 0.6;

/// Past this many unread passages, a file was rewritten and not edited.
const MAX_CANDIDATES: usize = 500;

/// Sets the line of a rule whose first passage stands unchanged. Returns whether it does.
pub(crate) fn locate(rule: &mut Rule, outline: &Outline) -> bool {
    let Some(passage) = rule
        .source
        .passages
        .first()
        .and_then(|digest| outline.find(digest))
    else {
        return false;
    };
    rule.source.line = outline
        .line_of(passage, &rule.text)
        .or(Some(*outline.passages[passage].lines.start()));
    true
}

pub(crate) fn is_intact(rule: &Rule, outline: &Outline) -> bool {
    rule.source
        .passages
        .iter()
        .all(|digest| outline.find(digest).is_some())
}

/// Follows the model's `rules` of one document, and drops those whose words are gone. What is left of the passages of
/// a changed rule is taken out of `read`, so that the whole rule is read again.
pub(crate) fn rules(rules: &mut Vec<Rule>, outline: &Outline, read: &mut HashSet<String>) {
    let unread =
        (0..outline.passages.len()).filter(|at| !read.contains(&outline.passages[*at].digest));
    let is_edited = rules.iter().any(|rule| !is_intact(rule, outline));
    let unread = unread.filter(|_| is_edited).take(MAX_CANDIDATES);
    let unread: Vec<(usize, Runs)> = unread
        .map(|at| (at, runs(&outline.passages[at].text)))
        .collect();
    rules.retain_mut(|rule| {
        debug_assert_eq!(rule.source.reader, Some(ReadBy::Model));
        let was_untouched = rule.is_untouched();
        let goes_on = follow(rule, outline, &unread);
        if !is_intact(rule, outline) {
            for digest in &rule.source.passages {
                read.remove(digest);
            }
        }
        if was_untouched {
            rule.source.seal = Some(rule.seal());
        }
        goes_on
    });
}

fn follow(rule: &mut Rule, outline: &Outline, unread: &[(usize, Runs)]) -> bool {
    // The edit may have been undone.
    if rule
        .failure()
        .is_some_and(|(step, _)| step == ProofStep::Passage)
        && let Some(proof) = rule.proof.take()
    {
        rule.enforce = proof.wanted;
    }
    let Some((first, others)) = rule.source.passages.split_first() else {
        return true;
    };
    let keeps_signature =
        |digest: &String, at: usize| same_signature(digest, &outline.passages[at].digest);
    let Some(passage) = outline
        .find(first)
        .or_else(|| successor(&rule.text, unread))
    else {
        return false;
    };
    let keeps_force = keeps_signature(first, passage)
        && others.iter().all(|it| {
            outline.find(it).is_some() || unread.iter().any(|(at, _)| keeps_signature(it, *at))
        });

    let lines = &outline.passages[passage].lines;
    let rest = outline.passages[passage..]
        .iter()
        .take(rule.source.passages.len());
    let words =
        crate::passages::quote::letters(&rest.map(|it| it.text.as_str()).collect::<String>());
    if !rule
        .text
        .split('…')
        .all(|piece| words.contains(&crate::passages::quote::letters(piece)))
        && !is_intact(rule, outline)
    {
        rule.text = outline.quote(lines);
    }
    rule.source.line = outline
        .line_of(passage, &rule.text)
        .or(Some(*lines.start()));
    let is_upheld_by_user = rule.failed(ProofStep::Passage);
    if !keeps_force && rule.enforce.interrupts() && !is_upheld_by_user {
        rule.demote(
            ProofStep::Passage,
            "its passage has changed since it was read",
        );
    }
    true
}

type Runs = HashSet<[char; 3]>;

fn runs(text: &str) -> Runs {
    let letters: Vec<char> = crate::passages::quote::letters(text).chars().collect();
    letters.array_windows().copied().collect()
}

/// The unread passage that is most like `quote`, if one is much like it.
fn successor(quote: &str, unread: &[(usize, Runs)]) -> Option<usize> {
    let own = runs(quote);
    let likeness = |(at, theirs): &(usize, Runs)| {
        let shared = own.intersection(theirs).count() as f64;
        // A quote may be one sentence of a passage, or run over several.
        let is_alike = shared > LIKENESS * own.len().min(theirs.len()) as f64;
        is_alike.then_some((*at, shared / (own.len() + theirs.len()) as f64))
    };
    unread
        .iter()
        .filter_map(likeness)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(at, _)| at)
}
