//! The files that the pages are made from.

use std::fs;
use std::path::{Path, PathBuf};

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(relative)
}

pub fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

/// What is in `folder`, by name.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The files with this extension at any depth below `folder`, by name.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let below = |path: PathBuf| {
        if path.is_dir() {
            files(&path, extension)
        } else {
            vec![path]
        }
    };
    let all = entries(folder).into_iter().flat_map(below);
    all.filter(|file| file.extension().is_some_and(|it| it == extension))
        .collect()
}
