//! `abide bench`.

use abide_core::text::printable;
use abide_tools::bench::{self, LINES};

use crate::status::Status;
use crate::{environment, output, table};

#[derive(clap::Args)]
pub struct Bench {
    /// How many edits each judge is timed on
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: u16,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<Status> {
        let bench = bench::run(environment::patient_engine, self.runs.into())?;
        if self.json {
            output::json(&bench)?;
        } else {
            print(&bench);
        }
        let failed =
            bench.judges.is_empty() || bench.unchecked.iter().any(|miss| miss.code.is_some());
        Ok(if failed {
            Status::Failed
        } else {
            Status::Clean
        })
    }
}

fn print(bench: &bench::Bench) {
    let rows = bench.judges.iter().map(|it| {
        let [median, p95] =
            [it.latency.median_ms, it.latency.p95_ms].map(|time| format!("{time:.1} ms"));
        let [each, many] = [it.cost_usd, it.cost_usd * 1000.0].map(table::dollars);
        [
            it.judge.into(),
            it.rules.to_string(),
            median,
            p95,
            it.input_tokens.to_string(),
            each,
            many,
        ]
    });
    table::print(
        [
            "Judge",
            ">Rules",
            ">Median",
            ">95%",
            ">Tokens",
            ">Cost",
            ">1,000 edits",
        ],
        rows,
    );
    table::misses(&bench.unchecked);
    if bench.judges.is_empty() {
        return say!("Nothing was measured: no rule on code could be judged on a file here.");
    }
    say!(
        "Each edit adds up to {LINES} lines of one of your files. The start of the hook's process is not counted."
    );
    if let Some(model) = &bench.model {
        say!(
            "The model is {}. This run cost {}.",
            printable(model),
            table::dollars(bench.spend_usd)
        );
    }
}
