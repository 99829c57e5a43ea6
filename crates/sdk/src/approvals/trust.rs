//! A cloned repository is not trusted. What its files ask for counts once the user has seen it and agreed.

use std::collections::BTreeSet;
use std::sync::PoisonError;

use abide_core::text::{printable, sha256};

use crate::{Engine, Error};

/// The digests of what the user agreed to. It lies outside the repository, and holds for one working tree.
pub(crate) const TRUST: &str = "trust.json";

/// A power that a repository's file asks for, such as running a command. It is withheld until the user agrees.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grant {
    file: String,
    power: String,
}

impl Grant {
    /// `power` completes "asks to" and must spell out all that is granted: trust lapses when these words change.
    pub(crate) fn new(file: impl Into<String>, power: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            power: power.into(),
        }
    }

    fn digest(&self) -> String {
        sha256(format!("{}\0{}", self.file, self.power))
    }
}

/// One line for the user, safe to print.
impl std::fmt::Display for Grant {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "{} asks to {}",
            printable(&self.file),
            printable(&self.power)
        )
    }
}

impl Engine {
    /// Whether the user has agreed to exactly this.
    pub fn trusts(&self, grant: &Grant) -> bool {
        self.trusts_each(std::slice::from_ref(grant))
    }

    pub(crate) fn trusts_each(&self, grants: &[Grant]) -> bool {
        let has_all = |digests: BTreeSet<String>| {
            grants.iter().all(|grant| digests.contains(&grant.digest()))
        };
        grants.is_empty() || self.store.read_json(TRUST).is_some_and(has_all)
    }

    /// Trusts `grants` and nothing else; with none, it revokes all trust. Never call this on the agent's word.
    pub fn trust(&self, grants: &[Grant]) -> Result<(), Error> {
        self.store_trust(&grants.iter().map(Grant::digest).collect())
    }

    /// Trusts `grant` besides what is trusted already.
    pub(crate) fn trust_also(&self, grant: &Grant) -> Result<(), Error> {
        let mut digests: BTreeSet<String> = self.store.read_json(TRUST).unwrap_or_default();
        digests.insert(grant.digest());
        self.store_trust(&digests)
    }

    fn store_trust(&self, digests: &BTreeSet<String>) -> Result<(), Error> {
        // Trust decides which shared folders are read.
        *self.policy.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.store
            .write_json(TRUST, digests)
            .map_err(Error::io(self.config.state.clone().unwrap_or_default()))
    }
}
