//! `abide lock`.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use abide::{Engine, Lift};
use abide_core::permissions::Writers;
use abide_core::text::{count, printable};
use anyhow::bail;

use crate::environment;
use crate::status::Status;

#[derive(clap::Subcommand)]
pub enum Lock {
    /// Let every agent of this name write, until the lease expires
    Acquire {
        /// A name under `writers`; it can be left out if there is only one
        agent: Option<String>,
        /// How long: 90s, 30m, 2h or 1d [default: 30m]
        #[arg(long = "for", value_name = "TIME", value_parser = Lift::parse_duration)]
        time: Option<Duration>,
    },
    /// End the leases of one writer, or of all
    Release {
        /// A name under `writers`
        agent: Option<String>,
    },
    /// Show the writers and who holds a lease
    Status,
}

impl Lock {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let status = engine.permissions_status();
        if let Some(problem) = status.as_ref().and_then(|status| status.unreadable.first()) {
            bail!("{problem}");
        }
        let writers = status
            .map(|status| status.terms.writers)
            .unwrap_or_default();
        let names: BTreeSet<&str> = writers.iter().flat_map(Writers::names).collect();
        match self {
            Self::Acquire { agent, time } => {
                engine.take_lease(
                    leased(agent.as_deref(), &names, &writers)?,
                    None,
                    time.unwrap_or(Engine::LEASE_TIME),
                )?;
            }
            Self::Release { agent } => {
                let agent = agent
                    .as_deref()
                    .map(|agent| leased(Some(agent), &names, &writers))
                    .transpose()?;
                engine.change_leases(|leases| {
                    leases.release(|it| agent.is_none_or(|agent| it.agent == agent))
                })?;
            }
            Self::Status => {}
        }
        if names.is_empty() {
            say!("No permissions file names a writer.");
        }
        names
            .iter()
            .for_each(|agent| say!("{}", printable(&describe(&engine, &writers, agent))));
        Ok(Status::Clean)
    }
}

/// The writer that is meant, if Abide keeps its lease.
fn leased<'a>(
    agent: Option<&'a str>,
    names: &BTreeSet<&'a str>,
    writers: &[Writers],
) -> anyhow::Result<&'a str> {
    let only = names.first().copied().filter(|_| names.len() == 1);
    let Some(agent) = agent.or(only).filter(|agent| names.contains(agent)) else {
        if names.is_empty() {
            bail!("no permissions file names a writer");
        }
        bail!(
            "name one of the writers: {}",
            names.iter().copied().collect::<Vec<_>>().join(", ")
        );
    };
    match writers.iter().find_map(|writers| writers.lock_file(agent)) {
        Some(file) => bail!("the lease of \"{agent}\" is the file {file}; touch or remove that"),
        None => Ok(agent),
    }
}

fn describe(engine: &Engine, writers: &[Writers], agent: &str) -> String {
    let globs: Vec<String> = writers
        .iter()
        .filter_map(|it| it.globs(agent))
        .map(|it| it.as_slice().join(", "))
        .collect();
    let by_file = writers
        .iter()
        .find_map(|it| it.lock_file(agent).zip(engine.has_lock_file(it, agent)));
    let until = engine
        .leases()
        .all()
        .iter()
        .filter(|lease| lease.agent == agent)
        .map(|lease| lease.until)
        .max();
    let state = match (by_file, until) {
        (Some((file, true)), _) => format!("holds a lease while {file} exists"),
        (Some((file, false)), _) => format!("no lease, since {file} does not exist"),
        (None, Some(until)) => {
            let left = (UNIX_EPOCH + Duration::from_nanos(until))
                .duration_since(SystemTime::now())
                .unwrap_or_default();
            format!(
                "holds a lease for {}",
                count(left.as_secs().div_ceil(60) as usize, "more minute")
            )
        }
        (None, None) => "no lease".into(),
    };
    format!("{agent} ({}): {state}", globs.join(" and "))
}
