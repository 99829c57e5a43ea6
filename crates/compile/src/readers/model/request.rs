//! The texts that a model is sent. Each stands alone: a model with no tools can answer it.

use std::collections::BTreeSet;

use abide_core::text::{printable, shorten};
use abide_core::{ReadingRequest, Rubric, build};
use abide_judge::secrets::redact;
use serde_json::Value;

use super::{Repair, facts, place, reference, waiting};
use crate::passages::Outline;
use crate::passages::outline::Kind;
use crate::project::Project;

const GUIDE: &str = include_str!("guide.md");
const FIRST: &str = include_str!("first.md");
const REPAIR: &str = include_str!("repair.md");

/// Limit (instructions): Instruction text in one request. With the guide and the facts it stays under 15,000 tokens;
/// more text makes more requests.
const PART_BYTES: usize = 22_000;

/// A further file joins a request only up to this size, since a long answer is a less careful one.
const SHARED_BYTES: usize = 12_000;

/// Limit (instructions): Characters of one line in a request. The line is cut.
const LONGEST_LINE: usize = 6000;
const REPAIRS_AT_ONCE: usize = 20;

/// The passages of one document that a request asks about.
struct Part {
    document: usize,
    passages: Vec<usize>,
}

/// Every request that is due. Repairs come once all is read, so that they need few requests.
pub fn requests(
    outlines: &[Outline],
    rubric: &Rubric,
    repairs: &[Repair],
    project: &Project,
) -> Vec<ReadingRequest> {
    let batches = batches(outlines, &waiting(outlines, rubric));
    if batches.is_empty() {
        return repairs
            .chunks(REPAIRS_AT_ONCE)
            .filter_map(|some| repair(outlines, some, project))
            .collect();
    }
    batches
        .iter()
        .map(|parts| request(FIRST, outlines, parts, String::new(), project))
        .collect()
}

/// How many [`requests`] are due, without the cost of writing them.
pub fn count_requests(outlines: &[Outline], rubric: &Rubric, repairs: &[Repair]) -> usize {
    match batches(outlines, &waiting(outlines, rubric)).len() {
        0 => repairs.len().div_ceil(REPAIRS_AT_ONCE),
        count => count,
    }
}

fn batches(outlines: &[Outline], waiting: &[Vec<bool>]) -> Vec<Vec<Part>> {
    let (mut batches, mut size) = (Vec::<Vec<Part>>::new(), usize::MAX / 2);
    for (document, outline) in outlines.iter().enumerate() {
        let size_of = |at: &usize| outline.passages[*at].text.len().min(PART_BYTES) + 8;
        let mut left: Vec<usize> = (0..outline.passages.len())
            .filter(|at| waiting[document][*at])
            .collect();
        let total: usize = left.iter().map(size_of).sum();
        let aim = total.div_ceil(total.div_ceil(PART_BYTES).max(1));
        while !left.is_empty() {
            // A part ends before a heading, if one comes in time.
            let mut own = 0;
            let fits = |at: &&usize| {
                let is_heading = matches!(outline.passages[**at].kind, Kind::Heading(_));
                let fits =
                    own == 0 || (own + size_of(at) <= PART_BYTES && !(is_heading && own >= aim));
                own += if fits { size_of(at) } else { 0 };
                fits
            };
            let count = left.iter().take_while(fits).count();
            if size + own > SHARED_BYTES {
                batches.push(Vec::new());
                size = 0;
            }
            size += own;
            let part = Part {
                document,
                passages: left.drain(..count).collect(),
            };
            batches
                .last_mut()
                .into_iter()
                .zip([part])
                .for_each(|(batch, part)| batch.push(part));
        }
    }
    batches
}

