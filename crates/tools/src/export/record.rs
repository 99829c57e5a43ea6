//! An event as an OTLP log record, in JSON. A field that is not named here never leaves the machine.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Component, Path};

use abide::{Band, Event, EventKind, Origin, Rule, Verdict};
use abide_core::text::fingerprint;
use abide_judge::secrets::redact;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::report::Overruling;

/// Limit (commands): Rules, and verdicts, in one record of `export`. The others are left out.
const MAX_ITEMS: usize = 200;

const MAX_NAME: usize = 100;
const MAX_PATH: usize = 300;

/// Stands for a name that could be anything else.
const WITHHELD: &str = "[withheld]";

/// The body of one request.
pub(super) fn request(resource: &BTreeMap<String, String>, records: Vec<Value>) -> Value {
    let resource = resource.iter().map(|(key, it)| (key.as_str(), text(it)));
    let scope = json!({"name": "abide", "version": env!("CARGO_PKG_VERSION")});
    json!({"resourceLogs": [{
        "resource": {"attributes": pairs(resource)},
        "scopeLogs": [{"scope": scope, "logRecords": records}],
    }]})
}

pub(super) struct Recorder {
    now: Timestamp,
    /// The ids of the rules that stand in files.
    written: HashSet<String>,
    /// The same names come again and again, and looking for secrets is slow.
    masked: RefCell<HashMap<String, String>>,
}

impl Recorder {
    pub fn new(rules: Vec<Rule>) -> Self {
        Self {
            written: rules.into_iter().map(|rule| rule.id).collect(),
            now: Timestamp::now(),
            masked: RefCell::default(),
        }
    }

    pub fn record(&self, id: &str, event: &Event) -> Value {
        let name = format!("abide.{}", word(event.kind));
        let (severity, level) = match event.kind {
            EventKind::Error => (17, "ERROR"),
            EventKind::Escalation | EventKind::Refused => (13, "WARN"),
            _ if findings(event).any(|it| it.band == Band::Act) => (13, "WARN"),
            _ => (9, "INFO"),
        };
        let nanoseconds = |time: Timestamp| u64::try_from(time.as_nanosecond()).unwrap_or(0);
        json!({
            "timeUnixNano": event.at.parse().map_or(0, nanoseconds).to_string(),
            "observedTimeUnixNano": nanoseconds(self.now).to_string(),
            "severityNumber": severity,
            "severityText": level,
            "eventName": name,
            "body": text(&name),
            "attributes": self.attributes(id, event),
        })
    }

    fn attributes(&self, id: &str, event: &Event) -> Vec<Value> {
        let broken = findings(event).filter(|it| it.band == Band::Act);
        let broken: BTreeSet<&String> = broken.map(|it| &it.rule_id).collect();
        // In a check, `rule_ids` are the rules that were not judged.
        let (named, unjudged) = match event.kind {
            EventKind::Check => (&[][..], &event.rule_ids[..]),
            _ => (&event.rule_ids[..], &[][..]),
        };
        let usage = Some(event.usage).filter(|it| *it != abide::Usage::default());
        let verdicts = findings(event).map(|it| self.verdict(it));
        pairs([
            ("log.record.uid", text(id)),
            ("session.id", event.session_id.as_deref().and_then(host_id)),
            (
                "abide.turn.id",
                event.prompt_id.as_deref().and_then(host_id),
            ),
            ("abide.kind", text(&word(event.kind))),
            ("abide.phase", event.phase.and_then(|it| text(&word(it)))),
            ("abide.blocked", event.blocked.map(flag)),
            ("abide.rules", self.rules(named)),
            ("abide.rules.broken", self.rules(broken)),
            ("abide.rules.unjudged", self.rules(unjudged)),
            ("abide.rules.count", event.rules.map(whole)),
            (
                "abide.files.count",
                event.files.as_ref().map(|it| whole(it.len())),
            ),
            ("abide.verdicts", list(verdicts)),
            (
                "abide.override",
                Overruling::of(event).and_then(|it| text(&word(it))),
            ),
            (
                "error.type",
                event.code.as_deref().and_then(|it| self.name(it)),
            ),
            ("abide.latency_ms", event.latency_ms.map(real)),
            ("abide.model.latency_ms", event.model_latency_ms.map(real)),
            (
                "abide.model.input_tokens",
                usage.map(|it| whole(it.input_tokens)),
            ),
            (
                "abide.model.output_tokens",
                usage.map(|it| whole(it.output_tokens)),
            ),
            ("abide.model.cost_usd", usage.map(|it| real(it.cost_usd))),
        ])
    }

