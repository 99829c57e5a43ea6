//! Turns the prose of instruction files into Abide rules.

use abide_core::{Rubric, Source, build};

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

/// The `@path` imports of a Markdown text, outside code spans and fences.
pub fn imports(_text: &str) -> Vec<String> {
    Vec::new()
}

/// Compiles `documents`, keeping from `previous` the rules of every sentence that did not change.
pub fn compile(documents: &[Document], _previous: Option<&Rubric>) -> Rubric {
    let source =
        |it: &Document| build!(Source { path: it.path.clone(), sha: Some(it.sha.clone()), scope: it.scope.clone() });
    build!(Rubric { sources: documents.iter().map(source).collect() })
}

/// The line on which `quote` starts in `source_text`.
pub fn find_quote(source_text: &str, quote: &str) -> Option<usize> {
    source_text.lines().position(|line| line.contains(quote)).map(|at| at + 1)
}
