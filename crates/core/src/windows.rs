//! How Windows spells paths and programs. This is text only, so it holds on every system.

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
