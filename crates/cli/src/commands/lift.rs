//! `abide allow`, `pause`, `observe` and `resume`.

use std::time::Duration;

use abide::Lift;

use crate::environment;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Allow {
    /// The rule's id, as the refusal gives it
    rule: String,
    /// For the rest of the session, not one turn
    #[arg(long)]
    session: bool,
}

impl Allow {
    pub fn run(self) -> anyhow::Result<Status> {
        apply(if self.session {
            Lift::ForSession(self.rule)
        } else {
            Lift::ForTurn(self.rule)
        })
    }
}

#[derive(clap::Args)]
pub struct Pause {
    /// How long: 90s, 30m, 2h or 1d [default: 30m]
    #[arg(value_parser = Lift::parse_duration)]
    time: Option<Duration>,
}

impl Pause {
    pub fn run(self) -> anyhow::Result<Status> {
        apply(Lift::Pause(self.time.unwrap_or(Lift::DEFAULT_PAUSE)))
    }
}

pub fn apply(lift: Lift) -> anyhow::Result<Status> {
    environment::engine()?.lift(&lift)?;
    say!("{lift}");
    Ok(Status::Clean)
}
