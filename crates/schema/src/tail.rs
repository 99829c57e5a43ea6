//! The end of a transcript that a host is still writing.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// How much of the end is searched: first a little, then enough for a command with much output.
const LENGTHS: [u64; 2] = [64 << 10, 16 << 20];

/// What `find` makes of the shortest end in which it finds something. The first and the last line may be torn.
pub(crate) fn search<T>(transcript: &Path, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    let mut file = open(transcript)?;
    let size = file.metadata().ok()?.len();
    LENGTHS.into_iter().find_map(|length| {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(size.saturating_sub(length)))
            .ok()?;
        file.by_ref().take(length).read_to_end(&mut tail).ok()?;
        find(&String::from_utf8_lossy(&tail))
    })
}

/// Opening a FIFO would hang.
pub(crate) fn open(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}
