//! Paths as a line writes them. Nothing here looks at the disk.

use abide_core::shell::Word;
use abide_core::windows::{from_bash, is_windows_path, without_prefix};

/// Expansions that stand for a known folder.
const FOLDERS: &[(&str, &str)] = &[
    ("$HOME", "~"),
    ("${HOME}", "~"),
    ("$PWD", "."),
    ("${PWD}", "."),
    ("$(pwd)", "."),
];

/// The drives of PowerShell that hold no files.
const PROVIDERS: &[&str] = &[
    "env", "variable", "alias", "function", "hkcu", "hklm", "cert",
];

/// Where `path` leads from `folder`. A part that is known only at run time stays as written.
pub(super) fn join(folder: &str, path: &str) -> String {
    let known = from_known_folder(path).map(|(folder, rest)| format!("{folder}{rest}"));
    let known = known.or_else(|| on_drive(path));
    let path = known.as_deref().unwrap_or(path);
    let folder = if is_rooted(path) || path.starts_with(['$', '`']) {
        ""
    } else {
        folder
    };
    let mut parts: Vec<&str> = Vec::new();
    for part in folder
        .split('/')
        .chain(path.split('/'))
        .filter(|part| !matches!(*part, "" | "."))
    {
        match parts.last() {
            Some(last) if part == ".." && has_drive(last) => {}
            Some(last) if part == ".." && !matches!(*last, ".." | "~") && !is_dynamic(last) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    let root = match if folder.is_empty() { path } else { folder } {
        share if cfg!(windows) && share.starts_with("//") && parts.len() > 1 => "//",
        start if start.starts_with('/') => "/",
        _ => "",
    };
    let slash = matches!(parts[..], [drive] if has_drive(drive)).then_some("/");
    format!("{root}{}{}", parts.join("/"), slash.unwrap_or_default())
}

/// The folder, `~` or `.`, for which the expansion at the start of `path` stands, and what follows that.
pub(super) fn from_known_folder(path: &str) -> Option<(&'static str, &str)> {
    FOLDERS.iter().find_map(|(written, meant)| {
        let rest = path.strip_prefix(written)?;
        (rest.is_empty() || rest.starts_with('/')).then_some((*meant, rest))
    })
}

/// A path that starts at a drive or a share, in one spelling: `C:/repo`.
fn on_drive(path: &str) -> Option<String> {
    let plain = without_prefix(path);
    if !is_windows_path(&plain) {
        return from_bash(path).filter(|_| cfg!(windows));
    }
    let mut path = plain.replace('\\', "/");
    path[..1].make_ascii_uppercase();
    Some(path)
}

fn has_drive(path: &str) -> bool {
    is_windows_path(path) || matches!(path.as_bytes(), [b'A'..=b'Z', b':'])
}

/// The file that `word` names from `folder`, unless only the run can tell.
pub(super) fn file(folder: &str, word: &Word) -> Option<String> {
    let path = join(folder, &word.text);
    if word.text.is_empty() || (is_dynamic(&path) && (word.dynamic || is_dynamic(folder))) {
        return None;
    }
    if word.dynamic && !word.text.contains('$') {
        return None;
    }
    Some(match path.as_str() {
        "" => ".".into(),
        "~" => "~/".into(),
        _ if word.text.ends_with('/') && !path.ends_with('/') => path + "/",
        _ => path,
    })
}

pub(super) fn is_dynamic(path: &str) -> bool {
    path.contains(['$', '`']) || path.contains("{}")
}

pub(super) fn is_rooted(path: &str) -> bool {
    path.starts_with(['/', '~']) || has_drive(path)
}

/// Whether `path` is a stream, and no file.
pub(super) fn is_stream(path: &str) -> bool {
    matches!(
        path,
        "-" | "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr" | "/dev/tty"
    ) || ["/dev/fd/", "<(", ">("]
        .iter()
        .any(|start| path.starts_with(start))
        || path
            .split_once(':')
            .is_some_and(|(drive, _)| PROVIDERS.iter().any(|it| it.eq_ignore_ascii_case(drive)))
}

/// Whether `path` is `folder` or lies below it.
pub(super) fn is_within(path: &str, folder: &str) -> bool {
    path.split_at_checked(folder.len())
        .is_some_and(|(start, rest)| {
            (start == folder || (has_drive(folder) && start.eq_ignore_ascii_case(folder)))
                && (rest.is_empty() || rest.starts_with('/'))
        })
}
