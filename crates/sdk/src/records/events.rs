//! The event log: what was checked, what was not, and what was lifted.

use std::path::{Path, PathBuf};

use abide_core::Event;

use crate::Engine;
use crate::store::keys::tree_folder;
use crate::store::{DiskStore, Store};

const LOG: &str = "events.jsonl";

/// The log and those that it has been rotated to, newest first.
const LOGS: [&str; 4] = [LOG, "events.1.jsonl", "events.2.jsonl", "events.3.jsonl"];

/// Limit (storage): The event log, which then holds some 30,000 events. It becomes `events.1.jsonl`; three such files
/// are kept, and `report` and `learn` read them all.
const MAX_LOG_BYTES: u64 = 8 << 20;

/// Limit (storage): The event log of an engine with no state folder, some 10,000 events. The oldest give way.
const MAX_MEMORY_LOG_BYTES: usize = 3 << 20;

/// Keeps the log, and this file itself, out of `git status`.
const GITIGNORE: &str =
    "# Written by Abide: the log is yours alone.\n/.gitignore\n/events*.jsonl\n";

impl Engine {
    /// Appends `event` to the log, with the present time. A log that cannot be written stops nothing.
    pub fn log(&self, mut event: Event) {
        event.at = timestamp();
        if let Some(sink) = &self.config.event_sink {
            // A sink's fault must not cost the decision that is being logged.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| sink(&event)));
        }
        let Ok(line) = serde_json::to_vec(&event) else {
            return;
        };
        let in_repository = self.repository_log().is_some_and(|path| {
            let ignore = path.with_file_name(".gitignore");
            let hidden =
                ignore.symlink_metadata().is_ok() || std::fs::write(ignore, GITIGNORE).is_ok();
            hidden && self.append_event(&store_of(&path), &line).is_ok()
        });
        if !in_repository {
            let _ = self.append_event(&*self.store, &line);
        }
    }

    /// A hook that has the log open while another rotates it writes to the rotated one, so no event is lost.
    fn append_event(&self, logs: &dyn Store, line: &[u8]) -> std::io::Result<()> {
        let is_full = || logs.size(LOG) >= Some(MAX_LOG_BYTES);
        if is_full() {
            let _lock = self.store.lock("log.lock");
            if is_full() {
                LOGS.windows(2)
                    .rev()
                    .for_each(|pair| logs.rename(pair[0], pair[1]));
            }
        }
        logs.bound(LOG, MAX_MEMORY_LOG_BYTES);
        logs.append_line(LOG, line)
    }

    /// The logged events, oldest first, and the number of lines that could not be read.
    pub fn events(&self) -> (Vec<Event>, usize) {
        let in_repository = self.repository_log().map(|log| store_of(&log));
        let stores = std::iter::once(&*self.store)
            .chain(in_repository.iter().map(|store| store as &dyn Store));
        let logs = stores.flat_map(|store| {
            LOGS.iter()
                .rev()
                .filter_map(|log| store.size(log).and_then(|_| store.read(log)))
        });
        let (mut events, mut unreadable) = (Vec::<Event>::new(), 0);
        for log in logs {
            for line in String::from_utf8_lossy(&log)
                .lines()
                .filter(|line| !line.trim().is_empty())
            {
                match serde_json::from_str(line.trim_start_matches('\u{feff}')) {
                    Ok(event) => events.push(event),
                    Err(_) => unreadable += 1,
                }
            }
        }
        events.sort_by(|a, b| a.at.cmp(&b.at));
        (events, unreadable)
    }

    /// Where the log and its rotated parts are, if they exist. Those of one folder come newest first.
    #[doc(hidden)]
    pub fn log_files(&self) -> Vec<PathBuf> {
        let in_repository = self.repository_log().map(|log| log.with_file_name(""));
        let folders = in_repository.into_iter().chain(self.state_folder());
        folders
            .flat_map(|folder| LOGS.map(|log| folder.join(log)))
            .collect()
    }

    /// The user's own folder for this working tree.
    #[doc(hidden)]
    pub fn state_folder(&self) -> Option<PathBuf> {
        Some(tree_folder(self.config.state.as_ref()?, self.root()))
    }

    /// Gives the repository its `.abide/` folder. From then on the log is kept there.
    pub fn adopt_repository(&self) -> Result<(), crate::Error> {
        let Some(ignore) = self.root().map(|root| root.join(".abide/.gitignore")) else {
            return Ok(());
        };
        if ignore.symlink_metadata().is_err() {
            crate::write_atomically(&ignore, GITIGNORE.as_bytes())
                .map_err(crate::Error::io(ignore))?;
        }
        Ok(())
    }

    /// The log in the repository's `.abide/`, if it has one. A clone's links must not choose where we write.
    pub(crate) fn repository_log(&self) -> Option<PathBuf> {
        let folder = self
            .root()
            .filter(|_| self.config.state.is_some())?
            .join(".abide");
        let log = folder.join(LOG);
        let plain = folder.symlink_metadata().ok()?.is_dir()
            && log.symlink_metadata().map_or(true, |it| it.is_file());
        plain.then_some(log)
    }
}

fn store_of(log: &Path) -> DiskStore {
    DiskStore::new(log.with_file_name(""))
}

/// RFC 3339 with milliseconds, as version 1 wrote it.
pub(crate) fn timestamp() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
