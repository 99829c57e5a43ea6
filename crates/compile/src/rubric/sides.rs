//! Makes one rubric of the two sides of a conflict in git, with all that either has added.

use std::collections::HashSet;

use abide_core::text::conflict_marker;
use abide_core::{ReadBy, Rubric, Rule};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::layout::settings;
use crate::passages::{Document, Outline};

/// The versions of a file that git could not merge.
#[derive(Clone, Debug, Default)]
pub struct Sides<T> {
    /// What both branches started from, if that is known.
    pub base: Option<T>,
    /// That of the branch which is checked out.
    pub ours: T,
    /// That of the other.
    pub theirs: T,
}

impl Sides<String> {
    /// Takes a text with conflict markers apart. `None` if it has none, or they do not pair up.
    pub fn of(text: &str) -> Option<Self> {
        let (mut sides, mut base) = (Self::default(), String::new());
        let (mut part, mut conflicts, mut bases) = ('>', 0, 0);
        for line in text.split_inclusive('\n') {
            match (part, conflict_marker(line)) {
                // In prose, this underlines a heading.
                ('>', None | Some('=')) => {
                    for side in [&mut sides.ours, &mut base, &mut sides.theirs] {
                        side.push_str(line);
                    }
                }
                ('<', None) => sides.ours += line,
                ('|', None) => base += line,
                (_, None) => sides.theirs += line,
                ('>', Some('<')) => (part, conflicts) = ('<', conflicts + 1),
                ('<', Some('|')) => (part, bases) = ('|', bases + 1),
                ('<' | '|', Some('=')) => part = '=',
                ('=', Some('>')) => part = '>',
                _ => return None,
            }
        }
        sides.base = Some(base).filter(|_| bases == conflicts);
        (part == '>' && conflicts > 0).then_some(sides)
    }
}

impl Sides<Rubric> {
    /// One rubric with the readings and settings of both, and the ids of the rules that it holds in two versions.
    /// The error names a setting that cannot have both its values.
    pub fn reconcile(
        mut self,
        documents: &[Document],
    ) -> Result<(Rubric, Vec<[String; 2]>), String> {
        let outlines: Vec<Outline> = documents.iter().map(Outline::of).collect();
        for side in [&mut self.ours, &mut self.theirs]
            .into_iter()
            .chain(&mut self.base)
        {
            super::moves::follow(side, &outlines);
            (side.compiled_at, side.compiled_by) = (None, None);
        }
        let said = |side: &Rubric| Value::Object(settings(side));
        let base = self.base.as_ref().map(said);
        let mut both = combine(
            base.as_ref(),
            Some(&said(&self.ours)),
            Some(&said(&self.theirs)),
            "",
        )?
        .unwrap_or_default();
        both["version"] = json!(self.ours.version);
        let mut rubric = Rubric::deserialize(both).map_err(|error| error.to_string())?;
        let mut names = HashSet::new();
        if let Some(twice) = rubric.extends.iter().find(|it| !names.insert(&it.name)) {
            return Err(format!("the entry \"{}\" of `extends`", twice.name));
        }
        for side in [&self.ours, &self.theirs] {
            add_sources(&mut rubric, side);
        }

        let mut twins = Vec::new();
        for rule in &self.ours.rules {
            match counterpart(rule, &self.theirs) {
                Some(other) => match self.as_one(rule, other) {
                    Some(one) => drop(rubric.add_rule(one)),
                    None => twins.push([rule, other].map(|it| rubric.add_rule(it.clone()))),
                },
                None if self.is_replaced(rule, &self.ours, &self.theirs) => {}
                None => drop(rubric.add_rule(rule.clone())),
            }
        }
        for rule in &self.theirs.rules {
            if counterpart(rule, &self.ours).is_none()
                && !self.is_replaced(rule, &self.theirs, &self.ours)
            {
                rubric.add_rule(rule.clone());
            }
        }
        Ok((rubric, twins))
    }

    /// The rule with the changes of both sides, unless they are to the same field.
    fn as_one(&self, ours: &Rule, theirs: &Rule) -> Option<Rule> {
        let is_original = |it: &&Rule| ours.source.seal == theirs.source.seal && it.is_untouched();
        let known = self.base.as_ref().and_then(|base| counterpart(ours, base));
        let base = known.or_else(|| [ours, theirs].into_iter().find(is_original));
        let [mut ours, mut theirs, mut base] = [json!(ours), json!(theirs), json!(base)];
        // Earlier versions stored the line, which each side may have moved.
        for rule in [&mut ours, &mut theirs, &mut base] {
            if let Some(Value::Object(source)) = rule.get_mut("source") {
                source.shift_remove("line");
            }
        }
        let mut fields = Map::new();
        for key in ours.as_object()?.keys().chain(theirs.as_object()?.keys()) {
            let value = changed(base.get(key), ours.get(key), theirs.get(key))?;
            fields.extend(value.map(|it| (key.clone(), it.clone())));
        }
        Rule::deserialize(Value::Object(fields)).ok()
    }

