//! `abide replay`.

use std::path::PathBuf;

use abide_core::text::{count, printable, shorten};
use abide_schema::{HOSTS, Host};
use abide_tools::replay::{self, Tally};
use anyhow::{Context, bail};

use super::explain;
use crate::environment;
use crate::output::{self, BOLD, DIM, ERROR, GOOD};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Replay {
    #[arg(help = crate::names::one_of(abide_schema::host_names(|host| host.transcripts().is_some())))]
    #[arg(value_parser = host)]
    host: &'static dyn Host,
    /// These transcripts, or folders of them, and not the host's own
    paths: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn host(name: &str) -> Result<&'static dyn Host, String> {
    let known = || {
        HOSTS
            .iter()
            .copied()
            .filter(|host| host.transcripts().is_some())
    };
    let names = || {
        known()
            .map(|host| host.name())
            .collect::<Vec<_>>()
            .join(" and ")
    };
    known()
        .find(|host| host.name() == name)
        .ok_or_else(|| format!("the transcripts of {} can be replayed", names()))
}

impl Replay {
    pub fn run(mut self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let (root, format) = engine
            .root()
            .zip(self.host.transcripts())
            .context("there is nothing to replay")?;
        if let Some(missing) = self.paths.iter().find(|path| !path.exists()) {
            bail!("{}: no such file or folder", missing.display());
        }
        if self.paths.is_empty() {
            let home = environment::home().context("HOME is not set")?;
            self.paths.push(
                self.host
                    .settings()
                    .personal_file(&home, &environment::variable)
                    .with_file_name(format.folder),
            );
        }
        let rules = engine.rules();
        if rules.is_empty() && !self.json {
            say!("{}", explain::NO_RULES);
            return Ok(Status::Clean);
        }
        let result = pollster::block_on(replay::replay(root, rules, format, &self.paths))?;
        if self.json {
            output::json(&result)?
        } else {
            self.print(&result)
        }
        Ok(if result.broken.is_empty() {
            Status::Clean
        } else {
            Status::Broken
        })
    }

    fn print(&self, result: &replay::Replay) {
        result.broken.iter().for_each(print_tally);
        result.unreadable.iter().for_each(output::warning);
        let (sessions, title) = (count(result.sessions, "session"), self.host.title());
        let extent = format!(
            "{sessions} of {title}: {}, {}",
            count(result.edits, "edit"),
            count(result.commands, "command")
        );
        match (result.sessions, result.broken.len()) {
            (0, _) => say!(
                "No session of {title} in {} worked here.",
                printable(&self.paths[0].to_string_lossy())
            ),
            (_, 0) => say!(
                "{GOOD}None of {} was broken{GOOD:#} in {extent}.",
                count(result.rules, "rule")
            ),
            (_, broken) => say!(
                "{ERROR}{broken} of {} broken{ERROR:#} in {extent}.",
                count(result.rules, "rule")
            ),
        }
        if result.corrupt_lines > 0 {
            say!(
                "{DIM}Passed over: {}.{DIM:#}",
                count(result.corrupt_lines, "corrupt line")
            );
        }
        if result.sessions > 0 {
            let rules = count(result.not_replayed.len(), "rule");
            let others = if result.not_replayed.is_empty() {
                String::new()
            } else {
                format!("{rules} needing more than a transcript, and ")
            };
            say!(
                "{DIM}Not judged: {others}what commands wrote. The rules are today's, and may be newer than a session.{DIM:#}"
            );
        }
    }
}

fn print_tally(
    Tally {
        rule,
        times,
        sessions,
        examples,
    }: &Tally,
) {
    say!(
        "{BOLD}{}{BOLD:#} ({})",
        printable(&shorten(&rule.text, 100)),
        rule.source
    );
    say!(
        "  {}: broken {} in {}",
        printable(&rule.id),
        count(*times, "time"),
        count(sessions.len(), "session")
    );
    examples
        .iter()
        .for_each(|example| say!("  {DIM}{}{DIM:#}", printable(&shorten(example, 110))));
    say!();
}
