//! The commands on shared rubrics. Only these fetch, and no hook calls them.

mod entries;
mod fetch;
