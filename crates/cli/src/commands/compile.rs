//! `abide compile`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use abide::{Compiled, Engine, Layer};
use abide_core::text::{count, decode, printable};
use abide_tools::refine;
use anyhow::Context;

use super::explain;
use crate::output::{self, ERROR};
use crate::status::Status;
use crate::{environment, reading};

/// One byte more than the engine takes, so that it refuses the answer and does not cut it.
const MAX_ANSWER_BYTES: u64 = (64 << 20) + 1;

#[derive(clap::Args)]
pub struct Compile {
    /// Write nothing, and exit 1 if the rubric is out of date
    #[arg(long, group = "job", conflicts_with = "reader")]
    check: bool,
    /// Print the next request for a model, or nothing if all is read
    #[arg(long, group = "job", conflicts_with = "reader")]
    request: bool,
    /// Prove and store a model's reply to a request; `-` is standard input
    #[arg(long, value_name = "FILE", group = "job", conflicts_with = "reader")]
    answer: Option<PathBuf>,
    /// Compile offline, and print the task that has a coding agent answer the requests
    #[arg(long, group = "job", conflicts_with = "reader")]
    print: bool,
    #[command(flatten)]
    reader: reading::Choice,
    #[command(flatten)]
    whose: Whose,
}

/// Which rubric a command works on.
#[derive(clap::Args)]
pub struct Whose {
    /// Your own instruction files for every repository, not this one's
    #[arg(long)]
    global: bool,
    /// Your own for this repository: CLAUDE.local.md, and those in the folders above it
    #[arg(long, conflicts_with = "global")]
    personal: bool,
}

impl Whose {
    pub fn layer(&self) -> Layer {
        match (self.global, self.personal) {
            (true, _) => Layer::Global,
            (_, true) => Layer::Personal,
            _ => Layer::Repository,
        }
    }
}

impl Compile {
    pub fn run(self) -> anyhow::Result<Status> {
        let (engine, layer) = (environment::engine()?, self.whose.layer());
        let mut compiled = engine.compile(layer)?;
        compiled.skipped.iter().for_each(output::warning);
        if layer == Layer::Repository {
            engine.inheritance().problems().for_each(output::warning);
        }
        if self.check {
            return Ok(verify(&compiled));
        }
        if self.request {
            let text = engine
                .requests(layer)?
                .into_iter()
                .next()
                .map(|request| request.text)
                .unwrap_or_default();
            let _ = std::io::stdout().write_all(text.as_bytes());
            return Ok(Status::Clean);
        }
        if let Some(file) = &self.answer {
            return answer(&engine, layer, file);
        }
        let before = contents(&compiled);
        if !compiled.problems.is_empty() {
            for note in engine.resolve_conflicts(layer)? {
                say!("{}", printable(&note));
            }
            compiled = engine.compile(layer)?;
        }
        let reader = if self.print {
            None
        } else {
            self.reader.reader(&engine, &[layer], &[])?
        };
        let is_first = !compiled.path.exists();
        if compiled.rubric.sources.is_empty() && compiled.stale.is_empty() && is_first {
            say!("{}", explain::NO_RULES);
            return Ok(if compiled.skipped.is_empty() {
                Status::Clean
            } else {
                Status::Failed
            });
        }
        let (revision, status) = reading::read(&engine, layer, reader.as_ref())?;
        adopt(&engine, layer)?;
        if self.print {
            say!("{}", refine::reading_task(reading::flag_of(layer)));
            return Ok(Status::Clean);
        }
        let compiled = engine.compile(layer)?;
        let rules = &compiled.rubric.rules;
        match (is_first, &reader) {
            (true, None) => explain::list(&engine, rules),
            (true, Some(_)) => reading::screen(&engine, rules),
            (false, _) => {
                reading::changes(&revision);
                say!("{}", totals(&engine, layer, rules));
            }
        }
        tell_write(&compiled, before)?;
        if reader.is_none() && revision.requests > 0 {
            say!(
                "No model has read all of it. To have your agent do so: abide compile{} --yes",
                reading::flag_of(layer)
            );
        }
        Ok(status)
    }
}

fn contents(compiled: &Compiled) -> Option<Vec<u8>> {
    std::fs::read(&compiled.path).ok()
}

/// Says whether there is a file to commit.
fn tell_write(compiled: &Compiled, before: Option<Vec<u8>>) -> anyhow::Result<()> {
    let state = if contents(compiled) == before {
        "up to date"
    } else {
        "written"
    };
    let here = environment::current_folder()?;
    let path = compiled.path.strip_prefix(here).unwrap_or(&compiled.path);
    say!("{} is {state}.", printable(&path.to_string_lossy()));
    Ok(())
}

fn answer(engine: &Engine, layer: Layer, file: &Path) -> anyhow::Result<Status> {
    let mut bytes = Vec::new();
    let input: std::io::Result<Box<dyn Read>> = if file == "-" {
        Ok(Box::new(std::io::stdin()))
    } else {
        std::fs::File::open(file).map(|it| Box::new(it) as _)
    };
    input
        .and_then(|it| it.take(MAX_ANSWER_BYTES).read_to_end(&mut bytes))
        .with_context(|| file.display().to_string())?;
    let reply = decode(&bytes)
        .map(abide_core::text::normalize)
        .with_context(|| format!("{}: it is not text", file.display()))?;
    let before = contents(&engine.compile(layer)?);
    let revision = engine.answer(layer, &reply)?;
    adopt(engine, layer)?;
    reading::changes(&revision);
    revision.rejected.iter().for_each(|problem| {
        say!(
            "{ERROR}passed over{ERROR:#} {}",
            printable(&problem.to_string())
        )
    });
    let compiled = engine.compile(layer)?;
    say!("{}", totals(engine, layer, &compiled.rubric.rules));
    tell_write(&compiled, before)?;
    match revision.requests {
        0 => say!("All is read."),
        due => say!(
            "{} to go: abide compile{} --request",
            count(due, "request"),
            reading::flag_of(layer)
        ),
    }
    Ok(Status::Clean)
}

fn adopt(engine: &Engine, layer: Layer) -> Result<(), abide::Error> {
    if layer == Layer::Repository {
        engine.adopt_repository()
    } else {
        Ok(())
    }
}

fn verify(compiled: &Compiled) -> Status {
    compiled
        .problems
        .iter()
        .for_each(|it| warn!("{ERROR}error{ERROR:#}: {}", printable(&it.to_string())));
    if !compiled.problems.is_empty() {
        return Status::Failed;
    }
    if compiled.stale.is_empty() {
        say!("The rubric is up to date.");
        return Status::Clean;
    }
    say!(
        "The rubric is stale: {} changed. Run `abide compile`.",
        printable(&compiled.stale.join(", "))
    );
    Status::Broken
}

/// The totals of a layer's own `rules` and those that it inherits, as `abide rule` has changed them.
fn totals(engine: &Engine, layer: Layer, rules: &[abide::Rule]) -> String {
    let mut all = rules.to_vec();
    if layer == Layer::Repository {
        all.extend(engine.inheritance().rules);
    }
    let loaded = engine.inventory().rules;
    for changed in loaded.into_iter().filter(|it| !it.overrides.is_empty()) {
        let mut rules = all.iter_mut();
        if let Some(rule) = rules.find(|it| it.id == changed.id && it.text == changed.text) {
            *rule = changed;
        }
    }
    explain::totals(engine, &all)
}
