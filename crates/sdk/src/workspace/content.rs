//! What a file holds.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Limit (files): A file read from the working tree or from git.
pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;

/// What stands at a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Content {
    Absent,
    /// With LF line ends and no byte order mark.
    Text(String),
    /// Something whose text cannot be judged, and why.
    Opaque(String),
}

impl Content {
    pub fn decode(bytes: &[u8]) -> Self {
        abide_core::text::decode(bytes)
            .map_or_else(|| Self::Opaque("a binary file".into()), Self::of)
    }

    pub fn of(text: String) -> Self {
        Self::Text(abide_core::text::normalize(text))
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }

    pub fn into_text(self) -> Option<String> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }

    pub fn exists(&self) -> bool {
        *self != Self::Absent
    }
}

/// Reads a regular file of a sane size; `None` if there is none. Opening a FIFO would hang.
pub(crate) fn read_bytes(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("not a regular file")),
        Ok(metadata) if metadata.len() > MAX_FILE_BYTES => {
            Err(io::Error::other("larger than 16 MiB"))
        }
        Ok(_) => fs::read(path).map(Some),
    }
}
