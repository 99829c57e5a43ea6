//! `abide trust`.

use crate::environment;
use crate::output::{GOOD, WARNING};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Trust {
    /// Only show what the repository asks for
    #[arg(long, conflicts_with = "revoke")]
    list: bool,
    /// Take back all trust in this working tree
    #[arg(long)]
    revoke: bool,
}

impl Trust {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let grants = engine.grants();
        let unreadable = engine
            .permissions_status()
            .and_then(|status| status.unreadable.into_iter().next());
        if let Some(problem) = unreadable.filter(|_| !self.revoke) {
            anyhow::bail!("{problem}");
        }
        if self.revoke {
            engine.trust(&[])?;
        } else if !self.list {
            engine.trust(&grants)?;
        }
        // A shared folder that may now be read can ask for more, which the user has yet to see.
        let grants = if self.revoke { grants } else { engine.grants() };
        for grant in &grants {
            let (style, state) = if engine.trusts(grant) {
                (GOOD, "trusted")
            } else {
                (WARNING, "not trusted")
            };
            say!("{style}{state}{style:#}: {grant}");
        }
        if grants.is_empty() {
            say!("This repository asks for nothing that needs your trust.");
        } else if !self.list && !self.revoke {
            say!("Trust lapses for whatever changes. `abide trust --revoke` takes it back.");
        }
        Ok(Status::Clean)
    }
}
