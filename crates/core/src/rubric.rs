use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::parse_jsonc;
use crate::{Band, Check, Overrides, Rule, Status, is_default};

/// The newest format of the rubric.
const VERSION: u32 = 3;

/// What the instruction files ask: the content of `.abide/rubric.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Rubric {
    /// The format: 1, 2 or 3. An earlier one is brought up to 3 when it is read.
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
    /// The rules, in the order of their sentences.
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
    #[error("the rubric has version {0}, and this Abide reads up to {VERSION}; upgrade Abide")]
    Version(u64),
}

impl Rubric {
    /// Reads a rubric of any version. A rule that cannot be used is left out and reported; the others load.
    pub fn parse(text: &str) -> Result<(Self, Vec<Problem>), RubricError> {
        let mut json = parse_jsonc(text).map_err(RubricError::Syntax)?;
        if let Some(version) = json["version"]
            .as_u64()
            .filter(|version| *version > VERSION.into())
        {
            return Err(RubricError::Version(version));
        }
        let entries = json
            .get_mut("rules")
            .and_then(Value::as_array_mut)
            .map(std::mem::take);
        let entries = entries.ok_or_else(|| RubricError::Shape("it has no `rules` list".into()))?;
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
                Ok(rule) => rubric.rules.push(rule),
                Err(cause) => {
                    let place = entry["id"]
                        .as_str()
                        .map_or(format!("rule {}", index + 1), |id| format!("rule \"{id}\""));
                    problems.push(Problem::new(place, cause));
                }
            }
        }
        if rubric.version < VERSION {
            rubric.rules.iter_mut().for_each(crate::wording::spell_out);
            rubric.version = VERSION;
        }
        Ok((rubric, problems))
    }

    /// The text of the rubric's file: a line for each field of a rule, and for each passage.
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        lay_out(
            &serde_json::to_value(self).expect("a rubric has only string keys"),
            "",
            0,
            &mut text,
        );
        text + "\n"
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
            thresholds: Thresholds::default(),
            wrappers: Vec::new(),
            overrides: Overrides::new(),
            sources: Vec::new(),
            rules: Vec::new(),
        }
    }
}

/// Writes JSON so that git can merge it and a person review it.
fn lay_out(value: &Value, key: &str, depth: usize, text: &mut String) {
    let is_spread = depth < 3 || matches!(key, "readByModel" | "readOffline");
    let (brackets, entries): (_, Vec<(Option<&String>, &Value)>) = match value {
        Value::Array(items) if is_spread && !items.is_empty() => {
            ("[]", items.iter().map(|it| (None, it)).collect())
        }
        Value::Object(map) if is_spread => {
            ("{}", map.iter().map(|(key, it)| (Some(key), it)).collect())
        }
        _ => return text.push_str(&value.to_string()),
    };
    *text += &brackets[..1];
    for (index, (key, value)) in entries.into_iter().enumerate() {
        *text += &format!(
            "{}\n{}",
            if index == 0 { "" } else { "," },
            "  ".repeat(depth + 1)
        );
        text.extend(key.map(|key| format!("{}: ", Value::from(key.as_str()))));
        lay_out(value, key.map_or("", String::as_str), depth + 1, text);
    }
    *text += &format!("\n{}{}", "  ".repeat(depth), &brackets[1..]);
}

fn usable(mut rule: Rule, ids: &mut HashSet<String>) -> Result<Rule, String> {
    if rule.id.is_empty()
        || !rule
            .id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
    {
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
    // Readers on two branches may have chosen the same name.
    if rule.source.reader.is_some() && ids.contains(&rule.id) {
        let passage = rule
            .source
            .passages
            .first()
            .and_then(|digest| digest.get(..4));
        rule.id.extend(passage.map(|digest| format!("-{digest}")));
    }
    if ids.insert(rule.id.clone()) {
        Ok(rule)
    } else {
        Err("an earlier rule has the same id".into())
    }
}