fn repair(outlines: &[Outline], repairs: &[Repair], project: &Project) -> Option<ReadingRequest> {
    let (mut parts, mut failed) = (Vec::<Part>::new(), String::new());
    for repair in repairs {
        let Some(document) = outlines.iter().position(|it| it.path() == repair.path) else {
            continue;
        };
        let passages: Vec<usize> = repair
            .passages
            .iter()
            .filter_map(|it| outlines[document].find(it))
            .collect();
        // Its lines may have moved, and it is known by its rule's id.
        let written = match serde_json::from_str::<Value>(&repair.written) {
            Ok(mut reading @ Value::Object(_)) => {
                let at = reading["at"]
                    .as_str()
                    .and_then(|at| place::Place::parse(at, outlines).ok());
                if at.is_none_or(|at| {
                    at.document != document || at.passages(&outlines[document]) != passages
                }) {
                    reading["at"] = place::name(&outlines[document], &passages).into();
                }
                reading["name"] = repair.id.clone().into();
                reading.to_string()
            }
            _ => repair.written.clone(),
        };
        failed += &format!("\n{written}\n");
        failed.extend(
            repair
                .evidence
                .iter()
                .map(|evidence| format!("- {}\n", evidence.replace('\n', "\n    "))),
        );
        match parts.iter_mut().find(|part| part.document == document) {
            Some(part) => part.passages.extend(passages),
            None => parts.push(Part { document, passages }),
        }
    }
    for part in &mut parts {
        part.passages.sort_unstable();
        part.passages.dedup();
    }
    (!parts.is_empty()).then(|| request(REPAIR, outlines, &parts, failed, project))
}

fn request(
    task: &str,
    outlines: &[Outline],
    parts: &[Part],
    failed: String,
    project: &Project,
) -> ReadingRequest {
    let lines: String = parts
        .iter()
        .map(|part| numbered(&outlines[part.document], &part.passages))
        .collect();
    let place = |part: &Part| {
        let outline = &outlines[part.document];
        format!(
            "{}#{}",
            place::name(outline, &part.passages),
            outline.edition()
        )
    };
    let read: Vec<String> = parts.iter().map(place).collect();
    let is_repair = !failed.is_empty();
    let failed = if is_repair {
        format!("\n# The readings that failed\n{failed}")
    } else {
        failed
    };
    let data = format!(
        "{}\n# The instruction text (data)\n{lines}{failed}",
        facts::describe(project, &lines)
    );
    let text = format!(
        "{task}\n{}\n# The repository (data)\n\n{}\n# Your answer\n\nWrite the readings now, one JSON object on each line, and end with this line:\n\n{}\n",
        GUIDE.replace("{fields}\n", &reference::fields()),
        redact(&data),
        serde_json::json!({ "read": read }),
    );
    let files = parts
        .iter()
        .map(|part| outlines[part.document].path().into())
        .collect();
    build!(ReadingRequest {
        text,
        files,
        is_repair
    })
}

/// The lines of `asked`, and those around them that give them meaning.
fn numbered(outline: &Outline, asked: &[usize]) -> String {
    let neighbours = |at: &usize| at.saturating_sub(1)..(at + 2).min(outline.passages.len());
    let is_short = |at: &usize| outline.passages[*at].text.len() < 1000;
    let context = asked
        .iter()
        .flat_map(|at| outline.above(*at).chain(neighbours(at)))
        .filter(is_short);
    let shown: BTreeSet<usize> = context.chain(asked.iter().copied()).collect();

    let scopes = outline
        .document
        .scope
        .iter()
        .chain(&outline.globs)
        .map(|glob| format!(" It speaks only for `{glob}`."));
    let mut text = format!(
        "\nFile {}.{}\n",
        printable(outline.path()),
        printable(&scopes.collect::<String>())
    );
    let mut last = None;
    for at in shown {
        text += if last.is_some_and(|last| last + 1 < at) {
            "…\n"
        } else {
            ""
        };
        let mark = if asked.binary_search(&at).is_ok() {
            ""
        } else {
            " (context)"
        };
        for number in outline.passages[at]
            .lines
            .clone()
            .filter(|it| !outline.line(*it).trim().is_empty())
        {
            text += &format!(
                "{number}{mark}| {}\n",
                printable(&shorten(outline.line(number).trim_end(), LONGEST_LINE))
            );
        }
        last = Some(at);
    }
    text
}
