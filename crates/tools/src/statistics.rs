//! Times and prices.

use serde::Serialize;

/// The least value that `share` of `values` do not exceed; 0 if there are none.
pub(crate) fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
        .get(((sorted.len() as f64 * share).ceil() as usize).saturating_sub(1))
        .copied()
        .unwrap_or(0.0)
}

/// How long something takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Latency {
    /// How often it was timed.
    pub runs: usize,
    /// The median.
    pub median_ms: f64,
    /// Nineteen runs in twenty took no longer.
    pub p95_ms: f64,
}

impl Latency {
    pub(crate) fn of(milliseconds: &[f64]) -> Self {
        Self {
            runs: milliseconds.len(),
            median_ms: quantile(milliseconds, 0.5),
            p95_ms: quantile(milliseconds, 0.95),
        }
    }
}

/// A price, with enough digits to show what one request costs.
pub fn dollars(amount: f64) -> String {
    match amount {
        0.0 => "$0".into(),
        ..0.01 => format!("${amount:.6}"),
        _ => format!("${amount:.2}"),
    }
}
