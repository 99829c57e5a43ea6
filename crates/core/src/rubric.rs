use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::rule::is_id;
use crate::text::{conflict_marker, parse_jsonc};
use crate::{Band, Check, Overrides, ReadBy, Rule, SharedRubric, Status, is_default};

/// The newest format that lists passages by their reader, as a rubric in memory does.
const VERSION: u32 = 3;

/// What the instruction files ask: the content of `.abide/rubric.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Rubric {
    /// The format: 1 to 4. A file is written as 4, which git can merge. In memory it is always 3.
    pub version: u32,
    /// When the rules last changed, in RFC 3339. Version 3 leaves it out, since two branches would both change it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiled_at: Option<String>,
    /// The program or agent that wrote the rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiled_by: Option<String>,
    /// Kept by hand: never recompiled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub manual: bool,
    /// The shared rubrics whose rules hold here too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extends: Vec<SharedRubric>,
    /// Where the bands begin.
    #[serde(default, skip_serializing_if = "is_default")]
    pub thresholds: Thresholds,
    /// The user's own programs that run the command given as their arguments, as `sudo` does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrappers: Vec<String>,
    /// What `abide rule` has changed, by the id of the rule.
    #[serde(default, skip_serializing_if = "Overrides::is_empty")]
    pub overrides: Overrides,
    /// The instruction files that were read.
    #[serde(default)]
    pub sources: Vec<Source>,
    /// All the rules, in the order of their sentences. A file of version 4 may order them otherwise, so that it merges.
    #[serde(default)]
    pub rules: Vec<Rule>,
}

/// An instruction file that a rubric was compiled from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Source {
    /// Relative to the repository, or starting with `~/`.
    pub path: String,
    /// The file's SHA-256 in hex, when it was compiled. Version 3 lists its passages instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha: Option<String>,
    /// One glob: the part of the repository that the file speaks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// It is read only while another instruction file imports it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub imported: bool,
    /// The digests of the passages that a model has read. One that no rule rests on is description.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read_by_model: Vec<String>,
    /// The digests of the other passages, which only the offline patterns have been through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read_offline: Vec<String>,
    /// In a file of version 4, in place of those two lists: each passage, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    passages: Vec<Passage>,
    /// In a file of version 4, for an instruction file that came later: its place among the blank lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slot: Option<u64>,
}

/// A heading, paragraph, list item, table row or code block. The last of a file is empty, so that adding one changes
/// no other line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Passage {
    /// A hash of its words.
    digest: String,
    /// Who has read it.
    reader: Option<ReadBy>,
    /// The digest of the passage above it at whose place in `rules` its own are listed.
    listed_at: Option<String>,
}

impl Rubric {
    /// Lists the passages as version 3 does, and puts the rules back into the order of theirs.
    fn unfold(&mut self) {
        self.sources.sort_by_key(|it| it.slot.is_some());
        let passages = self
            .sources
            .iter()
            .flat_map(|source| (source.passages.iter()).map(move |it| (&source.path, &it.digest)));
        let ranks: HashMap<_, usize> = passages.zip(0..).collect();
        if !ranks.is_empty() {
            // A rule that names no passage stays behind the one before it.
            let mut rank = 0;
            let mut ranked = Vec::from_iter(self.rules.drain(..).map(|rule| {
                let (path, first) = (&rule.source.path, rule.source.passages.first());
                let own = first.and_then(|it| ranks.get(&(path, it)).copied());
                rank = own.unwrap_or(rank);
                (rank, rule)
            }));
            ranked.sort_by_key(|(rank, _)| *rank);
            self.rules.extend(ranked.into_iter().map(|(_, rule)| rule));
        }
        for source in &mut self.sources {
            source.slot = None;
            for passage in std::mem::take(&mut source.passages) {
                match passage.reader {
                    _ if passage.digest.is_empty() => {}
                    Some(ReadBy::Model) => source.read_by_model.push(passage.digest),
                    _ => source.read_offline.push(passage.digest),
                }
            }
        }
    }
}

/// The probabilities at which the bands begin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Thresholds {
    /// From here the agent is told.
    pub act: f64,
    /// From here the user is told. Less than `act`.
    pub flag: f64,
}

impl Thresholds {
    /// The band in which `probability` falls.
    pub fn band(self, probability: f64) -> Band {
        match probability {
            p if p >= self.act => Band::Act,
            p if p >= self.flag => Band::Flag,
            _ => Band::Clear,
        }
    }
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            act: 0.8,
            flag: 0.5,
        }
    }
}

/// Something that could not be used, while the rest could.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// The file, with the line or rule if there is one.
    pub place: String,
    /// What is wrong.
    pub cause: String,
}

impl Problem {
    /// A problem at `place`.
    pub fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self {
            place: place.into(),
            cause: cause.into(),
        }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: {}", self.place, self.cause)
    }
}

/// Why a text is not a rubric at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RubricError {
    /// It is not JSON.
    #[error("not valid JSON: {0}")]
    Syntax(String),
    /// It is JSON of another shape.
    #[error("not a rubric: {0}")]
    Shape(String),
    /// A later Abide wrote it.
    #[error("the rubric has version {0}, and this Abide reads up to {newest}; upgrade Abide", newest = Rubric::FILE_VERSION)]
    Version(u64),
    /// Git could not merge it. This is the line of the first marker.
    #[error("line {0} has a conflict marker")]
    Conflict(usize),
}

