//! Turns the prose of instruction files into Abide rules.
//!
//! There are two readers. The offline patterns run in [`compile`], which gives each normative English sentence of some
//! [`Document`]s a check, and keeps what an earlier rubric made of the rest. A model is sent [`requests`]; its
//! [`Answer`] is proved, and [`settle`] puts it into the rubric.
//!
//! ```
//! use abide_compile::{Document, compile};
//!
//! let text = "- Never use `console.log`.\n- Keep functions focused.\n".into();
//! let rubric = compile(&[Document { path: "AGENTS.md".into(), text, ..Document::default() }], None);
//!
//! let rules: Vec<_> = rubric.rules.iter().map(|rule| (rule.id.as_str(), rule.check.kind())).collect();
//! assert_eq!(rules, [("no-console-log", "code"), ("keep-functions-focused", "model")]);
//! ```

mod families;
mod front_matter;
mod grammar;
mod knowledge;
mod markdown;
mod model;
mod outline;
mod plain;
mod project;
mod proof;
mod quote;
mod reading;
mod routing;
mod rubric;
mod rules;

pub use markdown::imports;
pub use model::{Answer, Proposal, Repair, requests, settle, unread};
pub use outline::Outline;
pub use plain::plain_words;
pub use project::Project;
pub use proof::{Fault, HeldUp, against_form, against_tree, idle_globs, lacks_examples};
pub use quote::find_quote;
pub use routing::route;
pub use rubric::{compile, locate, stale, true_line};

/// An instruction file, already read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// Relative to the repository, or starting with `~/`.
    pub path: String,
    /// The decoded text. Lines may end in CRLF.
    pub text: String,
    /// The file's SHA-256 in hex.
    pub sha: String,
    /// For a nested file, one glob for its folder: `src/**`.
    pub scope: Option<String>,
}
