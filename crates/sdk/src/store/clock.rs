//! Time, as nanoseconds that compare with the change times of files.

use std::time::{SystemTime, UNIX_EPOCH};

/// A point in time, told so that it compares rightly with the change times of files.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tick {
    /// No file that changes afterwards is stamped earlier.
    pub start: u64,
    /// Every file that changed before is stamped earlier.
    pub end: u64,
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
