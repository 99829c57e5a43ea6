//! `abide report`.

use std::path::{Path, PathBuf};

use abide_core::text::{count, printable};
use abide_tools::logs::{self, Logs};
use abide_tools::report::{self, Activity, Counts, RuleActivity};
use anstyle::Style;
use anyhow::Context;

use crate::output::DIM;
use crate::screen::{Screen, fit};
use crate::status::Status;
use crate::{environment, output, table};

/// The rules that the first screen has room for.
const MOST_CAUGHT: usize = 5;
const MOST_OVERRULED: usize = 3;
const RULE_COLUMNS: usize = 44;

#[derive(clap::Args)]
pub struct Report {
    /// Count these logs, or those in these folders, in place of the repository's; an event in two counts once
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Print all figures of every rule, and the checks that did not run
    #[arg(long)]
    all: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    /// Write one self-contained page to FILE (~/.abide/report.html by default; - prints it)
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    html: Option<Option<PathBuf>>,
}

impl Report {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let logs = Logs::read(&engine, &self.logs)?;
        if logs.unreadable_lines > 0 {
            let lines = count(logs.unreadable_lines, "line");
            let first = logs.first_unreadable.as_ref().map(|it| format!("; {it}"));
            output::warning(format!(
                "{lines} of the log could not be read{}",
                first.unwrap_or_default()
            ));
        }
        if let Some(file) = self.html {
            write_page(&report::page(&engine, &logs)?, file)?;
            return Ok(Status::Clean);
        }
        let activity = report::summarize(&engine, &logs);
        if self.json {
            output::json(&activity)?;
            return Ok(Status::Clean);
        }
        match period(&activity) {
            None if logs.named > 0 => say!("Those logs are empty."),
            None => say!("Nothing is logged for this repository yet."),
            Some(period) if self.all => print_all(&period, &activity),
            Some(period) => first_screen(&period, &activity).print(),
        }
        Ok(Status::Clean)
    }
}

fn write_page(page: &str, file: Option<PathBuf>) -> anyhow::Result<()> {
    // The default is outside the repository, so that the page is not committed by mistake.
    let file = file
        .or_else(|| Some(environment::state()?.join("report.html")))
        .context("name a file for the page")?;
    if file == Path::new("-") {
        say!("{page}");
        return Ok(());
    }
    let file = std::path::absolute(file)?;
    let name = printable(&file.to_string_lossy()).into_owned();
    anyhow::ensure!(
        !file.is_dir() && !logs::is_log(&file),
        "{name} is no place for the page; name the logs before --html, and the page's file after it"
    );
    // An atomic write would put a file in the place of a device or a pipe.
    anyhow::ensure!(
        file.is_file() || !file.exists(),
        "{name} is not a regular file; `--html -` prints the page"
    );
    abide::write_atomically(&file, page.as_bytes())
        .with_context(|| format!("{name} cannot be written"))?;
    say!("{name} is written.");
    Ok(())
}

/// `None` if there are no events.
fn period(activity: &Activity) -> Option<String> {
    let (from, to) = activity.from.as_ref().zip(activity.to.as_ref())?;
    let (checks, sessions) = (
        count(activity.checks.runs, "check"),
        count(activity.sessions, "session"),
    );
    let logs = match activity.logs {
        0 => String::new(),
        some => format!(" of {}", count(some, "log")),
    };
    let days = match (format!("{from:.10}"), format!("{to:.10}")) {
        (from, to) if from == to => format!("on {from}"),
        (from, to) => format!("from {from} to {to}"),
    };
    Some(format!("{checks} in {sessions}{logs}, {days}."))
}

fn first_screen(period: &str, activity: &Activity) -> Screen {
    let mut screen = Screen::default();
    screen.line(Style::new(), period);

    screen.heading(activity.caught());
    let row = |rule: &RuleActivity| {
        let it = rule.counts;
        let [caught, repaired, stopped, overruled, left] = [
            it.catches,
            it.repairs,
            it.stopped,
            it.overruled,
            it.left_broken,
        ]
        .map(|it| it.to_string());
        [
            fit(&rule.rule_id, RULE_COLUMNS),
            caught,
            repaired,
            stopped,
            overruled,
            left,
        ]
    };
    screen.table(
        [
            "Rule",
            ">Caught",
            ">Repaired",
            ">Stopped",
            ">Overruled",
            ">Left broken",
        ],
        activity.most_caught().take(MOST_CAUGHT).map(row),
    );

    screen.heading(activity.overruled());
    let overruled = activity.most_overruled().into_iter().take(MOST_OVERRULED);
    for (rule, ways) in overruled {
        let rule = fit(&rule.rule_id, RULE_COLUMNS);
        screen.line(Style::new(), format!("  {rule}: {ways}"));
    }

    screen.steps(&activity.next);
    let rest = format!(
        "--all has the figures of {}, and {} that did not run. --html writes a page.",
        count(activity.rules.len(), "rule"),
        count(activity.totals.misses, "check"),
    );
    screen.line(DIM, rest);
    screen
}

fn print_all(period: &str, activity: &Activity) {
    say!("{}", printable(period));
    say!("{}\n{}", activity.caught(), activity.overruled());
    say!(
        "Half took at most {:.1} ms, and 95% at most {:.1} ms.\n",
        activity.checks.median_ms,
        activity.checks.p95_ms
    );

    let row = |name: &str, it: &Counts| {
        [
            name.into(),
            it.catches.to_string(),
            it.repairs.to_string(),
            it.advised.to_string(),
            it.heeded.to_string(),
            it.notes.to_string(),
            it.overrides.to_string(),
            it.escalations.to_string(),
            it.misses.to_string(),
            table::dollars(it.spend_usd),
        ]
    };
    let rows = activity
        .rules
        .iter()
        .map(|rule| row(&rule.rule_id, &rule.counts));
    let headings = [
        "Rule",
        ">Catches",
        ">Repairs",
        ">Advised",
        ">Heeded",
        ">Notes",
        ">Overrides",
        ">Escalations",
        ">Misses",
        ">Spend",
    ];
    table::print(headings, rows.chain([row("All rules", &activity.totals)]));
    // On a subscription an agent may report no price, and its tokens are the cost.
    let usage = activity.usage;
    if usage.input_tokens > 0 {
        say!(
            "\nThe judge read {} and wrote {}.",
            count(usage.input_tokens as usize, "token"),
            usage.output_tokens
        );
    }
    table::misses(&activity.unchecked);
}
