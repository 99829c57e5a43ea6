//! Which lines of the log an endpoint has had.
//!
//! A line is known by its hash and not by its place, so a log that was rotated, cut or edited needs no care.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use abide::{Engine, Event};
use abide_core::text::fingerprint;
use abide_judge::model::Url;
use anyhow::{Context, Result, anyhow};

use crate::logs;

/// So many receipts may outlive their lines, so that a log that was only moved away is not sent again.
const SPARE_RECEIPTS: usize = 100_000;

#[derive(Default)]
pub(super) struct Receipts {
    /// One id on each line.
    file: PathBuf,
    ids: HashSet<String>,
    _lock: Option<File>,
}

pub(super) struct Entry {
    pub id: String,
    pub event: Event,
}

/// What has no receipt.
#[derive(Default)]
pub(super) struct Backlog {
    /// Oldest first.
    pub events: Vec<Entry>,
    /// The ids of the lines that are no events.
    pub unreadable: Vec<String>,
    /// The ids of all lines, with or without a receipt.
    pub present: HashSet<String>,
}

impl Receipts {
    /// For looking only.
    pub fn peek(engine: &Engine, url: &Url) -> Result<Self> {
        let file = file_for(engine, url)?;
        let text = read(&file)?;
        Ok(Self {
            ids: text.lines().map(String::from).collect(),
            file,
            _lock: None,
        })
    }

    /// Waits for any other export to this endpoint, and then excludes the others.
    pub fn hold(engine: &Engine, url: &Url) -> Result<Self> {
        let path = file_for(engine, url)?.with_extension("lock");
        let lock = append_to(&path).and_then(|file| file.lock().map(|()| file));
        let lock = lock.map_err(failed(&path))?;
        Ok(Self {
            _lock: Some(lock),
            ..Self::peek(engine, url)?
        })
    }

    pub fn backlog(&self, engine: &Engine) -> Result<Backlog> {
        // Rotation moves a log to an older name. Reading from the newest may meet it twice, but cannot miss it.
        let texts = engine.log_files().into_iter().map(|file| {
            let is_plain = file.symlink_metadata().is_ok_and(|it| it.is_file());
            if is_plain {
                read(&file)
            } else {
                Ok(String::new())
            }
        });
        let mut backlog = Backlog::default();
        for text in texts.collect::<Result<Vec<_>>>()?.iter().rev() {
            self.scan(text, &mut backlog);
        }
        backlog.events.sort_by(|a, b| a.event.at.cmp(&b.event.at));
        Ok(backlog)
    }

    fn scan(&self, text: &str, backlog: &mut Backlog) {
        // Two hooks can write the same line in one millisecond.
        let mut repeats: HashMap<&str, usize> = HashMap::new();
        // A hook may be in the middle of it.
        let open_line = (!text.ends_with('\n')).then(|| text.lines().count());
        for (number, line) in logs::lines(text) {
            let repeat = repeats.entry(line).and_modify(|it| *it += 1).or_default();
            let id = fingerprint(format!("{repeat} {line}"));
            if !backlog.present.insert(id.clone()) || self.ids.contains(&id) {
                continue;
            }
            match serde_json::from_str(line) {
                Ok(event) => backlog.events.push(Entry { id, event }),
                Err(_) if open_line == Some(number) => {}
                Err(_) => {
                    // It has a receipt of another kind, since a later release may be able to read it.
                    let id = format!("?{id}");
                    backlog.present.insert(id.clone());
                    backlog
                        .unreadable
                        .extend((!self.ids.contains(&id)).then_some(id));
                }
            }
        }
    }

    pub fn add(&mut self, ids: &[String]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        // The first line end closes a line that a crash has cut off.
        let lines = format!("\n{}", ids.join("\n"));
        self.ids.extend(ids.iter().cloned());
        append_to(&self.file)
            .and_then(|mut file| file.write_all(lines.as_bytes()))
            .map_err(failed(&self.file))
    }

    pub fn forget_all_but(self, present: &HashSet<String>) -> Result<()> {
        if self.ids.len() <= present.len() + SPARE_RECEIPTS {
            return Ok(());
        }
        let kept: Vec<&str> = self.ids.intersection(present).map(String::as_str).collect();
        abide::write_atomically(&self.file, kept.join("\n").as_bytes()).map_err(failed(&self.file))
    }
}

/// A new password does not make it another endpoint.
fn file_for(engine: &Engine, url: &Url) -> Result<PathBuf> {
    let (origin, query) = (url.origin(), url.query().unwrap_or_default());
    let endpoint = format!("{}{}?{query}", origin.ascii_serialization(), url.path());
    let folder = engine.state_folder().context("HOME is not set")?;
    Ok(folder.join(format!("export-{}.sent", fingerprint(endpoint))))
}

fn read(file: &Path) -> Result<String> {
    match fs::read(file) {
        Ok(bytes) => Ok(logs::text(&bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(failed(file)(error)),
    }
}

fn append_to(file: &Path) -> io::Result<File> {
    let mut folder = fs::DirBuilder::new();
    // Sessions will be kept there too.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(file.with_file_name(""))?;
    // Windows locks no file that is open only for appending.
    let mut options = OpenOptions::new();
    options.create(true).read(true).append(true).open(file)
}

fn failed(file: &Path) -> impl Fn(io::Error) -> anyhow::Error {
    move |error| anyhow!("{}: {error}", file.display())
}
