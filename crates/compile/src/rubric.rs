//! Joins the rules of all documents, and keeps what an earlier rubric made of unchanged sentences.

use std::collections::{HashMap, HashSet};

use abide_core::{Rubric, Rule, Source, build};

use crate::quote::{find_quote, letters};
use crate::reading::{self, Finding};
use crate::{Document, rules};

/// Compiles `documents`, keeping from `previous` the rules of every sentence that did not change.
///
/// A document whose hash `previous` records gets no new rule, whichever compiler wrote that rubric.
pub fn compile(documents: &[Document], previous: Option<&Rubric>) -> Rubric {
    let mut rubric = previous.cloned().unwrap_or_default();
    let is_unchanged = |document: &Document| {
        let same = |old: &Source| old.path == document.path && old.scope == document.scope;
        !document.sha.is_empty()
            && rubric.sources.iter().any(|old| same(old) && old.sha.as_ref() == Some(&document.sha))
    };
    let unchanged: Vec<bool> = documents.iter().map(is_unchanged).collect();
    if previous.is_some() && rubric.sources.len() == documents.len() && !unchanged.contains(&false) {
        return rubric;
    }

    let mut merger = Merger::new(std::mem::take(&mut rubric.rules), &rubric.sources);
    for (document, is_unchanged) in documents.iter().zip(unchanged) {
        merger.add(document, is_unchanged);
    }
    rubric.rules = merger.finish(&rubric.sources, documents);
    rubric.sources = documents.iter().map(|document| source(document, &rubric.sources)).collect();
    rubric.version = Rubric::default().version;
    rubric
}

fn source(document: &Document, old: &[Source]) -> Source {
    let imported = old.iter().any(|old| old.path == document.path && old.imported);
    build!(Source {
        path: document.path.clone(),
        sha: Some(document.sha.clone()),
        scope: document.scope.clone(),
        imported
    })
}

/// A sentence's digest, with the scope of its document. Twins share it.
type Key = (String, Option<String>);

struct Merger {
    /// The earlier rules that have not been placed yet.
    old: Vec<Option<Rule>>,
    by_sentence: HashMap<Key, Vec<usize>>,
    seen: HashSet<Key>,
    /// Each with whether it is new, and so still needs a unique id.
    rules: Vec<(Rule, bool)>,
}

impl Merger {
    fn new(old: Vec<Rule>, sources: &[Source]) -> Self {
        let mut by_sentence: HashMap<Key, Vec<usize>> = HashMap::new();
        for (at, rule) in old.iter().enumerate() {
            let scope = sources.iter().find(|source| source.path == rule.source.path).and_then(|it| it.scope.clone());
            rule.source
                .digest
                .iter()
                .for_each(|digest| by_sentence.entry((digest.clone(), scope.clone())).or_default().push(at));
        }
        Self { old: old.into_iter().map(Some).collect(), by_sentence, seen: HashSet::new(), rules: Vec::new() }
    }

    fn add(&mut self, document: &Document, is_unchanged: bool) {
        let start = self.rules.len();
        let quoted = self.keep_quoted(document, is_unchanged);
        let globs = crate::front_matter::globs(&document.text);
        for finding in reading::read(&document.text) {
            let key = (finding.digest(&globs), document.scope.clone());
            if !self.seen.insert(key.clone()) {
                continue;
            }
            let kept = self.by_sentence.remove(&key).unwrap_or_default();
            let is_new = kept.is_empty() && !is_unchanged && !is_quoted(&finding, &quoted);
            for mut rule in kept.into_iter().filter_map(|at| self.old[at].take()) {
                (rule.source.path, rule.source.line) = (document.path.clone(), Some(finding.line));
                self.rules.push((rule, false));
            }
            if is_new {
                self.rules.extend(rules::of(finding, document, &globs, &key.0).into_iter().map(|rule| (rule, true)));
            }
        }
        if is_unchanged {
            let own = self.old.iter_mut().filter_map(|slot| slot.take_if(|rule| rule.source.path == document.path));
            self.rules.extend(own.map(|rule| (rule, false)));
        }
        self.rules[start..].sort_by_key(|(rule, _)| rule.source.line);
    }

    /// Keeps the rules that a person or an agent wrote, which have no digest, while their words stand in the document.
    /// Returns the letters of those words.
    fn keep_quoted(&mut self, document: &Document, is_unchanged: bool) -> Vec<String> {
        let is_own = |rule: &mut Rule| rule.source.digest.is_none() && rule.source.path == document.path;
        let mut quoted = Vec::new();
        for mut rule in self.old.iter_mut().filter_map(|slot| slot.take_if(is_own)) {
            let line = if is_unchanged { None } else { find_quote(&document.text, &rule.text) };
            if is_unchanged || line.is_some() {
                rule.source.line = line.or(rule.source.line);
                quoted.push(letters(&rule.text));
                self.rules.push((rule, false));
            }
        }
        quoted
    }

    fn finish(mut self, sources: &[Source], documents: &[Document]) -> Vec<Rule> {
        // A rule that was added by hand may cite a file that was never a source.
        let is_cited =
            |path: &str| sources.iter().any(|it| it.path == path) || documents.iter().any(|it| it.path == path);
        self.rules.extend(
            self.old.into_iter().flatten().filter(|rule| !is_cited(&rule.source.path)).map(|rule| (rule, false)),
        );

        let mut taken: HashSet<String> =
            self.rules.iter().filter(|(_, is_new)| !is_new).map(|(rule, _)| rule.id.clone()).collect();
        let mut counts: HashMap<String, usize> = HashMap::new();
        for (rule, _) in self.rules.iter_mut().filter(|(_, is_new)| *is_new) {
            let name = rule.id.clone();
            while !taken.insert(rule.id.clone()) {
                let count = counts.entry(name.clone()).or_insert(1);
                *count += 1;
                rule.id = format!("{name}-{count}");
            }
        }
        self.rules.into_iter().map(|(rule, _)| rule).collect()
    }
}

/// Whether one of the kept quotations is of this sentence.
fn is_quoted(finding: &Finding, quoted: &[String]) -> bool {
    !quoted.is_empty() && {
        let own = letters(finding.sentence());
        quoted.iter().any(|quote| quote.contains(&own) || own.contains(quote.as_str()) && 2 * quote.len() > own.len())
    }
}