impl Rubric {
    /// The format in which a rubric's file is written.
    #[doc(hidden)]
    pub const FILE_VERSION: u32 = 4;

    /// Reads a rubric of any version. A rule that cannot be used is left out and reported; the others load.
    pub fn parse(text: &str) -> Result<(Self, Vec<Problem>), RubricError> {
        let mut json = parse_jsonc(text).map_err(|cause| {
            let marker = text.lines().position(|it| conflict_marker(it).is_some());
            marker.map_or(RubricError::Syntax(cause), |at| {
                RubricError::Conflict(at + 1)
            })
        })?;
        let version = json["version"].as_u64().unwrap_or_default();
        if version > Self::FILE_VERSION.into() {
            return Err(RubricError::Version(version));
        }
        // A version that is no number gets its own error below.
        let needs_list = version <= VERSION.into() && json.get("version").is_none_or(Value::is_u64);
        let entries = match json.get_mut("rules") {
            Some(Value::Array(entries)) => std::mem::take(entries),
            None if !needs_list => Vec::new(),
            _ => return Err(RubricError::Shape("it has no `rules` list".into())),
        };
        let mut rubric =
            Self::deserialize(json).map_err(|error| RubricError::Shape(error.to_string()))?;

        let mut problems = Vec::new();
        let Thresholds { act, flag } = rubric.thresholds;
        if !(0.0 <= flag && flag < act && act <= 1.0) {
            problems.push(Problem::new(
                "thresholds",
                "they must keep 0 <= flag < act <= 1; the defaults are used",
            ));
            rubric.thresholds = Thresholds::default();
        }
        let mut ids = HashSet::new();
        for (index, entry) in entries.iter().enumerate() {
            let rule = Rule::deserialize(entry).map_err(|error| error.to_string());
            match rule.and_then(|rule| usable(rule, &mut ids)) {
                Ok(mut rule) => {
                    // A file of version 4 has the override beside its rule.
                    let own = std::mem::take(&mut rule.overrides).pop();
                    rubric.overrides.extend(own.map(|it| (rule.id.clone(), it)));
                    rubric.rules.push(rule);
                }
                Err(cause) => {
                    let place = entry["id"]
                        .as_str()
                        .map_or(format!("rule {}", index + 1), |id| format!("rule \"{id}\""));
                    problems.push(Problem::new(place, cause));
                }
            }
        }
        rubric.unfold();
        if rubric.version < VERSION {
            rubric.rules.iter_mut().for_each(crate::wording::spell_out);
        }
        rubric.version = VERSION;
        Ok((rubric, problems))
    }

    /// The rubric as JSON of version 3.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", json!(self))
    }

    /// Adds `rule`, under another id if its own is taken. Returns the id.
    #[doc(hidden)]
    pub fn add_rule(&mut self, mut rule: Rule) -> String {
        rule.id = free_id(&rule, |id| self.rules.iter().any(|it| it.id == id));
        let id = rule.id.clone();
        self.rules.push(rule);
        id
    }

    /// The rules that run, each confined to the part of the repository that its file speaks for.
    pub fn active_rules(&self) -> impl Iterator<Item = Rule> {
        self.placed_rules()
            .filter(|rule| rule.status == Status::Active)
    }

    /// The same for all rules, also those that are off.
    #[doc(hidden)]
    pub fn placed_rules(&self) -> impl Iterator<Item = Rule> {
        self.rules.iter().map(|rule| {
            let mut rule = rule.clone();
            let source = self
                .sources
                .iter()
                .find(|source| source.path == rule.source.path);
            if let Some(scope) = source.and_then(|source| source.scope.as_ref()) {
                rule.source.scope = [scope].into_iter().collect();
            }
            rule
        })
    }
}

impl Default for Rubric {
    fn default() -> Self {
        Self {
            version: VERSION,
            compiled_at: None,
            compiled_by: None,
            manual: false,
            extends: Vec::new(),
            thresholds: Thresholds::default(),
            wrappers: Vec::new(),
            overrides: Overrides::new(),
            sources: Vec::new(),
            rules: Vec::new(),
        }
    }
}

/// Readers on two branches may have chosen the same name. The later rule gets its passage's digest after it.
fn free_id(rule: &Rule, is_taken: impl Fn(&str) -> bool) -> String {
    let passage = rule.source.passages.first().and_then(|it| it.get(..4));
    let marks = passage.filter(|it| is_id(it)).map(String::from).into_iter();
    let marks = marks.chain((2..).map(|number: usize| number.to_string()));
    std::iter::once(rule.id.clone())
        .chain(marks.map(|mark| format!("{}-{mark}", rule.id)))
        .find(|id| !is_taken(id))
        .unwrap_or_default()
}

fn usable(mut rule: Rule, ids: &mut HashSet<String>) -> Result<Rule, String> {
    if !is_id(&rule.id) {
        return Err("an id is made of ASCII letters, digits and `-`".into());
    }
    let needs = if let Check::Together(check) = &rule.check {
        check.needs.problem()
    } else {
        None
    };
    if let Some(problem) = rule
        .scope
        .problem()
        .or_else(|| rule.exclude.problem())
        .or(needs)
    {
        return Err(problem);
    }
    if rule.source.reader.is_some() {
        rule.id = free_id(&rule, |id| ids.contains(id));
    }
    if ids.insert(rule.id.clone()) {
        Ok(rule)
    } else {
        Err("an earlier rule has the same id".into())
    }
}
