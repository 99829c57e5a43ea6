//! The report as one HTML page, which has no script and loads nothing.
//!
//! Every figure is put into words here, so the templates only place and escape text.

mod chart;
mod coverage;
mod entries;
mod opening;
mod prose;
mod words;

use abide::{Engine, Event, EventKind, Moment, Origin, Rule};
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use sha2::{Digest, Sha256};

use self::chart::{Bar, Chart};
use self::coverage::Coverage;
use self::entries::{Entries, Ledger};
use self::opening::Opening;
use self::prose::Prose;
use self::words::{Fate, clean, counted, duration, number, percent, time};
use super::count::with_steps;
use super::tally::{Catch, Tally};
use super::{Activity, RuleActivity};
use crate::logs::Logs;
use crate::statistics::{Latency, dollars};

/// Limit (commands): Rules that get a row on the page of `report`. The most caught come first.
const MAX_RULES: usize = 100;

/// A rule with more overrides than this for each of its catches is marked.
const NOISY_SHARE: f64 = 0.2;

const STYLE: &str = include_str!("../../../templates/report/style.css");

/// The page on `logs`, by the engine's rules.
pub fn page(engine: &Engine, logs: &Logs) -> anyhow::Result<String> {
    let (events, rules) = (&logs.events[..], engine.rules());
    let tally = &Tally::of(events, &rules);
    let (activity, catches) = (with_steps(engine, logs, &rules, tally), &tally.catches[..]);
    let (coverage, ledger) = (Coverage::of(engine, &rules), Ledger { events, tally });
    let row = |rule: &RuleActivity| Row::new(rule, &rules, catches, &ledger);
    let folder = engine
        .root()
        .and_then(|root| root.file_name())
        .unwrap_or_default();
    // A browser hashes the style after it has turned CRLF into LF.
    let style = STYLE.replace('\r', "");
    let page = Page {
        repository: clean(&folder.to_string_lossy(), 80),
        style_hash: BASE64_STANDARD.encode(Sha256::digest(&style)),
        style,
        headline: headline(&activity, catches),
        period: period(&activity),
        opening: Opening::new(&activity, catches),
        tiles: tiles(&activity, catches, &coverage),
        timeline: Chart::timeline(events, catches),
        fates: Fate::ALL
            .iter()
            .map(|fate| (*fate, number(fate.among(catches))))
            .collect(),
        rows: activity
            .rules
            .iter()
            .filter(|rule| has_record(rule))
            .take(MAX_RULES)
            .map(row)
            .collect(),
        rows_left_out: activity
            .rules
            .iter()
            .filter(|rule| has_record(rule))
            .skip(MAX_RULES)
            .count(),
        coverage,
        misses: activity
            .unchecked
            .iter()
            .map(|miss| (number(miss.count), Prose::new(&miss.reason, 300)))
            .collect(),
        histogram: Chart::histogram(&latencies(events, |_| true)),
        timings: timings(events),
        latest: ledger.latest(),
        unreadable: (logs.unreadable_lines > 0).then(|| counted(logs.unreadable_lines, "line")),
    };
    Ok(page.render()?)
}

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page {
    repository: String,
    style: String,
    style_hash: String,
    headline: String,
    period: String,
    opening: Opening,
    tiles: [Tile; 6],
    timeline: Option<Chart>,
    fates: Vec<(Fate, String)>,
    rows: Vec<Row>,
    rows_left_out: usize,
    coverage: Coverage,
    misses: Vec<(String, Prose)>,
    histogram: Option<Chart>,
    timings: Vec<[String; 4]>,
    latest: Entries,
    unreadable: Option<String>,
}

/// One of the figures at the top.
struct Tile {
    name: &'static str,
    section: &'static str,
    value: String,
    remark: String,
}

