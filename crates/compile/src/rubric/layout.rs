//! Writes a rubric's file so that git merges two of them whenever it merges their instruction files.
//!
//! Git needs one unchanged line between two branches' changes. So the file mirrors each instruction file, passage for
//! passage and gap for gap. A passage's first and last lines never change, whoever reads it, and no list gains a last
//! item, which would put a comma on the line before.

use std::collections::HashMap;

use abide_core::{ReadBy, Rubric, Rule, Source};
use serde_json::{Map, Value, json};

use crate::passages::{Document, Outline, find_quote};

/// A longer gap between passages is a comment or front matter, in which nobody adds a rule.
const MAX_GAP: usize = 3;

/// The text of the file that holds `rubric`, whose sources are among `documents`.
pub fn file_text(rubric: &Rubric, documents: &[Document]) -> String {
    // In one list, the overrides that two branches add would conflict.
    let mut rubric = rubric.clone();
    for rule in &mut rubric.rules {
        rule.overrides = Vec::from_iter(rubric.overrides.remove(&rule.id));
    }
    let rubric = &rubric;
    let mut fields = vec![format!("  \"version\": {}", Rubric::FILE_VERSION)];
    fields.extend(settings(rubric).iter().map(setting));

    let mut left: Vec<&Rule> = rubric.rules.iter().collect();
    let sources = rubric.sources.iter().map(|source| {
        let document = documents.iter().find(|it| it.path == source.path);
        source_text(source, document.map(Outline::of), &mut left)
    });
    fields.push(list("sources", sources.collect()));
    if !left.is_empty() {
        let rules = left.into_iter().map(|it| rule_text(&stored(it), "    "));
        fields.push(list("rules", rules.collect()));
    }
    format!("{{\n{}\n}}\n", fields.join(",\n"))
}

/// All that a rubric says besides its version, sources and rules.
pub(super) fn settings(rubric: &Rubric) -> Map<String, Value> {
    let mut fields = fields_of(json!(rubric));
    fields.retain(|key, _| !matches!(key.as_str(), "version" | "sources" | "rules"));
    fields
}

fn fields_of(value: Value) -> Map<String, Value> {
    match value {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

fn field((key, value): (&String, &Value)) -> String {
    format!("{}: {value}", json!(key))
}

fn list(key: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        format!("  \"{key}\": []")
    } else {
        format!("  \"{key}\": [\n{}\n  ]", items.join(",\n"))
    }
}

/// A setting that is made of records gets a line for each.
fn setting((key, value): (&String, &Value)) -> String {
    match value {
        Value::Array(items) if items.iter().all(Value::is_object) => {
            list(key, items.iter().map(|it| format!("    {it}")).collect())
        }
        Value::Object(items) if items.values().all(Value::is_object) => {
            let items: Vec<String> = items.iter().map(field).collect();
            format!("  \"{key}\": {{\n    {}\n  }}", items.join(",\n    "))
        }
        _ => format!("  {}", field((key, value))),
    }
}

/// Takes the rules that it places out of `left`.
fn source_text(source: &Source, outline: Option<Outline>, left: &mut Vec<&Rule>) -> String {
    let mut head = fields_of(json!(source));
    head.retain(|key, _| !matches!(key.as_str(), "readByModel" | "readOffline"));
    let head = Vec::from_iter(head.iter().map(field)).join(", ");
    let offline = source.read_offline.iter().map(|it| (it, ReadBy::Offline));
    let by_model = source.read_by_model.iter().map(|it| (it, ReadBy::Model));
    let mut passages: Vec<(&String, ReadBy)> = by_model.chain(offline).collect();
    if passages.is_empty() {
        return format!("    {{{head}}}");
    }
    let lines_of = |digest: &str| {
        let outline = outline.as_ref()?;
        Some(&outline.passages[outline.find(digest)?].lines)
    };
    passages
        .sort_by_cached_key(|(digest, _)| lines_of(digest).map_or(usize::MAX, |it| *it.start()));

    let mut rules: HashMap<&str, Vec<String>> = passages
        .iter()
        .map(|(digest, _)| (digest.as_str(), Vec::new()))
        .collect();
    left.retain(|rule| {
        rule.source.path != source.path || !place(rule, outline.as_ref(), &mut rules)
    });

    let mut text = format!("    {{{head},\n      \"passages\": [\n");
    let mut last_line = 0;
    let mut gap_before = |first: usize, last: usize| {
        let gap = first.saturating_sub(std::mem::replace(&mut last_line, last) + 1);
        "\n".repeat(gap.min(MAX_GAP))
    };
    for (digest, reader) in passages {
        text.extend(lines_of(digest).map(|it| gap_before(*it.start(), *it.end())));
        text += &format!(
            "        {{\"digest\": {},\n          \"reader\": {}",
            json!(digest),
            json!(reader)
        );
        if let Some(own) = rules.remove(digest.as_str()).filter(|it| !it.is_empty()) {
            text += &format!(", \"rules\": [\n{}]", own.join(",\n"));
        }
        text += "\n        },\n";
    }
    text.extend(
        outline
            .as_ref()
            .map(|it| gap_before(it.line_count() + 1, 0)),
    );
    text + "        {}\n      ]\n    }"
}

/// Adds `rule` to the `rules` of its passage, without what goes without saying there. Returns whether it has one.
fn place(rule: &Rule, outline: Option<&Outline>, rules: &mut HashMap<&str, Vec<String>>) -> bool {
    let origin = &rule.source;
    let found = || find_quote(&outline?.document.text, &rule.text);
    let by_line = || {
        let passage = outline?.at(origin.line.or_else(found)?)?;
        Some(&outline?.passages[passage].digest)
    };
    let first = origin.passages.first();
    let digest = first
        .filter(|it| rules.contains_key(it.as_str()))
        .or_else(by_line);
    let Some((digest, own)) = digest.and_then(|it| Some((it, rules.get_mut(it.as_str())?))) else {
        return false;
    };
    let mut fields = stored(rule);
    if let Some(Value::Object(source)) = fields.get_mut("source") {
        source.shift_remove("path");
        if origin.passages.is_empty() && origin.line == found() {
            source.shift_remove("line");
        }
        if origin.reader.is_some() || origin.digest.is_some() {
            if origin.passages == std::slice::from_ref(digest) {
                source.shift_remove("passages");
            } else {
                source.insert("passages".into(), json!(origin.passages));
            }
        }
    }
    own.push(rule_text(&fields, "            "));
    true
}

fn stored(rule: &Rule) -> Map<String, Value> {
    let mut rule = rule.clone();
    // A line moves with every edit above it, which would make two branches conflict.
    rule.source
        .line
        .take_if(|_| !rule.source.passages.is_empty());
    fields_of(json!(rule))
}

/// A line for the words, one for the terms, one for the check and one for the examples.
fn rule_text(fields: &Map<String, Value>, indent: &str) -> String {
    let mut text = format!("{indent}{{");
    for (index, (key, value)) in fields.iter().enumerate() {
        if index == 2 || matches!(key.as_str(), "check" | "examples" | "overrides") {
            text += &format!(",\n{indent}  ");
        } else if index > 0 {
            text += ", ";
        }
        text += &field((key, value));
    }
    text + "}"
}
