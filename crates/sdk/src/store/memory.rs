use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Store, Tick, now};

#[derive(Default)]
pub(crate) struct MemoryStore {
    /// Each value with the time of its last write.
    values: Mutex<BTreeMap<String, (Vec<u8>, u64)>>,
    locked: Mutex<bool>,
    unlocked: Condvar,
}

impl MemoryStore {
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

    fn remove(&self, key: &str) {
        self.values()
            .retain(|name, _| name != key && below(name, key).is_none());
    }

    fn children(&self, key: &str) -> Vec<String> {
        let values = self.values();
        let names: BTreeSet<&str> = values
            .keys()
            .filter_map(|name| below(name, key)?.split('/').next())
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

    /// One lock serves all keys: it is held only for a moment.
    fn lock(&self, _key: &str) -> Box<dyn Send + '_> {
        let locked = self.locked.lock().unwrap_or_else(PoisonError::into_inner);
        *self
            .unlocked
            .wait_while(locked, |locked| *locked)
            .unwrap_or_else(PoisonError::into_inner) = true;
        Box::new(Held(self))
    }

    fn tick(&self, _key: &str) -> Tick {
        let at = now();
        Tick { start: at, end: at }
    }
}

fn below<'a>(name: &'a str, key: &str) -> Option<&'a str> {
    name.strip_prefix(key)?.strip_prefix('/')
}

struct Held<'a>(&'a MemoryStore);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        *self.0.locked.lock().unwrap_or_else(PoisonError::into_inner) = false;
        self.0.unlocked.notify_one();
    }
}
