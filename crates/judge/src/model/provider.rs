//! What every way of reaching a model has in common.

use std::time::Instant;

use async_trait::async_trait;

use super::fault::Fault;
use super::request::{Manner, Reply, Request};

/// One way of reaching a model.
#[async_trait]
pub(super) trait Provider: Send + Sync {
    fn manner(&self) -> Manner;

    /// One answer for each of the request's questions, in their order.
    async fn ask(&self, request: &Request<'_>, deadline: Instant) -> Result<Reply, Fault>;
}
