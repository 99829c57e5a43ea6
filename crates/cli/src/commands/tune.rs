//! `abide tune`.

use abide::Layer;
use abide_tools::{refine, tune};

use crate::environment;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Tune {
    /// Have this host rewrite the rules, on your account with it
    #[arg(long, value_name = "HOST", conflicts_with = "print")]
    agent: Option<String>,
    /// Print the task, to paste into an agent; this is the default
    #[arg(long)]
    print: bool,
    /// Your own rules, not the repository's
    #[arg(long)]
    global: bool,
}

impl Tune {
    pub fn run(self) -> anyhow::Result<Status> {
        let host = self.agent.as_deref().map(refine::host).transpose()?;
        let engine = environment::patient_engine()?;
        let layer = if self.global {
            Layer::Global
        } else {
            Layer::Repository
        };
        let compiled = engine.compile(layer)?;
        if let Some(problem) = compiled.problems.first() {
            anyhow::bail!("{problem}");
        }
        match (tune::task(&engine, &compiled, layer)?, host) {
            (None, _) => say!("No rule is weak or noisy. `abide calibrate` finds out which are."),
            (Some(task), None) => say!("{task}"),
            (Some(task), Some(host)) => {
                refine::delegate(host, &task, &compiled.path)?;
                return super::rubric::validate(layer, false);
            }
        }
        Ok(Status::Clean)
    }
}
