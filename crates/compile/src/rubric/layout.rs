//! Writes a rubric's file so that git merges two of them whenever it merges their instruction files.
//!
//! Git needs one unchanged line between two branches' changes. So `sources` mirrors each instruction file, passage for
//! passage and gap for gap, and so does `rules`, where a blank line stands for each. A passage's first and last lines
//! never change, whoever reads it. No list gains a last item, which would put a comma on the line before.
//!
//! The one item without a comma stands right above its list's bracket, and an empty list has no lines. So two branches
//! that disagree on the commas conflict, and never merge into broken JSON.

use std::collections::HashMap;

use abide_core::text::fingerprint;
use abide_core::{ReadBy, Rubric, Rule, Source};
use serde_json::{Map, Value, json};

use super::earlier::{Earlier, EarlierSource};
use crate::passages::{Document, Outline, find_quote};

/// A longer gap between passages is a comment or front matter, in which nobody adds a rule.
const MAX_GAP: usize = 3;

/// The blank lines at the top of both lists, among which a later instruction file is placed by the hash of its path.
const SLOTS: u64 = 8;

/// The blank lines after a file's rules, which keep its end apart from the top of the next.
const FILE_END: usize = 2;

/// The most passages by which a new rule is listed above its own.
const MAX_LEAD: usize = 4;

/// The text of the file that holds `rubric`, whose sources are among `documents`, in place of the text `earlier`.
pub fn file_text(rubric: &Rubric, documents: &[Document], earlier: &str) -> String {
    let earlier = Earlier::of(earlier, rubric, documents);
    // In one list, the overrides that two branches add would conflict.
    let mut rubric = rubric.clone();
    let mut left = std::mem::take(&mut rubric.rules);
    for rule in &mut left {
        rule.overrides = Vec::from_iter(rubric.overrides.remove(&rule.id));
    }

    let (mut sources, mut rules) = (Vec::new(), Listing::default());
    let mut slot = 0;
    for (own, source, old) in arrange(&rubric.sources, &earlier) {
        let skipped = own.unwrap_or(SLOTS) - slot;
        slot += skipped;
        rules.end += skipped as usize;
        let document = documents.iter().find(|it| it.path == source.path);
        let mut mirror = Mirror::of(source, document.map(Outline::of));
        mirror.take_rules(&mut left);
        if !earlier.sources.is_empty() {
            mirror.lead(old);
        }
        sources.push("\n".repeat(skipped as usize) + &mirror.text(own));
        mirror.list_rules(&mut rules);
    }
    for rule in left {
        rules.placed.push((rules.end, rule));
        rules.end += 1;
    }

    let mut fields = vec![format!("  \"version\": {}", Rubric::FILE_VERSION)];
    fields.extend(settings(&rubric).iter().map(setting));
    fields.push(list("sources", sources));
    fields.push(list("rules", rules.items(&earlier)));
    format!("{{\n{}\n}}\n", fields.join(",\n"))
}

/// The sources in the order of the file, each with its slot. Those of the first compile have none, and come last.
fn arrange<'a>(
    sources: &'a [Source],
    earlier: &'a Earlier,
) -> Vec<(Option<u64>, &'a Source, Option<&'a EarlierSource>)> {
    let rank = |source: &Source| earlier.sources.iter().position(|it| it.path == source.path);
    let mut all = Vec::from_iter(sources.iter().map(|source| {
        let old = rank(source).map(|at| &earlier.sources[at]);
        let slot = match old {
            Some(old) => old.slot,
            None if earlier.sources.is_empty() => None,
            None => u64::from_str_radix(&fingerprint(&source.path)[..4], 16).ok(),
        };
        (slot.map(|it| it % SLOTS), source, old)
    }));
    all.sort_by_cached_key(|(slot, source, _)| (slot.unwrap_or(SLOTS), rank(source)));
    if let Some((slot, ..)) = all.last_mut() {
        *slot = None;
    }
    all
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

/// An instruction file as the rubric knows it.
struct Mirror<'a> {
    source: &'a Source,
    outline: Option<Outline<'a>>,
    passages: Vec<Passage<'a>>,
    by_digest: HashMap<&'a str, usize>,
    /// The gap after the last passage.
    tail: usize,
}

