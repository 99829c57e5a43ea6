//! Paths as a line writes them. Nothing here looks at the disk.

use abide_core::shell::Word;

/// Expansions that stand for a known folder.
const FOLDERS: &[(&str, &str)] = &[
    ("$HOME", "~"),
    ("${HOME}", "~"),
    ("$PWD", "."),
    ("${PWD}", "."),
    ("$(pwd)", "."),
];

/// Where `path` leads from `folder`. A part that is known only at run time stays as written.
pub(super) fn join(folder: &str, path: &str) -> String {
    let known = FOLDERS.iter().find_map(|(written, meant)| {
        let rest = path
            .strip_prefix(written)
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        Some(format!("{meant}{rest}"))
    });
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
            Some(last) if part == ".." && !matches!(*last, ".." | "~") && !is_dynamic(last) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    let root = if folder.starts_with('/') || path.starts_with('/') {
        "/"
    } else {
        ""
    };
    format!("{root}{}", parts.join("/"))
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
    path.starts_with(['/', '~'])
}

/// Whether `path` is a stream, and no file.
pub(super) fn is_stream(path: &str) -> bool {
    matches!(
        path,
        "-" | "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr" | "/dev/tty"
    ) || ["/dev/fd/", "<(", ">("]
        .iter()
        .any(|start| path.starts_with(start))
}

/// Whether `path` is `folder` or lies below it.
pub(super) fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
