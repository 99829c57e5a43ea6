//! The event log: what was checked, what was not, and what was lifted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use abide_core::{Event, EventKind, Moment, Unchecked, build};

use crate::Engine;
use crate::pipeline::NO_MODEL;
use crate::store::append_line;

const LOG: &str = "events.jsonl";

/// Keeps the log, and this file itself, out of `git status`.
const GITIGNORE: &str = "# Written by Abide: the log is yours alone.\n/.gitignore\n/events*.jsonl\n";

impl Engine {
    /// Appends `event` to the log, with the present time. A log that cannot be written stops nothing.
    pub fn log(&self, mut event: Event) {
        event.at = timestamp();
        let Ok(line) = serde_json::to_vec(&event) else { return };
        let in_repository = self.repository_log().is_some_and(|path| {
            let ignore = path.with_file_name(".gitignore");
            let hidden = ignore.symlink_metadata().is_ok() || std::fs::write(ignore, GITIGNORE).is_ok();
            hidden && append_line(&path, &line).is_ok()
        });
        if !in_repository {
            let _ = self.store.append_line(LOG, &line);
        }
    }

    /// The logged events, oldest first, and the number of lines that could not be read.
    pub fn events(&self) -> (Vec<Event>, usize) {
        let logs = self.store.read(LOG).into_iter().chain(self.repository_log().and_then(|it| std::fs::read(it).ok()));
        let (mut events, mut unreadable) = (Vec::<Event>::new(), 0);
        for log in logs {
            for line in String::from_utf8_lossy(&log).lines().filter(|line| !line.trim().is_empty()) {
                match serde_json::from_str(line.trim_start_matches('\u{feff}')) {
                    Ok(event) => events.push(event),
                    Err(_) => unreadable += 1,
                }
            }
        }
        events.sort_by(|a, b| a.at.cmp(&b.at));
        (events, unreadable)
    }

    /// Gives the repository its `.abide/` folder. From then on the log is kept there.
    pub fn adopt_repository(&self) -> Result<(), crate::Error> {
        let Some(ignore) = self.root().map(|root| root.join(".abide/.gitignore")) else { return Ok(()) };
        if ignore.symlink_metadata().is_err() {
            crate::write_atomically(&ignore, GITIGNORE.as_bytes()).map_err(crate::Error::io(ignore))?;
        }
        Ok(())
    }

    /// The log in the repository's `.abide/`, if it has one. A clone's links must not choose where we write.
    pub(crate) fn repository_log(&self) -> Option<PathBuf> {
        let folder = self.root().filter(|_| self.config.state.is_some())?.join(".abide");
        let log = folder.join(LOG);
        let plain = folder.symlink_metadata().ok()?.is_dir() && log.symlink_metadata().map_or(true, |it| it.is_file());
        plain.then_some(log)
    }
}

/// One event for each reason: an `error` if something failed, else a `skip`.
pub(crate) fn skips(unchecked: &[Unchecked], moment: Moment) -> impl Iterator<Item = Event> {
    let mut by_reason: BTreeMap<&str, Vec<&Unchecked>> = BTreeMap::new();
    unchecked.iter().for_each(|miss| by_reason.entry(&miss.reason).or_default().push(miss));
    by_reason.into_iter().map(move |(reason, misses)| {
        let distinct = |field: fn(&Unchecked) -> Option<String>| -> Vec<String> {
            misses.iter().copied().filter_map(field).collect::<BTreeSet<_>>().into_iter().collect()
        };
        let files = Some(distinct(|miss| miss.file.clone())).filter(|files| !files.is_empty());
        let mut event = build!(Event { rule_ids: distinct(|miss| miss.rule_id.clone()), files });
        match misses[0].code.clone() {
            None => (event.kind, event.reason) = (EventKind::Skip, Some(reason.to_owned())),
            code => (event.kind, event.code, event.message) = (EventKind::Error, code, Some(reason.to_owned())),
        }
        // Without a key every edit misses the same rules. The end of the turn names them.
        if reason == NO_MODEL && moment == Moment::Edit {
            event.rules = Some(std::mem::take(&mut event.rule_ids).len());
        }
        event
    })
}

/// RFC 3339 with milliseconds, as version 1 wrote it.
pub(crate) fn timestamp() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
