//! The questions that wait for `abide approvals`, as files in the user's state folder.
//!
//! Each side shows that it is alive by holding a lock on a file of its own, which the system drops when it dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use abide_core::permissions::{Answer, Question};
use async_trait::async_trait;
use futures_timer::Delay;

use crate::store::{DiskStore, Store, now};
use crate::{Approver, Error};

const DESK: &str = "desk.lock";
const QUESTION: &str = "question.json";
const ANSWER: &str = "answer.json";
const ASKER: &str = "asker.lock";

const POLL: Duration = Duration::from_millis(40);

/// The asking side.
#[derive(Clone, Debug)]
pub struct Queue {
    folder: PathBuf,
}

/// A question's place in the queue.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(String);

impl Queue {
    /// The queue in the user's `state` folder.
    pub fn new(state: &Path) -> Self {
        Self {
            folder: state.join("approvals"),
        }
    }

    /// Starts to answer. There is one desk at a time.
    pub fn serve(&self) -> Result<Desk, Error> {
        match self.hold(DESK).map_err(Error::io(&self.folder))? {
            Some(presence) => Ok(Desk {
                queue: self.clone(),
                _presence: presence,
            }),
            None => Err(Error::invalid(
                "abide approvals",
                "it is running in another terminal",
            )),
        }
    }

    fn store(&self) -> Box<dyn Store> {
        Box::new(DiskStore::new(self.folder.clone()))
    }

    /// `None` if another process holds it. One that only looks holds it for a moment.
    fn hold(&self, key: &str) -> io::Result<Option<File>> {
        let file = DiskStore::new(self.folder.clone()).open(key)?;
        for _ in 0..10 {
            match file.try_lock() {
                Ok(()) => return Ok(Some(file)),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        Ok(None)
    }

    fn is_held(&self, key: &str) -> bool {
        let file = File::open(self.folder.join(key));
        file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

#[async_trait]
impl Approver for Queue {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        static ASKED: AtomicU64 = AtomicU64::new(0);
        if !self.is_held(DESK) {
            return None;
        }
        let id = format!(
            "{:020}-{}-{}",
            now(),
            std::process::id(),
            ASKED.fetch_add(1, Ordering::Relaxed)
        );
        let store = self.store();
        let _entry = Entry(&*store, &id);
        let _presence = self.hold(&format!("{id}/{ASKER}")).ok()??;
        store
            .write_json(&format!("{id}/{QUESTION}"), question)
            .ok()?;
        loop {
            Delay::new(POLL).await;
            // The desk may answer and then close, so it is looked at first.
            let (served, answer) = (
                self.is_held(DESK),
                store.read_json(&format!("{id}/{ANSWER}")),
            );
            if answer.is_some() || !served {
                return answer;
            }
        }
    }
}

/// Takes a question out of the queue, however its wait ends.
struct Entry<'a>(&'a dyn Store, &'a str);

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        self.0.remove(self.1);
    }
}

/// The answering side. Calls wait only while it exists.
#[derive(Debug)]
pub struct Desk {
    queue: Queue,
    _presence: File,
}

impl Desk {
    /// The questions that have no answer yet, oldest first. Those whose asker has died are cleared away.
    pub fn waiting(&self) -> Vec<Ticket> {
        let store = self.queue.store();
        let has = |id: &str, file: &str| store.written(&format!("{id}/{file}")).is_some();
        let mut tickets = Vec::new();
        for id in store
            .children("")
            .into_iter()
            .filter(|id| has(id, QUESTION))
        {
            if !self.queue.is_held(&format!("{id}/{ASKER}")) {
                store.remove(&id);
            } else if !has(&id, ANSWER) {
                tickets.push(Ticket(id));
            }
        }
        tickets.sort();
        tickets
    }

    /// `None` if it has been withdrawn.
    pub fn question(&self, Ticket(id): &Ticket) -> Option<Question> {
        self.queue.store().read_json(&format!("{id}/{QUESTION}"))
    }

    /// Returns whether the call was still waiting.
    pub fn answer(&self, Ticket(id): &Ticket, answer: &Answer) -> Result<bool, Error> {
        if !self.queue.is_held(&format!("{id}/{ASKER}")) {
            return Ok(false);
        }
        let written = self
            .queue
            .store()
            .write_json(&format!("{id}/{ANSWER}"), answer);
        written
            .map(|()| true)
            .map_err(Error::io(&self.queue.folder))
    }
}
