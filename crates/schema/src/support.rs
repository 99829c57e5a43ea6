//! What a host lets Abide do, and how that is known.

/// One row of the table of hosts in the manual.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Support {
    /// Keep a call from running.
    pub deny: Ability,
    /// Put a question to the user before a call.
    pub ask: Ability,
    /// Tell the agent to repair an edit, right after it.
    pub send_back: Ability,
    /// Make the agent go on when it wants to end its turn.
    pub refuse_stop: Ability,
    /// Give the agent a text that blocks nothing.
    pub advise: Ability,
    /// How the adapter was checked.
    pub basis: Basis,
    /// The versions that it was checked against, as `--version` prints their numbers. `doctor` notes any other.
    pub versions: &'static [&'static str],
}

impl Support {
    /// A host that can do everything. An adapter names its gaps beside this: `Support { ask: Ability::No, ..full }`.
    pub(crate) const fn full(basis: Basis, versions: &'static [&'static str]) -> Self {
        Self {
            deny: Ability::Yes,
            ask: Ability::Yes,
            send_back: Ability::Yes,
            refuse_stop: Ability::Yes,
            advise: Ability::Yes,
            basis,
            versions,
        }
    }
}

/// Whether a host can do one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    /// It can.
    Yes,
    /// It can within a limit, which is given in a few words: "in a terminal".
    Partly(&'static str),
    /// It cannot.
    No,
}

/// What an adapter rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The real host was run on a scripted model.
    Run,
    /// It was built from the host's docs, and tested on their payloads.
    Docs,
}
