//! Events and tools that no adapter knows. Hosts add them, so they are passed over, and the log says so.

use abide_core::text::{fingerprint, one_line};
use abide_core::{Event, EventKind, Moment, Operation, Step, build};
use abide_schema::{Host, Request, UnknownEvent};

use crate::Engine;
use crate::store::keys::session_folder;

/// A name is the host's or a server's, and may be any text.
const MAX_NAME_CHARS: usize = 80;

impl Engine {
    pub(super) fn log_unknown_event(&self, host: &dyn Host, event: UnknownEvent) {
        if !self.rules().is_empty() {
            let name = one_line(&event.name, MAX_NAME_CHARS);
            let reason = format!(
                "{}'s event \"{name}\" is not known, and was passed over.",
                host.title()
            );
            self.log(build!(Event {
                kind: EventKind::Skip,
                session_id: event.session,
                reason: Some(reason)
            }));
        }
    }

    /// Once in a session for each tool, since an agent may call one of an MCP server's hundreds of times.
    pub(super) fn log_unknown_tool(&self, host: &dyn Host, request: &Request) {
        let Step::Call { call } = &request.action.step else {
            return;
        };
        if call.operation != Operation::Unknown
            || request.unread.is_some()
            || !abide_schema::file_uses(&call.tool, &call.input).is_empty()
        {
            return;
        }
        let session = &request.action.session;
        let key = format!(
            "{}/unknown/{}",
            session_folder(session),
            fingerprint(&call.tool)
        );
        if self.follows(session) && self.store.written(&key).is_none() {
            let _ = self.store.write(&key, b"");
            let reason = format!(
                "{}'s tool \"{}\" is not known, and was passed over; the end of the turn judges what it writes.",
                host.title(),
                one_line(&call.tool, MAX_NAME_CHARS)
            );
            self.log(build!(Event {
                kind: EventKind::Skip,
                phase: Some(Moment::Call),
                session_id: Some(request.action.session.clone()),
                reason: Some(reason)
            }));
        }
    }
}
