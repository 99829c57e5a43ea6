//! Finds the readings in a model's reply as it came: fenced, with chatter, or cut off.

use std::collections::HashSet;
use std::sync::LazyLock;

use abide_core::text::{one_line, parse_jsonc};
use abide_core::{LinesRead, Problem, Reading, Rubric, Rule};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::place::{Place, split_edition};
use super::{Repair, rule, waiting};
use crate::passages::Outline;
use crate::project::Project;

/// Limit (instructions): One reading. A longer one fails.
const MAX_READING_BYTES: usize = 16 << 10;
/// Limit (instructions): Readings in one answer. The rest are passed over.
const MAX_ENTRIES: usize = 5000;

static OBJECT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\{\s*""#).expect("the pattern is valid"));
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\A\{\s*(?:"read"|"at"\s*:\s*"([^"\n]+)"(?:\s*,\s*"name"\s*:\s*"([^"\n]+)")?)"#)
        .expect("the pattern is valid")
});

/// What an answer says of the lines that wait. Nothing of it is proved yet.
#[derive(Default)]
pub struct Answer {
    /// The readings of lines that wait.
    pub proposals: Vec<Proposal>,
    /// What was passed over, and why.
    pub rejected: Vec<Problem>,
    /// Whether anything in it is a reading, or names lines that exist.
    pub is_understood: bool,
    pub(crate) read: Vec<Place>,
}

/// One reading, as a rule.
pub struct Proposal {
    /// For a reading that is malformed, a rule that checks nothing.
    pub rule: Rule,
    /// What is wrong with the way it is written.
    pub malformed: Option<String>,
    /// The question for what its check leaves out.
    pub(crate) rest: Option<Rule>,
    pub(crate) place: Place,
    pub(crate) written: String,
    /// The reading that it mends.
    pub(crate) mends: Option<Repair>,
    pub(crate) stands: bool,
}

/// One JSON object of a reply, or the start of one that cannot be read.
enum Entry<'a> {
    Whole(Value),
    Broken {
        at: &'a str,
        name: Option<&'a str>,
        line: &'a str,
        cause: String,
    },
}

impl Answer {
    /// Reads `reply`. Only lines that wait, or whose reading is in `repairs`, can be answered.
    pub fn parse(
        reply: &str,
        outlines: &[Outline],
        rubric: &Rubric,
        repairs: &[Repair],
        project: &Project,
    ) -> Self {
        let mut reader = Reader {
            outlines,
            repairs,
            project,
            waiting: waiting(outlines, rubric),
            answer: Self::default(),
            edited: HashSet::new(),
            unplaced: 0,
            placed: 0,
        };
        let mut seen = HashSet::new();
        let mut entries = entries(reply);
        for entry in entries.by_ref().take(MAX_ENTRIES) {
            match entry {
                Entry::Whole(value) if value.get("at").is_none() && value.get("read").is_some() => {
                    reader.end(&value)
                }
                Entry::Whole(value) if !seen.insert(value.to_string()) => {}
                Entry::Whole(mut value) => {
                    drop_nulls(&mut value);
                    let (at, name) = (
                        value["at"].as_str().unwrap_or("a reading"),
                        value["name"].as_str(),
                    );
                    reader.reading(at, name, value.to_string(), Ok(&value));
                }
                Entry::Broken {
                    at,
                    name,
                    line,
                    cause,
                } => reader.reading(at, name, line.to_owned(), Err(cause)),
            }
        }
        if entries.next().is_some() {
            reader.reject(
                "the answer",
                format!("only its first {MAX_ENTRIES} readings are taken"),
            );
        }
        reader.finish()
    }
}

struct Reader<'a> {
    outlines: &'a [Outline<'a>],
    repairs: &'a [Repair],
    project: &'a Project,
    waiting: Vec<Vec<bool>>,
    answer: Answer,
    /// The documents that have changed since the request showed them.
    edited: HashSet<usize>,
    /// How many readings name lines that exist, and how many do not.
    placed: usize,
    unplaced: usize,
}

