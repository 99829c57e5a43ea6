//! Where a path leads.

use std::path::{Component, Path, PathBuf};

/// Limit (files): Symbolic links followed in one path.
const MAX_LINKS: usize = 40;

/// Resolves symbolic links and `..`. The part of the path that does not exist yet is taken by its spelling.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let existing = path
            .ancestors()
            .find_map(|ancestor| Some((ancestor, ancestor.canonicalize().ok()?)));
        let Some((ancestor, real)) = existing else {
            break;
        };
        let mut rest = path.strip_prefix(ancestor).unwrap_or(&path).components();
        let (missing, Some(first)) = (rest.as_path(), rest.next()) else {
            return real;
        };
        path = match real.join(first).read_link() {
            // A write through a link to nothing creates its target.
            Ok(target) => real.join(target).components().chain(rest).collect(),
            Err(_) if missing.iter().any(|part| part == "..") => without_dots(&real.join(missing)),
            Err(_) => return without_dots(&real.join(missing)),
        };
    }
    without_dots(&path)
}

pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}

pub(crate) fn with_slashes(path: &Path) -> String {
    let parts: Vec<_> = path
        .components()
        .map(|part| part.as_os_str().to_string_lossy())
        .collect();
    parts.join("/")
}
