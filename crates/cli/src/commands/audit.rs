//! `abide audit`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use abide::{Band, Check, Verdict};
use abide_core::text::{count, printable, shorten};
use abide_tools::audit::{self, Estimate, Summary};
use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::{self, BOLD, ERROR, WARNING};
use crate::status::Status;
use crate::{environment, table};

/// Limit (commands): Requests that `audit` makes without asking a person at the terminal.
const LARGE_RUN: usize = 100;

#[derive(clap::Args)]
pub struct Audit {
    /// Only these files and folders
    paths: Vec<PathBuf>,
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
        let audit = audit::Audit::new(&engine, &self.paths, |it| {
            !(self.no_model && matches!(it.check, Check::Model(_)))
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
        let mut first = true;
        if self.json {
            write(&format!(
                "{{\"root\":{},\"verdicts\":[",
                serde_json::json!(engine.root().map(|it| it.to_string_lossy()))
            ));
        }
        let summary = audit.run(|files, verdicts| {
            if !verdicts.is_empty() {
                let first = std::mem::take(&mut first);
                bar.suspend(|| {
                    if self.json {
                        write(&items(verdicts, first))
                    } else {
                        say!("{}", list(verdicts))
                    }
                });
            }
            bar.inc(files as u64);
        });
        bar.finish_and_clear();
        if self.json {
            write(&format!("\n],{}\n", &serde_json::to_string(&summary)?[1..]));
        } else {
            print(&summary);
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

fn list(verdicts: &[Verdict]) -> String {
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
        format!(
            "{number:>6}  {style}{}{style:#}{note}{what}\n",
            verdict.rule_id
        )
    };
    let file = |verdicts: &[Verdict]| {
        let name = printable(verdicts[0].file.as_deref().unwrap_or_default());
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

fn print(summary: &Summary) {
    let found = summary.rules.iter().filter(|rule| rule.files > 0);
    let rows = found.clone().map(|rule| {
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
    let (broken, notes) = found.fold((0, 0), |(broken, notes), rule| {
        (broken + rule.broken, notes + rule.notes)
    });
    let spend = (summary.spend_usd > 0.0)
        .then(|| format!(" The model cost {}.", table::dollars(summary.spend_usd)));
    say!(
        "{} and {} in {}, by {}.{}",
        count(broken, "violation"),
        count(notes, "note"),
        count(summary.files, "file"),
        count(summary.rules.len(), "rule"),
        spend.unwrap_or_default()
    );
}
