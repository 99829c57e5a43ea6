//! `abide init`, and what it shares with `uninstall` and `doctor`.

use std::path::PathBuf;

use abide::{Engine, Layer};
use abide_core::text::printable;
use abide_schema::{HOSTS, Host};
use abide_tools::install::{Installer, Outcome, Scope, git};
use anyhow::bail;

use super::explain;
use super::layers::STORED_LAYERS;
use crate::output::{self, DIM, ERROR, GOOD};
use crate::status::Status;
use crate::{environment, names, reading};

#[derive(clap::Args)]
pub struct Init {
    #[arg(help = format!("{}; with none, each agent that is found", names::targets()))]
    #[arg(value_name = "HOST", value_parser = target)]
    targets: Vec<Target>,
    /// Write the repository's settings, to be committed, and not your own
    #[arg(long)]
    project: bool,
    /// Also turn approvals on here, by writing .abide/permissions.json
    #[arg(long)]
    permissions: bool,
    #[command(flatten)]
    reader: reading::Choice,
}

/// What Abide can be installed into.
#[derive(Clone, Copy)]
pub enum Target {
    Host(&'static dyn Host),
    Git,
}

pub fn target(name: &str) -> Result<Target, String> {
    let names = || {
        HOSTS
            .iter()
            .map(|host| host.name())
            .collect::<Vec<_>>()
            .join(", ")
    };
    match abide_schema::host(name) {
        Some(host) => Ok(Target::Host(host)),
        None if name == "git" => Ok(Target::Git),
        None => Err(format!("choose from {}, git", names())),
    }
}

impl Init {
    pub fn run(mut self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let installer = environment::installer(&engine)?;
        let scope = scope(self.project);
        if self.targets.is_empty() {
            let in_project = |host: &dyn Host| self.project && installer.finds_in_project(host);
            let found = HOSTS
                .iter()
                .filter(|host| installer.finds(**host) || in_project(**host));
            self.targets = found.map(|host| Target::Host(*host)).collect();
        }
        if self.permissions {
            super::approvals::turn_on(&engine)?;
        }
        if self.targets.is_empty() && self.permissions {
            say!(
                "No coding agent was found here; name yours: {}",
                init_line()
            );
            return Ok(Status::Clean);
        }
        if self.targets.is_empty() {
            bail!(
                "no coding agent was found here; name yours: {}",
                init_line()
            );
        }
        let failures = self
            .targets
            .iter()
            .filter(|target| report(add(&installer, **target, scope)))
            .count();
        if failures == self.targets.len() {
            return Ok(Status::Failed);
        }
        let status = self.read_rules(&engine, &installer)?;
        let may_ask = output::can_ask() && !self.reader.is_made();
        super::offer::judge(
            &engine,
            &installer,
            &Vec::from_iter(self.hosts().map(|it| it as &dyn Host)),
            may_ask,
        )?;
        self.offer_replay();
        Ok(if failures == 0 {
            status
        } else {
            Status::Failed
        })
    }

    /// Has the rules read, if the user agrees, and shows them. With no model and no `--offline`, no rubric is written.
    fn read_rules(&self, engine: &Engine, installer: &Installer) -> anyhow::Result<Status> {
        let compiled = engine.compile(Layer::Repository)?;
        // A folder that is no project, such as the home directory, gets nothing.
        let has_project =
            installer.root.join(".git").exists() || !compiled.rubric.sources.is_empty();
        let is_project = installer.root != installer.home && has_project;
        if is_project {
            engine.adopt_repository()?;
        }
        let mut layers = Vec::new();
        for layer in STORED_LAYERS
            .into_iter()
            .filter(|layer| is_project || *layer == Layer::Global)
        {
            let compiled = engine.compile(layer)?;
            compiled
                .problems
                .iter()
                .chain(&compiled.skipped)
                .for_each(output::warning);
            layers.extend(compiled.problems.is_empty().then_some(layer));
        }
        let named: Vec<&dyn Host> = self.hosts().collect();
        let reader = self.reader.reader(engine, &layers, &named)?;
        let stores = reader.is_some() || self.reader.offline;
        let mut status = Status::Clean;
        for layer in layers.iter().filter(|_| stores) {
            if reading::read(engine, *layer, reader.as_ref())?.1 != Status::Clean {
                status = Status::Failed;
            }
        }

        say!();
        match &engine.rules()[..] {
            [] => say!("{}", explain::NO_RULES),
            rules => reading::screen(engine, rules),
        }
        if stores && compiled.path.exists() {
            say!("Commit .abide/rubric.json, and your team and CI need no model.");
        }
        if reader.is_none() && is_project && !compiled.unread().is_empty() {
            say!(
                "{DIM}Most rules become checks only once a model has read them: abide compile --yes{DIM:#}"
            );
        }
        if !stores {
            super::calibrate::preview(engine);
        }
        Ok(status)
    }

    fn hosts(&self) -> impl Iterator<Item = &'static dyn Host> {
        self.targets.iter().filter_map(|target| {
            if let Target::Host(host) = target {
                Some(*host)
            } else {
                None
            }
        })
    }

    fn offer_replay(&self) {
        let replayable = self
            .hosts()
            .find(|host| host.transcripts().is_some())
            .map(|host| host.name());
        replayable.inspect(|host| {
            say!("To see which rules your agent has broken in past sessions: abide replay {host}")
        });
    }
}

fn add(installer: &Installer, target: Target, scope: Scope) -> anyhow::Result<()> {
    let (title, places, outcome, advice) = match target {
        Target::Host(host) => (
            host.title(),
            vec![installer.file(host, scope)],
            installer.install(host, scope)?,
            host.settings().advice,
        ),
        Target::Git => {
            let report = git::install(installer, scope)?;
            ("Git", report.places, report.outcome, None)
        }
    };
    let state = if outcome == Outcome::Changed {
        "installed"
    } else {
        "already installed"
    };
    say!(
        "{GOOD}{title}{GOOD:#}: {state} in {}",
        shown(installer, &places)
    );
    advice.inspect(|advice| say!("  {advice}"));
    if let Target::Host(host) = target {
        let advice = host.project_advice().filter(|_| scope == Scope::Project);
        advice.inspect(|advice| say!("  {advice}"));
        installer
            .unreadable_part(host, scope)
            .inspect(|fault| output::warning(fault));
    }
    Ok(())
}

pub fn shown(installer: &Installer, places: &[PathBuf]) -> String {
    let places: Vec<String> = places.iter().map(|it| installer.shown(it)).collect();
    places.join(" and ")
}

pub fn scope(project: bool) -> Scope {
    if project {
        Scope::Project
    } else {
        Scope::Personal
    }
}

/// Prints a failure, so that the other hosts still get their turn. Returns whether there was one.
pub fn report(result: anyhow::Result<()>) -> bool {
    result
        .inspect_err(|error| {
            warn!(
                "{ERROR}error{ERROR:#}: {}",
                printable(&format!("{error:#}"))
            )
        })
        .is_err()
}

fn init_line() -> String {
    let hosts = names::hosts();
    format!("abide init {} (or {})", hosts[0], hosts[1..].join(", "))
}
