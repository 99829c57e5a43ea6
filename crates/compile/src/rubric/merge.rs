//! Joins the rules of all documents, and keeps what an earlier rubric made of unchanged sentences.

use std::collections::{HashMap, HashSet};

use abide_core::{Check, ReadBy, Rubric, Rule, Source, Status, build};

use super::{follow, moves};
use crate::passages::quote::{find_quote, letters};
use crate::passages::{Document, Outline};
use crate::readers::offline::{self, Finding};

/// How the offline patterns of version 2 began each question.
const OFFLINE_QUESTION: &str = "The project's instructions say";

/// Compiles `documents`, keeping from `previous` the rules of every passage that did not change.
///
/// A document whose passages `previous` records gets no new rule, whichever reader wrote that rubric. A new rule has
/// no seal yet, since it is still to be proved.
pub fn compile(documents: &[Document], previous: Option<&Rubric>) -> Rubric {
    let outlines: Vec<Outline> = documents.iter().map(Outline::of).collect();
    let mut rubric = previous.cloned().unwrap_or_default();
    moves::follow(&mut rubric, &outlines);
    let is_models = |rule: &mut Rule| {
        rule.source.reader == Some(ReadBy::Model) && !rule.source.passages.is_empty()
    };
    let mut by_model: Vec<Rule> = rubric.rules.extract_if(.., is_models).collect();

    let source_of =
        |outline: &Outline| rubric.sources.iter().find(|old| old.path == outline.path());
    let unchanged: Vec<bool> = outlines
        .iter()
        .map(|it| source_of(it).is_some_and(|old| is_unchanged(old, it)))
        .collect();
    let has_changed = unchanged.contains(&false) || rubric.sources.len() != documents.len();
    let mut merger = Merger::new(
        std::mem::take(&mut rubric.rules),
        &rubric.sources,
        has_changed,
    );
    let mut sources = Vec::new();
    for (outline, is_unchanged) in outlines.iter().zip(unchanged) {
        let old = source_of(outline);
        let [mut read, _] = old.map(|old| listed(old, outline)).unwrap_or_default();
        let mut own: Vec<Rule> = by_model
            .extract_if(.., |rule| rule.source.path == outline.path())
            .collect();
        let settled = read.clone();
        follow::rules(&mut own, outline, &mut read);
        merger.add(outline, own, is_unchanged, &settled);

        let (path, scope) = (outline.path().into(), outline.document.scope.clone());
        let mut source = build!(Source {
            path,
            scope,
            imported: old.is_some_and(|old| old.imported)
        });
        list_passages(&mut source, outline, &read);
        sources.push(source);
    }
    rubric.rules = merger.finish(&rubric.sources, documents);
    sort(&mut rubric.rules, &outlines);
    (rubric.sources, rubric.version, rubric.compiled_at) =
        (sources, Rubric::default().version, None);
    rubric
}

/// The instruction files that are new, changed or gone since `rubric` was stored.
pub fn stale(documents: &[Document], rubric: &Rubric) -> Vec<String> {
    let is_known = |it: &&Document| {
        rubric
            .sources
            .iter()
            .any(|old| old.path == it.path && is_unchanged(old, &Outline::of(it)))
    };
    let changed = documents
        .iter()
        .filter(|it| !is_known(it))
        .map(|it| it.path.clone());
    let gone = rubric
        .sources
        .iter()
        .filter(|old| documents.iter().all(|it| it.path != old.path));
    changed.chain(gone.map(|old| old.path.clone())).collect()
}

/// Finds the lines of a rubric that is not recompiled.
pub fn locate(documents: &[Document], rubric: &mut Rubric) {
    for outline in documents.iter().map(Outline::of) {
        for rule in rubric
            .rules
            .iter_mut()
            .filter(|it| it.source.path == outline.path() && it.source.line.is_none())
        {
            if !follow::locate(rule, &outline) {
                rule.source.line = find_quote(&outline.document.text, &rule.text);
            }
        }
    }
}

/// The line on which a rule's words stand, if the rule names another.
pub fn true_line(rule: &Rule, documents: &[Document]) -> Option<usize> {
    let text = &documents
        .iter()
        .find(|document| document.path == rule.source.path)?
        .text;
    let from_there: String = text
        .split_inclusive('\n')
        .skip(rule.source.line?.saturating_sub(1))
        .take(100)
        .collect();
    let starts_there = rule
        .text
        .split(crate::passages::quote::GAP)
        .any(|piece| find_quote(&from_there, piece) == Some(1));
    find_quote(text, &rule.text).filter(|line| !starts_there && Some(*line) != rule.source.line)
}

