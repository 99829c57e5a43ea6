//! Has a reader turn instruction files into rules, proves each, and stores the outcome.

mod examples;
#[cfg(feature = "model")]
mod model;
mod proof;
mod replay;

use std::collections::HashSet;
use std::sync::PoisonError;
use std::sync::atomic::{AtomicUsize, Ordering};

use abide_compile::{Answer, Outline, Repair};
use abide_core::{Problem, ReadingRequest, Revision, Rule, build};
use abide_judge::foreign::caught;
use async_trait::async_trait;
use futures_util::StreamExt;
#[cfg(feature = "model")]
pub use model::ModelReader;

use crate::records::mends::repairs_key;
use crate::{Compiled, Engine, Error, Layer};

/// Limit (instructions): Requests that are with the reader at one time.
const AT_ONCE: usize = 4;

/// Limit (instructions): A reader's failures in a row. The other requests then wait for the next reading.
const FAILURES_IN_A_ROW: usize = 3;

/// A first reading, the rest of replies that were cut off, and the repairs.
const MAX_ROUNDS: usize = 6;

/// Limit (instructions): A reader's answer. A longer one is refused.
const MAX_ANSWER_BYTES: usize = 64 << 20;

/// Reads instruction files. Abide trusts nothing that it says until that is proved.
///
/// Your own is treated like the built-in ones. It sees no secret, long files come in parts, nothing that it has read
/// is sent again, and after repeated failures or panics it is asked no more.
#[async_trait]
pub trait Reader: Send + Sync {
    /// A model's reply to the request's text, as it came. `None` leaves those lines to the offline patterns.
    /// The error is one line for the user.
    async fn read(&self, request: &ReadingRequest) -> Result<Option<String>, String>;

    /// Hears that `done` of the `known` requests have been dealt with. Repairs add to `known`.
    fn progress(&self, _done: usize, _known: usize) {}

    /// Whether it is worth writing requests for it.
    #[doc(hidden)]
    fn takes_requests(&self) -> bool {
        true
    }
}

/// The reader that needs no model: Abide's own patterns for plain English sentences.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offline;

#[async_trait]
impl Reader for Offline {
    async fn read(&self, _request: &ReadingRequest) -> Result<Option<String>, String> {
        Ok(None)
    }

    fn takes_requests(&self) -> bool {
        false
    }
}

impl Engine {
    /// Has `reader` read all of a layer that is unread, and mend what fails its proof. Each answer is stored as it
    /// comes, so a failure or a dropped future loses nothing, and the next call goes on from there.
    pub async fn read(&self, layer: Layer, reader: &dyn Reader) -> Result<Revision, Error> {
        if !reader.takes_requests() {
            return self.revise(layer, None);
        }
        let before = self
            .compile(layer)?
            .stored
            .map(|stored| stored.rules)
            .unwrap_or_default();
        let mut revision = self.revise(layer, None)?;
        let (mut asked, mut done) = (HashSet::new(), 0);
        for _ in 0..MAX_ROUNDS {
            let compiled = self.compile(layer)?;
            let mut requests = self.requests_of(&compiled);
            // A reader that made no headway on a request is not paid for it twice.
            requests.retain(|request| asked.insert(request.text.clone()));
            if requests.is_empty() || !revision.failures.is_empty() {
                break;
            }
            reader.progress(done, asked.len());
            let failures = &AtomicUsize::new(0);
            let ask = |request: ReadingRequest| async move {
                if failures.load(Ordering::Relaxed) >= FAILURES_IN_A_ROW {
                    return (Ok(None), request.files);
                }
                let reply = caught(async { reader.read(&request).await }).await;
                let reply = reply.unwrap_or_else(|panic| Err(format!("the reader {panic}")));
                match reply {
                    Ok(_) => failures.store(0, Ordering::Relaxed),
                    Err(_) => drop(failures.fetch_add(1, Ordering::Relaxed)),
                }
                (reply, request.files)
            };
            let mut replies = futures_util::stream::iter(requests)
                .map(ask)
                .buffer_unordered(AT_ONCE);
            while let Some((reply, files)) = replies.next().await {
                match reply.and_then(|reply| self.take_reply(&compiled, &files, reply)) {
                    Ok(rejected) => revision.rejected.extend(rejected),
                    Err(cause) => revision
                        .failures
                        .push(Problem::new(files.join(", "), cause)),
                }
                done += 1;
                reader.progress(done, asked.len());
            }
        }
        let compiled = self.compile(layer)?;
        (revision.added, revision.removed) = differences(&before, &compiled.rubric.rules);
        revision.requests = self.requests_due(&compiled);
        Ok(revision)
    }

    /// The requests that are due, for a caller that asks a model by itself. Nothing is changed.
    pub fn requests(&self, layer: Layer) -> Result<Vec<ReadingRequest>, Error> {
        let compiled = self.compile(layer)?;
        compiled.ensure_sound()?;
        Ok(self.requests_of(&compiled))
    }

    /// Proves and stores a model's reply to a request. If nothing in it can be understood, nothing is changed.
    pub fn answer(&self, layer: Layer, reply: &str) -> Result<Revision, Error> {
        if reply.len() > MAX_ANSWER_BYTES {
            return Err(Error::invalid(
                "the answer",
                format!("it is larger than {} MiB", MAX_ANSWER_BYTES >> 20),
            ));
        }
        self.revise(layer, Some(reply))
    }

