//! Time, as nanoseconds that compare with the change times of files.

use std::fs::File;
use std::io::{self, Write};
use std::time::{SystemTime, UNIX_EPOCH};

/// A point in time, told so that it compares rightly with the change times of files.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tick {
    /// No file that changes afterwards is stamped earlier.
    pub start: u64,
    /// Every file that changed before is stamped earlier.
    pub end: u64,
}

impl Tick {
    /// Files are stamped from a clock that lags by some milliseconds. Linux from 6.13 advances it when a file whose
    /// time was just read changes again; elsewhere a change within the same tick may lie on either side.
    pub(super) fn stamped(scratch: io::Result<File>) -> Self {
        let stamps = scratch.and_then(|mut file| {
            let mut stamp = || {
                file.write_all(b".")
                    .and_then(|()| file.metadata())
                    .map(|meta| change_time(&meta))
            };
            Ok((stamp()?, stamp()?))
        });
        let (first, second) = stamps.unwrap_or_else(|_| (now(), now()));
        Self {
            start: second,
            end: second + u64::from(first == second),
        }
    }
}

pub(crate) const SECOND: u64 = 1_000_000_000;

/// Nanoseconds since 1970.
pub(crate) fn now() -> u64 {
    nanoseconds(SystemTime::now())
}

pub(crate) fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH)
        .map_or(0, |elapsed| elapsed.as_nanos() as u64)
}

/// When a file's content or name last changed. Unlike the modification time, `cp -p` and `mv` cannot keep it.
pub(crate) fn change_time(metadata: &std::fs::Metadata) -> u64 {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime() as u64)
            .saturating_mul(SECOND)
            .saturating_add(metadata.ctime_nsec() as u64)
    }
    #[cfg(not(unix))]
    metadata.modified().map_or(0, nanoseconds)
}
