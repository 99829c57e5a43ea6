//! Reads and replaces other programs' files.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use abide::write_atomically;
use anyhow::{Result, bail};

/// Limit (commands): A host's settings file, in `init`. A larger one is left alone, with an error.
pub(super) const MAX_FILE_BYTES: u64 = 8 << 20;

/// What became of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It was written or removed.
    Changed,
    /// It already was as wanted.
    Unchanged,
}

/// Reads a regular file of a sane size; `None` if there is none.
pub(crate) fn read(file: &Path) -> Result<Option<Vec<u8>>> {
    match fs::metadata(file) {
        Err(error) if error.kind() == ErrorKind::NotFound && file.is_symlink() => {
            bail!("it is a link to nothing")
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
        Ok(metadata) if !metadata.is_file() => bail!("it is not a regular file"),
        Ok(metadata) if metadata.len() > MAX_FILE_BYTES => bail!("it is larger than 8 MiB"),
        Ok(_) => Ok(Some(fs::read(file)?)),
    }
}

pub(super) fn replace(file: &Path, bytes: Option<&[u8]>) -> Result<()> {
    if fs::metadata(file).is_ok_and(|metadata| metadata.permissions().readonly()) {
        bail!("it is read-only");
    }
    match bytes {
        Some(bytes) => Ok(write_atomically(file, bytes)?),
        None if file.is_symlink() && file.extension().is_some_and(|it| it == "json") => {
            Ok(write_atomically(file, b"{}\n")?)
        }
        None => Ok(fs::remove_file(file)?),
    }
}
