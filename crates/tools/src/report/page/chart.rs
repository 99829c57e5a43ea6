//! Charts in SVG. Their lengths are percentages, so they fill any width while their text keeps its size.

use abide::Event;
use askama::Template;
use jiff::Timestamp;

use super::words::{Fate, number};
use crate::report::tally::Catch;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
const MIN_COLUMNS: i64 = 12;
const MAX_COLUMNS: i64 = 60;

/// As many dates as fit on a phone.
const LABELS: usize = 4;

/// The upper ends of the histogram's columns, in milliseconds.
const LATENCIES: [(f64, &str); 7] = [
    (3.0, "3 ms"),
    (10.0, "10"),
    (30.0, "30"),
    (100.0, "100"),
    (300.0, "300"),
    (1e3, "1 s"),
    (f64::INFINITY, "more"),
];

/// A colour's class, what it stands for, and how many.
type Amount = (&'static str, &'static str, usize);

/// Stacked columns.
#[derive(Template)]
#[template(path = "report/chart.html")]
pub(super) struct Chart {
    caption: String,
    /// The scale, from the top down.
    ticks: [String; 3],
    columns: Vec<Column>,
    width: String,
}

struct Column {
    left: String,
    middle: String,
    label: Option<String>,
    title: String,
    parts: Vec<Part>,
}

/// One stacked bar that lies flat.
#[derive(Template)]
#[template(path = "report/bar.html")]
pub(super) struct Bar {
    title: String,
    parts: Vec<Part>,
}

struct Part {
    class: &'static str,
    start: String,
    length: String,
}

/// What a column is made from.
struct Stack {
    name: String,
    label: Option<String>,
    amounts: Vec<Amount>,
}

impl Chart {
    /// The catches over the span of the log, by what came of them.
    pub fn timeline(events: &[Event], catches: &[Catch]) -> Option<Self> {
        let second = |event: &Event| Some(event.at.parse::<Timestamp>().ok()?.as_second());
        let seconds: Vec<Option<i64>> = events.iter().map(second).collect();
        let (first, last) = (
            *seconds.iter().flatten().min()?,
            *seconds.iter().flatten().max()?,
        );
        let (step, unit) = step(last - first);
        let end = last.div_euclid(step);
        let start = first.div_euclid(step).min(end + 1 - MIN_COLUMNS);

        let mut columns: Vec<Vec<Catch>> = vec![Vec::new(); (end + 1 - start) as usize];
        for (catch, second) in catches
            .iter()
            .filter_map(|catch| Some((catch, seconds[catch.event]?)))
        {
            columns[(second.div_euclid(step) - start) as usize].push(*catch);
        }
        let (spacing, short) = (columns.len().div_ceil(LABELS), date_format(step));
        let stack = |(at, catches): (usize, &Vec<Catch>)| {
            let time = Timestamp::from_second((start + at as i64) * step).unwrap_or_default();
            Stack {
                name: time.strftime("From %Y-%m-%d %H:%M").to_string(),
                label: (at % spacing == spacing / 2).then(|| time.strftime(short).to_string()),
                amounts: Fate::ALL
                    .map(|fate| (fate.class, fate.name, fate.among(catches)))
                    .into(),
            }
        };
        Self::new(
            format!("Catches in each {unit}"),
            columns.iter().enumerate().map(stack).collect(),
        )
    }

    pub fn histogram(milliseconds: &[f64]) -> Option<Self> {
        let column = |time: f64| LATENCIES.iter().position(|(end, _)| time <= *end);
        let stack = |(at, (end, label)): (usize, (f64, &str))| Stack {
            name: if end.is_finite() {
                format!("Up to {end} ms")
            } else {
                "Longer".into()
            },
            label: Some(label.into()),
            amounts: vec![(
                "blue",
                "Checks",
                milliseconds
                    .iter()
                    .filter(|time| column(**time) == Some(at))
                    .count(),
            )],
        };
        Self::new(
            "Checks by the time they took, at most".into(),
            LATENCIES.into_iter().enumerate().map(stack).collect(),
        )
    }

    /// `None` if all stacks are empty.
    fn new(caption: String, stacks: Vec<Stack>) -> Option<Self> {
        let top = round_up(
            stacks
                .iter()
                .map(|stack| total(&stack.amounts))
                .max()
                .filter(|most| *most > 0)?,
        );
        let slot = 1.0 / stacks.len() as f64;
        let column = |(
            at,
            Stack {
                name,
                label,
                amounts,
            },
        ): (usize, Stack)| Column {
            left: length((at as f64 + 0.12) * slot),
            middle: length((at as f64 + 0.5) * slot),
            label,
            title: format!("{name}. {}", describe(&amounts)),
            parts: parts(&amounts, top, |before, share| 1.0 - before - share),
        };
        let columns = stacks.into_iter().enumerate().map(column).collect();
        Some(Self {
            caption,
            ticks: [top, top / 2, 0].map(number),
            columns,
            width: length(0.76 * slot),
        })
    }
}

impl Bar {
    pub fn new(amounts: impl IntoIterator<Item = Amount>) -> Self {
        Self::within(0, amounts)
    }

    /// It is full only if the amounts reach `whole`.
    pub fn within(whole: usize, amounts: impl IntoIterator<Item = Amount>) -> Self {
        let amounts: Vec<Amount> = amounts.into_iter().collect();
        Self {
            title: describe(&amounts),
            parts: parts(&amounts, whole.max(total(&amounts)), |before, _| before),
        }
    }
}

/// The seconds in a column, and their name.
fn step(span: i64) -> (i64, String) {
    let fits = |(step, _): &(i64, &str)| span / step < MAX_COLUMNS - 1;
    match [(HOUR, "hour"), (6 * HOUR, "6 hours"), (DAY, "day")]
        .into_iter()
        .find(fits)
    {
        Some((step, name)) => (step, name.into()),
        None => {
            let days = span / DAY / (MAX_COLUMNS - 1) + 1;
            (days * DAY, format!("{days} days"))
        }
    }
}

fn date_format(step: i64) -> &'static str {
    match step {
        HOUR => "%a %H:%M",
        _ if step <= 6 * DAY => "%b %-d",
        _ => "%b %Y",
    }
}

/// The least round number from `most` up whose half is whole.
fn round_up(most: usize) -> usize {
    let unit = 10_usize.pow(most.ilog10());
    most.next_multiple_of(unit).next_multiple_of(2)
}

/// `start` places a part, given the share of those before it and its own.
fn parts(amounts: &[Amount], whole: usize, start: fn(f64, f64) -> f64) -> Vec<Part> {
    let mut before = 0.0;
    let part = |(class, _, amount): &Amount| {
        let share = *amount as f64 / whole as f64;
        let part = Part {
            class,
            start: length(start(before, share)),
            length: length(share),
        };
        before += share;
        part
    };
    amounts
        .iter()
        .filter(|amount| amount.2 > 0)
        .map(part)
        .collect()
}

fn total(amounts: &[Amount]) -> usize {
    amounts.iter().map(|amount| amount.2).sum()
}

fn describe(amounts: &[Amount]) -> String {
    let named = amounts
        .iter()
        .filter(|amount| amount.2 > 0)
        .map(|(_, name, it)| format!("{name}: {}.", number(*it)));
    Some(named.collect::<Vec<_>>().join(" "))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "None.".into())
}

fn length(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}
