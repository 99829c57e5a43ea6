//! The input of both readers.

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
