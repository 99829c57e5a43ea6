//! Delivers one request, and tries again where the OTLP specification says to.

use std::time::{Duration, Instant};

use abide_judge::model::{Courier, Response, Url};
use abide_judge::secrets::quoted;
use anyhow::{Result, anyhow};
use serde_json::Value;

use super::protocol::{self, Reply};
use super::settings::Settings;

/// Every other status is final.
const PASSING: [u16; 4] = [429, 502, 503, 504];

/// Limit (commands): Tries at one request of `export`, within `OTEL_EXPORTER_OTLP_TIMEOUT`. The events then wait for
/// the next export.
const MAX_TRIES: u32 = 5;

/// It doubles with each try.
const FIRST_WAIT: Duration = Duration::from_millis(200);

/// A shorter word in a header is no key, and masking it would garble the collector's message.
const SHORTEST_KEY: usize = 8;

pub(super) struct Collector<'a> {
    courier: Courier,
    settings: &'a Settings,
}

/// Why a request was not taken, in words that follow the collector's address.
pub(super) enum Failure {
    /// The collector objects to the events themselves, and will do so again.
    Refused(String),
    /// It is down or busy, or we are set up wrongly.
    Undelivered(String),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Refused(cause) | Self::Undelivered(cause)) = self;
        out.write_str(cause)
    }
}

impl<'a> Collector<'a> {
    pub fn new(url: &Url, settings: &'a Settings) -> Result<Self> {
        let mut courier = Courier::new(url.clone(), &settings.variables)
            .map_err(|cause| anyhow!("{} cannot be reached: {cause}", settings.address()))?;
        let (variable, headers) = &settings.headers;
        for (at, (name, value)) in headers.iter().enumerate() {
            courier
                .add_header(name, value)
                .map_err(|error| anyhow!("{variable}: entry {}: {error}", at + 1))?;
        }
        Ok(Self { courier, settings })
    }

    pub fn send(&self, request: &Value) -> Result<Reply, Failure> {
        let protocol = self.settings.protocol;
        let (body, start) = (protocol.encode(request), Instant::now());
        let time_left = || self.settings.timeout.saturating_sub(start.elapsed());
        let mut tries = 0;
        loop {
            let answer = (self.courier).post(protocol.content_type(), body.clone(), time_left());
            let (mut cause, asked) = match answer {
                Ok(response) if PASSING.contains(&response.status) => {
                    let cause = format!("is not available ({})", self.status(&response));
                    (cause, response.wait)
                }
                Ok(response) => return self.conclude(&response),
                Err(cause) => (format!("cannot be reached: {cause}"), None),
            };
            let backoff = (FIRST_WAIT * (1 << tries)).mul_f64(1.0 - fastrand::f64() / 4.0);
            let wait = backoff.max(asked.unwrap_or_default());
            tries += 1;
            if tries == MAX_TRIES || wait >= time_left() {
                cause.extend(asked.map(|it| format!(", and asks to wait {} s", it.as_secs())));
                return Err(Failure::Undelivered(cause));
            }
            std::thread::sleep(wait);
        }
    }

    fn conclude(&self, response: &Response) -> Result<Reply, Failure> {
        let failed = |words: &str, mend: &str| format!("{words} ({}){mend}", self.status(response));
        Err(match response.status {
            200..300 if protocol::is_page(&response.body) => {
                Failure::Undelivered("answers with a web page, so it is no collector".into())
            }
            200..300 => {
                let Reply { rejected, message } = protocol::reply(&response.body);
                let message = self.quote(message);
                return Ok(Reply { rejected, message });
            }
            300..400 => Failure::Undelivered(failed("redirects", "; give the final address")),
            400 | 422 => Failure::Refused(failed("refused the events", "")),
            413 => Failure::Refused(failed(
                "refused the events",
                "; OTEL_BLRP_MAX_EXPORT_BATCH_SIZE sets how many go together",
            )),
            401 | 403 => Failure::Undelivered(failed(
                "denied access",
                "; its key goes in OTEL_EXPORTER_OTLP_HEADERS",
            )),
            404 | 405 => Failure::Undelivered(failed("takes no logs", "")),
            415 => Failure::Undelivered(failed(
                "does not take this encoding",
                "; OTEL_EXPORTER_OTLP_PROTOCOL chooses http/json or http/protobuf",
            )),
            _ => Failure::Undelivered(failed("failed", "")),
        })
    }

    fn status(&self, response: &Response) -> String {
        match self.quote(protocol::complaint(&response.body)) {
            words if words.is_empty() => format!("HTTP {}", response.status),
            words => format!("HTTP {}: {words}", response.status),
        }
    }

    /// Servers repeat a key that they refuse.
    fn quote(&self, words: String) -> String {
        let values = self.settings.headers.1.iter().map(|(_, value)| value);
        let keys = values.flat_map(|value| value.split_whitespace());
        let keys = keys.filter(|key| key.len() >= SHORTEST_KEY);
        quoted(&keys.fold(words, |words, key| words.replace(key, "[key]")))
    }
}