fn is_unchanged(source: &Source, outline: &Outline) -> bool {
    let [by_model, offline] = listed(source, outline);
    match &source.sha {
        Some(sha) if by_model.is_empty() && offline.is_empty() => {
            !sha.is_empty() && *sha == outline.document.sha
        }
        _ => {
            source.scope == outline.document.scope
                && by_model.len() + offline.len() == outline.passages.len()
                && (by_model.iter().chain(&offline)).all(|digest| outline.find(digest).is_some())
        }
    }
}

/// The digests of the passages that a model has read, and of the others. When two branches each add the same words,
/// such as a heading, they list the same digest, and the second stands for the repetition.
fn listed(source: &Source, outline: &Outline) -> [HashSet<String>; 2] {
    let lists = [&source.read_by_model, &source.read_offline];
    let mut seen: HashSet<&String> = HashSet::new();
    let mut twice = Vec::new();
    let mut sets = [0, 1].map(|reader| {
        let (first, again): (Vec<&String>, Vec<&String>) =
            lists[reader].iter().partition(|it| seen.insert(*it));
        twice.extend(
            again
                .into_iter()
                .filter_map(|it| Some((reader, outline.find(it)?))),
        );
        first.into_iter().cloned().collect::<HashSet<String>>()
    });
    for (reader, at) in twice {
        let mut repetitions =
            (outline.passages.iter()).filter(|it| it.words == outline.passages[at].words);
        let unlisted = repetitions.find(|it| seen.insert(&it.digest));
        sets[reader].extend(unlisted.map(|it| it.digest.clone()));
    }
    sets
}

/// Records the document's passages in their order.
pub(crate) fn list_passages(source: &mut Source, outline: &Outline, read: &HashSet<String>) {
    let digests = outline
        .passages
        .iter()
        .map(|passage| passage.digest.clone());
    (source.read_by_model, source.read_offline) = digests.partition(|digest| read.contains(digest));
}

pub(crate) fn sort(rules: &mut [Rule], outlines: &[Outline]) {
    let order: HashMap<&str, usize> = outlines.iter().map(Outline::path).zip(0..).collect();
    rules.sort_by_key(|it| {
        order
            .get(it.source.path.as_str())
            .map_or((usize::MAX, None), |at| (*at, it.source.line))
    });
}

/// `name`, with a number if it is taken.
pub(crate) fn free_id(name: &str, taken: &mut HashSet<String>) -> String {
    // Past the first few numbers, counting on from the size of the set finds a free one at once.
    let numbers = (2..20)
        .chain(taken.len()..)
        .map(|number| format!("{name}-{number}"));
    let id = std::iter::once(name.to_owned())
        .chain(numbers)
        .find(|id| !taken.contains(id))
        .unwrap_or_default();
    taken.insert(id.clone());
    id
}

/// A sentence's digest, with the scope of its document. Twins share it.
type Key = (String, Option<String>);

struct Merger {
    /// The earlier rules that have not been placed yet.
    old: Vec<Option<Rule>>,
    by_sentence: HashMap<Key, Vec<usize>>,
    seen: HashSet<Key>,
    may_have_twins: bool,
    /// Each with whether it is new, and so still needs a unique id.
    rules: Vec<(Rule, bool)>,
}

impl Merger {
    fn new(old: Vec<Rule>, sources: &[Source], may_have_twins: bool) -> Self {
        let mut by_sentence: HashMap<Key, Vec<usize>> = HashMap::new();
        for (at, rule) in old.iter().enumerate() {
            let scope = sources
                .iter()
                .find(|source| source.path == rule.source.path)
                .and_then(|it| it.scope.clone());
            rule.source.digest.iter().for_each(|digest| {
                by_sentence
                    .entry((digest.clone(), scope.clone()))
                    .or_default()
                    .push(at)
            });
        }
        Self {
            old: old.into_iter().map(Some).collect(),
            by_sentence,
            seen: HashSet::new(),
            may_have_twins,
            rules: Vec::new(),
        }
    }

