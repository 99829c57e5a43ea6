//! What the permissions files come to together.

use std::collections::BTreeMap;

use super::file::{EDIT_FILE, WRITE_FILE};
use super::{Contract, Mode, Permissions, Prefix, Writers};

/// The permissions in force.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    /// What passes unasked while a person is there.
    pub mode: Mode,
    /// The commands that run unasked.
    pub prefixes: Vec<Prefix>,
    /// Whether tests are protected.
    pub protect_tests: bool,
    /// Each file's `writers`. A write must satisfy all of them.
    pub writers: Vec<Writers>,
    pub(super) edit_file: bool,
    pub(super) write_file: bool,
    tools: BTreeMap<String, Contract>,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            mode: Mode::Ask,
            prefixes: Vec::new(),
            protect_tests: true,
            writers: Vec::new(),
            edit_file: false,
            write_file: false,
            tools: BTreeMap::new(),
        }
    }
}

impl Terms {
    /// Adds a trusted file. Its settings replace those of earlier files, and its lists add to theirs.
    pub fn add(&mut self, file: &Permissions) {
        self.add_untrusted(file);
        self.mode = file.mode.unwrap_or(self.mode);
        self.protect_tests = file.protect_tests.unwrap_or(self.protect_tests);
        self.edit_file |= file.allow_tools.iter().any(|name| name == EDIT_FILE);
        self.write_file |= file.allow_tools.iter().any(|name| name == WRITE_FILE);
        self.prefixes.extend(
            file.allow_commands
                .iter()
                .filter_map(|text| Prefix::parse(text)),
        );
        self.tools.extend(file.tools.clone());
    }

    /// Adds what in a file makes more ask, and nothing else.
    pub fn add_untrusted(&mut self, file: &Permissions) {
        self.mode = self.mode.min(file.mode.unwrap_or(self.mode));
        self.protect_tests |= file.protect_tests == Some(true);
        self.writers.extend(Writers::of(file));
        self.tools.extend(sends(&file.tools));
    }

    /// Keeps only what `other` grants too, and takes on its limits.
    pub fn narrow(&mut self, other: &Self) {
        self.mode = self.mode.min(other.mode);
        self.protect_tests |= other.protect_tests;
        self.edit_file &= other.edit_file;
        self.write_file &= other.write_file;
        self.prefixes
            .retain(|prefix| other.prefixes.contains(prefix));
        self.tools.retain(|name, contract| {
            *contract == Contract::Send || other.tools.get(name) == Some(contract)
        });
        self.tools.extend(sends(&other.tools));
        let theirs: Vec<Writers> = other
            .writers
            .iter()
            .filter(|it| !self.writers.contains(it))
            .cloned()
            .collect();
        self.writers.extend(theirs);
    }

    /// What `tool` is declared to do. The longest matching name holds.
    pub fn contract(&self, tool: &str) -> Option<Contract> {
        let covers = |name: &&String| {
            name.strip_suffix('*')
                .is_some_and(|start| tool.starts_with(start))
        };
        let widest = || {
            self.tools
                .iter()
                .filter(|(name, _)| covers(name))
                .max_by_key(|(name, _)| name.len())
        };
        self.tools
            .get(tool)
            .or_else(|| widest().map(|(_, contract)| contract))
            .copied()
    }
}

fn sends(tools: &BTreeMap<String, Contract>) -> impl Iterator<Item = (String, Contract)> {
    tools
        .iter()
        .filter(|(_, contract)| **contract == Contract::Send)
        .map(|(name, contract)| (name.clone(), *contract))
}
