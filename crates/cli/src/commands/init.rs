//! `abide init`, and what it shares with `uninstall` and `doctor`.

use std::collections::BTreeSet;
use std::path::Path;

use abide::{Engine, Layer};
use abide_core::text::{printable, shorten};
use abide_schema::{HOSTS, Host};
use abide_tools::install::{self, Installer, Outcome, Scope, git};
use anyhow::{Context, bail};

use super::{Status, explain};
use crate::environment;
use crate::output::{self, DIM, ERROR, GOOD};

/// Up to this many rules are listed one by one.
const MAX_LISTED: usize = 8;

#[derive(clap::Args)]
pub struct Init {
    /// claude, codex, gemini, opencode or git; with none, each agent that is found
    #[arg(value_name = "HOST", value_parser = target)]
    targets: Vec<Target>,
    /// Write the repository's settings, to be committed, and not your own
    #[arg(long)]
    project: bool,
    /// Also turn approvals on here, by writing .abide/permissions.json
    #[arg(long)]
    permissions: bool,
}

/// What Abide can be installed into.
#[derive(Clone, Copy)]
pub enum Target {
    Host(&'static dyn Host),
    Git,
}

pub fn target(name: &str) -> Result<Target, String> {
    let names = || HOSTS.iter().map(|host| host.name()).collect::<Vec<_>>().join(", ");
    match abide_schema::host(name) {
        Some(host) => Ok(Target::Host(host)),
        None if name == "git" => Ok(Target::Git),
        None => Err(format!("choose from {}, git", names())),
    }
}

impl Init {
    pub fn run(mut self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let installer = installer(&engine)?;
        let scope = scope(self.project);
        if self.targets.is_empty() {
            let in_project = |host: &dyn Host| {
                let folder = Path::new(host.settings().file).iter().next();
                self.project && folder.is_some_and(|folder| installer.root.join(folder).is_dir())
            };
            let found = HOSTS.iter().filter(|host| installer.finds(**host) || in_project(**host));
            self.targets = found.map(|host| Target::Host(*host)).collect();
        }
        if self.permissions {
            super::approvals::turn_on(&engine)?;
        }
        if self.targets.is_empty() && self.permissions {
            say!("No coding agent was found here; name yours: abide init claude (or codex, gemini, opencode)");
            return Ok(Status::Clean);
        }
        if self.targets.is_empty() {
            bail!("no coding agent was found here; name yours: abide init claude (or codex, gemini, opencode)");
        }
        let failures = self.targets.iter().filter(|target| report(add(&installer, **target, scope))).count();
        if failures < self.targets.len() {
            describe_rules(&engine, &installer)?;
            self.offer_replay();
        }
        Ok(if failures == 0 { Status::Clean } else { Status::Failed })
    }

    fn offer_replay(&self) {
        let replayable = self.targets.iter().find_map(|target| match target {
            Target::Host(host) if host.transcripts().is_some() => Some(host.name()),
            _ => None,
        });
        replayable
            .inspect(|host| say!("To see which rules your agent has broken in past sessions: abide replay {host}"));
    }
}

fn add(installer: &Installer, target: Target, scope: Scope) -> anyhow::Result<()> {
    let (title, place, outcome, advice) = match target {
        Target::Host(host) => {
            (host.title(), installer.file(host, scope), installer.install(host, scope)?, host.settings().advice)
        }
        Target::Git => ("Git", git::folder(&installer.root)?, git::install(installer)?, None),
    };
    let state = if outcome == Outcome::Changed { "installed" } else { "already installed" };
    say!("{GOOD}{title}{GOOD:#}: {state} in {}", installer.shown(&place));
    advice.inspect(|advice| say!("  {advice}"));
    if let Target::Host(host) = target {
        installer.unreadable_part(host, scope).inspect(|fault| output::warning(fault));
    }
    Ok(())
}

fn describe_rules(engine: &Engine, installer: &Installer) -> anyhow::Result<()> {
    let (rules, compiled) = (engine.rules(), engine.compile(Layer::Repository)?);
    // A folder that is no project, such as the home directory, gets nothing.
    if installer.root != installer.home && (installer.root.join(".git").exists() || !compiled.rubric.sources.is_empty())
    {
        engine.adopt_repository()?;
    }
    compiled.problems.iter().chain(&compiled.skipped).for_each(output::warning);
    say!();
    if rules.len() <= MAX_LISTED {
        explain::list(&rules);
    } else {
        let sources: BTreeSet<&str> = rules.iter().map(|rule| rule.source.path.as_str()).collect();
        let sources = sources.into_iter().collect::<Vec<_>>().join(", ");
        say!("{}\n{} `abide explain` lists them.", printable(&shorten(&sources, 200)), explain::totals(&rules));
    }
    if rules.iter().any(|rule| matches!(rule.check, abide::Check::Model(_))) {
        say!("{DIM}Exact rules hold from the next session on. Those for a model need a key: abide login{DIM:#}");
    }
    super::calibrate::preview(engine);
    Ok(())
}

pub fn installer(engine: &Engine) -> anyhow::Result<Installer<'static>> {
    let (home, state) = environment::home().zip(environment::state()).context("HOME is not set")?;
    let root = engine.root().context("the current folder cannot be read")?.to_owned();
    let program = install::program(&environment::variable)?;
    Ok(Installer { home, state, root, program, environment: &environment::variable })
}

pub fn scope(project: bool) -> Scope {
    if project { Scope::Project } else { Scope::Personal }
}

/// Prints a failure, so that the other hosts still get their turn. Returns whether there was one.
pub fn report(result: anyhow::Result<()>) -> bool {
    result.inspect_err(|error| warn!("{ERROR}error{ERROR:#}: {}", printable(&format!("{error:#}")))).is_err()
}
