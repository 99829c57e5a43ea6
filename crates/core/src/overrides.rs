//! What a user changes of a rule. It is kept apart from the rule, so that no new reading undoes it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Enforcement, Example, Globs, Status, is_default};

/// Overrides, each under the id of its rule.
pub type Overrides = BTreeMap<String, Override>;

/// What `abide rule` has changed of one rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Override {
    /// In place of the rule's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// In place of the rule's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enforce: Option<Enforcement>,
    /// Further files that the rule is about, or that are no longer exempt.
    #[serde(skip_serializing_if = "Globs::is_empty")]
    pub include: Globs,
    /// Further files that are exempt.
    #[serde(skip_serializing_if = "Globs::is_empty")]
    pub exclude: Globs,
    /// The alarms that were marked as wrong, with secrets masked. Each passes: a command, a line in its file, or a file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pass: Vec<Example>,
    /// By this the rule is found again once it has another id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Likeness>,
    /// It holds for this user alone. Filled in when rules are loaded.
    #[serde(skip_serializing_if = "is_default")]
    pub personal: bool,
}

/// A rule as it was when it was overridden.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Likeness {
    /// Its instruction file.
    pub file: String,
    /// The start of its words.
    pub text: String,
    /// A hash of its check and scope.
    pub check: String,
    /// The commands, names, patterns or files that it was about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub about: Vec<String>,
    /// Its sentence gave other rules too.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
}

impl Override {
    /// Whether it changes nothing.
    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.status.is_none()
            && self.enforce.is_none()
            && self.include.is_empty()
            && self.exclude.is_empty()
            && self.pass.is_empty()
    }

    /// Adds `glob` to `globs`, unless it is there.
    #[doc(hidden)]
    pub fn add_glob(globs: &mut Globs, glob: &str) {
        let known = globs.as_slice().iter().map(String::as_str);
        if !known.clone().any(|it| is_same_glob(it, glob)) {
            *globs = known.chain([glob]).collect();
        }
    }

    /// Takes `glob` out of `globs`. Returns whether it was there.
    #[doc(hidden)]
    pub fn take_glob(globs: &mut Globs, glob: &str) -> bool {
        let known = globs.as_slice().iter();
        let left: Globs = known.filter(|it| !is_same_glob(it, glob)).collect();
        std::mem::replace(globs, left) != *globs
    }
}

/// `docs`, `docs/` and `docs/**` are one folder.
fn is_same_glob(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|it| it.trim_end_matches("/**").trim_end_matches('/'));
    one == other
}
