//! The page of limits: each constant whose doc comment starts with `Limit (TOPIC): `.
//!
//! The comment's first sentence names the limit, and the rest of that paragraph is its note. The value is a product of
//! numbers, shifts, durations and other constants of the crate. It is a size if it has a shift or `BYTES` in its name,
//! and a time if it has a `Duration`, the constant `SECOND`, or `SECONDS` in its name.

use std::path::{Path, PathBuf};

use crate::markdown::{heading, paragraph, table};
use crate::repository;

const TOPICS: [(&str, &str); 8] = [
    ("time", "Time"),
    ("files", "Files"),
    ("shell", "Shell lines"),
    ("instructions", "Instruction files"),
    ("turns", "Prompts and turns"),
    ("judges", "Models and linters"),
    ("commands", "Other commands"),
    ("storage", "Storage"),
];

const INTRODUCTION: &str = "Unless a note says otherwise, input past a limit is not judged: the log gets a `skip` or \
`error` event with\nthe reason, and the other rules still run. The deadlines that you can change are in \
[the settings](../settings.md#environment).";

pub fn page() -> String {
    let mut limits = Vec::new();
    for folder in repository::entries(&repository::path("crates")) {
        let constants: Vec<Constant> = repository::files(&folder.join("src"), "rs")
            .iter()
            .flat_map(|file| constants(file))
            .collect();
        limits.extend(
            constants
                .iter()
                .filter_map(|constant| limit(constant, &constants)),
        );
    }
    // By their words, so that moving code does not change the page.
    limits.sort();

    let mut page = heading(1, "Limits") + &paragraph(INTRODUCTION);
    for (topic, title) in TOPICS {
        let rows = limits
            .iter()
            .filter(|(of, _)| of == topic)
            .map(|(_, row)| row.clone());
        page += &heading(2, title);
        page += &table(["Limit", "Value", "Note"], rows);
    }
    page
}

struct Constant {
    file: PathBuf,
    name: String,
    /// The first paragraph of its doc comment.
    summary: String,
    expression: String,
}

fn constants(file: &Path) -> Vec<Constant> {
    let (mut found, mut comment) = (Vec::new(), Vec::new());
    for line in repository::read(file).lines().map(str::trim) {
        if let Some(words) = line.strip_prefix("///") {
            comment.push(words.trim());
        } else if !line.starts_with("#[") {
            let summary = comment
                .drain(..)
                .take_while(|words| !words.is_empty())
                .collect::<Vec<_>>()
                .join(" ");
            match definition(line) {
                Some((name, expression)) => found.push(Constant {
                    file: file.into(),
                    name,
                    summary,
                    expression,
                }),
                None => assert!(
                    !summary.starts_with("Limit ("),
                    "{}: no constant on one line: {line}",
                    file.display()
                ),
            }
        }
    }
    found
}

/// The name and expression of `const NAME: TYPE = EXPRESSION;`.
fn definition(line: &str) -> Option<(String, String)> {
    let (name, rest) = line.split_once("const ")?.1.split_once(':')?;
    Some((
        name.into(),
        rest.split_once(" = ")?.1.strip_suffix(';')?.into(),
    ))
}

/// The topic and the row of a marked constant.
fn limit(constant: &Constant, all: &[Constant]) -> Option<(String, [String; 3])> {
    let (topic, text) = constant
        .summary
        .strip_prefix("Limit (")?
        .split_once("): ")?;
    assert!(
        TOPICS.iter().any(|(known, _)| *known == topic),
        "{}: unknown topic {topic}",
        constant.name
    );
    let (what, note) = text
        .split_once(". ")
        .unwrap_or((text.trim_end_matches('.'), ""));
    Some((
        topic.into(),
        [what.into(), in_words(value(constant, all)), note.into()],
    ))
}

/// The greater of two factors' units is that of their product.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    Count,
    Bytes,
    Milliseconds,
}

fn value(constant: &Constant, all: &[Constant]) -> (u64, Unit) {
    let by_name = match constant.name.as_str() {
        "SECOND" => return (1000, Unit::Milliseconds),
        name if name.contains("SECONDS") => (1000, Unit::Milliseconds),
        name if name.contains("BYTES") => (1, Unit::Bytes),
        _ => (1, Unit::Count),
    };
    let (start, product) = match constant.expression.trim_end_matches(')').split_once('(') {
        Some(("Duration::from_secs", product)) => ((1000, Unit::Milliseconds), product),
        Some(("Duration::from_millis", product)) => ((1, Unit::Milliseconds), product),
        _ => (by_name, constant.expression.as_str()),
    };
    let factors = product.split(" * ").map(|text| factor(text, constant, all));
    factors.fold(start, |(a, of_a), (b, of_b)| (a * b, of_a.max(of_b)))
}

fn factor(text: &str, within: &Constant, all: &[Constant]) -> (u64, Unit) {
    if let Some((base, shift)) = text.split_once(" << ") {
        return (
            factor(base, within, all).0 << factor(shift, within, all).0,
            Unit::Bytes,
        );
    }
    // A limit that is passed to git is a string, such as "--max-count=500".
    let digits = text
        .trim_matches('"')
        .rsplit('=')
        .next()
        .unwrap()
        .replace('_', "");
    if let Ok(number) = digits.parse() {
        return (number, Unit::Count);
    }
    let name = text.rsplit("::").next().unwrap();
    let mut named: Vec<&Constant> = all.iter().filter(|it| it.name == name).collect();
    if named.len() > 1 {
        named.retain(|it| it.file == within.file);
    }
    match named[..] {
        [other] => value(other, all),
        _ => panic!(
            "{}: the value of `{text}` in {} is not known",
            within.file.display(),
            within.name
        ),
    }
}

fn in_words((amount, unit): (u64, Unit)) -> String {
    let scales: &[(u64, &str)] = match unit {
        Unit::Count => &[(1, "")],
        Unit::Bytes => &[(1 << 20, " MiB"), (1 << 10, " KiB"), (1, " bytes")],
        Unit::Milliseconds => &[
            (86_400_000, " d"),
            (3_600_000, " h"),
            (60_000, " min"),
            (1000, " s"),
            (1, " ms"),
        ],
    };
    let (scale, name) = scales
        .iter()
        .find(|(scale, _)| amount % scale == 0)
        .unwrap();
    with_commas(amount / scale) + name
}

fn with_commas(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_commas(number / 1000), number % 1000)
    }
}

#[test]
fn a_value_is_worked_out_with_its_unit() {
    let constant = |line: &str| {
        let (name, expression) = definition(line).unwrap();
        Constant {
            file: PathBuf::new(),
            name,
            summary: String::new(),
            expression,
        }
    };
    let all = [
        "const SECOND: u64 = 1_000_000_000;",
        "const LENGTH: usize = 16 << 20;",
    ]
    .map(constant);
    for (line, expected) in [
        ("pub(crate) const MAX: usize = 100_000;", "100,000"),
        ("const MAX: usize = 4 * LENGTH;", "64 MiB"),
        ("const MAX_BYTES: usize = 8000;", "8,000 bytes"),
        ("const MAX: &str = \"--max-count=500\";", "500"),
        ("const LIFE: u64 = 30 * 24 * 3600 * store::SECOND;", "30 d"),
        ("const WAIT_SECONDS: u32 = 600;", "10 min"),
        (
            "const WAIT: Duration = Duration::from_secs(30 * 60);",
            "30 min",
        ),
        (
            "const WAIT: Duration = Duration::from_millis(500);",
            "500 ms",
        ),
    ] {
        assert_eq!(in_words(value(&constant(line), &all)), expected, "{line}");
    }
}
