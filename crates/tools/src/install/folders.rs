//! The folders that `init` makes around a host's file. One that was left behind would look like an installed host.

use std::fs;
use std::path::Path;

/// How many of the folders around `file` do not exist.
pub(super) fn missing(file: &Path) -> usize {
    let folders = file.ancestors().skip(1);
    folders.take_while(|it| !it.exists()).count()
}

/// Keeps in `note` that so many folders have been made.
pub(super) fn remember(note: &Path, made: usize) {
    if made > 0 {
        // Without the note, only an empty folder stays.
        let _ = abide::write_atomically(note, made.to_string().as_bytes());
    }
}

/// Removes the folders around `file` that `note` counts, as far as they are empty.
pub(super) fn remove(file: &Path, note: &Path) {
    let made = fs::read_to_string(note).ok().and_then(|it| it.parse().ok());
    let folders = file.ancestors().skip(1).take(made.unwrap_or(0));
    folders.for_each(|folder| drop(fs::remove_dir(folder)));
    let _ = fs::remove_file(note);
}
