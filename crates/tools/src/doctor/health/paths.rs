//! The paths that a rule names and the repository has lost. Rules also name examples, build output and files that
//! must never be made, so a path counts only if it was there when it was written down, or if the check needs it.

use std::collections::BTreeSet;

use abide::{Check, Rule};
use abide_core::text::shell_word;
use abide_core::words::negates;

use super::tree::{Tree, ending_in, split};

/// Where a scope is written down that its reader found in the tree.
const RUBRIC: &str = ".abide/rubric.json";

const WILDCARDS: [char; 6] = ['*', '?', '{', '[', '<', '$'];

/// What is wrong with each, and the mend.
pub(super) fn gone(tree: &Tree, rule: &Rule) -> Vec<(String, String)> {
    let said = format!("{} {}", rule.text, links(tree, rule).unwrap_or_default());
    let (needed, named) = (needed(rule), named_in(&said));
    let scope = rule.scope.as_slice().iter().filter_map(|glob| stem(glob));
    let all: BTreeSet<&str> = needed
        .iter()
        .copied()
        .chain(named.iter().copied())
        .chain(scope)
        .collect();
    let is_absent = |name: &&str| ending_in(&tree.files, name).next().is_none();
    let finding = |name: &str| {
        let is_said = said.contains(name);
        let [last, first] = tree.written(if is_said { &rule.source.path } else { RUBRIC }, name);
        let was_at = |commit: &str| {
            ending_in(&tree.files_at(commit), name)
                .next()
                .map(String::from)
        };
        // "Never bring back `x`" was written when it had gone.
        let old = was_at(&last).or_else(|| was_at(&first).filter(|_| !negates(&rule.text)));
        let verb = match &old {
            Some(_) => "no longer exists",
            None if needed.contains(&name) => "does not exist",
            None => return None,
        };
        let beside = format!("{}{name}", split(&rule.source.path).0);
        if [name, &beside]
            .into_iter()
            .chain(old.as_deref())
            .any(|it| tree.is_local(it))
        {
            return None;
        }
        let mend = match (moved_to(tree, name, &last), is_said) {
            (Some(new), true) => format!("write `{new}` there, if it has moved"),
            (Some(new), false) => format!("abide rule include {} {}", rule.id, shell_word(&new)),
            (None, _) => "mend or delete the sentence".into(),
        };
        let how = if is_said { "names" } else { "is about" };
        Some((format!("{how} `{name}`, which {verb}"), mend))
    };
    all.into_iter()
        .filter(is_absent)
        .filter_map(finding)
        .collect()
}

/// A quote leaves out where its links lead.
fn links(tree: &Tree, rule: &Rule) -> Option<String> {
    let text = tree.read(&rule.source.path)?;
    let line = text.lines().nth(rule.source.line?.checked_sub(1)?)?;
    let links = line
        .split('[')
        .skip(1)
        .filter_map(|rest| rest.split_once("]("));
    let own = links.filter(|(label, _)| rule.text.contains(label));
    Some(Vec::from_iter(own.filter_map(|(_, rest)| rest.split(')').next())).join(" "))
}

/// The one file or folder of that name that is new since `commit`.
fn moved_to(tree: &Tree, path: &str, commit: &str) -> Option<String> {
    let (name, old) = (split(path).1, tree.files_at(commit));
    let known: BTreeSet<&str> = ending_in(&old, name).collect();
    let new: BTreeSet<&str> = ending_in(&tree.files, name)
        .filter(|it| !known.contains(it))
        .collect();
    new.first()
        .filter(|_| new.len() == 1)
        .map(|it| it.to_string())
}

/// The files without which the rule cannot be kept: one to be read, a script to be run.
fn needed(rule: &Rule) -> Vec<&str> {
    match &rule.check {
        Check::Remind(check) => Vec::from_iter(check.file.as_deref().and_then(stem)),
        Check::Evidence(check) => {
            let programs = check.commands.iter().filter_map(|it| it.split(' ').next());
            let own = programs.filter(|it| it.contains('/') && rule.text.contains(it));
            own.filter_map(stem).collect()
        }
        _ => Vec::new(),
    }
}

/// The words that could be paths.
fn named_in(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| {
        c.is_whitespace() || "`'\"(),;|=".contains(c) || !c.is_ascii() && !c.is_alphanumeric()
    });
    let words = words.filter(|word| !word.contains("://")).map(|word| {
        let word = word.split([':', '#']).next().unwrap_or(word);
        word.trim_start_matches(['[', '@'])
            .trim_end_matches(['.', '!', ']'])
    });
    words
        .filter(|word| word.contains(['/', '.']))
        .filter_map(stem)
        .collect()
}

/// A path up to the first name that has a gap in it.
fn stem(path: &str) -> Option<&str> {
    let whole = path.find(WILDCARDS).map_or(path, |at| split(&path[..at]).0);
    let mut stem = whole.trim_matches('/');
    while let Some(rest) = stem.strip_prefix("./").or(stem.strip_prefix("../")) {
        stem = rest;
    }
    let is_inside = !path.starts_with('~') && stem.contains(char::is_alphanumeric);
    is_inside.then_some(stem)
}
