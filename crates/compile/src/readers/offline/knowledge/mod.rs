//! What the compiler knows of languages, tools and files. All of it is data.

pub(crate) mod actions;
pub(crate) mod constructs;
pub(crate) mod files;
pub(crate) mod marks;
pub(crate) mod messages;
pub(crate) mod packages;
pub(crate) mod titles;
pub(crate) mod tools;

use std::collections::HashSet;
use std::sync::OnceLock;

/// A set of names that are written one after the other, parted by white space.
pub(crate) struct Names {
    list: &'static str,
    set: OnceLock<HashSet<&'static str>>,
}

impl Names {
    pub const fn new(list: &'static str) -> Self {
        Self { list, set: OnceLock::new() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.set.get_or_init(|| self.list.split_whitespace().collect()).contains(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.list.split_whitespace()
    }
}
