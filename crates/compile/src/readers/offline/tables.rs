//! The rows of the data files, and the lists and tables of `data/things.toml`.

use std::collections::HashSet;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// Keys and values. The key of an array stands once for each of its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row(pub Vec<(&'static str, &'static str)>);

impl Row {
    /// The rows of a table as `build.rs` wrote it.
    pub fn all(text: &'static str) -> impl Iterator<Item = Self> {
        text.split_terminator('\x1e').map(|row| {
            Self(
                row.split('\x1f')
                    .filter_map(|it| it.split_once('='))
                    .collect(),
            )
        })
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &'static str> {
        self.0
            .iter()
            .filter(move |(own, _)| *own == key)
            .map(|(_, value)| *value)
    }

    /// Empty if the key is missing.
    pub fn get(&self, key: &str) -> &'static str {
        self.list(key).next().unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key) == "true"
    }

    /// Variants of an enum, spelled as in a rubric.
    pub fn variants<T: DeserializeOwned>(&self, key: &str) -> Vec<T> {
        let parse = |name| {
            T::deserialize(StrDeserializer::<Error>::new(name)).expect("the data names a variant")
        };
        self.list(key).map(parse).collect()
    }

    pub fn variant<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.variants(key).pop()
    }
}

pub(crate) struct Table(&'static str, OnceLock<Vec<Row>>);

impl Table {
    const fn new(text: &'static str) -> Self {
        Self(text, OnceLock::new())
    }

    pub fn rows(&self) -> std::slice::Iter<'_, Row> {
        self.1.get_or_init(|| Row::all(self.0).collect()).iter()
    }
}

/// Names that are parted by white space.
pub(crate) struct Names(&'static str, OnceLock<HashSet<&'static str>>);

impl Names {
    const fn new(list: &'static str) -> Self {
        Self(list, OnceLock::new())
    }

    pub fn has(&self, name: &str) -> bool {
        self.1.get_or_init(|| self.iter().collect()).contains(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.0.split_whitespace()
    }
}
