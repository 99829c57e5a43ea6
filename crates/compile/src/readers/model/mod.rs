//! The model as a reader: what it is asked, and what is made of its answer. Nothing here calls one.

mod again;
mod answer;
mod facts;
mod place;
mod reference;
mod request;
mod rule;

use std::collections::HashSet;

use abide_core::{ProofStep, Rubric};
pub use answer::{Answer, Proposal};
pub use request::{count_requests, requests};
use serde::{Deserialize, Serialize};

use crate::passages::Outline;

/// A reading that failed its proof, and goes back to the reader once. It may quote source lines, so it is no part of
/// the rubric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    /// The rule that stands for it meanwhile.
    pub(crate) id: String,
    pub(crate) path: String,
    pub(crate) passages: Vec<String>,
    /// As the reader wrote it.
    pub(crate) written: String,
    pub(crate) evidence: Vec<String>,
    /// The steps on which the reader may say that its check is right.
    pub(crate) disputed: Vec<ProofStep>,
    /// It passed its proof, but the user has called one of its alarms wrong.
    #[serde(default)]
    pub(crate) is_asked_for: bool,
}

impl Repair {
    /// Whether its rule still stands as it was left.
    pub fn is_due(&self, rubric: &Rubric) -> bool {
        rubric.rules.iter().any(|rule| {
            (&rule.id, &rule.source.path, &rule.source.passages)
                == (&self.id, &self.path, &self.passages)
                && rule.is_untouched()
                && rule
                    .failure()
                    .map_or(self.is_asked_for, |(step, _)| step != ProofStep::Passage)
        })
    }

    /// Whether its passages are unchanged. If not, they are read anew.
    pub fn stands_in(&self, outlines: &[Outline]) -> bool {
        let outline = outlines.iter().find(|outline| outline.path() == self.path);
        outline.is_some_and(|outline| {
            self.passages
                .iter()
                .all(|digest| outline.find(digest).is_some())
        })
    }
}

/// For each document, whether each passage waits for a model. One that an earlier file has too is read there.
pub(crate) fn waiting(outlines: &[Outline], rubric: &Rubric) -> Vec<Vec<bool>> {
    let mut earlier = HashSet::new();
    let of_document = |outline: &'_ Outline| {
        let source = rubric
            .sources
            .iter()
            .find(|source| source.path == outline.path());
        let read: HashSet<&String> = source
            .iter()
            .flat_map(|source| &source.read_by_model)
            .collect();
        let waits = |digest: &String| {
            earlier.insert((digest.clone(), outline.document.scope.clone()))
                && !read.contains(digest)
                && !rubric.manual
        };
        outline
            .passages
            .iter()
            .map(|passage| &passage.digest)
            .map(waits)
            .collect()
    };
    outlines.iter().map(of_document).collect()
}

/// The files with passages that wait for a model, each with their number.
pub fn unread(outlines: &[Outline], rubric: &Rubric) -> Vec<(String, usize)> {
    let counts = waiting(outlines, rubric)
        .into_iter()
        .map(|waits| waits.into_iter().filter(|it| *it).count());
    outlines
        .iter()
        .zip(counts)
        .filter(|(_, count)| *count > 0)
        .map(|(it, count)| (it.path().into(), count))
        .collect()
}
