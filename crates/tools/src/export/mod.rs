//! Sends the event log to an OpenTelemetry collector, as OTLP logs over HTTP.
//!
//! `receipts` knows what is still to go, `record` what may leave the machine, `protocol` how it is written, and
//! `collector` when to try again.

mod collector;
mod protobuf;
mod protocol;
mod receipts;
mod record;
mod settings;

use abide::Engine;
use abide_core::text::count;
use anyhow::{Context, Result};
use serde_json::Value;

use self::collector::{Collector, Failure};
use self::receipts::{Entry, Receipts};
use self::record::Recorder;
pub use self::settings::Settings;

/// Limit (commands): The records in one request of `export`. The others go in further requests.
const MAX_BATCH_BYTES: usize = 512 << 10;

/// What came of an export.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The events that the collector took.
    pub sent: usize,
    /// Those that it rejected for good, and that are not sent again.
    pub rejected: usize,
    /// The first thing that it had to say of a request that is not sent again.
    pub remark: Option<String>,
    /// The new lines of the log that are no events.
    pub unreadable: usize,
    /// Why the export ended early, with what is left and what to do.
    pub stopped: Option<String>,
}

/// Some events, as records.
#[derive(Default)]
struct Batch {
    ids: Vec<String>,
    records: Vec<Value>,
}

/// Hands `print` the body of each request that [`send`] would make, as JSON. With no endpoint, all events are new.
pub fn preview(engine: &Engine, settings: &Settings, mut print: impl FnMut(&Value)) -> Result<()> {
    let receipts = match &settings.url {
        Some(url) => Receipts::peek(engine, url)?,
        None => Receipts::default(),
    };
    let backlog = receipts.backlog(engine)?;
    for batch in batches(engine, &backlog.events, settings) {
        print(&record::request(&settings.resource, batch.records));
    }
    Ok(())
}

/// Sends the events that this endpoint has not had. With `skip_refused`, a request that it finds bad is given up.
pub fn send(engine: &Engine, settings: &Settings, skip_refused: bool) -> Result<Outcome> {
    let url = (settings.url.as_ref())
        .context("name the collector with --endpoint, or in OTEL_EXPORTER_OTLP_ENDPOINT")?;
    let collector = Collector::new(url, settings)?;
    let mut receipts = Receipts::hold(engine, url)?;
    let backlog = receipts.backlog(engine)?;
    let mut outcome = Outcome::default();
    for Batch { ids, records } in batches(engine, &backlog.events, settings) {
        let (rejected, remark) = match collector.send(&record::request(&settings.resource, records))
        {
            Ok(reply) => (reply.rejected.min(ids.len()), reply.message),
            Err(Failure::Refused(cause)) if skip_refused => (ids.len(), cause),
            Err(failure) => {
                let left = backlog.events.len() - outcome.sent - outcome.rejected;
                let advice = match failure {
                    Failure::Refused(_) => {
                        "; `abide export --skip-refused` gives up on those that it refuses"
                    }
                    Failure::Undelivered(_) => "",
                };
                outcome.stopped = Some(format!(
                    "{} {failure}\nThe log keeps {} for the next export{advice}.",
                    settings.address(),
                    count(left, "event")
                ));
                return Ok(outcome);
            }
        };
        receipts.add(&ids)?;
        outcome.sent += ids.len() - rejected;
        outcome.rejected += rejected;
        if !remark.is_empty() {
            outcome.remark.get_or_insert(remark);
        }
    }
    // A line that is no event is mentioned once.
    receipts.add(&backlog.unreadable)?;
    outcome.unreadable = backlog.unreadable.len();
    receipts.forget_all_but(&backlog.present)?;
    Ok(outcome)
}

fn batches<'a>(
    engine: &Engine,
    entries: &'a [Entry],
    settings: &'a Settings,
) -> impl Iterator<Item = Batch> + use<'a> {
    let recorder = Recorder::new(engine.rules());
    let record = move |entry: &'a Entry| {
        let record = recorder.record(&entry.id, &entry.event);
        (&entry.id, record.to_string().len(), record)
    };
    let mut records = entries.iter().map(record).peekable();
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Batch::default(), 0);
        while batch.ids.len() < settings.batch_size
            && let Some((id, size, record)) =
                records.next_if(|(_, size, _)| bytes == 0 || bytes + size <= MAX_BATCH_BYTES)
        {
            batch.ids.push(id.clone());
            batch.records.push(record);
            bytes += size;
        }
        (bytes > 0).then_some(batch)
    })
}
