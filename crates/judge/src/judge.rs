//! What every judge is.

use std::time::Instant;

use abide_core::{Check, Judgment, Rule, Subject};
use async_trait::async_trait;

/// Decides whether a subject breaks rules. Knows no host and no session.
#[async_trait]
pub trait Judge: Send + Sync {
    /// Whether this judge can decide `check`. Does no I/O.
    fn accepts(&self, check: &Check) -> bool;

    /// Judges all `rules` together, so that one parse or request serves them.
    async fn judge(&self, subject: &Subject, rules: &[&Rule], deadline: Instant) -> Judgment;
}
