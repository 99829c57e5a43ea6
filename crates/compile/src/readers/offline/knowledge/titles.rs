//! The words of headings and lead-ins that tell whether the rules below them hold everywhere.

use super::Names;

/// A title with one of these stands over the steps of one job, or over samples.
pub(crate) static OCCASIONS: Names = Names::new(
    "step phase procedure recipe recipes walkthrough tutorial playbook runbook troubleshooting debugging example \
     examples sample samples",
);

/// A title with one of these is about a part of the system, whose folder it does not give.
pub(crate) const PARTS: &str = "backend frontend server client mobile android ios desktop browser worker plugin kernel \
    embedded legacy hot handler controller";

/// These narrow nothing: "When in doubt", "Rules for good code", "Before you finish a task".
pub(crate) const PLAIN: &str = "general common core key basic main important essential additional other good clean best \
    quality practice principle guideline guide guidance standard requirement note tip coding development developing \
    contributing contribute contribution working effectively doubt finish finishing done complete completion completing \
    ready submit submitting marking considering declaring ending handing back turn session changes git github ai llm \
    consistency safety security readability clarity particular short summary addition order case reason now time \
    doing do anything everything whole entire first last final third party external dead unused proceeding locally mind";

/// A label with one of these offers what to do, even in a section of bans.
pub(crate) const OFFERS: &str =
    "instead replacement alternative use good do write prefer preferred correct right fix solution";
