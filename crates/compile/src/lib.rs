//! Turns the prose of instruction files into Abide rules.
//!
//! [`compile`] reads [`Document`]s as Markdown and gives each normative sentence a check. The check is exact only if
//! the grammar accounts for every word of the sentence. Any other sentence about code becomes a question to a model.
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
mod quote;
mod reading;
mod routing;
mod rubric;
mod rules;

pub use markdown::imports;
pub use quote::find_quote;
pub use routing::route;
pub use rubric::compile;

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
