//! What can be told of a payload before, or without, an adapter's reading of it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::environment::Environment;
use crate::host::Host;
use crate::hosts::HOSTS;
use crate::settings::Form;

/// The host that runs `owner`'s hook entries and has sent `payload` through them, if it was not `owner` itself.
pub fn borrower(
    owner: &dyn Host,
    payload: &[u8],
    environment: Environment,
) -> Option<&'static dyn Host> {
    let mut borrowers = HOSTS
        .iter()
        .filter_map(|host| Some((*host, host.borrowing()?)))
        .filter(|(_, borrowing)| borrowing.owner == owner.name())
        .peekable();
    borrowers.peek()?;
    let keys: BTreeMap<String, IgnoredAny> = serde_json::from_slice(payload).ok()?;
    let has = |key: &str| keys.contains_key(key);
    let found = borrowers.find(|(_, borrowing)| (borrowing.is_sender)(&has, environment));
    found.map(|(host, _)| host)
}

/// An event that Abide has not asked its host for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnknownEvent {
    /// The host's name for it, which may be anything.
    pub name: String,
    /// The session's id.
    pub session: Option<String>,
    /// Where the agent stands.
    pub folder: Option<PathBuf>,
}

impl UnknownEvent {
    /// For a payload of which `host` has made nothing. `None` if that was meant: not every hooked event tells something.
    pub fn of(host: &dyn Host, payload: &[u8]) -> Option<Self> {
        let payload: Value = serde_json::from_slice(payload).ok()?;
        let first = |places: &[&str]| {
            let mut texts = places.iter().filter_map(|it| payload.pointer(it)?.as_str());
            texts.find(|text| !text.is_empty()).map(String::from)
        };
        let name = first(&["/hook_event_name", "/hookName", "/hook", "/event"]).unwrap_or_default();
        if matches!(host.settings().form, Form::Entries { events, .. } if events.contains(&&*name))
        {
            return None;
        }
        Some(Self {
            name,
            session: first(&["/session_id", "/sessionId", "/conversation_id"]),
            folder: first(&["/cwd", "/workspace_roots/0"]).map(PathBuf::from),
        })
    }
}
