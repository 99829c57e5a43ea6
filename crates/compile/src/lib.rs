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

mod passages;
mod project;
mod proof;
mod readers;
mod rubric;

pub use passages::{Document, Outline, find_quote, imports, letters};
pub use project::Project;
pub use proof::{
    Fault, HeldUp, against_form, against_tree, idle_globs, lacks_examples, ordered_spans,
    overreaches,
};
pub use readers::model::{Answer, Proposal, Repair, count_requests, requests, unread};
pub use readers::offline::route;
pub use rubric::{
    Sides, add_context, compile, file_text, locate, plain_words, settle, stale, true_line,
};
