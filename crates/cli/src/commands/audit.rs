//! `abide audit`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use abide::{Band, Check, Engine, Error, Verdict};
use abide_core::text::{count, printable, shorten};
use abide_tools::audit::{self, Estimate, RuleCount, Summary};
use abide_tools::report;
use anstyle::Style;
use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::{self, BOLD, DIM, ERROR, WARNING};
use crate::screen::{COLUMNS, Screen, fit, fit_path};
use crate::status::Status;
use crate::{environment, table};

/// Limit (commands): Requests that `audit` makes without asking a person at the terminal.
const LARGE_RUN: usize = 100;

/// What the first screen has room for.
const MOST_BROKEN: usize = 7;
const MOST_LISTED: usize = 12;
const RULE_COLUMNS: usize = 32;
const PLACE_COLUMNS: usize = 40;

#[derive(clap::Args)]
pub struct Audit {
    /// Only these files and folders
    paths: Vec<PathBuf>,
    /// List every violation, and each reason why a check did not run
    #[arg(long)]
    all: bool,
    /// Only this rule; may be given several times
    #[arg(long = "rule", value_name = "RULE")]
    rules: Vec<String>,
    /// Only the rules that need no model
    #[arg(long)]
    no_model: bool,
    /// Do not ask before a large run of the model
    #[arg(long, short)]
    yes: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

impl Audit {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::patient_engine()?;
        let is_unknown = |id: &&String| engine.rules().iter().all(|rule| rule.id != **id);
        if let Some(id) = self.rules.iter().find(is_unknown) {
            return Err(Error::UnknownRule(id.clone()).into());
        }
        let audit = audit::Audit::new(&engine, &self.paths, |it| {
            (self.rules.is_empty() || self.rules.contains(&it.id))
                && !(self.no_model && matches!(it.check, Check::Model(_)))
        })?;
        // Counting takes a walk of its own, so it is done only for someone's sake.
        let estimate =
            (audit.asks_model() || std::io::stderr().is_terminal()).then(|| audit.estimate());
        if let Some(estimate) = estimate.filter(|estimate| estimate.requests > 0) {
            self.confirm(estimate, &engine.model()?.unwrap_or_default())?;
        }
        let bar = ProgressBar::new(estimate.unwrap_or_default().files as u64);
        bar.set_style(ProgressStyle::with_template(
            "{wide_bar} {pos}/{len} files, {eta} left",
        )?);

        // Findings are printed as they come, so that none has to be kept.
        let (mut first, mut earliest) = (true, Vec::new());
        if self.json {
            write(&format!(
                "{{\"root\":{},\"verdicts\":[",
                serde_json::json!(engine.root().map(|it| it.to_string_lossy()))
            ));
        }
        let summary = audit.run(|files, verdicts| {
            let room = (MOST_LISTED + 1).saturating_sub(earliest.len());
            earliest.extend(verdicts.iter().take(room).cloned());
            if !verdicts.is_empty() && (self.json || self.all) {
                let first = std::mem::take(&mut first);
                bar.suspend(|| {
                    if self.json {
                        write(&items(verdicts, first))
                    } else {
                        say!("{}", list(verdicts, usize::MAX))
                    }
                });
            }
            bar.inc(files as u64);
        });
        bar.finish_and_clear();
        if self.json {
            write(&format!("\n],{}\n", &serde_json::to_string(&summary)?[1..]));
        } else if self.all {
            print_all(&summary);
        } else {
            print_first_screen(&engine, &summary, &earliest);
        }
        let failed = !summary.problems.is_empty()
            || summary.unchecked.iter().any(|miss| miss.code.is_some());
        Ok(match summary.rules.iter().any(|rule| rule.broken > 0) {
            true => Status::Broken,
            false if failed => Status::Failed,
            false => Status::Clean,
        })
    }

    fn confirm(
        &self,
        Estimate {
            requests, usage, ..
        }: Estimate,
        model: &str,
    ) -> anyhow::Result<()> {
        let price = if usage.cost_usd > 0.0 {
            format!(" and {}", table::dollars(usage.cost_usd))
        } else {
            String::new()
        };
        let (model, tokens) = (printable(model), usage.input_tokens);
        warn!(
            "Up to {} to {model}: expect about {tokens} tokens{price}.",
            count(requests, "request")
        );
        if requests > LARGE_RUN && !self.yes && output::can_ask() {
            let answer = output::ask("Go on? [y/N]")?.to_lowercase();
            ensure!(
                answer == "y" || answer == "yes",
                "nothing was sent; --no-model audits by the other rules"
            );
        }
        Ok(())
    }
}

fn write(text: &str) {
    let _ = std::io::stdout().write_all(text.as_bytes());
}

fn items(verdicts: &[Verdict], first: bool) -> String {
    let items: Vec<String> = verdicts
        .iter()
        .filter_map(|verdict| serde_json::to_string(verdict).ok())
        .collect();
    format!("{}\n{}", if first { "" } else { "," }, items.join(",\n"))
}