struct Passage<'a> {
    digest: &'a str,
    reader: ReadBy,
    /// The lines between the passage before and this one.
    gap: usize,
    rules: Vec<Rule>,
    /// The passage above it at which its rules are listed.
    listed_at: Option<usize>,
}

impl<'a> Mirror<'a> {
    fn of(source: &'a Source, outline: Option<Outline<'a>>) -> Self {
        let offline = source.read_offline.iter().map(|it| (it, ReadBy::Offline));
        let by_model = source.read_by_model.iter().map(|it| (it, ReadBy::Model));
        let lines_of = |digest: &str| {
            let outline = outline.as_ref()?;
            let lines = &outline.passages[outline.find(digest)?].lines;
            Some((*lines.start(), *lines.end()))
        };
        let mut listed = Vec::from_iter(by_model.chain(offline));
        listed.sort_by_cached_key(|(digest, _)| lines_of(digest).map_or(usize::MAX, |it| it.0));

        let mut last_line = 0;
        let mut gap_before = |(first, last): (usize, usize)| {
            let between = std::mem::replace(&mut last_line, last) + 1..first;
            let is_blank = |at: usize| outline.iter().all(|it| it.line(at).trim().is_empty());
            // A doubled blank line would shift the rule below it.
            let is_doubled = |at: usize| at + 1 < first && is_blank(at) && is_blank(at + 1);
            between.filter(|at| !is_doubled(*at)).take(MAX_GAP).count()
        };
        let passages = Vec::from_iter(listed.into_iter().map(|(digest, reader)| Passage {
            digest,
            reader,
            gap: lines_of(digest).map_or(0, &mut gap_before),
            rules: Vec::new(),
            listed_at: None,
        }));
        let end = outline.as_ref().map(|it| (it.line_count() + 1, 0));
        let tail = end.map_or(0, gap_before);
        Self {
            source,
            outline,
            by_digest: passages.iter().map(|it| it.digest).zip(0..).collect(),
            passages,
            tail,
        }
    }

    /// Takes the rules that quote one of its passages out of `left`.
    fn take_rules(&mut self, left: &mut Vec<Rule>) {
        let own = Vec::from_iter(left.extract_if(.., |it| it.source.path == self.source.path));
        let outline = self.outline.as_ref();
        for mut rule in own {
            let found = || find_quote(&outline?.document.text, &rule.text);
            let index = |digest: &String| self.by_digest.get(digest.as_str()).copied();
            let by_line = || {
                let passage = outline?.at(rule.source.line.or_else(found)?)?;
                index(&outline?.passages[passage].digest)
            };
            let first = rule.source.passages.first();
            let Some(at) = first.and_then(index).or_else(by_line) else {
                left.push(rule);
                continue;
            };
            if rule.source.passages.is_empty() && rule.source.line == found() {
                rule.source.line = None;
            }
            self.passages[at].rules.push(rule);
        }
    }

    /// Git cannot tell new blank lines from old ones, so a rule below a new heading would seem to be added further down,
    /// where another branch may add one. It is listed where the new passages begin, and stays there.
    fn lead(&mut self, old: Option<&EarlierSource>) {
        let (mut start, mut has_rules) = (None, false);
        for (at, passage) in self.passages.iter_mut().enumerate() {
            if let Some(known) = old.and_then(|it| it.passages.get(passage.digest)) {
                let listed_at = known.as_deref().and_then(|it| self.by_digest.get(it));
                passage.listed_at = listed_at.copied().filter(|it| *it < at);
                (start, has_rules) = (None, false);
                continue;
            }
            passage.listed_at = start.filter(|it| !has_rules && at - it <= MAX_LEAD);
            start = start.or(Some(at));
            has_rules |= !passage.rules.is_empty();
        }
    }

