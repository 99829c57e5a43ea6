//! How Windows spells paths and programs. This is text only, so it holds on every system.

use std::borrow::Cow;

/// The endings that a program's name may leave out.
const ENDINGS: &[&str] = &[".exe", ".cmd", ".bat", ".com"];

/// Whether `path` starts at a drive or a share: `C:\`, `c:/`, `\\server\`.
pub fn is_windows_path(path: &str) -> bool {
    match path.as_bytes() {
        [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        _ => path.starts_with(r"\\"),
    }
}

/// `git` for `git.exe` or `git.EXE`; `None` without such an ending.
pub fn without_ending(name: &str) -> Option<&str> {
    let (stem, ending) = name.split_at(name.rfind('.').filter(|at| *at > 0)?);
    let is_known = ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(ending));
    is_known.then_some(stem)
}

/// The path without the `\\?\` that Windows puts before a resolved one, and that git and `cmd` cannot read.
pub fn without_prefix(path: &str) -> Cow<'_, str> {
    let rest = [r"\\?\", "//?/"]
        .iter()
        .find_map(|it| path.strip_prefix(it));
    match rest {
        Some(rest) if is_windows_path(rest) => rest.into(),
        Some(rest) if rest.starts_with("UNC") => format!(r"\{}", &rest[3..]).into(),
        _ => path.into(),
    }
}

/// `C:/repo` for the `/c/repo` of Git's Bash, or for `/cygdrive/c/repo`.
pub fn from_bash(path: &str) -> Option<String> {
    let path = path.strip_prefix("/cygdrive").unwrap_or(path);
    match path.as_bytes() {
        [b'/', drive, b'/', ..] | [b'/', drive] if drive.is_ascii_alphabetic() => {
            let rest = path.get(3..).unwrap_or_default();
            Some(format!("{}:/{rest}", drive.to_ascii_uppercase() as char))
        }
        _ => None,
    }
}