/// Each line has at most so many `columns`.
fn list(verdicts: &[Verdict], columns: usize) -> String {
    let line = |verdict: &Verdict| {
        let (style, note) = if verdict.band == Band::Act {
            (ERROR, "")
        } else {
            (WARNING, " (note)")
        };
        let number = verdict
            .line
            .map(|line| line.to_string())
            .unwrap_or_default();
        let odds = (verdict.probability < 1.0).then(|| format!("({:.2})", verdict.probability));
        let parts = [&verdict.excerpt, &verdict.detail, &odds]
            .into_iter()
            .flatten();
        let what: String = parts
            .map(|part| format!("  {}", printable(&shorten(part.trim(), 100))))
            .collect();
        let rule = fit(&verdict.rule_id, columns / 2);
        let rest = fit(&format!("{note}{what}"), columns - rule.chars().count() - 8);
        format!("{number:>6}  {style}{rule}{style:#}{rest}\n")
    };
    let file = |verdicts: &[Verdict]| {
        let name = fit_path(verdicts[0].file.as_deref().unwrap_or_default(), columns);
        format!(
            "{BOLD}{name}{BOLD:#}\n{}",
            verdicts.iter().map(line).collect::<String>()
        )
    };
    verdicts
        .chunk_by(|a, b| a.file == b.file)
        .map(file)
        .collect::<Vec<_>>()
        .join("\n")
}

/// `earliest` are the first violations. If all of them fit, they are listed in place of the table of rules.
fn print_first_screen(engine: &Engine, summary: &Summary, earliest: &[Verdict]) {
    let listing = list(earliest, COLUMNS);
    let short = first_screen(engine, summary, 0);
    if earliest.len() > MOST_LISTED || listing.lines().count() >= short.lines_left() {
        first_screen(engine, summary, MOST_BROKEN).print();
    } else {
        if !earliest.is_empty() {
            say!("{listing}");
        }
        short.print();
    }
    summary.problems.iter().for_each(output::warning);
}

fn first_screen(engine: &Engine, summary: &Summary, rules: usize) -> Screen {
    let mut screen = Screen::default();
    screen.line(BOLD, totals(summary));
    let found = summary.rules.iter().filter(|rule| rule.files > 0);
    let row = |rule: &RuleCount| {
        let [broken, notes, files] = [rule.broken, rule.notes, rule.files].map(|it| it.to_string());
        let first = fit_path(rule.first.as_deref().unwrap_or_default(), PLACE_COLUMNS);
        [
            fit(&rule.rule_id, RULE_COLUMNS),
            broken,
            notes,
            files,
            first,
        ]
    };
    screen.table(
        ["Rule", ">Broken", ">Notes", ">Files", "First at"],
        found.clone().take(rules).map(row),
    );
    let more = found.count().saturating_sub(rules);
    if rules > 0 && more > 0 {
        screen.line(DIM, format!("  and {}", count(more, "more rule")));
        screen.line(Style::new(), "");
    }

    let allowed: usize = summary.rules.iter().map(|rule| rule.allowed).sum();
    if allowed > 0 {
        let places = count(allowed, "place");
        screen.line(
            Style::new(),
            format!("Overruled by abide-allow comments: {places}."),
        );
    }
    let activity = report::read(engine);
    if activity.totals.catches > 0 {
        let caught = activity.caught().to_lowercase();
        screen.line(Style::new(), format!("In sessions, {caught}"));
    }
    // A failure sets the exit status, so it comes before any number of skips.
    let gravest = (summary.unchecked.iter().rev()).max_by_key(|miss| miss.code.is_some());
    if let Some(miss) = gravest {
        let others = match summary.unchecked.len() - 1 {
            0 => String::new(),
            some => format!(" (and {})", count(some, "more reason")),
        };
        let line = format!("Not checked ({}): {}", miss.count, miss.reason);
        screen.line(DIM, fit(&line, COLUMNS - others.len()) + &others);
    }

    screen.steps(&summary.next);
    if rules > 0 || summary.unchecked.len() > 1 {
        screen.line(
            DIM,
            "--all lists everything, and --rule RULE takes one rule.",
        );
    }
    screen
}

fn print_all(summary: &Summary) {
    let found = summary.rules.iter().filter(|rule| rule.files > 0);
    let rows = found.map(|rule| {
        let [broken, notes, files] =
            [rule.broken, rule.notes, rule.files].map(|number| number.to_string());
        [
            rule.rule_id.clone(),
            broken,
            notes,
            files,
            shorten(&rule.text, 50).into_owned(),
        ]
    });
    table::print(["Rule", ">Broken", ">Notes", ">Files", "Text"], rows);
    summary.problems.iter().for_each(output::warning);
    table::misses(&summary.unchecked);
    say!("{}", totals(summary));
}

fn totals(summary: &Summary) -> String {
    let (broken, notes) = summary.rules.iter().fold((0, 0), |(broken, notes), rule| {
        (broken + rule.broken, notes + rule.notes)
    });
    let spend = (summary.spend_usd > 0.0)
        .then(|| format!(" The model cost {}.", table::dollars(summary.spend_usd)));
    format!(
        "{} and {} in {}, by {}.{}",
        count(broken, "violation"),
        count(notes, "note"),
        count(summary.files, "file"),
        count(summary.rules.len(), "rule"),
        spend.unwrap_or_default()
    )
}
