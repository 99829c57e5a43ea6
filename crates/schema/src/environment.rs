//! The variables that a hook was started with.

use abide_core::Attendance;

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

pub(crate) fn is_in_ci(environment: Environment) -> bool {
    environment("CI")
        .or_else(|| environment("GITHUB_ACTIONS"))
        .is_some()
}

/// For a host whose payloads do not tell whether a person is there: what the variables say, and whether it is left to
/// the host's terminal to tell.
pub(crate) fn attendance_by_terminal(environment: Environment) -> (Attendance, bool) {
    if attended(environment, || false) {
        return (Attendance::Askable, false);
    }
    let may_be_there = attended(environment, || !is_in_ci(environment));
    (Attendance::Absent, may_be_there)
}
