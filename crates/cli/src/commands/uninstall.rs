//! `abide uninstall`.

use abide_schema::HOSTS;
use abide_tools::install::{Outcome, Scope, git};

use super::init::{self, Target};
use crate::environment;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Uninstall {
    #[arg(help = format!("{}; with none, all of them", crate::names::targets()))]
    #[arg(value_name = "HOST", value_parser = init::target)]
    targets: Vec<Target>,
    /// From the repository's settings, not from your own
    #[arg(long)]
    project: bool,
}

impl Uninstall {
    pub fn run(mut self) -> anyhow::Result<Status> {
        let installer = environment::installer(&environment::engine()?)?;
        let scope = init::scope(self.project);
        if self.targets.is_empty() {
            self.targets
                .extend(HOSTS.iter().map(|host| Target::Host(*host)));
            self.targets.extend(
                (!self.project && git::is_installed(&installer.root)).then_some(Target::Git),
            );
        }
        let mut removed = false;
        let mut remove = |target: Target| {
            let (title, places, outcome) = match target {
                Target::Host(host) => (
                    host.title(),
                    vec![installer.file(host, scope)],
                    installer.uninstall(host, scope)?,
                ),
                Target::Git => {
                    let report = git::uninstall(&installer.root)?;
                    ("Git", report.places, report.outcome)
                }
            };
            if outcome == Outcome::Changed {
                removed = true;
                say!("{title}: removed from {}", init::shown(&installer, &places));
            }
            Ok(())
        };
        let failures = self
            .targets
            .iter()
            .filter(|target| init::report(remove(**target)))
            .count();
        match (removed, failures) {
            (true, _) => say!("Rubrics, logs and keys are kept."),
            (false, 0) => say!("Abide is not installed there."),
            (false, _) => {}
        }
        let (other, flag) = if self.project {
            (Scope::Personal, "")
        } else {
            (Scope::Project, " --project")
        };
        for target in &self.targets {
            if let Target::Host(host) = target
                && let Some(enabled) = installer.package(*host)
            {
                let (title, kind) = (host.title(), enabled.package.kind);
                say!(
                    "{title} still has Abide's {kind}. To remove that: {}",
                    enabled.removal()
                );
            }
            if let Target::Host(host) = target
                && matches!(installer.registration(*host, other), Ok(Some(_)))
            {
                let place = installer.shown(&installer.file(*host, other));
                say!(
                    "{place} still calls Abide. To remove that: abide uninstall {}{flag}",
                    host.name()
                );
            }
        }
        Ok(if failures == 0 {
            Status::Clean
        } else {
            Status::Failed
        })
    }
}
