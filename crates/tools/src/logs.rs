//! Reads event logs: the repository's own, or any number that the user names.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use abide::{Engine, Event};
use abide_core::text::{decode, fingerprint, normalize};
use anyhow::{Result, anyhow, ensure};
use ignore::WalkBuilder;

/// A file in a folder is a log if so much of its start has an event.
const SAMPLE_BYTES: u64 = 256 << 10;

/// The events of some logs.
#[derive(Default)]
pub struct Logs {
    /// Oldest first, and each once.
    pub events: Vec<Event>,
    /// How many files the user's paths led to; none for the repository's own log.
    pub named: usize,
    /// The lines that are no events.
    pub unreadable_lines: usize,
    /// Where the first of those stands in a named file, and what is wrong with it.
    pub first_unreadable: Option<String>,
}

impl Logs {
    /// The logs at or below `paths`. With none, the engine's own.
    pub fn read(engine: &Engine, paths: &[PathBuf]) -> Result<Self> {
        let mut logs = Self::default();
        if paths.is_empty() {
            (logs.events, logs.unreadable_lines) = engine.events();
        }
        let mut seen = HashSet::new();
        for path in paths {
            for file in files_at(path)? {
                if seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                    logs.add(&file)?;
                }
            }
        }
        logs.events.sort_by(|a, b| a.at.cmp(&b.at));
        logs.drop_copies();
        Ok(logs)
    }

    fn add(&mut self, file: &Path) -> Result<()> {
        let name = file.display();
        let bytes = std::fs::read(file).map_err(|error| anyhow!("{name}: {error}"))?;
        let (text, before) = (text(&bytes), self.events.len());
        for (number, line) in lines(&text) {
            match serde_json::from_str(line) {
                Ok(event) => self.events.push(event),
                Err(error) => {
                    self.unreadable_lines += 1;
                    let cause = if error.is_eof() {
                        "is cut off"
                    } else {
                        "is no event"
                    };
                    self.first_unreadable
                        .get_or_insert_with(|| format!("{name} line {number} {cause}"));
                }
            }
        }
        ensure!(
            self.events.len() > before || text.trim().is_empty(),
            "{name}: it is no event log, which has one JSON object on each line, like .abide/events.jsonl"
        );
        self.named += 1;
        Ok(())
    }

    /// A copy has the same time as its original, so the other events need no comparing.
    fn drop_copies(&mut self) {
        let mut is_first = Vec::with_capacity(self.events.len());
        for together in self.events.chunk_by(|a, b| a.at == b.at) {
            let mut seen = HashSet::new();
            let id = |event: &Event| fingerprint(serde_json::to_vec(event).unwrap_or_default());
            is_first.extend((together.iter()).map(|it| together.len() == 1 || seen.insert(id(it))));
        }
        let mut is_first = is_first.into_iter();
        self.events.retain(|_| is_first.next() == Some(true));
    }
}

/// Whether the file is named like a log and starts like one.
pub fn is_log(file: &Path) -> bool {
    let is_named = file.extension().is_some_and(|it| it == "jsonl");
    let mut start = Vec::new();
    let mut read = || File::open(file)?.take(SAMPLE_BYTES).read_to_end(&mut start);
    // One that cannot be read is not passed over in silence.
    is_named
        && file.is_file()
        && (read().is_err()
            || lines(&text(&start)).any(|(_, it)| serde_json::from_str::<Event>(it).is_ok()))
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    // In a clone, only `.abide` has logs of its own.
    let is_searched = |entry: &ignore::DirEntry| {
        entry.file_name() == ".abide" || !entry.path().with_file_name(".git").exists()
    };
    let mut walk = WalkBuilder::new(path);
    walk.standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(is_searched);
    let mut files = Vec::new();
    for entry in walk.build() {
        files.extend(Some(entry?.into_path()).filter(|file| is_log(file)));
    }
    ensure!(
        !files.is_empty(),
        "{}: it has no event log; the name of one ends in .jsonl",
        path.display()
    );
    Ok(files)
}

/// A crash can leave zeros in a log, which spoil only their own line.
pub(crate) fn text(bytes: &[u8]) -> String {
    normalize(decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned()))
}

/// The lines that are not blank, each with its number. Logs that were joined can have a byte order mark on any.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text
        .lines()
        .map(|line| line.trim_start_matches('\u{feff}').trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}
