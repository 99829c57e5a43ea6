//! What the user chose in the dialog that outlives a session. It holds for one working tree.

use abide_core::permissions::{Mode, Prefix, Terms};
use serde::{Deserialize, Serialize};

use crate::{Engine, Error};

pub(crate) const CHOICES: &str = "choices.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Choices {
    /// The files' mode, and the one chosen in its place. The choice lapses when the files give another.
    switched: Option<(Mode, Mode)>,
    prefixes: Vec<String>,
}

impl Choices {
    pub fn apply(&self, terms: &mut Terms) {
        terms.mode = self
            .switched
            .filter(|(from, _)| *from == terms.mode)
            .map_or(terms.mode, |(_, to)| to);
        terms
            .prefixes
            .extend(self.prefixes.iter().filter_map(|text| Prefix::parse(text)));
    }
}

impl Engine {
    /// Sets the mode of approvals for this working tree, at once. Never call this on the agent's word.
    pub fn switch_mode(&self, mode: Mode) -> Result<(), Error> {
        let off = || {
            Error::invalid(
                "approvals are off here",
                "`abide init --permissions` turns them on",
            )
        };
        let from = self
            .terms_of_files(&self.read_permissions())
            .ok_or_else(off)?
            .mode;
        self.choose(|choices| choices.switched = Some((from, mode)))
    }

    /// Forgets the switched mode and the saved prefixes.
    #[doc(hidden)]
    pub fn forget_choices(&self) -> Result<(), Error> {
        self.choose(|choices| *choices = Choices::default())
    }

    pub(crate) fn save_prefix(&self, prefix: &str) -> Result<(), Error> {
        self.choose(|choices| choices.prefixes.push(prefix.to_owned()))
    }

    pub(super) fn choices(&self) -> Choices {
        self.store.read_json(CHOICES).unwrap_or_default()
    }

    fn choose(&self, change: impl FnOnce(&mut Choices)) -> Result<(), Error> {
        let _lock = self.store.lock("lock");
        let mut choices = self.choices();
        change(&mut choices);
        self.store
            .write_json(CHOICES, &choices)
            .map_err(Error::io(self.config.state.clone().unwrap_or_default()))
    }
}
