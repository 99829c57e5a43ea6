//! How each dialect names its variables.

use std::borrow::Cow;

use abide_core::shell::Dialect;

/// The one spelling of a variable's name, and whether programs see it without an `export`.
pub(super) fn key(name: &str, dialect: Dialect) -> (Cow<'_, str>, bool) {
    match (dialect, name.split_once(':')) {
        (Dialect::PowerShell, Some((scope, name))) if scope.eq_ignore_ascii_case("env") => {
            (name.to_ascii_uppercase().into(), true)
        }
        (Dialect::PowerShell, scoped) => {
            let name = scoped.map_or(name, |(_, name)| name);
            (format!("${}", name.to_ascii_lowercase()).into(), false)
        }
        (Dialect::Cmd, _) => (name.to_ascii_uppercase().into(), true),
        _ => (name.into(), false),
    }
}

/// A variable that the line does not set, as `sh` would write it. The checks know those spellings.
pub(super) fn unset<'a>(key: &str, written: &'a str, dialect: Dialect) -> Cow<'a, str> {
    match (dialect, key) {
        (Dialect::Posix, _) => written.into(),
        (_, "$home" | "HOME" | "USERPROFILE") => "$HOME".into(),
        (_, "$pwd" | "CD") => "$PWD".into(),
        (_, "$lastexitcode") => "$?".into(),
        (Dialect::Cmd, _) => format!("${{{key}}}").into(),
        _ => written.into(),
    }
}

/// Any other part of a word that only the run can tell. Its `$` keeps it from being taken for a path.
pub(super) fn unknown(written: &str, dialect: Dialect) -> Cow<'_, str> {
    match dialect {
        Dialect::Posix => written.into(),
        _ if written.is_empty() || written.starts_with(['$', '{']) => written.into(),
        _ if written.starts_with('(') => format!("${written}").into(),
        _ => format!("$({})", written.trim()).into(),
    }
}
