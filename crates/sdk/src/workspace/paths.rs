//! Where a path leads.

use std::path::{Component, Path, PathBuf};

use abide_core::windows::{from_bash, is_windows_path, without_prefix};

/// Limit (files): Symbolic links followed in one path.
const MAX_LINKS: usize = 40;

/// The one name of a file that exists, in the form that a repository's root has.
pub fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    let real = path.canonicalize()?;
    let text = real.to_str().filter(|_| cfg!(windows));
    Ok(text
        .map(|it| PathBuf::from(&*without_prefix(it)))
        .unwrap_or(real))
}

/// Git's Bash calls `C:\repo` `/c/repo`, of which a join makes `C:/c/repo`. A folder that is called `c` comes first.
fn on_its_drive(path: &Path) -> Option<PathBuf> {
    let text = path.to_str().filter(|_| cfg!(windows))?.replace('\\', "/");
    let drive = if is_windows_path(&text) { 2 } else { 0 };
    let meant = from_bash(text.get(drive..)?)?;
    (!Path::new(text.get(..drive + 2)?).exists()).then(|| meant.into())
}

/// Resolves symbolic links and `..`. The part of the path that does not exist yet is taken by its spelling.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut path = on_its_drive(path).unwrap_or_else(|| path.to_owned());
    for _ in 0..MAX_LINKS {
        let existing = path
            .ancestors()
            .find_map(|ancestor| Some((ancestor, real_path(ancestor).ok()?)));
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

pub(crate) fn without_dots(path: &Path) -> PathBuf {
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
