//! How the file that a rubric replaces was laid out. What stays where it stood cannot conflict.

use std::collections::HashMap;

use abide_core::Rubric;
use abide_core::text::parse_jsonc;
use serde_json::Value;

use super::moves::renamed;
use crate::passages::Document;

#[derive(Default)]
pub(super) struct Earlier {
    /// In their stored order, under their present names.
    pub sources: Vec<EarlierSource>,
    /// The id of the last rule.
    pub last: Option<String>,
    /// The blank lines between two rules, by their ids. The first rule follows an empty id.
    pub blanks: HashMap<[String; 2], usize>,
}

pub(super) struct EarlierSource {
    pub path: String,
    pub slot: Option<u64>,
    /// Each digest, with that of the passage at which its rules are listed, if that is another.
    pub passages: HashMap<String, Option<String>>,
}

impl Earlier {
    /// Reads the `text` that `rubric` replaces. One that is no rubric has no say.
    pub fn of(text: &str, rubric: &Rubric, documents: &[Document]) -> Self {
        let (Ok(json), Ok((old, _))) = (parse_jsonc(text), Rubric::parse(text)) else {
            return Self::default();
        };
        let mut names: HashMap<String, String> = renamed(&old, documents).into_iter().collect();
        names.retain(|_, new| rubric.sources.iter().any(|it| it.path == *new));
        let source = |source: &Value| {
            let path = string(&source["path"])?;
            let listed = items(&source["readByModel"]).chain(items(&source["readOffline"]));
            let mirrored = items(&source["passages"])
                .filter_map(|it| Some((string(&it["digest"])?, string(&it["listedAt"]))));
            Some(EarlierSource {
                path: names.get(&path).cloned().unwrap_or(path),
                slot: source["slot"].as_u64(),
                passages: (listed.filter_map(|it| Some((string(it)?, None))))
                    .chain(mirrored)
                    .collect(),
            })
        };
        let ids = Vec::from_iter(items(&json["rules"]).filter_map(|it| string(&it["id"])));
        let before = std::iter::once(String::new()).chain(ids.iter().cloned());
        let pairs = before.zip(&ids).map(|(before, id)| [before, id.clone()]);
        let mut counts = blanks_before_rules(text);
        if counts.len() != ids.len() {
            counts.clear();
        }
        Self {
            sources: items(&json["sources"]).filter_map(source).collect(),
            last: ids.last().cloned(),
            blanks: pairs.zip(counts).collect(),
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn string(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}

fn blanks_before_rules(text: &str) -> Vec<usize> {
    let (mut counts, mut blanks) = (Vec::new(), 0);
    for line in text.lines().skip_while(|it| *it != "  \"rules\": [") {
        if line.starts_with("    {\"id\"") {
            counts.push(blanks);
        }
        blanks = if line.is_empty() { blanks + 1 } else { 0 };
    }
    counts
}
