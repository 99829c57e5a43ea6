//! Abide's data types and the pure logic on them. Nothing here does I/O or reads a clock.
//!
//! A [`Rubric`] holds [`Rule`]s, each with a [`Check`]. A host's hook becomes an [`Action`], of which the engine
//! makes a [`Subject`] for the judges. They answer with [`Verdict`]s, which become a [`Decision`] and an [`Event`].
//!
//! ```
//! use abide_core::Change;
//!
//! let change = Change::modified("a.py", "x = 1\n", "x = 1\ny = 2\n");
//! assert_eq!(change.added_lines().collect::<Vec<_>>(), [(2, "y = 2")]);
//! ```

mod action;
mod change;
pub mod check;
mod decision;
mod enforcement;
pub mod english;
mod event;
mod example;
pub mod gate;
#[doc(hidden)]
pub mod generated;
mod globs;
pub mod headless;
pub mod journal;
pub mod language;
mod overrides;
pub mod permissions;
mod proof;
mod reading;
mod report;
mod rubric;
mod rule;
mod shared;
pub mod shell;
mod stored;
mod subject;
pub mod text;
mod usage;
mod verdict;
#[doc(hidden)]
pub mod windows;
pub mod wording;
pub mod words;

pub use action::{Action, Agent, Attendance, FileEdit, Operation, Outcome, Step, ToolCall};
pub use change::{Change, Hunk};
pub use check::Check;
pub use decision::{Decision, Effect};
pub use enforcement::{Enforcement, Status};
pub use event::{Event, EventKind, Softened};
pub use example::{Example, Examples};
pub use gate::Failure;
pub use globs::{Globs, is_test_path};
pub use language::Language;
pub use overrides::{Likeness, Override, Overrides};
pub use proof::{HistoryRate, Proof, ProofStep};
pub use reading::{
    AnswerEntry, Force, LinesRead, Lints, OneOrMany, Reading, ReadingRequest, Revision,
};
pub use report::{Report, Section};
pub use rubric::{Problem, Rubric, RubricError, Source, Thresholds};
pub use rule::{Calibration, Moment, Origin, ReadBy, Rule, Severity, TestCode};
pub use shared::SharedRubric;
pub(crate) use stored::is_default;
#[doc(hidden)]
pub use subject::Alias;
pub use subject::{Access, Subject, Touch};
pub use usage::Usage;
pub use verdict::{Band, Judgment, Unchecked, Verdict};

/// Builds a `#[non_exhaustive]` struct from another crate: the named fields over the type's default.
///
/// ```
/// let source = abide_core::build!(abide_core::Source { path: "AGENTS.md".into() });
/// assert_eq!(source.sha, None);
/// ```
#[macro_export]
macro_rules! build {
    ($type:path { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut built = <$type>::default();
        $(built.$field = $crate::build!(@value $field $($value)?);)*
        built
    }};
    (@value $field:ident $value:expr) => { $value };
    (@value $field:ident) => { $field };
}
