//! The embedder's functions. Each is started on the thread that called the engine, and only during that call.

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::task::Poll;
use std::time::{Duration, Instant};

use abide::{Answer, Approver, Question, async_trait};
use abide_schema::embed;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json;

/// Takes JSON and starts the work. C does all of it here; Python goes on in a thread.
pub type Callback = Box<dyn Fn(&str) -> Pending + Send + Sync>;

/// Waits for the reply, or the cause of the failure.
pub type Pending = Box<dyn FnOnce() -> Result<String, String> + Send>;

#[derive(Default)]
pub struct Callbacks {
    pub judge: Option<Callback>,
    pub approver: Option<Callback>,
    pub event_sink: Option<Callback>,
    pub model: Option<Callback>,
    pub reword: Option<Callback>,
}

pub async fn call<T: DeserializeOwned>(
    callback: &Callback,
    request: &impl Serialize,
) -> Result<T, String> {
    let reply = call_for_text(callback, request).await?;
    json::read(&reply).map_err(|cause| format!("its reply cannot be read: {cause}"))
}

/// Yields once before it waits, so that the engine's other requests and its linters get under way.
pub async fn call_for_text(
    callback: &Callback,
    request: &impl Serialize,
) -> Result<String, String> {
    let (wait, mut has_yielded) = (start(callback, request)?, false);
    poll_fn(|context| {
        if std::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
    wait()
}

pub fn call_now(callback: &Callback, request: &impl Serialize) -> Result<String, String> {
    start(callback, request)?()
}

fn start(callback: &Callback, request: &impl Serialize) -> Result<Pending, String> {
    let request = serde_json::to_string(request).map_err(|error| error.to_string())?;
    Ok(callback(&request))
}

/// In milliseconds. With none left it never ends, so nothing is started, and the engine reports the missed deadline.
pub async fn time_left(deadline: Instant) -> u64 {
    match deadline.checked_duration_since(Instant::now()) {
        Some(left) => left.as_micros().div_ceil(1000) as u64,
        None => pending().await,
    }
}

thread_local! {
    /// An approver can only answer or not, so the cause of its failure reaches the decision this way.
    pub static APPROVER_FAILURE: Cell<Option<String>> = const { Cell::new(None) };
}

pub struct ForeignApprover {
    pub callback: Callback,
    pub timeout: Duration,
}

#[async_trait]
impl Approver for ForeignApprover {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        let request = embed::Question {
            question,
            timeout_ms: self.timeout.as_millis() as u64,
        };
        call(&self.callback, &request)
            .await
            .unwrap_or_else(|cause| {
                APPROVER_FAILURE.set(Some(format!("the approver failed: {cause}")));
                None
            })
    }
}
