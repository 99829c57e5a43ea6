//! The checks that did not run.

use std::collections::{BTreeMap, BTreeSet};

use abide_core::{Event, EventKind, Moment, Subject, Unchecked, build};

use crate::Engine;
use crate::engine::reworded;

pub(crate) const NO_MODEL: &str = "it needs a model, and none is set up";
pub(crate) const UNTRUSTED: &str =
    "the repository's linters do not run until they are trusted; type `abide trust` in a terminal";

impl Engine {
    /// Puts the hints in each reason into the embedder's words. A reason that is all hint cannot be left out.
    pub(crate) fn reword_reasons(&self, unchecked: &mut [Unchecked]) {
        let Some(wording) = &self.config.wording else {
            return;
        };
        for miss in unchecked {
            miss.reason = Some(reworded(&miss.reason, &**wording))
                .filter(|reason| !reason.is_empty())
                .unwrap_or_else(|| "it is not set up".into());
        }
    }
}

/// The part of a shell line that could not be read is a check that did not run.
pub(crate) fn unread(subject: &Subject) -> Option<Unchecked> {
    let cause = subject.shell.as_ref()?.unread.as_ref()?;
    Some(build!(Unchecked {
        reason: format!("part of a shell line was not checked: {cause}")
    }))
}

/// One event for each reason: an `error` if something failed, else a `skip`.
pub(crate) fn skips(unchecked: &[Unchecked], moment: Moment) -> impl Iterator<Item = Event> {
    let mut by_reason: BTreeMap<&str, Vec<&Unchecked>> = BTreeMap::new();
    unchecked
        .iter()
        .for_each(|miss| by_reason.entry(&miss.reason).or_default().push(miss));
    by_reason.into_iter().map(move |(reason, misses)| {
        let distinct = |field: fn(&Unchecked) -> Option<String>| -> Vec<String> {
            misses
                .iter()
                .copied()
                .filter_map(field)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect()
        };
        let files = Some(distinct(|miss| miss.file.clone())).filter(|files| !files.is_empty());
        let mut event = build!(Event {
            rule_ids: distinct(|miss| miss.rule_id.clone()),
            files
        });
        match misses[0].code.clone() {
            None => (event.kind, event.reason) = (EventKind::Skip, Some(reason.to_owned())),
            code => {
                (event.kind, event.code, event.message) =
                    (EventKind::Error, code, Some(reason.to_owned()))
            }
        }
        // Without a key every edit misses the same rules. The end of the turn names them.
        if (reason == NO_MODEL && moment == Moment::Edit) || reason == Unchecked::PUT_OFF {
            event.rules = Some(std::mem::take(&mut event.rule_ids).len());
        }
        event
    })
}
