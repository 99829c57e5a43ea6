//! The subcommands. Each has its arguments and its rendering in one module.

mod approvals;
mod audit;
mod bench;
mod calibrate;
mod check;
mod compile;
mod doctor;
mod explain;
mod export;
mod init;
mod integrate;
mod layers;
mod learn;
mod lift;
mod lock;
mod login;
mod manual;
mod offer;
mod replay;
mod report;
mod rubric;
mod rule;
mod shared;
mod trust;
mod tune;
mod uninstall;

use clap::CommandFactory;

use crate::status::Status;

/// Makes a coding agent keep the rules in AGENTS.md and CLAUDE.md.
#[derive(clap::Parser)]
#[command(
    name = "abide",
    version,
    after_help = "Exit status: 0 clean, 1 a rule was broken, 2 could not do the job."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make your coding agents, or git, call Abide, and have the rules read
    Init(init::Init),
    /// Find out whether the hooks, rules, key and linters work
    Doctor(doctor::Doctor),
    /// Undo `init`; rubrics and keys are kept
    Uninstall(uninstall::Uninstall),
    /// Choose the model for rules that need one, and store its key
    Login(login::Login),

    /// Judge uncommitted work, a diff or a shell line
    Check(check::Check),
    /// Judge whole files as if they had just been written
    Audit(audit::Audit),
    /// Show what was caught, repaired and overruled, in your log or your team's
    Report(report::Report),
    /// Send the log's new events to an OpenTelemetry collector
    Export(export::Export),
    /// Measure the time, tokens and cost of an edit here
    Bench(bench::Bench),
    /// Show which rules your agent broke in past sessions
    Replay(replay::Replay),

    /// Turn the instruction files into .abide/rubric.json
    Compile(compile::Compile),
    /// List the rules in force, or show how one was read
    Explain(explain::Explain),
    /// List the rules, or mend one for good
    #[command(subcommand)]
    Rule(rule::Rule),
    /// Work on the rubric
    #[command(subcommand)]
    Rubric(rubric::Rubric),
    /// Take rules from another folder or git repository
    #[command(subcommand)]
    Shared(shared::Shared),
    /// Try the rules on the git history, and quiet those that fire too often
    Calibrate(calibrate::Calibrate),
    /// Have your agent rewrite the rules that calibration found wanting
    Tune(tune::Tune),
    /// Propose skills and rules for mistakes that keep being made
    Learn(learn::Learn),

    /// Lift one rule for a turn or a session
    Allow(lift::Allow),
    /// Lift all rules for a while
    Pause(lift::Pause),
    /// Judge and log, but block nothing
    Observe,
    /// End a pause or observing
    Resume,
    /// Let this repository run its linters, choose a model, read shared folders or loosen permissions
    Trust(trust::Trust),

    /// Answer the calls that wait for approval, and switch the mode
    Approvals(approvals::Approvals),
    /// Take, end or show the leases of the agents that may write
    #[command(subcommand)]
    Lock(lock::Lock),
    /// Bring in a coder's worktree or patch, with one approval
    Integrate(integrate::Integrate),

    /// Print the script that completes these commands in a shell
    Completions(manual::Completions),
    /// Print the man page, or write all pages into a folder
    Man(manual::Man),
    /// Answer one hook of a host; the payload is on standard input
    Hook {
        #[arg(help = crate::names::one_of(crate::names::hosts()))]
        host: String,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Init(command) => command.run(),
            Self::Doctor(command) => command.run(),
            Self::Uninstall(command) => command.run(),
            Self::Login(command) => command.run(),

            Self::Check(command) => command.run(),
            Self::Audit(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Replay(command) => command.run(),

            Self::Compile(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Rule(command) => command.run(),
            Self::Rubric(command) => command.run(),
            Self::Shared(command) => command.run(),
            Self::Calibrate(command) => command.run(),
            Self::Tune(command) => command.run(),
            Self::Learn(command) => command.run(),

            Self::Allow(command) => command.run(),
            Self::Pause(command) => command.run(),
            Self::Observe => lift::apply(abide::Lift::Observe),
            Self::Resume => lift::apply(abide::Lift::Resume),
            Self::Trust(command) => command.run(),

            Self::Approvals(command) => command.run(),
            Self::Lock(command) => command.run(),
            Self::Integrate(command) => command.run(),

            Self::Completions(command) => command.run(Arguments::command()),
            Self::Man(command) => command.run(Arguments::command()),
            Self::Hook { host } => Ok(crate::hook::run(&host)),
        }
    }
}
