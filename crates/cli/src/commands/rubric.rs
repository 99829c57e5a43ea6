//! `abide rubric validate`.

use abide::Layer;
use abide_core::text::{count, printable};

use super::Status;
use crate::environment;
use crate::output::{self, ERROR, GOOD};

#[derive(clap::Subcommand)]
pub enum Rubric {
    /// Run each rule's examples, verify its quote, and fill in missing hashes
    Validate {
        /// Your own rubric in ~/.abide, not the repository's
        #[arg(long)]
        global: bool,
    },
}

impl Rubric {
    pub fn run(self) -> anyhow::Result<Status> {
        let Self::Validate { global } = self;
        validate(if global { Layer::Global } else { Layer::Repository })
    }
}

pub fn validate(layer: Layer) -> anyhow::Result<Status> {
    let engine = environment::engine()?;
    let compiled = engine.compile(layer)?;
    anyhow::ensure!(compiled.path.exists(), "{} does not exist; `abide compile` writes it", compiled.path.display());
    compiled.skipped.iter().for_each(output::warning);
    let problems = compiled.validate();
    if !problems.is_empty() {
        problems.iter().for_each(|problem| say!("{ERROR}error{ERROR:#}: {}", printable(&problem.to_string())));
        say!("{} in the rubric.", count(problems.len(), "problem"));
        return Ok(Status::Broken);
    }
    let compiled = if compiled.fill_hashes()? { engine.compile(layer)? } else { compiled };
    let rules = &compiled.rubric.rules;
    let exact = rules.iter().filter(|rule| rule.check.is_exact());
    let examples = exact.map(|rule| rule.examples.fire.len() + rule.examples.pass.len()).sum();
    say!("{GOOD}The rubric is valid{GOOD:#}: {}, {} run.", count(rules.len(), "rule"), count(examples, "example"));
    if !compiled.stale.is_empty() {
        output::warning(format!("{} changed since it was written; run `abide compile`", compiled.stale.join(", ")));
    }
    Ok(Status::Clean)
}
