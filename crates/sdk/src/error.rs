use std::io;
use std::path::PathBuf;

use abide_core::{Problem, RubricError};

/// Why the engine could not do a job.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// Git is missing or failed.
    #[error("git: {0}")]
    Git(String),
    /// A file or a value that the user gave cannot be used.
    #[error("{0}")]
    Invalid(Problem),
    /// No rule has this id.
    #[error("there is no rule \"{0}\"; `abide rule list` has them all")]
    UnknownRule(String),
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io {
            path: path.into(),
            source,
        }
    }

    pub(crate) fn invalid(place: impl Into<String>, cause: impl ToString) -> Self {
        Self::Invalid(Problem::new(place, cause.to_string()))
    }
}

impl From<RubricError> for Error {
    fn from(error: RubricError) -> Self {
        Self::invalid("the rubric", error)
    }
}

/// For `?` on [`Permissions::parse`](crate::Permissions::parse), whose error is a text.
impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self::invalid("the input", cause)
    }
}
