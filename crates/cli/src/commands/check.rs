//! `abide check`.

use std::io::Read;
use std::path::{Path, PathBuf};

use abide::{Band, Engine, Moment, Report};
use abide_core::text::decode;
use anyhow::anyhow;

use crate::status::Status;
use crate::{annotations, diagnostics, environment, output};

#[derive(clap::Args)]
pub struct Check {
    /// Only the uncommitted work in these files and folders
    paths: Vec<PathBuf>,
    /// Judge this unified diff; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "paths")]
    diff: Option<PathBuf>,
    /// Judge what is staged for the next commit
    #[arg(long, conflicts_with_all = ["diff", "command"])]
    staged: bool,
    /// Judge all work and commit messages since the branch left REF, by the rules that REF has
    #[arg(long, value_name = "REF", conflicts_with_all = ["diff", "command", "staged"])]
    base: Option<String>,
    /// With --base: leave out the commit messages, as where a merge squashes them
    #[arg(long, requires = "base")]
    no_messages: bool,
    /// Judge the commit message in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "diff", "command", "staged", "base"])]
    message_file: Option<PathBuf>,
    /// Judge this shell line as the hook would; it is not run
    #[arg(long, value_name = "LINE", conflicts_with_all = ["paths", "diff", "phase", "task"])]
    command: Option<String>,
    /// Only the rules of an edit, or only those of a whole turn
    #[arg(long, value_enum, default_value_t)]
    phase: Phase,
    /// The request that the work answers, for rules about it
    #[arg(long, value_name = "TEXT")]
    task: Option<String>,
    /// Also list the rules that are kept, and each check that did not run
    #[arg(long)]
    all: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Phase {
    Edit,
    Turn,
    #[default]
    All,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let report = self.report(&engine)?;
        let silent = report.problems.is_empty()
            && report.verdicts().all(|verdict| verdict.band == Band::Clear);
        match if self.json { Format::Json } else { self.format } {
            Format::Json => output::json(&report)?,
            Format::Sarif => output::json(&annotations::sarif(&report))?,
            Format::Github => annotations::github(&report)
                .iter()
                .for_each(|line| say!("{line}")),
            // It runs at every commit, right after `--staged` has had its say.
            Format::Text if silent && self.message_file.is_some() => {}
            Format::Text if silent && self.base.is_none() && engine.rules().is_empty() => {
                say!("There are no rules here. Write some in AGENTS.md or CLAUDE.md.");
            }
            Format::Text => diagnostics::print(&report, self.all),
        }
        Ok(match (report.broken().next(), report.problems.is_empty()) {
            (Some(_), _) => Status::Broken,
            (None, true) => Status::Clean,
            (None, false) => Status::Failed,
        })
    }

    fn report(&self, engine: &Engine) -> anyhow::Result<Report> {
        let here = environment::current_folder()?;
        if let Some(line) = &self.command {
            return Ok(pollster::block_on(engine.check_command(line, &here)));
        }
        if let Some(file) = &self.message_file {
            return Ok(pollster::block_on(engine.check_message(&read_text(file)?))?);
        }
        let paths: Vec<PathBuf> = self.paths.iter().map(|path| here.join(path)).collect();
        let mut review = match (&self.diff, &self.base) {
            (Some(file), _) => engine.patch(&read_text(file)?)?,
            (_, Some(base)) => engine.since(base, &paths)?,
            _ if self.staged => engine.staged(&paths)?,
            _ => engine.uncommitted(&paths)?,
        };
        if self.no_messages {
            review = review.without_messages();
        }
        if let Some(task) = &self.task {
            review = review.task(task);
        }
        Ok(pollster::block_on(engine.review(match self.phase {
            Phase::Edit => review.only(Moment::Edit),
            Phase::Turn => review.only(Moment::Turn),
            Phase::All => review,
        })))
    }
}

fn read_text(file: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    let read = if file == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(file).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| anyhow!("{}: {error}", file.display()))?;
    decode(&bytes).ok_or_else(|| anyhow!("{}: it is not text", file.display()))
}
