//! Times whole processes side by side, and says of each target whether it is met. See `docs/performance.md`.

mod history;
mod memory;
mod project;
mod race;
mod sections;
mod table;
mod workload;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

use crate::sections::Section;

/// Times Abide beside `git`, empty hooks and its peers. Fails if a program gives a wrong answer, never on a miss.
#[derive(Parser)]
struct Arguments {
    /// All of them if none is named
    sections: Vec<Section>,
    /// The binary to time [default: `abide` beside this program]
    #[arg(long)]
    abide: Option<PathBuf>,
    /// The folder that `benches/install-peers` filled
    #[arg(long)]
    peers: Option<PathBuf>,
    /// The binary of an earlier release, to compare with
    #[arg(long)]
    earlier: Option<PathBuf>,
    /// A folder of git repositories whose rules a model has read
    #[arg(long)]
    repositories: Option<PathBuf>,
    /// How often each quick case runs; slow ones run less often
    #[arg(long, default_value_t = 200)]
    rounds: usize,
}

/// What every section needs.
struct Bench {
    abide: PathBuf,
    peers: Option<PathBuf>,
    earlier: Option<PathBuf>,
    repositories: Option<PathBuf>,
    rounds: usize,
}

fn main() -> Result<()> {
    if let Some(measured) = memory::serve() {
        return measured;
    }
    let Arguments {
        sections,
        abide,
        peers,
        earlier,
        repositories,
        rounds,
    } = Arguments::parse();
    let real = |path: PathBuf| {
        path.canonicalize()
            .with_context(|| path.display().to_string())
    };
    let abide = real(abide.unwrap_or(std::env::current_exe()?.with_file_name("abide")))?;
    ensure!(rounds > 0, "--rounds must be at least 1");
    let bench = Bench {
        abide,
        peers: peers.map(real).transpose()?,
        earlier: earlier.map(real).transpose()?,
        repositories: repositories.map(real).transpose()?,
        rounds,
    };
    for section in if sections.is_empty() {
        Section::value_variants()
    } else {
        &sections
    } {
        section
            .run(&bench)
            .with_context(|| format!("section {section:?}"))?;
    }
    Ok(())
}
