//! Each section sets up its repositories, races its cases and prints one table.

mod audit;
mod compile;
mod earlier;
mod hooks;
mod judge;
mod late;
mod model;
mod peers;
mod proof;
mod real;
mod sessions;
mod turns;
mod untracked;

use anyhow::Result;

use crate::Bench;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Section {
    /// Real commits as an agent's turns, in each of `--repositories`
    Real,
    /// The hooks around a tool call
    Calls,
    /// The hook after an edit
    Edits,
    /// The start and end of a turn among 50,000 files
    Turns,
    /// The end of a turn among 50,000 untracked files
    Untracked,
    /// Hooks late in a session, and beside a large log
    Late,
    /// `abide audit`, beside `ast-grep scan` if there are peers
    Audit,
    /// `abide compile`
    Compile,
    /// `abide compile --answer`: 100 checks against 200 commits
    Proof,
    /// The exact judge in this process, beside one parse
    Judge,
    /// One engine in memory, after 100,000 sessions
    Sessions,
    /// A hook and an audit that wait for a scripted model
    Model,
    /// Empty Python and Node hooks, and the peers
    Peers,
    /// Each kind of hook beside the binary of `--earlier`
    Earlier,
}

impl Section {
    pub fn run(self, bench: &Bench) -> Result<()> {
        match self {
            Self::Real => real::run(bench),
            Self::Sessions => sessions::run(bench),
            Self::Calls => hooks::calls(bench),
            Self::Edits => hooks::edits(bench),
            Self::Turns => turns::run(bench),
            Self::Untracked => untracked::run(bench),
            Self::Late => late::run(bench),
            Self::Audit => audit::run(bench),
            Self::Compile => compile::run(bench),
            Self::Proof => proof::run(bench),
            Self::Judge => judge::run(bench),
            Self::Model => model::run(bench),
            Self::Peers => peers::run(bench),
            Self::Earlier => earlier::run(bench),
        }
    }
}
