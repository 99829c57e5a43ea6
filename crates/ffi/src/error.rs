use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a call did not do its job.
#[derive(Debug)]
pub enum Error {
    /// An argument cannot be used.
    Invalid(String),
    /// The disk or git failed.
    System(String),
    /// A bug in Abide.
    Panic(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn invalid(argument: &str, cause: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("{argument}: {cause}"))
    }
}

impl From<abide::Error> for Error {
    fn from(error: abide::Error) -> Self {
        match error {
            abide::Error::Invalid(_) | abide::Error::UnknownRule(_) => {
                Self::Invalid(error.to_string())
            }
            _ => Self::System(error.to_string()),
        }
    }
}

/// Turns a panic into an error. The engine stays usable, since it takes over its poisoned locks.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Error::Panic(format!(
            "a bug in Abide: {}",
            text.unwrap_or("it panicked")
        )))
    })
}

#[cfg(test)]
#[test]
fn a_panic_becomes_an_error_with_its_message() {
    let result: Result<()> = guarded(|| panic!("index {}", 7));
    assert!(matches!(result, Err(Error::Panic(text)) if text.ends_with("index 7")));
}
