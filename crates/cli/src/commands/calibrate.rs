//! `abide calibrate`.

use abide::{Engine, Layer};
use abide_core::text::printable;
use abide_tools::calibrate::{self, Extent, Grade, Measured, Sample};

use crate::output::{self, BOLD, DIM};
use crate::status::Status;
use crate::{environment, table};

/// A rule shows this many of its examples.
const SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct Calibrate {
    /// How many of the latest commits are read
    #[arg(long, value_name = "N", default_value_t = Extent::default().commits as u32, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    commits: u32,
    /// How many hunks each model rule meets
    #[arg(long, value_name = "N", default_value_t = Extent::default().hunks as u16, value_parser = clap::value_parser!(u16).range(1..=1000))]
    hunks: u16,
    /// Try only the exact rules
    #[arg(long, conflicts_with = "hunks")]
    no_model: bool,
    /// List every place at which an exact rule fired
    #[arg(long)]
    alarms: bool,
    /// Also try each exact rule on the commits made before it was written
    #[arg(long, requires = "dry_run")]
    before_written: bool,
    /// Show the rates, and leave the rubric as it is
    #[arg(long)]
    dry_run: bool,
    /// Your own rules, on this repository's history
    #[arg(long)]
    global: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Calibrate {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::patient_engine()?;
        let mut compiled = engine.compile(if self.global {
            Layer::Global
        } else {
            Layer::Repository
        })?;
        if let Some(problem) = compiled.problems.first() {
            anyhow::bail!("{problem}");
        }
        let extent = Extent {
            commits: self.commits as usize,
            hunks: self.hunks.into(),
            before_written: self.before_written,
            every_alarm: self.alarms,
        };
        let trial = calibrate::measure(
            &engine,
            &compiled,
            |rule| !self.no_model || rule.check.is_exact(),
            extent,
        )?;
        let graded = trial
            .rules
            .iter()
            .any(|rule| rule.verdict != Grade::Skipped);
        if graded && !self.dry_run {
            calibrate::apply(&trial, &mut compiled)?;
            if !self.global {
                engine.adopt_repository()?;
            }
        }
        if self.json {
            output::json(&trial)?;
        } else {
            print(&trial.rules, if self.alarms { usize::MAX } else { SHOWN });
            table::misses(&trial.unchecked);
            if trial.spend_usd > 0.0 {
                say!("The model cost {}.", table::dollars(trial.spend_usd));
            }
            say!("{}", self.conclusion(&trial.rules));
        }
        Ok(if trial.unchecked.iter().any(|miss| miss.code.is_some()) {
            Status::Failed
        } else {
            Status::Clean
        })
    }

    fn conclusion(&self, rules: &[Measured]) -> &'static str {
        match rules.iter().any(is_quieted) {
            _ if rules.is_empty() => "There is no rule that history can try.",
            _ if self.dry_run => "The rubric is left as it is.",
            true => {
                "Weak and noisy model rules are now off, and noisy exact rules only leave notes, unless it says otherwise above. \
                 `abide tune` has your agent rewrite them."
            }
            false => "No rule was switched off.",
        }
    }
}

/// Shows how the exact rules fare on the history, if there is any since they were written. Changes and sends nothing.
pub fn preview(engine: &Engine) {
    let Ok(compiled) = engine.compile(Layer::Repository) else {
        return;
    };
    let Ok(mut trial) = calibrate::measure(
        engine,
        &compiled,
        |rule| rule.check.is_exact(),
        Extent::default(),
    ) else {
        return;
    };
    trial.rules.retain(|rule| rule.judged > 0);
    if !trial.rules.is_empty() {
        say!("\nThe exact rules, on the commits made since each was written:");
        print(&trial.rules, SHOWN);
    }
    if trial.rules.iter().any(is_quieted) {
        say!("Nothing was changed. `abide calibrate` makes the noisy rules only leave notes.");
    }
}

fn is_quieted(rule: &Measured) -> bool {
    rule.is_wanting() && !rule.keeps_force()
}

fn print(rules: &[Measured], examples: usize) {
    let rows = rules.iter().map(|rule| {
        let fired = format!(
            "{} of {} {}",
            rule.fired,
            rule.judged,
            if rule.exact { "commits" } else { "hunks" }
        );
        let shown = |text: String, known: bool| {
            if known && rule.judged > 0 {
                text
            } else {
                "-".into()
            }
        };
        let rate = shown(
            format!("{:.1}%", 100.0 * rule.fired as f64 / rule.judged as f64),
            true,
        );
        let spread = shown(
            format!("{:.2} {:.2} {:.2}", rule.min, rule.median, rule.max),
            !rule.exact,
        );
        [
            rule.rule_id.clone(),
            fired,
            rate,
            spread,
            rule.verdict.name().into(),
        ]
    });
    table::print(
        ["Rule", "Fired on", ">Rate", "Min, median, max", "Verdict"],
        rows,
    );
    for rule in rules
        .iter()
        .filter(|rule| rule.fired > 0 || rule.is_wanting())
    {
        say!("{BOLD}{}{BOLD:#}", rule.rule_id);
        for Sample {
            commit,
            file,
            line,
            probability,
            code,
        } in rule.examples.iter().take(examples)
        {
            let place = file.clone().unwrap_or_default()
                + &line.map(|line| format!(":{line}")).unwrap_or_default();
            let what = if rule.exact {
                code.clone()
            } else {
                format!("({probability:.2})")
            };
            say!(
                "  {DIM}{commit:.8}{DIM:#}  {}  {}",
                printable(&place),
                printable(&what)
            );
        }
        match &rule.mend {
            Some(mend) => say!(
                "  It keeps its force, since its alarms gather in a few paths. To exempt those: {}",
                printable(mend)
            ),
            None if rule.critical && rule.is_wanting() => say!(
                "  It keeps its force, since it is critical. Reword it, or: abide rule force {} advise",
                rule.rule_id
            ),
            None => {}
        }
    }
}
