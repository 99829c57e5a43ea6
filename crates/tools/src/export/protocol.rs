//! The two encodings of OTLP over HTTP.

use serde_json::Value;

use super::protobuf::{self, field};

#[derive(Clone, Copy)]
pub(super) enum Protocol {
    Json,
    Protobuf,
}

/// What a collector says of a request that it took. All is empty after a full success.
#[derive(Default)]
pub(super) struct Reply {
    pub rejected: usize,
    pub message: String,
}

impl Protocol {
    pub fn content_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Protobuf => "application/x-protobuf",
        }
    }

    pub fn encode(self, request: &Value) -> Vec<u8> {
        match self {
            Self::Json => request.to_string().into_bytes(),
            Self::Protobuf => protobuf::encode(request),
        }
    }
}

/// Reads an `ExportLogsServiceResponse`. Some servers answer in the other encoding, so both are tried.
pub(super) fn reply(body: &[u8]) -> Reply {
    if let Ok(json) = serde_json::from_slice::<Value>(body) {
        let partial = &json["partialSuccess"];
        let rejected = &partial["rejectedLogRecords"];
        let spelled = || rejected.as_str()?.parse().ok();
        return Reply {
            rejected: rejected.as_u64().or_else(spelled).unwrap_or(0) as usize,
            message: partial["errorMessage"].as_str().unwrap_or_default().into(),
        };
    }
    let partial = field(body, 1).unwrap_or_default().1;
    Reply {
        rejected: field(partial, 1).unwrap_or_default().0 as usize,
        message: String::from_utf8_lossy(field(partial, 2).unwrap_or_default().1).into(),
    }
}

/// The message of a `Status`, or the plain words of a proxy.
pub(super) fn complaint(body: &[u8]) -> String {
    let json = serde_json::from_slice::<Value>(body).unwrap_or_default();
    // A binary one starts with the key of its code or its message, and no text does.
    let is_binary = matches!(body.first(), Some(0x08 | 0x12));
    match (json["message"].as_str(), field(body, 2)) {
        (Some(message), _) => message.into(),
        (None, Some((_, message))) if is_binary => String::from_utf8_lossy(message).into(),
        _ if is_binary || is_page(body) => String::new(),
        _ => String::from_utf8_lossy(body).into(),
    }
}

/// Whether it is HTML, as from a login page or a dashboard.
pub(super) fn is_page(body: &[u8]) -> bool {
    let start = String::from_utf8_lossy(body).trim_start().to_lowercase();
    start.starts_with("<!doctype") || start.starts_with("<html")
}
