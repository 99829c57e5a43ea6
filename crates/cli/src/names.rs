//! Lists of hosts and providers, for help and messages.

use abide_schema::host_names;

/// The names of all hosts.
pub fn hosts() -> Vec<&'static str> {
    host_names(|_| true)
}

/// `a, b or c`
pub fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    match &Vec::from_iter(names)[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        only => only.concat(),
    }
}

/// What `init` and `uninstall` take.
pub fn targets() -> String {
    one_of(hosts().into_iter().chain(["git"]))
}
