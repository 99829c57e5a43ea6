//! What every store can do.

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Tick;

pub(crate) trait Store: Send + Sync {
    fn read(&self, key: &str) -> Option<Vec<u8>>;

    /// A reader sees the old value or the new one.
    fn write(&self, key: &str, bytes: &[u8]) -> io::Result<()>;

    fn append_line(&self, key: &str, line: &[u8]) -> io::Result<()>;

    /// Drops the oldest lines of a log that has passed `bytes`, if it takes up memory. A disk has room to rotate it.
    fn bound(&self, _key: &str, _bytes: usize) {}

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

impl dyn Store + '_ {
    pub fn read_json<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&self.read(key)?).ok()
    }

    pub fn write_json(&self, key: &str, value: &impl Serialize) -> io::Result<()> {
        self.write(key, &serde_json::to_vec(value)?)
    }
}
