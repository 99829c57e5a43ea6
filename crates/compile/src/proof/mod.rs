//! The steps of the proof that need only text: a check's form, the tree, and the instructions themselves.
//! The engine runs the other two, the examples and the history.

mod instructions;
mod overreach;
mod tree;

use abide_core::{Access, Check, Example, Examples, HistoryRate, ProofStep, Rule};
pub use instructions::{HeldUp, ordered_spans};
pub use overreach::overreaches;
pub use tree::{against_tree, idle_globs};

/// Why a check may not block.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The step that found it.
    pub step: ProofStep,
    /// For the user and the rubric. It quotes no source code.
    pub cause: String,
    /// What the reader is shown besides.
    pub evidence: Vec<String>,
    /// It rests on a guess at what the words mean, so the reader may answer that the check is right.
    pub may_stand: bool,
    /// For the history, how often it is broken.
    pub history: Option<HistoryRate>,
}

impl Fault {
    /// A fault that no reader can argue with.
    pub fn new(step: ProofStep, cause: impl Into<String>) -> Self {
        Self {
            step,
            cause: cause.into(),
            evidence: Vec::new(),
            may_stand: false,
            history: None,
        }
    }

    pub(crate) fn for_reader(&self) -> String {
        let offer = if self.may_stand {
            " (`stands` is offered)"
        } else {
            ""
        };
        let cause = format!("{}{offer}", abide_core::text::one_line(&self.cause, 600));
        self.evidence
            .iter()
            .fold(cause, |text, line| format!("{text}\n{line}"))
    }
}

/// Why the rule's check cannot be run at all.
pub fn against_form(rule: &Rule) -> Option<Fault> {
    let mut bare = rule.clone();
    bare.examples = Examples::default();
    abide_judge::validate(&bare)
        .into_iter()
        .next()
        .map(|cause| Fault::new(ProofStep::Form, cause))
}

/// A model's check that is to interrupt must show that it can fire, and that it can pass.
pub fn lacks_examples(rule: &Rule) -> Option<Fault> {
    let needs_none = match &rule.check {
        Check::Size(_) | Check::Remind(_) | Check::Confidence(_) | Check::Evidence(_) => true,
        check => !check.is_exact(),
    };
    // A ban on deleting may hold for every path, and still lets all other work pass.
    let spares_edits = matches!(&rule.check, Check::Path(it) if it.forbid == [Access::Delete] && it.name.is_none());
    let is_blank = |it: &Example| {
        it.before.is_none() && it.after.as_ref().is_some_and(|text| text.trim().is_empty())
    };
    let lacks =
        rule.examples.fire.is_empty() || (rule.examples.pass.iter().all(is_blank) && !spares_edits);
    (lacks && !needs_none && rule.enforce.interrupts()).then(|| {
        Fault::new(
            ProofStep::Examples,
            "it needs an example that breaks it (`bad`) and one that does not (`ok`)",
        )
    })
}
