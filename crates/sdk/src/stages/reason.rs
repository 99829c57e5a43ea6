//! What a stage answers.

use abide_core::Verdict;

/// One answer for each verdict that the stage was shown, in their order. `None`, or no answer, leaves it standing.
pub(super) type Reasons = Vec<Option<Reason>>;

/// Why a verdict is dropped or softened.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    /// It goes into the event log, so it is fixed text and quotes nothing.
    pub text: &'static str,
    pub becomes: Becomes,
    /// Somebody's word overrules the rule. `abide report` counts these.
    pub is_override: bool,
}

/// What is left of the verdict.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Becomes {
    Nothing,
    /// The user is told that the agent objects, in these words.
    Objection(String),
    /// The user is told that the work is unverified.
    Unverified,
    /// A clear verdict with this detail.
    Clear(String),
    /// A note for the user, with this detail in place of its own.
    Note(Option<String>),
    /// The same verdict, for the log and the user. It holds nobody up.
    Observed,
}

impl Reason {
    pub fn new(text: &'static str, becomes: Becomes) -> Self {
        Self {
            text,
            becomes,
            is_override: false,
        }
    }

    pub fn dropped(text: &'static str) -> Self {
        Self::new(text, Becomes::Nothing)
    }

    /// A note that gives the reason as its detail.
    pub fn noted(text: &'static str) -> Self {
        Self::new(text, Becomes::Note(Some(text.into())))
    }

    pub fn overridden(text: &'static str, becomes: Becomes) -> Self {
        Self {
            text,
            becomes,
            is_override: true,
        }
    }

    /// This reason for each of `verdicts` to which it `applies`.
    pub(super) fn for_each(
        self,
        verdicts: &[&Verdict],
        mut applies: impl FnMut(&Verdict) -> bool,
    ) -> Reasons {
        verdicts
            .iter()
            .map(|verdict| applies(verdict).then(|| self.clone()))
            .collect()
    }
}
