//! Makes a coding agent keep the rules in its instruction files.
//!
//! An [`Engine`] holds the whole pipeline. [`Engine::check`] judges a [`Change`] and gives a [`Report`].
//! [`Engine::handle`] follows an agent's session: each [`Action`] comes back as a [`Decision`] that says whether
//! to go on, refuse or repair, and what to tell the agent and the person.
//! [`Engine::handle_hook`] does that for a host's own payload, and a [`Hook`] is all of `abide hook`.
//!
//! [`Engine::read`] has a model read the instruction files once, and proves each check that it writes. Until then the
//! offline patterns cover plain English sentences.
//!
//! Built from a directory, the engine finds the instruction files and uses git to tell the agent's work from
//! everyone else's. Built from text, it needs no disk, git or key:
//!
//! ```
//! use abide::{Change, Engine};
//!
//! # tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
//! let engine = Engine::builder().instructions("AGENTS.md", "- Never use `console.log`.").build()?;
//!
//! let report = engine.check(&Change::created("src/pay.ts", "console.log(card);\n")).await;
//!
//! assert_eq!(report.broken().count(), 1);
//! assert!(report.unchecked().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! # })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each folder imports only from those before it: store, workspace, policy, engine, approvals, rules, records, judging,
// stages, review, mend, session, reading, sharing, hook. One call runs the other way: `rules` has `reading` prove the rules that it
// loads, on a second engine in memory, and asks `judging` whether there is a judge.

#[doc(hidden)]
pub mod approvals;
mod blocking;
mod engine;
mod error;
mod hook;
mod judging;
mod mend;
#[doc(hidden)]
pub mod parallel;
mod policy;
mod reading;
mod records;
mod review;
mod rules;
mod session;
mod sharing;
mod stages;
mod store;
mod workspace;

pub use abide_compile::plain_words;
pub use abide_core::permissions::{Answer, Contract, Mode as ApprovalMode, Permissions, Question};
pub use abide_core::shell::Dialect;
pub use abide_core::{
    Access, Action, Agent, Attendance, Band, Calibration, Change, Check, Decision, Effect,
    Enforcement, Event, EventKind, Example, Examples, Failure, FileEdit, Globs, HistoryRate, Hunk,
    Judgment, Language, Likeness, Moment, Operation, Origin, Outcome, Override, Problem, Proof,
    ProofStep, ReadBy, ReadingRequest, Report, Revision, Rubric, RubricError, Rule, Section,
    Severity, SharedRubric, Softened, Source, Status, Step, Subject, TestCode, Thresholds,
    ToolCall, Touch, Unchecked, Usage, Verdict, check as checks,
};
pub use abide_judge::Judge;
pub use abide_judge::model::{ModelBackend, ModelError, ModelQuestion, ModelRequest};
pub use approvals::trust::Grant;
/// The attribute that an `impl` of [`Judge`], [`ModelBackend`], [`Reader`] or [`Approver`] needs.
#[doc(no_inline)]
pub use async_trait::async_trait;
pub use blocking::Blocking;
pub use engine::{Approver, Engine, EngineBuilder, Environment, Hint};
pub use error::Error;
#[doc(hidden)]
pub use hook::Calls;
pub use hook::{Hook, HookWatch};
#[doc(hidden)]
pub use judging::standing::Standing;
#[doc(hidden)]
pub use mend::{Inventory, Mend, MendOrder, override_words};
#[cfg(feature = "model")]
pub use reading::ModelReader;
pub use reading::{Offline, Reader};
pub use records::lifts::Lift;
pub use review::check::Review;
pub use rules::rubrics::{Compiled, Layer};
#[doc(hidden)]
pub use rules::shared::{Inheritance, Inherited};
#[doc(hidden)]
pub use store::write_atomically;
#[doc(hidden)]
pub use workspace::{history, real_path};

/// A shell line as a [`Judge`] finds it in [`Subject::shell`].
pub mod shell {
    pub use abide_core::shell::{Activity, Effects, FileUse, Invocation, ShellLine, UseKind, Word};
}