    fn take_reply(
        &self,
        asked: &Compiled,
        files: &[String],
        reply: Option<String>,
    ) -> Result<Vec<Problem>, String> {
        let Some(reply) = reply else {
            return Ok(Vec::new());
        };
        // An answer goes by line numbers.
        let now = self
            .compile(asked.layer)
            .map_err(|error| error.to_string())?;
        if asked
            .documents
            .iter()
            .any(|it| files.contains(&it.path) && !now.documents.contains(it))
        {
            return Err("it was edited while it was being read".into());
        }
        self.answer(asked.layer, &reply)
            .map(|revision| revision.rejected)
            .map_err(|error| error.to_string())
    }

    fn requests_of(&self, compiled: &Compiled) -> Vec<ReadingRequest> {
        let (outlines, repairs) = (compiled.outlines(), self.repairs(compiled));
        if abide_compile::count_requests(&outlines, &compiled.rubric, &repairs) == 0 {
            return Vec::new();
        }
        abide_compile::requests(
            &outlines,
            &compiled.rubric,
            &repairs,
            &self.project(compiled.layer),
        )
    }

    fn requests_due(&self, compiled: &Compiled) -> usize {
        abide_compile::count_requests(
            &compiled.outlines(),
            &compiled.rubric,
            &self.repairs(compiled),
        )
    }

    /// Stores the layer as it stands now, with `reply` if there is one. Every new rule gets the whole proof.
    fn revise(&self, layer: Layer, reply: Option<&str>) -> Result<Revision, Error> {
        let _lock = self.store.lock("rubric.lock");
        let mut compiled = self.compile(layer)?;
        compiled.ensure_sound()?;
        let (mut rubric, mut repairs) = (compiled.rubric.clone(), self.repairs(&compiled));
        let (outlines, project) = (compiled.outlines(), self.project(layer));
        let mut rejected = Vec::new();
        if let Some(reply) = reply {
            let mut answer = Answer::parse(reply, &outlines, &rubric, &repairs, &project);
            rejected = std::mem::take(&mut answer.rejected);
            if !answer.is_understood {
                let causes: String = rejected
                    .iter()
                    .take(10)
                    .map(|problem| format!("; {problem}"))
                    .collect();
                return Err(Error::invalid(
                    "the answer",
                    format!("it holds no reading that can be used{causes}"),
                ));
            }
            let mut faults = self.prove_answer(&compiled, &outlines, &project, &answer);
            rejected.extend(answer.drop_worse(&mut faults, &rubric));
            rejected.extend(abide_compile::settle(
                &mut rubric,
                &outlines,
                answer,
                faults,
                &mut repairs,
            ));
        }
        self.prove_offline_fully(&compiled, &project, &mut rubric);

        let before = if reply.is_some() {
            Some(&compiled.rubric)
        } else {
            compiled.stored.as_ref()
        };
        let (added, removed) = differences(before.map_or(&[], |it| &it.rules), &rubric.rules);
        compiled.rubric = rubric;
        self.keep(&compiled)?;
        if reply.is_some() {
            let key = repairs_key(layer);
            self.store
                .write_json(&key, &repairs)
                .map_err(Error::io(self.config.state.clone().unwrap_or_default()))?;
        }
        let requests = self.requests_due(&compiled);
        Ok(build!(Revision {
            added,
            removed,
            rejected,
            requests
        }))
    }

    fn keep(&self, compiled: &Compiled) -> Result<(), Error> {
        if compiled.layer != Layer::Given {
            let is_empty = compiled.rubric.sources.is_empty() && compiled.stored.is_none();
            return if is_empty {
                Ok(())
            } else {
                compiled.save().map(drop)
            };
        }
        *self.given.lock().unwrap_or_else(PoisonError::into_inner) = Some(compiled.rubric.clone());
        *self.policy.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.revisions.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    /// The failed readings that have not had their one repair.
    fn repairs(&self, compiled: &Compiled) -> Vec<Repair> {
        let mut repairs: Vec<Repair> = self
            .store
            .read_json(&repairs_key(compiled.layer))
            .unwrap_or_default();
        let outlines: Vec<Outline> = if repairs.is_empty() {
            Vec::new()
        } else {
            compiled.outlines()
        };
        repairs.retain(|repair| repair.is_due(&compiled.rubric) && repair.stands_in(&outlines));
        repairs
    }
}

/// The rules that are new or changed, and those that are gone or were changed. A new line number is no change.
pub(crate) fn differences(before: &[Rule], after: &[Rule]) -> (Vec<Rule>, Vec<Rule>) {
    let key = |rule: &Rule| (rule.id.clone(), rule.seal(), rule.text.clone());
    let only_in = |these: &[Rule], those: &[Rule]| {
        let known: HashSet<_> = those.iter().map(key).collect();
        these
            .iter()
            .filter(|rule| !known.contains(&key(rule)))
            .cloned()
            .collect()
    };
    (only_in(after, before), only_in(before, after))
}
