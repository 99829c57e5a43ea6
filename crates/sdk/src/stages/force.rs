//! A violation that stands, but for which only the user is told.

use abide_core::{Band, Enforcement, Verdict};

use super::reason::{Reason, Reasons};
use super::{Becomes, Case, Occasion};

/// Once the change is made, only the user knows whether they have agreed.
pub(super) fn ask_first(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    const TEXT: &str = "fine if the user agreed";
    let asks = |verdict: &Verdict| {
        case.rule(verdict)
            .is_some_and(|rule| rule.enforce == Enforcement::Ask)
    };
    match case.occasion {
        Occasion::Review => Reason::noted(TEXT).for_each(verdicts, asks),
        _ => Reason::new(TEXT, Becomes::Note(None))
            .for_each(verdicts, |it| it.band == Band::Act && asks(it)),
    }
}

/// Observe mode judges and logs, but never blocks.
pub(super) fn observed(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let is_observed = case.session.is_some_and(|session| session.is_observed());
    Reason::new("rules are only observed", Becomes::Observed)
        .for_each(verdicts, |verdict| is_observed && verdict.band == Band::Act)
}