impl Reader<'_> {
    fn finish(mut self) -> Answer {
        self.answer
            .proposals
            .retain(|proposal| !self.edited.contains(&proposal.place.document));
        self.answer
            .read
            .retain(|place| !self.edited.contains(&place.document));
        // A reader that can name no line has not read the lines that it lists, and must not leave them with no rule.
        let names_lines = self.placed > 0 || (self.unplaced == 0 && !self.answer.read.is_empty());
        let is_current = self.edited.is_empty() || !self.answer.read.is_empty();
        Answer {
            is_understood: names_lines && is_current,
            ..self.answer
        }
    }

    fn reject(&mut self, place: &str, cause: impl AsRef<str>) {
        self.answer.rejected.push(Problem::new(
            one_line(place, 100),
            one_line(cause.as_ref(), 300),
        ));
    }

    fn place(&mut self, written: &str) -> Option<Place> {
        let place = Place::parse(written, self.outlines)
            .inspect_err(|cause| self.reject(written, cause))
            .ok()?;
        let outline = &self.outlines[place.document];
        if split_edition(written)
            .1
            .is_some_and(|it| it != outline.edition())
            && self.edited.insert(place.document)
        {
            self.reject(
                outline.path(),
                "it has changed since the request was made; ask again",
            );
        }
        Some(place)
    }

    fn end(&mut self, value: &Value) {
        match LinesRead::deserialize(value) {
            Ok(end) => {
                let places: Vec<Place> = end
                    .read
                    .as_slice()
                    .iter()
                    .filter_map(|it| self.place(it))
                    .collect();
                self.answer.read.extend(places);
            }
            Err(error) => self.reject("`read`", error.to_string()),
        }
    }

    fn reading(
        &mut self,
        at: &str,
        name: Option<&str>,
        mut written: String,
        json: Result<&Value, String>,
    ) {
        let Some(place) = self.place(at) else {
            self.unplaced += 1;
            return;
        };
        self.placed += 1;
        let outline = &self.outlines[place.document];
        let passages = place.passages(outline);
        let mends = self.mended(outline, &passages, name).cloned();
        if passages.is_empty() {
            return self.reject(at, "nothing is written there");
        } else if mends.is_none()
            && !passages
                .iter()
                .any(|passage| self.waiting[place.document][*passage])
        {
            return self.reject(at, "these lines are not waiting to be read");
        }
        let mut reading =
            json.and_then(|json| Reading::deserialize(json).map_err(|error| error.to_string()));
        if written.len() > MAX_READING_BYTES {
            reading = Err(format!("it is longer than {} KiB", MAX_READING_BYTES >> 10));
            written = one_line(&written, 300);
        }
        let stands = reading.as_ref().is_ok_and(|reading| reading.stands);
        // "It stands" needs no more words.
        if let (Ok(bare), Some(repair)) = (&reading, mends.as_ref().filter(|_| stands))
            && rule::check_of(bare).is_ok_and(|check| check.is_none())
        {
            written.clone_from(&repair.written);
            reading = serde_json::from_str(&written).map_err(|error| error.to_string());
        }
        let base = rule::quoting(outline, &place, name.unwrap_or_default());
        let made =
            reading.and_then(|reading| rule::of(&reading, base.clone(), outline, self.project));
        let ((rule, rest), malformed) =
            made.map_or_else(|cause| ((base, None), Some(cause)), |made| (made, None));
        self.answer.proposals.push(Proposal {
            rule,
            malformed,
            rest,
            place,
            written,
            mends,
            stands,
        });
    }

    /// The failed reading of that name on these lines or, if none has the name, the first on these lines.
    fn mended(&self, outline: &Outline, passages: &[usize], name: Option<&str>) -> Option<&Repair> {
        let is_here = |repair: &&Repair| {
            let is_own = |at: &usize| repair.passages.contains(&outline.passages[*at].digest);
            repair.path == outline.path() && passages.iter().any(is_own)
        };
        let document = self
            .outlines
            .iter()
            .position(|it| it.path() == outline.path())?;
        let is_first_reading = passages
            .first()
            .is_some_and(|at| self.waiting[document][*at]);
        let here = || {
            self.repairs
                .iter()
                .filter(is_here)
                .filter(|_| !is_first_reading)
        };
        here()
            .find(|repair| Some(repair.id.as_str()) == name)
            .or_else(|| here().next())
    }
}

/// Some models write `null` for each field that they do not need.
fn drop_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}

/// The objects in `reply` that are readings or name the lines read, wherever they stand and however they are nested.
fn entries(reply: &str) -> impl Iterator<Item = Entry<'_>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = OBJECT.find_at(reply, from)?.start();
            let (rest, mut stream) = (
                &reply[start..],
                serde_json::Deserializer::from_str(&reply[start..]).into_iter(),
            );
            from = start + 1;
            match stream.next()? {
                Ok::<Value, _>(value) => {
                    let has = |key: &str| value.get(key).is_some();
                    let is_wrapper = value
                        .as_object()
                        .into_iter()
                        .flatten()
                        .any(|(_, it)| it[0].get("at").is_some());
                    if has("at") || (has("name") && has("rule")) || has("read") {
                        from = if is_wrapper {
                            from
                        } else {
                            start + stream.byte_offset()
                        };
                        return Some(Entry::Whole(value));
                    }
                }
                Err(error) => {
                    let Some(found) = PLACE.captures(rest) else {
                        continue;
                    };
                    let line = rest.lines().next().unwrap_or(rest);
                    from = start + line.len();
                    let cause = if error.is_eof() {
                        "it is cut off".into()
                    } else {
                        format!("it is not JSON: {error}")
                    };
                    let [at, name] = [1, 2].map(|group| found.get(group).map(|it| it.as_str()));
                    let at = at.unwrap_or("`read`");
                    // Comments and trailing commas do no harm.
                    let lenient = parse_jsonc(line.trim_end().trim_end_matches(','));
                    return Some(lenient.map_or(
                        Entry::Broken {
                            at,
                            name,
                            line,
                            cause,
                        },
                        Entry::Whole,
                    ));
                }
            }
        }
    })
}
