//! Checks that did not run, counted by their reason.

use abide::Unchecked;
use serde::Serialize;

/// Reasons can hold a request's id, so there may be no end of them.
const MAX_REASONS: usize = 50;

/// All the misses that have one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Miss {
    /// Why.
    pub reason: String,
    /// The code of the failure; absent for a check that was only skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// How often.
    pub count: usize,
}

/// Failures are counted by their code, under the first one's words.
pub(crate) fn count(misses: &mut Vec<Miss>, reason: &str, code: Option<&str>, count: usize) {
    let find = |misses: &[Miss], reason: &str| {
        misses
            .iter()
            .position(|it| it.code.as_deref() == code && (code.is_some() || it.reason == reason))
    };
    let reason = if misses.len() >= MAX_REASONS && find(misses, reason).is_none() {
        "other reasons"
    } else {
        reason
    };
    match find(misses, reason) {
        Some(at) => misses[at].count += count,
        None => misses.push(Miss {
            reason: reason.to_owned(),
            code: code.map(String::from),
            count,
        }),
    }
}

pub(crate) fn count_all<'a>(
    misses: &mut Vec<Miss>,
    unchecked: impl IntoIterator<Item = &'a Unchecked>,
) {
    unchecked
        .into_iter()
        .for_each(|it| count(misses, &it.reason, it.code.as_deref(), 1));
}