    /// Its entry in `sources`.
    fn text(&self, slot: Option<u64>) -> String {
        let mut head = fields_of(json!(self.source));
        head.retain(|key, _| !matches!(key.as_str(), "readByModel" | "readOffline"));
        head.extend(slot.map(|it| ("slot".to_owned(), json!(it))));
        let head = Vec::from_iter(head.iter().map(field)).join(", ");
        if self.passages.is_empty() {
            return format!("    {{{head}}}");
        }
        let mut text = format!("    {{{head},\n      \"passages\": [\n");
        for passage in &self.passages {
            text += &format!(
                "{}        {{\"digest\": {},\n          \"reader\": {}",
                "\n".repeat(passage.gap),
                json!(passage.digest),
                json!(passage.reader)
            );
            if let Some(at) = passage.listed_at {
                text += &format!(", \"listedAt\": {}", json!(self.passages[at].digest));
            }
            text += "\n        },\n";
        }
        text + &"\n".repeat(self.tail) + "        {}\n      ]\n    }"
    }

    fn list_rules(self, listing: &mut Listing) {
        let mut places = Vec::new();
        for (at, passage) in self.passages.into_iter().enumerate() {
            // Front matter would shift the first rule of a new file.
            listing.end += if at == 0 { 0 } else { passage.gap };
            places.push(listing.end);
            let place = places[passage.listed_at.unwrap_or(at)];
            (listing.placed).extend(passage.rules.into_iter().map(|it| (place, it)));
            listing.end += 1;
        }
        listing.end += self.tail + FILE_END;
    }
}

/// The list of rules.
#[derive(Default)]
struct Listing {
    /// Each rule, with the number of blank lines that the list has above it.
    placed: Vec<(usize, Rule)>,
    /// The number of all its blank lines.
    end: usize,
}

impl Listing {
    fn items(mut self, earlier: &Earlier) -> Vec<String> {
        self.placed.sort_by_key(|(place, _)| *place);
        let was_last = |(_, rule): &(usize, Rule)| Some(&rule.id) == earlier.last.as_ref();
        let origin = (self.placed.iter().find(|it| was_last(it))).map(|(_, it)| &it.source);
        // Reading could not restore the order among the rules of one passage.
        let last = origin.and_then(|old| {
            self.placed.iter().rposition(|it| {
                let own = &it.1.source;
                let is_beside =
                    own.path == old.path && own.passages.first() == old.passages.first();
                was_last(it) || (is_beside && !own.passages.is_empty())
            })
        });
        if let Some(at) = last.or(self.placed.len().checked_sub(1)) {
            let (_, rule) = self.placed.remove(at);
            self.placed.push((self.end, rule));
        }
        let (mut above, mut before) = (0, String::new());
        let item = |(place, mut rule): (usize, Rule)| {
            // A line moves with every edit above it, which would make two branches conflict.
            let origin = &mut rule.source;
            origin.line.take_if(|_| !origin.passages.is_empty());
            let mirrored = place - std::mem::replace(&mut above, place);
            // Blank lines change only beside a rule that comes or goes, so that edits of mere prose never conflict here.
            let pair = [
                std::mem::replace(&mut before, rule.id.clone()),
                rule.id.clone(),
            ];
            let blanks = earlier.blanks.get(&pair).copied().unwrap_or(mirrored);
            "\n".repeat(blanks) + &rule_text(&rule)
        };
        self.placed.into_iter().map(item).collect()
    }
}

/// A line for the words, one for the terms, one for the check and one for the examples.
fn rule_text(rule: &Rule) -> String {
    let mut text = String::from("    {");
    for (index, (key, value)) in fields_of(json!(rule)).iter().enumerate() {
        if index == 2 || matches!(key.as_str(), "check" | "examples" | "overrides") {
            text += ",\n      ";
        } else if index > 0 {
            text += ", ";
        }
        text += &field((key, value));
    }
    text + "}"
}
