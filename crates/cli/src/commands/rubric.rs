//! `abide rubric validate`.

use abide::Layer;
use abide_core::text::{count, printable};

use super::compile::Whose;
use crate::environment;
use crate::output::{self, ERROR, GOOD, WARNING};
use crate::status::Status;

#[derive(clap::Subcommand)]
pub enum Rubric {
    /// Prove each rule, verify its quote and line, and fill in missing hashes
    Validate {
        /// Exit 1 on a warning too
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        whose: Whose,
    },
}

impl Rubric {
    pub fn run(self) -> anyhow::Result<Status> {
        let Self::Validate { strict, whose } = self;
        validate(whose.layer(), strict)
    }
}

pub fn validate(layer: Layer, strict: bool) -> anyhow::Result<Status> {
    let engine = environment::engine()?;
    let compiled = engine.compile(layer)?;
    anyhow::ensure!(
        compiled.path.exists(),
        "{} does not exist; `abide compile` writes it",
        compiled.path.display()
    );
    compiled.skipped.iter().for_each(output::warning);
    let (mut problems, warnings) = (compiled.validate(), engine.prove(layer)?);
    if layer == Layer::Repository {
        problems.extend(engine.inheritance().problems().cloned());
    }
    warnings.iter().for_each(|warning| {
        say!(
            "{WARNING}warning{WARNING:#}: {}",
            printable(&warning.to_string())
        )
    });
    if !problems.is_empty() {
        problems
            .iter()
            .for_each(|problem| say!("{ERROR}error{ERROR:#}: {}", printable(&problem.to_string())));
        say!("{} in the rubric.", count(problems.len(), "problem"));
        return Ok(Status::Broken);
    }
    if strict && !warnings.is_empty() {
        say!("{} in the rubric.", count(warnings.len(), "warning"));
        return Ok(Status::Broken);
    }
    let compiled = if compiled.fill_hashes()? {
        engine.compile(layer)?
    } else {
        compiled
    };
    let rules = &compiled.rubric.rules;
    let exact = rules.iter().filter(|rule| rule.check.is_exact());
    let examples = exact
        .map(|rule| rule.examples.fire.len() + rule.examples.pass.len())
        .sum();
    say!(
        "{GOOD}The rubric is valid{GOOD:#}: {}, {} run.",
        count(rules.len(), "rule"),
        count(examples, "example")
    );
    if !compiled.stale.is_empty() {
        output::warning(format!(
            "{} changed since it was written; run `abide compile`",
            compiled.stale.join(", ")
        ));
    }
    Ok(Status::Clean)
}