    /// The patterns add no rule to the `settled` passages, which a model has read.
    fn add(
        &mut self,
        outline: &Outline,
        by_model: Vec<Rule>,
        is_unchanged: bool,
        settled: &HashSet<String>,
    ) {
        let (document, start) = (outline.document, self.rules.len());
        let quoted = self.keep_quoted(document, is_unchanged);
        // A twin of one of its sentences may stand in a later file that did change.
        let findings = if is_unchanged && !self.may_have_twins {
            Vec::new()
        } else {
            offline::findings(&document.text)
        };
        for finding in findings {
            let key = (finding.digest(&outline.globs), document.scope.clone());
            if !self.seen.insert(key.clone()) {
                continue;
            }
            let kept = self.by_sentence.remove(&key).unwrap_or_default();
            let is_settled = outline
                .at(finding.line)
                .is_some_and(|at| settled.contains(&outline.passages[at].digest));
            let is_new =
                kept.is_empty() && !is_unchanged && !is_settled && !is_quoted(&finding, &quoted);
            for mut rule in kept.into_iter().filter_map(|at| self.old[at].take()) {
                (rule.source.path, rule.source.line) = (document.path.clone(), Some(finding.line));
                self.rules.push((rule, false));
            }
            if is_new {
                // While a model's rule waits to be read again, the patterns add only what it does not check.
                let is_held = |rule: &Rule| {
                    let beside = || {
                        by_model.iter().filter(|it| {
                            it.source.line.and_then(|it| outline.at(it))
                                == outline.at(rule.source.line.unwrap_or(0))
                        })
                    };
                    beside().any(|it| {
                        !rule.check.is_exact()
                            || (it.check == rule.check && it.enforce == rule.enforce)
                    })
                };
                let rules =
                    offline::rules_of(finding, document, &outline.globs, &key.0).into_iter();
                self.rules
                    .extend(rules.filter(|rule| !is_held(rule)).map(|rule| (rule, true)));
            }
        }
        if is_unchanged {
            for mut rule in self
                .old
                .iter_mut()
                .filter_map(|slot| slot.take_if(|rule| rule.source.path == document.path))
            {
                follow::locate(&mut rule, outline);
                self.rules.push((rule, false));
            }
        }
        self.rules[start..]
            .iter_mut()
            .for_each(|(rule, _)| anchor(rule, outline));
        self.rules
            .extend(by_model.into_iter().map(|rule| (rule, false)));
    }

    /// Keeps the rules that a person or an agent wrote, which have no digest, while their words stand in the document.
    /// Returns the letters of those words.
    fn keep_quoted(&mut self, document: &Document, is_unchanged: bool) -> Vec<String> {
        let is_own =
            |rule: &mut Rule| rule.source.digest.is_none() && rule.source.path == document.path;
        let mut quoted = Vec::new();
        for mut rule in self.old.iter_mut().filter_map(|slot| slot.take_if(is_own)) {
            let is_placed = is_unchanged && rule.source.line.is_some();
            let line = if is_placed {
                None
            } else {
                find_quote(&document.text, &rule.text)
            };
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
        let is_cited = |path: &str| {
            sources.iter().any(|it| it.path == path) || documents.iter().any(|it| it.path == path)
        };
        self.rules.extend(
            self.old
                .into_iter()
                .flatten()
                .filter(|rule| !is_cited(&rule.source.path))
                .map(|rule| (rule, false)),
        );

        let mut taken: HashSet<String> = self
            .rules
            .iter()
            .filter(|(_, is_new)| !is_new)
            .map(|(rule, _)| rule.id.clone())
            .collect();
        for (rule, _) in self.rules.iter_mut().filter(|(_, is_new)| *is_new) {
            rule.id = free_id(&rule.id, &mut taken);
        }
        self.rules.into_iter().map(|(rule, _)| rule).collect()
    }
}

/// Ties a rule of the offline patterns to the passage in which its line now lies.
fn anchor(rule: &mut Rule, outline: &Outline) {
    if rule.source.digest.is_none() {
        return;
    }
    let passage = rule.source.line.and_then(|line| outline.at(line));
    rule.source.passages = passage
        .map(|at| outline.passages[at].digest.clone())
        .into_iter()
        .collect();
    // A check of version 2 keeps its force like a person's. What the patterns could not check gives way to a reading.
    let is_leftover = match &rule.check {
        Check::Model(check) => {
            check.question.instructions().starts_with(OFFLINE_QUESTION)
                && rule.calibration.is_none()
        }
        check => matches!(check, Check::Deferred(_) | Check::Unenforceable(_)),
    };
    if rule.source.reader.is_none() && is_leftover && rule.status == Status::Active {
        (rule.source.reader, rule.source.seal) = (Some(ReadBy::Offline), Some(rule.seal()));
    }
}

/// Whether one of the kept quotations is of this sentence.
fn is_quoted(finding: &Finding, quoted: &[String]) -> bool {
    !quoted.is_empty() && {
        let own = letters(finding.sentence());
        quoted.iter().any(|quote| {
            quote.contains(&own) || own.contains(quote.as_str()) && 2 * quote.len() > own.len()
        })
    }
}
