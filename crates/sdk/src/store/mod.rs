//! Where a working tree's sessions are kept between hooks. Keys are paths of our own making, never a user's text.

mod disk;
mod memory;

use std::io;
use std::time::{SystemTime, UNIX_EPOCH};

pub(crate) use disk::DiskStore;
pub use disk::write_atomically;
pub(crate) use memory::MemoryStore;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) trait Store: Send + Sync {
    fn read(&self, key: &str) -> Option<Vec<u8>>;

    /// A reader sees the old value or the new one.
    fn write(&self, key: &str, bytes: &[u8]) -> io::Result<()>;

    fn append_line(&self, key: &str, line: &[u8]) -> io::Result<()>;

    /// Removes `key` and all below it.
    fn remove(&self, key: &str);

    /// The names directly below `key`.
    fn children(&self, key: &str) -> Vec<String>;

    /// Moves a value to another key, in place of what is there.
    fn rename(&self, key: &str, new_key: &str);

    /// The length of the value of `key`. A link or a FIFO in its place is no value.
    fn size(&self, key: &str) -> Option<u64>;

    /// When `key` was last written.
    fn written(&self, key: &str) -> Option<u64>;

    /// Excludes other holders of `key` until the result is dropped. Gives up, and goes on unlocked, after a while.
    fn lock(&self, key: &str) -> Box<dyn Send + '_>;

    /// The time on the clock that stamps files. `key` is scratch space.
    fn tick(&self, key: &str) -> Tick;
}

/// A point in time, told so that it compares rightly with the change times of files.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tick {
    /// No file that changes afterwards is stamped earlier.
    pub start: u64,
    /// Every file that changed before is stamped earlier.
    pub end: u64,
}

impl dyn Store + '_ {
    pub fn read_json<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&self.read(key)?).ok()
    }

    pub fn write_json(&self, key: &str, value: &impl Serialize) -> io::Result<()> {
        self.write(key, &serde_json::to_vec(value)?)
    }
}

pub(crate) const SECOND: u64 = 1_000_000_000;

/// Nanoseconds since 1970.
pub(crate) fn now() -> u64 {
    nanoseconds(SystemTime::now())
}

pub(crate) fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_nanos() as u64)
}

/// When a file's content or name last changed. Unlike the modification time, `cp -p` and `mv` cannot keep it.
pub(crate) fn change_time(metadata: &std::fs::Metadata) -> u64 {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime() as u64).saturating_mul(SECOND).saturating_add(metadata.ctime_nsec() as u64)
    }
    #[cfg(not(unix))]
    metadata.modified().map_or(0, nanoseconds)
}
