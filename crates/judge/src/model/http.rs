//! Posts JSON, with retries inside a deadline. Requests run on a thread of their own, so any executor can await them.

use std::error::Error;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use futures_channel::oneshot;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap};
use reqwest::{Client, Proxy, Url, redirect};
use rustls_platform_verifier::BuilderVerifierExt;
use serde_json::Value;
use tokio::runtime::{Builder, Handle};
use tokio::sync::Semaphore;
use tokio::time::{sleep_until, timeout_at};

use super::fault::{Fault, Kind};
use crate::secrets::quoted;

const RETRY_WAITS: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1000)];

/// A server that asks for a longer wait gets the usual one, as from its own client.
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(60);

/// Limit (judges): A model's reply.
const MAX_REPLY_BYTES: usize = 4 << 20;

/// So many requests may start before the pace applies.
const BURST: u32 = 150;

/// Where to post, and as whom.
#[derive(Clone, PartialEq)]
pub(super) struct Endpoint {
    pub url: Url,
    pub key: Option<String>,
    pub proxy: Option<String>,
}

/// How much a server can take.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub at_once: usize,
    /// The time between two requests, in the long run.
    pub pace: Duration,
    /// One request is given no longer, however far off the deadline is.
    pub patience: Duration,
}

pub(super) struct Http {
    endpoint: Endpoint,
    load: Load,
    started: OnceLock<Result<Running, Fault>>,
}

struct Running {
    runtime: Handle,
    line: Arc<Line>,
    /// Dropping it ends the thread.
    _stop: oneshot::Sender<()>,
}

struct Line {
    client: Client,
    endpoint: Endpoint,
    load: Load,
    seats: Semaphore,
    next_start: Mutex<Instant>,
}

impl Http {
    pub fn new(endpoint: Endpoint, load: Load) -> Self {
        Self {
            endpoint,
            load,
            started: OnceLock::new(),
        }
    }

    pub async fn post(&self, body: &Value, deadline: Instant) -> Result<Value, Fault> {
        let start = || {
            self.start()
                .map_err(|error| Fault::new(Kind::Setup("client"), cannot_connect(&*error)))
        };
        let running = self
            .started
            .get_or_init(start)
            .as_ref()
            .map_err(Fault::clone)?;
        let (line, body) = (running.line.clone(), body.to_string());
        running
            .runtime
            .spawn(async move { line.post(body, deadline).await })
            .await
            .map_err(Fault::reply)?
    }

    fn start(&self) -> Result<Running, Box<dyn Error>> {
        let (endpoint, load) = (self.endpoint.clone(), self.load);
        let (seats, next_start) = (Semaphore::new(load.at_once), Mutex::new(Instant::now()));
        let line = Arc::new(Line {
            client: client(&endpoint)?,
            endpoint,
            load,
            seats,
            next_start,
        });
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (handle, (stop, stopped)) = (runtime.handle().clone(), oneshot::channel());
        std::thread::Builder::new()
            .name("abide-model".into())
            .spawn(move || runtime.block_on(stopped))?;
        Ok(Running {
            runtime: handle,
            line,
            _stop: stop,
        })
    }
}

pub(super) fn client(endpoint: &Endpoint) -> Result<Client, Box<dyn Error>> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but is far smaller to build than aws-lc"
    )]
    let algorithms = Arc::new(rustls::crypto::ring::default_provider());
    let tls = rustls::ClientConfig::builder_with_provider(algorithms)
        .with_safe_default_protocol_versions()?;
    // Loading the system's roots takes longer than the rest of a hook.
    let tls = match endpoint.url.scheme() {
        "https" => tls.with_platform_verifier()?,
        _ => tls.with_root_certificates(rustls::RootCertStore::empty()),
    };
    let mut builder = Client::builder()
        .tls_backend_preconfigured(tls.with_no_client_auth())
        .user_agent(concat!("abide/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .no_proxy();
    if let Some(proxy) = &endpoint.proxy {
        builder = builder.proxy(Proxy::https(proxy)?);
    }
    Ok(builder.build()?)
}

impl Line {
    async fn post(&self, body: String, deadline: Instant) -> Result<Value, Fault> {
        let late = |_| Fault::new(Kind::Timeout, "the model did not answer in time");
        let _seat = timeout_at(deadline.into(), self.take_seat())
            .await
            .map_err(late)?;
        let mut waits = RETRY_WAITS.iter();
        loop {
            let limit = deadline.min(Instant::now() + self.load.patience);
            let fault = match timeout_at(limit.into(), self.send(body.clone()))
                .await
                .map_err(late)
                .flatten()
            {
                Err(fault) if matches!(fault.kind, Kind::Unavailable(_) | Kind::Timeout) => fault,
                outcome => return outcome,
            };
            let wait = waits.next().map(|usual| {
                fault
                    .wait
                    .unwrap_or(usual.mul_f64(1.0 - fastrand::f64() / 4.0))
            });
            match wait
                .map(|wait| Instant::now() + wait)
                .filter(|again| *again < deadline)
            {
                Some(again) => sleep_until(again.into()).await,
                None => return Err(fault),
            }
        }
    }

    async fn take_seat(&self) -> impl Sized + Send + '_ {
        let seat = self.seats.acquire().await;
        let due = {
            let mut next = self
                .next_start
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            *next = Instant::now().max(*next) + self.load.pace;
            next.checked_sub(self.load.pace * BURST)
        };
        if let Some(due) = due.filter(|due| *due > Instant::now()) {
            sleep_until(due.into()).await;
        }
        seat
    }

    async fn send(&self, body: String) -> Result<Value, Fault> {
        let unreachable = |error: reqwest::Error| {
            Fault::new(
                Kind::Unavailable("network"),
                cannot_connect(&error.without_url()),
            )
        };
        let mut request = self.client.post(self.endpoint.url.clone()).body(body);
        request = request
            .header(CONTENT_TYPE, "application/json")
            .header(ACCEPT, "application/json");
        if let Some(key) = &self.endpoint.key {
            request = request.bearer_auth(key);
        }
        let mut response = request.send().await.map_err(unreachable)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
            bytes.extend(chunk);
            if bytes.len() > MAX_REPLY_BYTES {
                return Err(Fault::reply("it is larger than 4 MiB"));
            }
        }
        if response.status().is_success() {
            return serde_json::from_slice(&bytes)
                .map_err(|error| Fault::reply(format!("it is not JSON: {error}")));
        }
        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        // Servers repeat a key that they refuse.
        if let Some(key) = &self.endpoint.key {
            text = text.replace(key, "[key]");
        }
        let mut fault = Fault::status(response.status().as_u16(), &text);
        if let Some(id) = header(response.headers(), "x-typesafe-request-id") {
            fault.message += &format!(" [request {}]", abide_core::text::shorten(id, 80));
        }
        fault.wait = asked_wait(response.headers()).filter(|wait| *wait <= LONGEST_ASKED_WAIT);
        Err(fault)
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

pub(super) fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let number = |name, unit: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? * unit).ok()
    };
    let date = || httpdate::parse_http_date(header(headers, "retry-after")?).ok();
    (number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0))).or_else(|| {
        Some(
            date()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    })
}

fn cannot_connect(error: &(dyn Error + 'static)) -> String {
    format!("the model cannot be reached: {}", innermost(error))
}

/// The innermost cause is the one that says "connection refused".
pub(super) fn innermost(error: &(dyn Error + 'static)) -> String {
    let cause = std::iter::successors(Some(error), |error| (*error).source())
        .last()
        .unwrap_or(error);
    quoted(&cause.to_string())
}
