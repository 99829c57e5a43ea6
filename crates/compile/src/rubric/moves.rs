//! Carries the readings of an instruction file over when it, or its folder, is renamed.

use std::cmp::Reverse;

use abide_core::{Rubric, Rule, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::passages::{Document, Outline};

/// The old and the new path of each source of `rubric` that goes on in one of `documents` under another name.
pub(super) fn renamed(rubric: &Rubric, documents: &[Document]) -> Vec<(String, String)> {
    let is_new = |it: &&Document| rubric.sources.iter().all(|source| source.path != it.path);
    let new: Vec<Outline> = documents.iter().filter(is_new).map(Outline::of).collect();
    let is_here = |path: &str| documents.iter().any(|it| it.path == path);
    let pairs = pairs(rubric, &new, &is_here).into_iter();
    pairs
        .map(|(at, new)| (rubric.sources[at].path.clone(), new.path.clone()))
        .collect()
}

/// Gives the sources and rules of each renamed file its new name and folder.
pub(super) fn follow(rubric: &mut Rubric, outlines: &[Outline]) {
    let is_here = |path: &str| outlines.iter().any(|it| it.path() == path);
    for (at, document) in pairs(rubric, outlines, &is_here) {
        let source = &mut rubric.sources[at];
        let path = std::mem::replace(&mut source.path, document.path.clone());
        let scope = std::mem::replace(&mut source.scope, document.scope.clone());
        let folders = folder(&scope).zip(folder(&document.scope));
        for rule in rubric.rules.iter_mut().filter(|it| it.source.path == path) {
            rule.source.path.clone_from(&document.path);
            if let Some((old, new)) = folders {
                move_rule(rule, old, new);
            }
        }
        for mended in rubric.overrides.values_mut() {
            let Some(was) = mended.was.as_mut().filter(|it| it.file == path) else {
                continue;
            };
            was.file.clone_from(&document.path);
            if let Some((old, new)) = folders {
                move_paths(&mut mended.include, old, new);
                move_paths(&mut mended.exclude, old, new);
                move_paths(&mut mended.pass, old, new);
            }
        }
    }
}

/// With its last slash.
fn folder(scope: &Option<String>) -> Option<&str> {
    scope.as_deref()?.strip_suffix("**")
}

/// Each source that is gone, by its index, with the new file that has most of its passages.
fn pairs<'a>(
    rubric: &Rubric,
    outlines: &[Outline<'a>],
    is_here: &dyn Fn(&str) -> bool,
) -> Vec<(usize, &'a Document)> {
    let mut found = Vec::new();
    let gone = rubric.sources.iter().enumerate();
    for (at, source) in gone.filter(|(_, it)| !is_here(&it.path)) {
        let is_new = |it: &&Outline| rubric.sources.iter().all(|old| old.path != it.path());
        let new = outlines.iter().filter(is_new);
        found.extend(new.filter_map(|it| Some((fit(source, it)?, at, it.document))));
    }
    found.sort_by_key(|(fit, ..)| Reverse(*fit));
    let mut pairs: Vec<(usize, &Document)> = Vec::new();
    for (_, at, document) in found {
        if pairs
            .iter()
            .all(|it| it.0 != at && it.1.path != document.path)
        {
            pairs.push((at, document));
        }
    }
    pairs
}

/// How well `outline` continues `source`, if it does. Among copies of one text, the paths decide.
fn fit(source: &Source, outline: &Outline) -> Option<(bool, usize, usize)> {
    let (listed, scope) = (
        source.read_by_model.iter().chain(&source.read_offline),
        &outline.document.scope,
    );
    let kept = listed
        .clone()
        .filter(|it| outline.find(it).is_some())
        .count();
    let names = outline.path().split('/');
    let common = names.filter(|name| source.path.split('/').any(|it| it == *name));
    // Nothing tells which globs of the root's file were meant for what is now a folder, or the other way round.
    (2 * kept > listed.count() && source.scope.is_some() == scope.is_some())
        .then(|| (source.scope == *scope, kept, common.count()))
}

fn move_rule(rule: &mut Rule, old: &str, new: &str) {
    // Words that still name the old folder may mean it.
    if rule.text.contains(old) {
        return;
    }
    let was_sealed = rule.source.seal == Some(rule.seal());
    move_paths(&mut rule.scope, old, new);
    move_paths(&mut rule.exclude, old, new);
    move_paths(&mut rule.check, old, new);
    move_paths(&mut rule.examples, old, new);
    if was_sealed {
        rule.source.seal = Some(rule.seal());
    }
}

/// Puts each path or glob in `item` that lies in the folder `old` into `new`.
fn move_paths<T: Serialize + DeserializeOwned>(item: &mut T, old: &str, new: &str) {
    fn visit(value: &mut Value, old: &str, new: &str) {
        match value {
            Value::String(text) if text.starts_with(old) => text.replace_range(..old.len(), new),
            Value::Array(items) => items.iter_mut().for_each(|it| visit(it, old, new)),
            Value::Object(fields) => fields.values_mut().for_each(|it| visit(it, old, new)),
            _ => {}
        }
    }
    let mut value = json!(item);
    visit(&mut value, old, new);
    if let Ok(moved) = T::deserialize(value) {
        *item = moved;
    }
}
