//! `abide compile`.

use abide::{Compiled, Layer};
use abide_core::text::printable;
use abide_tools::refine;

use super::{Status, explain};
use crate::environment;
use crate::output::{self, ERROR};

#[derive(clap::Args)]
pub struct Compile {
    /// Write nothing, and exit 1 if the rubric is out of date
    #[arg(long, conflicts_with_all = ["print", "agent"])]
    check: bool,
    /// Then print the task that has a coding agent refine the rubric
    #[arg(long, conflicts_with = "agent")]
    print: bool,
    /// Then have this host refine the rubric, on your account with it
    #[arg(long, value_name = "HOST")]
    agent: Option<String>,
    /// Your own instruction files in your home directory, not the repository's
    #[arg(long)]
    global: bool,
}

impl Compile {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let layer = if self.global { Layer::Global } else { Layer::Repository };
        let host = self.agent.as_deref().map(refine::host).transpose()?;
        let compiled = engine.compile(layer)?;
        compiled.skipped.iter().for_each(output::warning);
        if self.check {
            return Ok(verify(&compiled));
        }
        if compiled.rubric.sources.is_empty() && compiled.stale.is_empty() && !compiled.path.exists() {
            say!("{}", explain::totals(&[]));
            return Ok(if compiled.skipped.is_empty() { Status::Clean } else { Status::Failed });
        }
        let wrote = compiled.save()?;
        if layer == Layer::Repository {
            engine.adopt_repository()?;
        }
        if self.print {
            say!("{}", refine::task(&compiled, layer));
            return Ok(Status::Clean);
        }
        explain::list(&compiled.rubric.rules);
        let path = compiled.path.strip_prefix(environment::current_folder()?).unwrap_or(&compiled.path);
        say!("{} {}.", printable(&path.to_string_lossy()), if wrote { "is written" } else { "is up to date" });
        match host {
            Some(host) => {
                refine::delegate(host, &refine::task(&compiled, layer), &compiled.path)?;
                super::rubric::validate(layer)
            }
            None => Ok(Status::Clean),
        }
    }
}

fn verify(compiled: &Compiled) -> Status {
    compiled.problems.iter().for_each(|it| warn!("{ERROR}error{ERROR:#}: {}", printable(&it.to_string())));
    if !compiled.problems.is_empty() {
        return Status::Failed;
    }
    if compiled.stale.is_empty() {
        say!("The rubric is up to date.");
        return Status::Clean;
    }
    say!("The rubric is stale: {} changed. Run `abide compile`.", printable(&compiled.stale.join(", ")));
    Status::Broken
}
