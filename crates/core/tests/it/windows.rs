//! Paths as Windows and macOS have them.

use abide_core::Globs;
use abide_core::windows::{from_bash, without_prefix};

#[test]
fn names_match_in_any_case_but_capitals_in_a_pattern_count() {
    for (glob, path, expected) in [
        ("src/generated/**", "SRC/Generated/a.ts", true),
        ("Docs/{API,Guide}", "docs/guide/a.md", true),
        (".env", ".ENV", true),
        ("db/**/*.sql", "DB/old/A.SQL", true),
        ("src/*Test.java", "src/ATest.java", true),
        ("*Test.java", "Latest.java", false),
        ("*.JPG", "a.jpg", false),
        ("src/[a-z]*.tsx", "src/Button.tsx", false),
        ("src/generated/**", "SRC/Generated2/a.ts", false),
    ] {
        let globs = Globs::from_iter([glob]);
        assert_eq!(globs.matches_in_any_case(path), expected, "{glob} {path}");
    }
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    assert_eq!(Globs::from_iter(["src"]).matches("SRC/a"), ignores_case);
}

#[test]
fn other_spellings_lead_to_the_drive() {
    assert_eq!(without_prefix(r"\\?\C:\repo"), r"C:\repo");
    assert_eq!(without_prefix(r"\\?\UNC\nas\repo"), r"\\nas\repo");
    assert_eq!(without_prefix(r"\\?\Volume{1}\a"), r"\\?\Volume{1}\a");
    assert_eq!(from_bash("/c/repo/a").as_deref(), Some("C:/repo/a"));
    assert_eq!(from_bash("/cygdrive/d").as_deref(), Some("D:/"));
    assert_eq!(from_bash("/cd/repo"), None);
}
