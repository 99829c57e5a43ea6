//! Which agents may write, where, and while they hold which lease.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Permissions;
use crate::Globs;

/// The main agent's name among the writers.
pub const MAIN_AGENT: &str = "main";

/// One file's `writers`, with its `lock_files`.
#[derive(Clone, Debug, PartialEq)]
pub struct Writers {
    globs: BTreeMap<String, Globs>,
    lock_files: BTreeMap<String, String>,
}

impl Writers {
    pub(super) fn of(file: &Permissions) -> Option<Self> {
        Some(Self {
            globs: file.writers.clone()?,
            lock_files: file.lock_files.clone(),
        })
    }

    /// The agents that may write.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.globs.keys().map(String::as_str)
    }

    /// Where `agent` may write; `None` if it is no writer.
    pub fn globs(&self, agent: &str) -> Option<&Globs> {
        self.globs.get(agent)
    }

    /// The file that stands for the lease of `agent`, if one is named.
    pub fn lock_file(&self, agent: &str) -> Option<&str> {
        self.lock_files
            .get(agent)
            .map(String::as_str)
            .filter(|_| self.globs.contains_key(agent))
    }

    /// Why `agent` may not write all of `paths`, whatever lease it holds. A path outside the repository is `None`.
    pub fn objection(&self, agent: &str, paths: &[Option<String>]) -> Option<String> {
        let Some(globs) = self.globs(agent) else {
            return Some(match self.names().collect::<Vec<_>>().join(", ") {
                names if names.is_empty() => "no agent may write".into(),
                names => format!("\"{agent}\" is not among the writers ({names})"),
            });
        };
        let stray = paths
            .iter()
            .find(|path| !path.as_ref().is_some_and(|path| globs.matches(path)))?;
        let stray = stray.as_deref().unwrap_or("outside the repository");
        Some(format!(
            "\"{agent}\" may write only {}, not {stray}",
            globs.as_slice().join(", ")
        ))
    }
}

/// The right of one kind of agent to write, for a time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lease {
    /// The writer's name.
    pub agent: String,
    /// The one running agent that it is for. One that the user took is for all with that name.
    pub holder: Option<String>,
    /// When it expires, in nanoseconds since 1970.
    pub until: u64,
}

/// The leases of one repository.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Leases(Vec<Lease>);

impl Leases {
    /// Those that have not expired by `now`.
    #[must_use]
    pub fn at(mut self, now: u64) -> Self {
        self.0.retain(|lease| now < lease.until);
        self
    }

    /// All of them, oldest first.
    pub fn all(&self) -> &[Lease] {
        &self.0
    }

    /// The lease under which `holder`, an agent named `agent`, may write. Its own comes before the user's.
    pub fn held(&self, agent: &str, holder: &str) -> Option<&Lease> {
        let with = |holder: Option<&str>| {
            self.0
                .iter()
                .find(|it| it.agent == agent && it.holder.as_deref() == holder)
        };
        with(Some(holder)).or_else(|| with(None))
    }

    /// Adds `lease`, in place of the same holder's earlier one.
    pub fn take(&mut self, lease: Lease) {
        self.0
            .retain(|it| (&it.agent, &it.holder) != (&lease.agent, &lease.holder));
        self.0.push(lease);
    }

    /// Drops the leases that are `done`, and tells how many those were.
    pub fn release(&mut self, done: impl Fn(&Lease) -> bool) -> usize {
        self.0.extract_if(.., |lease| done(lease)).count()
    }
}