/// What came of one rule.
struct Row {
    id: String,
    text: Prose,
    source: String,
    catches: String,
    fates: Bar,
    repair_rate: String,
    noise: String,
    is_noisy: bool,
    figures: [(&'static str, String); 8],
    entries: Entries,
}

impl Row {
    fn new(activity: &RuleActivity, rules: &[Rule], catches: &[Catch], ledger: &Ledger) -> Self {
        let (id, counts) = (activity.rule_id.as_str(), activity.counts);
        let own: Vec<Catch> = catches
            .iter()
            .filter(|catch| catch.place.0 == id)
            .copied()
            .collect();
        let overridden = activity.objections().min(counts.catches);
        let source = |rule: &Rule| {
            clean(
                &format!("{} · {} check", rule.source, rule.check.kind()),
                200,
            )
        };
        Self {
            id: clean(id, 80),
            text: Prose::new(
                activity
                    .text
                    .as_deref()
                    .unwrap_or(if id.starts_with(Origin::CHAT_PREFIX) {
                        "Said in the chat. The log does not keep the words."
                    } else {
                        "This rule is not in force here."
                    }),
                600,
            ),
            source: rules
                .iter()
                .find(|rule| rule.id == id)
                .map(source)
                .unwrap_or_default(),
            catches: number(counts.catches),
            fates: Bar::new(Fate::ALL.map(|fate| (fate.class, fate.name, fate.among(&own)))),
            repair_rate: percent(counts.repairs, repairable(&own)),
            noise: percent(overridden, counts.catches),
            is_noisy: overridden as f64 > NOISY_SHARE * counts.catches as f64,
            figures: [
                ("Repairs", number(counts.repairs)),
                ("Advised", number(counts.advised)),
                ("Then changed", number(counts.heeded)),
                ("Notes", number(counts.notes)),
                ("Overrides", number(counts.overrides)),
                ("Escalations", number(counts.escalations)),
                ("Misses", number(counts.misses)),
                ("Spend", dollars(counts.spend_usd)),
            ],
            entries: ledger.of_rule(id),
        }
    }
}

/// Without a model every model rule is missed. The list of what is enforced tells of those.
fn has_record(rule: &RuleActivity) -> bool {
    rule.counts
        != super::Counts {
            misses: rule.counts.misses,
            ..Default::default()
        }
}

fn repairable(catches: &[Catch]) -> usize {
    catches.iter().filter(|catch| catch.repairable).count()
}

fn headline(activity: &Activity, catches: &[Catch]) -> String {
    let held = Fate::REPAIRED.among(catches) + Fate::STOPPED.among(catches);
    match catches.len() {
        _ if activity.from.is_none() => "Nothing is logged yet".into(),
        0 => "No rule was found broken".into(),
        1 => format!(
            "The only catch was {}repaired or stopped",
            if held == 0 { "not " } else { "" }
        ),
        all => format!(
            "{} of {} catches were repaired or stopped",
            number(held),
            number(all)
        ),
    }
}

fn period(activity: &Activity) -> String {
    let Some((from, to)) = activity.from.as_deref().zip(activity.to.as_deref()) else {
        return "This page fills as an agent works here. Until then it shows which rules are enforced.".into();
    };
    let (checks, sessions) = (
        counted(activity.checks.runs, "check"),
        counted(activity.sessions, "session"),
    );
    let logs = match activity.logs {
        0 => String::new(),
        some => format!(" of {}", counted(some, "log")),
    };
    format!(
        "{checks} in {sessions}{logs}, from {} to {} UTC.",
        time(from),
        time(to)
    )
}

fn tiles(activity: &Activity, catches: &[Catch], coverage: &Coverage) -> [Tile; 6] {
    let Activity {
        totals,
        checks,
        usage,
        ..
    } = activity;
    let tile = |name, section, value, remark| Tile {
        name,
        section,
        value,
        remark,
    };
    let timed = |milliseconds| {
        if checks.runs == 0 {
            words::UNKNOWN.into()
        } else {
            duration(milliseconds)
        }
    };
    let (in_files, tokens) = (
        repairable(catches),
        usage.input_tokens.saturating_add(usage.output_tokens),
    );
    let repairs = format!(
        "{} of {} in files",
        number(totals.repairs),
        number(in_files)
    );
    let enforced = format!(
        "{} of {}",
        number(coverage.enforced),
        counted(coverage.total, "rule")
    );
    [
        tile(
            "Catches",
            "catches",
            number(totals.catches),
            format!("and {}", counted(totals.notes, "note")),
        ),
        tile(
            "Repaired",
            "rules",
            percent(totals.repairs, in_files),
            repairs,
        ),
        tile(
            "Enforced",
            "enforced",
            percent(coverage.enforced, coverage.total),
            enforced,
        ),
        tile(
            "Misses",
            "misses",
            number(totals.misses),
            "checks not run".into(),
        ),
        tile(
            "Median check",
            "latency",
            timed(checks.median_ms),
            format!("95% within {}", timed(checks.p95_ms)),
        ),
        tile(
            "Spend",
            "rules",
            dollars(activity.spend_usd),
            counted(tokens as usize, "token"),
        ),
    ]
}

fn latencies(events: &[Event], wanted: impl Fn(&Event) -> bool) -> Vec<f64> {
    let checks = events
        .iter()
        .filter(|event| event.kind == EventKind::Check && wanted(event));
    checks
        .map(|event| event.latency_ms.unwrap_or(0.0))
        .collect()
}

fn timings(events: &[Event]) -> Vec<[String; 4]> {
    let at = |moment| latencies(events, |event| event.phase == Some(moment));
    let kinds = [
        ("Before a call", at(Moment::Call)),
        ("After an edit", at(Moment::Edit)),
        ("After a command", at(Moment::Result)),
        ("At a turn's end", at(Moment::Turn)),
        (
            "All with a model",
            latencies(events, |event| event.model_latency_ms.is_some()),
        ),
    ];
    let row = |(name, milliseconds): (&str, Vec<f64>)| {
        let Latency {
            runs,
            median_ms,
            p95_ms,
        } = Latency::of(&milliseconds);
        (runs > 0).then(|| {
            [
                name.into(),
                number(runs),
                duration(median_ms),
                duration(p95_ms),
            ]
        })
    };
    kinds.into_iter().filter_map(row).collect()
}
