//! A judgment after the stages.

use abide_core::{Band, Judgment, Softened, Verdict, build};

use super::reason::{Becomes, Reason};

/// The verdicts that are left, and what became of the others.
#[derive(Default)]
pub(crate) struct Settled {
    pub judgment: Judgment,
    pub softenings: Vec<Softening>,
}

/// What one stage did to one verdict.
pub(crate) struct Softening {
    pub stage: &'static str,
    pub reason: Reason,
    /// As the judge gave it.
    pub verdict: Verdict,
}

impl Settled {
    /// `found` has the stage and the reason for each verdict that one was found for.
    pub(super) fn new(mut judgment: Judgment, found: Vec<Option<(&'static str, Reason)>>) -> Self {
        let mut softenings = Vec::new();
        for (verdict, found) in std::mem::take(&mut judgment.verdicts)
            .into_iter()
            .zip(found)
        {
            let Some((stage, reason)) = found else {
                judgment.verdicts.push(verdict);
                continue;
            };
            let softening = Softening {
                stage,
                reason,
                verdict,
            };
            judgment.verdicts.extend(softening.remainder());
            softenings.push(softening);
        }
        Self {
            judgment,
            softenings,
        }
    }

    /// The verdicts for which the agent is refused, asked about or sent back.
    pub fn acts(&self) -> Vec<&Verdict> {
        let holds_up = !self.is_observed();
        self.judgment
            .verdicts
            .iter()
            .filter(|verdict| holds_up && verdict.band == Band::Act)
            .collect()
    }

    pub fn is_observed(&self) -> bool {
        self.softenings
            .iter()
            .any(|it| it.reason.becomes == Becomes::Observed)
    }

    pub fn merge(&mut self, other: Self) {
        self.judgment.merge(other.judgment);
        self.softenings.extend(other.softenings);
    }
}

impl Softening {
    fn remainder(&self) -> Option<Verdict> {
        let (band, detail) = match &self.reason.becomes {
            Becomes::Nothing | Becomes::Objection(_) | Becomes::Unverified => return None,
            Becomes::Clear(detail) => (Band::Clear, Some(detail)),
            Becomes::Note(detail) => (Band::Flag, detail.as_ref()),
            Becomes::Observed => (self.verdict.band, None),
        };
        let mut verdict = self.verdict.clone();
        (verdict.band, verdict.detail) = (band, detail.cloned().or(verdict.detail));
        Some(verdict)
    }

    pub fn for_log(&self) -> Softened {
        let is_cleared = matches!(self.reason.becomes, Becomes::Nothing | Becomes::Clear(_));
        build!(Softened {
            rule_id: self.verdict.rule_id.clone(),
            file: self.verdict.file.clone(),
            line: self.verdict.line,
            stage: self.stage.into(),
            reason: self.reason.text.into(),
            band: if is_cleared { Band::Clear } else { Band::Flag },
        })
    }
}
