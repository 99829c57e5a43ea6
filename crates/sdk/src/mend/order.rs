//! What the user can order.

use std::path::PathBuf;

use abide_core::Enforcement;

/// A change to one rule.
#[derive(Clone, Debug, PartialEq)]
pub enum Mend {
    /// It no longer runs.
    Off,
    /// It runs again.
    On,
    /// Breaking it leads to this.
    Force(Enforcement),
    /// It holds for these paths or globs too.
    Include(Vec<String>),
    /// It does not hold for these.
    Exclude(Vec<String>),
    /// Its last alarm was wrong.
    Wrong,
    /// It is again as it was read.
    Reset,
}

/// A change as the user typed it.
#[derive(Clone, Debug, PartialEq)]
pub struct MendOrder {
    /// What is to change.
    pub mend: Mend,
    /// The rule's id; with none, the rule of the last alarm.
    pub rule: Option<String>,
    /// For this user alone, in this repository.
    pub personal: bool,
    /// The folder in which it was typed.
    pub folder: PathBuf,
}
