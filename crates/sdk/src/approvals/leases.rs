//! The writers' leases. All working trees of a repository share them.

use std::time::Duration;

use abide_core::permissions::{Lease, Leases, Writers};
use abide_core::text::fingerprint;

use crate::store::{DiskStore, Store, nanoseconds, now};
use crate::{Engine, Error};

const LEASES: &str = "leases.json";

impl Engine {
    /// How long a lease lasts unless it is renewed.
    #[doc(hidden)]
    pub const LEASE_TIME: Duration = Duration::from_secs(30 * 60);

    /// The leases that have not expired.
    #[doc(hidden)]
    pub fn leases(&self) -> Leases {
        self.in_repository(|store| store.read_json::<Leases>(LEASES))
            .unwrap_or_default()
            .at(now())
    }

    /// Changes the leases as one step. Never call this on the agent's word.
    #[doc(hidden)]
    pub fn change_leases<T>(&self, change: impl FnOnce(&mut Leases) -> T) -> Result<T, Error> {
        let changed = self.in_repository(|store| {
            let _lock = store.lock("leases.lock");
            let mut leases = store
                .read_json::<Leases>(LEASES)
                .unwrap_or_default()
                .at(now());
            let result = change(&mut leases);
            store.write_json(LEASES, &leases).map(|()| result)
        });
        changed.map_err(Error::io(self.config.state.clone().unwrap_or_default()))
    }

    /// Takes a lease from now on, for one running agent or for all of that name.
    #[doc(hidden)]
    pub fn take_lease(
        &self,
        agent: &str,
        holder: Option<String>,
        time: Duration,
    ) -> Result<(), Error> {
        let until = std::time::SystemTime::now()
            .checked_add(time)
            .map_or(u64::MAX, nanoseconds);
        self.change_leases(|leases| {
            leases.take(Lease {
                agent: agent.to_owned(),
                holder,
                until,
            })
        })
    }

    /// Whether the file that stands for the lease of `agent` exists. `None` if no file does.
    #[doc(hidden)]
    pub fn has_lock_file(&self, writers: &Writers, agent: &str) -> Option<bool> {
        let file = writers.lock_file(agent)?;
        Some(self.root().map_or_else(
            || self.workspace.read(file).exists(),
            |root| root.join(file).exists(),
        ))
    }

    fn in_repository<T>(&self, work: impl FnOnce(&dyn Store) -> T) -> T {
        let Some((state, git)) = self.config.state.as_ref().zip(self.workspace.git()) else {
            return work(&*self.store);
        };
        let common = git.common_folder();
        work(&DiskStore::new(
            state
                .join("repositories")
                .join(fingerprint(common.as_os_str().as_encoded_bytes())),
        ))
    }
}
