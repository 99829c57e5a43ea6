//! Reads the TOML data files.

use std::path::Path;

use toml_edit::{DocumentMut, Item, Table};

use crate::repository;

pub fn read(file: &Path) -> Item {
    Item::Table(
        repository::read(file)
            .parse::<DocumentMut>()
            .unwrap()
            .into_table(),
    )
}

/// The text under `key`, or all the texts in the array there.
pub fn texts<'a>(table: &'a Table, key: &str) -> Vec<&'a str> {
    let Some(item) = table.get(key) else {
        return Vec::new();
    };
    match item.as_array() {
        Some(array) => array.iter().filter_map(|value| value.as_str()).collect(),
        None => item.as_str().into_iter().collect(),
    }
}

/// The entries `[[key]]`, or the one entry `[key]`.
pub fn tables<'a>(file: &'a Item, key: &str) -> Vec<&'a Table> {
    match file.get(key) {
        Some(Item::ArrayOfTables(entries)) => entries.iter().collect(),
        other => other.and_then(Item::as_table).into_iter().collect(),
    }
}

/// Each key of a table, with its value.
pub fn members(table: &Item) -> impl Iterator<Item = (&str, &Item)> {
    table
        .as_table_like()
        .into_iter()
        .flat_map(|table| table.iter())
}