    fn verdict(&self, verdict: &Verdict) -> Value {
        let fields = pairs([
            ("rule", self.rule(&verdict.rule_id)),
            ("band", text(&word(verdict.band))),
            ("probability", Some(real(verdict.probability))),
            ("advice", verdict.advice.then(|| flag(true))),
            ("file", verdict.file.as_deref().and_then(|it| self.path(it))),
            ("line", verdict.line.map(whole)),
        ]);
        json!({"kvlistValue": {"values": fields}})
    }

    fn rules<'a>(&self, ids: impl IntoIterator<Item = &'a String>) -> Option<Value> {
        list(ids.into_iter().filter_map(|id| self.rule(id)))
    }

    /// A rule that was said in the chat is named after the prompt's words.
    fn rule(&self, id: &str) -> Option<Value> {
        let is_said = id.starts_with(Origin::CHAT_PREFIX) && !self.written.contains(id);
        self.name(if is_said { "chat" } else { id })
    }

    /// A rule's id or an error's code. Other tools write this log too, so it may be neither.
    fn name(&self, name: &str) -> Option<Value> {
        let fits = |c: char| c.is_alphanumeric() || "-_.:/".contains(c);
        if name.chars().count() <= MAX_NAME && name.chars().all(fits) {
            self.without_secrets(name)
        } else {
            text(WITHHELD)
        }
    }

    /// Only a file of the repository is named.
    fn path(&self, path: &str) -> Option<Value> {
        let mut parts = Path::new(path).components();
        let is_inside =
            parts.all(|it| matches!(it, Component::Normal(_))) && !path.starts_with('~');
        if is_inside && path.len() <= MAX_PATH && !path.contains(char::is_control) {
            self.without_secrets(path)
        } else {
            text(WITHHELD)
        }
    }

    fn without_secrets(&self, words: &str) -> Option<Value> {
        let mut masked = self.masked.borrow_mut();
        text(masked.entry(words.into()).or_insert_with(|| redact(words)))
    }
}

fn findings(event: &Event) -> impl Iterator<Item = &Verdict> {
    let verdicts = event.verdicts.iter().flatten();
    verdicts.filter(|verdict| verdict.band != Band::Clear)
}

/// A UUID stays, so that it joins the host's own telemetry. Any other id could be a name or a path, and is hashed.
fn host_id(id: &str) -> Option<Value> {
    let is_uuid = id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && id.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    text(&if is_uuid { id.into() } else { fingerprint(id) })
}

/// The name that a variant of an enum has in JSON.
fn word(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().to_owned()
}

fn pairs<'a>(all: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Vec<Value> {
    let pair = |(key, value): (&str, Option<Value>)| {
        value.map(|value| json!({"key": key, "value": value}))
    };
    all.into_iter().filter_map(pair).collect()
}

fn list(values: impl Iterator<Item = Value>) -> Option<Value> {
    let values: Vec<Value> = values.take(MAX_ITEMS).collect();
    (!values.is_empty()).then(|| json!({"arrayValue": {"values": values}}))
}

fn text(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| json!({"stringValue": text}))
}

fn flag(value: bool) -> Value {
    json!({"boolValue": value})
}

/// OTLP's JSON has a 64-bit number as a string.
fn whole(number: impl TryInto<i64>) -> Value {
    json!({"intValue": number.try_into().unwrap_or(i64::MAX).to_string()})
}

fn real(number: f64) -> Value {
    json!({"doubleValue": number})
}
