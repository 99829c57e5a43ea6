//! The variables that a hook was started with.

/// Looks up a variable of the hook's environment.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// `ABIDE_UNATTENDED` overrides a host's guess at whether a person is there.
pub(crate) fn attended(environment: Environment, guess: impl FnOnce() -> bool) -> bool {
    match environment("ABIDE_UNATTENDED").as_deref() {
        Some("0") => true,
        Some("1") => false,
        _ => guess(),
    }
}
