//! Makes sorted tables of `data/english.toml`, so that a hook parses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use toml_edit::DocumentMut;

const DATA: &str = "data/english.toml";

type Classes<'a> = BTreeMap<&'a str, BTreeSet<String>>;

pub fn generate() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={DATA}");
    let document: DocumentMut = std::fs::read_to_string(DATA)?.parse()?;
    let mut classes = Classes::new();
    let (mut variants, mut text, mut spans, mut bounds) =
        (String::new(), String::new(), Vec::new(), vec![0]);
    for (title, section) in document.iter() {
        let section = section
            .as_table()
            .ok_or(format!("`{title}` is in no section"))?;
        for (name, list) in section {
            let comment = section
                .key(name)
                .and_then(|key| key.leaf_decor().prefix()?.as_str())
                .unwrap_or_default();
            for line in comment.lines().filter_map(|line| line.strip_prefix('#')) {
                writeln!(variants, "///{line}")?;
            }
            writeln!(variants, "{},", camel_case(name))?;

            let phrases = phrases(
                list.as_str().ok_or(format!("`{name}` is not a string"))?,
                &classes,
            )?;
            for phrase in &phrases {
                spans.push((text.len(), text.len() + phrase.len()));
                text += phrase;
            }
            bounds.push(spans.len());
            classes.insert(name, phrases);
        }
    }
    // Offsets, because each `&str` in a table is a relocation that every start of the binary pays for.
    let code = format!(
        "/// A class of English words and phrases, as listed in `{DATA}`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Class {{ {variants} }}
        static TEXT: &str = {text:?};
        static SPANS: &[(u32, u32)] = &{spans:?};
        static BOUNDS: &[usize] = &{bounds:?};"
    );
    Ok(std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("english.rs"),
        code,
    )?)
}

fn phrases(list: &str, earlier: &Classes<'_>) -> Result<BTreeSet<String>, String> {
    let mut phrases = BTreeSet::new();
    for pattern in list.split(',').map(str::trim) {
        match pattern.strip_prefix('@') {
            Some(name) => phrases.extend(
                earlier
                    .get(name)
                    .ok_or(format!("no earlier class is `{name}`"))?
                    .clone(),
            ),
            None => phrases.extend(
                spell_out(pattern)
                    .iter()
                    .map(|phrase| phrase.replace('-', " ")),
            ),
        }
    }
    match phrases
        .iter()
        .find(|phrase| phrase.is_empty() || **phrase != phrase.to_lowercase())
    {
        Some(phrase) => Err(format!(
            "{phrase:?} is empty or not in lower case, in {list:?}"
        )),
        None => Ok(phrases),
    }
}

/// Each way to say `pattern`.
fn spell_out(pattern: &str) -> Vec<String> {
    let mut ways = vec![String::new()];
    for slot in pattern.split_whitespace() {
        let words = slot
            .trim_end_matches('?')
            .split('|')
            .chain(slot.ends_with('?').then_some(""));
        ways = words
            .flat_map(|word| {
                ways.iter()
                    .map(move |way| format!("{way} {word}").trim().to_owned())
            })
            .collect();
    }
    ways
}

fn camel_case(name: &str) -> String {
    name.split('_')
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect()
}