    /// Whether the side that is `without` a rule has taken it away from words that it still has. If it took the words
    /// too, the merged instructions decide.
    fn is_replaced(&self, rule: &Rule, with: &Rubric, without: &Rubric) -> bool {
        let is_old = self.base.iter().any(|base| base.rules.contains(rule));
        if rule.source.passages.is_empty() {
            return is_old;
        }
        match reader_of(rule, without) {
            Some(ReadBy::Model) if reader_of(rule, with) == Some(ReadBy::Offline) => {
                is_old || (rule.source.reader == Some(ReadBy::Offline) && rule.is_untouched())
            }
            reader => is_old && reader.is_some(),
        }
    }
}

fn add_sources(rubric: &mut Rubric, other: &Rubric) {
    for source in &other.sources {
        let Some(own) = rubric.sources.iter_mut().find(|it| it.path == source.path) else {
            rubric.sources.push(source.clone());
            continue;
        };
        own.sha.take_if(|sha| source.sha.as_ref() != Some(&*sha));
        own.read_by_model.extend_from_slice(&source.read_by_model);
        own.read_offline.extend_from_slice(&source.read_offline);
        let mut seen = HashSet::new();
        for digests in [&mut own.read_by_model, &mut own.read_offline] {
            digests.retain(|it| seen.insert(it.clone()));
        }
    }
}

/// The rule of `rubric` with the same id, on the same words.
fn counterpart<'a>(rule: &Rule, rubric: &'a Rubric) -> Option<&'a Rule> {
    rubric.rules.iter().find(|other| {
        let (own, its) = (rule.source.passages.first(), other.source.passages.first());
        let is_on_same_words = own
            .zip(its)
            .map_or(rule.text == other.text, |(a, b)| a == b);
        other.id == rule.id && other.source.path == rule.source.path && is_on_same_words
    })
}

/// Who has read the rule's passage, if `rubric` lists it.
fn reader_of(rule: &Rule, rubric: &Rubric) -> Option<ReadBy> {
    let source = rubric
        .sources
        .iter()
        .find(|it| it.path == rule.source.path)?;
    let digest = rule.source.passages.first()?;
    if source.read_by_model.contains(digest) {
        Some(ReadBy::Model)
    } else {
        source
            .read_offline
            .contains(digest)
            .then_some(ReadBy::Offline)
    }
}

/// The value of the side that changed it; `None` if both did, each in its own way.
fn changed<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if ours == theirs || theirs == base {
        Some(ours)
    } else {
        (ours == base).then_some(theirs)
    }
}

fn combine(
    base: Option<&Value>,
    ours: Option<&Value>,
    theirs: Option<&Value>,
    name: &str,
) -> Result<Option<Value>, String> {
    if let Some(value) = changed(base, ours, theirs) {
        return Ok(value.cloned());
    }
    Ok(Some(match (ours, theirs) {
        (Some(Value::Object(ours)), Some(Value::Object(theirs))) => {
            let mut fields = Map::new();
            for key in ours.keys().chain(theirs.keys()) {
                let (base, name) = (base.and_then(|it| it.get(key)), format!("{name}.{key}"));
                let value = combine(base, ours.get(key), theirs.get(key), &name)?;
                fields.extend(value.map(|it| (key.clone(), it)));
            }
            Value::Object(fields)
        }
        (Some(Value::Array(ours)), Some(Value::Array(theirs))) => {
            let is_old = |item: &Value| {
                base.and_then(Value::as_array)
                    .is_some_and(|it| it.contains(item))
            };
            let kept = ours.iter().filter(|it| theirs.contains(it) || !is_old(it));
            let added = theirs.iter().filter(|it| !ours.contains(it) && !is_old(it));
            kept.chain(added).cloned().collect()
        }
        (Some(ours), Some(theirs)) => {
            return Err(format!(
                "`{}`: {ours} and {theirs}",
                name.trim_start_matches('.')
            ));
        }
        // A change outweighs a removal.
        (ours, theirs) => return Ok(ours.or(theirs).cloned()),
    }))
}
