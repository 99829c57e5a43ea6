//! The embedder's functions. Each runs on the thread that called the engine, and only during that call.

use std::cell::Cell;

use abide::{Answer, Approver, Question, async_trait};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json;

/// Takes JSON, and gives JSON or the cause of its failure.
pub type Callback = Box<dyn Fn(&str) -> Result<String, String> + Send + Sync>;

#[derive(Default)]
pub struct Callbacks {
    pub judge: Option<Callback>,
    pub approver: Option<Callback>,
    pub event_sink: Option<Callback>,
}

pub fn call<T: DeserializeOwned>(
    callback: &Callback,
    request: &impl Serialize,
) -> Result<T, String> {
    let reply = callback(&serde_json::to_string(request).map_err(|error| error.to_string())?)?;
    json::read(&reply).map_err(|cause| format!("its reply cannot be read: {cause}"))
}

thread_local! {
    /// An approver can only answer or not, so the cause of its failure reaches the decision this way.
    pub static APPROVER_FAILURE: Cell<Option<String>> = const { Cell::new(None) };
}

pub struct ForeignApprover(pub Callback);

#[async_trait]
impl Approver for ForeignApprover {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        call(&self.0, question).unwrap_or_else(|cause| {
            APPROVER_FAILURE.set(Some(format!("the approver failed: {cause}")));
            None
        })
    }
}
