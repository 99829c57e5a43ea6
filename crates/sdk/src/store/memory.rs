use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Store, Tick, now};

#[derive(Default)]
pub(crate) struct MemoryStore {
    /// Each value with the time of its last write.
    values: Mutex<BTreeMap<String, (Vec<u8>, u64)>>,
    locked: Mutex<BTreeSet<String>>,
    unlocked: Condvar,
    has_files: bool,
}

impl MemoryStore {
    /// For a repository on disk. A quick tool's write would be stamped before its call began by the system's clock.
    pub fn beside_files() -> Self {
        Self {
            has_files: true,
            ..Self::default()
        }
    }

    fn values(&self) -> MutexGuard<'_, BTreeMap<String, (Vec<u8>, u64)>> {
        self.values.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for MemoryStore {
    fn read(&self, key: &str) -> Option<Vec<u8>> {
        self.values().get(key).map(|(bytes, _)| bytes.clone())
    }

    fn write(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.values()
            .insert(key.to_owned(), (bytes.to_vec(), now()));
        Ok(())
    }

    fn append_line(&self, key: &str, line: &[u8]) -> io::Result<()> {
        let mut values = self.values();
        let (bytes, written) = values.entry(key.to_owned()).or_default();
        bytes.extend(line.iter().chain(b"\n"));
        *written = now();
        Ok(())
    }

    fn bound(&self, key: &str, bytes: usize) {
        let mut values = self.values();
        if let Some((log, _)) = values.get_mut(key).filter(|(log, _)| log.len() > bytes) {
            // A little more goes, so that the rest is not moved at every line.
            let excess = log.len() - (bytes - bytes / 32);
            let rest_of_line = memchr::memchr(b'\n', &log[excess..]).map_or(0, |at| at + 1);
            log.drain(..excess + rest_of_line);
        }
    }

    fn remove(&self, key: &str) {
        let mut values = self.values();
        values.remove(key);
        values.extract_if(below(key), |_, _| true).for_each(drop);
    }

    fn children(&self, key: &str) -> Vec<String> {
        let values = self.values();
        let names: BTreeSet<&str> = values
            .range(below(key))
            .filter_map(|(name, _)| name[key.len() + 1..].split('/').next())
            .collect();
        names.into_iter().map(String::from).collect()
    }

    fn rename(&self, key: &str, new_key: &str) {
        let mut values = self.values();
        if let Some(value) = values.remove(key) {
            values.insert(new_key.to_owned(), value);
        }
    }

    fn size(&self, key: &str) -> Option<u64> {
        self.values().get(key).map(|(bytes, _)| bytes.len() as u64)
    }

    fn written(&self, key: &str) -> Option<u64> {
        self.values().get(key).map(|(_, written)| *written)
    }

    fn lock(&self, key: &str) -> Box<dyn Send + '_> {
        let locked = self.locked.lock().unwrap_or_else(PoisonError::into_inner);
        self.unlocked
            .wait_while(locked, |locked| locked.contains(key))
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key.to_owned());
        Box::new(Held(self, key.to_owned()))
    }

    fn tick(&self, _key: &str) -> Tick {
        if self.has_files {
            return Tick::stamped(tempfile::tempfile());
        }
        let at = now();
        Tick { start: at, end: at }
    }
}

/// The keys that start with `key` and a slash, after which `0` is the next character.
fn below(key: &str) -> Range<String> {
    format!("{key}/")..format!("{key}0")
}

struct Held<'a>(&'a MemoryStore, String);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        let mut locked = self.0.locked.lock().unwrap_or_else(PoisonError::into_inner);
        locked.remove(&self.1);
        self.0.unlocked.notify_all();
    }
}
