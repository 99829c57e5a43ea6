//! The program files: their examples, and how the build refuses a bad one.

use std::path::Path;

use abide_core::Outcome;
use abide_core::shell::{ShellLine, UseKind};
use abide_judge::gates::run_of_command;
use abide_judge::{CommandPattern, parse_shell};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use toml_edit::{DocumentMut, TableLike};

#[path = "../../build/programs/mod.rs"]
mod build;

fn files() -> Vec<(String, String)> {
    let paths = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")).unwrap();
    let paths = paths
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "toml");
    paths
        .map(|path| {
            (
                path.display().to_string(),
                std::fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

/// A variant's name as the files spell it.
fn kebab_case(variant: impl std::fmt::Debug) -> String {
    let name = format!("{variant:?}");
    let letters = name.chars().map(|c| {
        if c.is_uppercase() {
            format!("-{c}")
        } else {
            c.into()
        }
    });
    letters.collect::<String>()[1..].to_lowercase()
}

fn named(line: &ShellLine, kind: UseKind) -> String {
    let files = line.effects.files.iter().filter(|file| file.kind == kind);
    files
        .map(|file| file.path.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

fn end_of(line: &ShellLine, example: &dyn TableLike) -> String {
    let text = |key| example.get(key).and_then(|value| value.as_str());
    let status = example
        .get("status")
        .map(|status| status.as_integer().unwrap() as i32);
    let outcome = Outcome::new(status, text("output").unwrap_or_default());
    let run = run_of_command(
        text("pattern").unwrap_or(&line.text),
        &[],
        line,
        &outcome,
        &|_| None,
    );
    run.map_or("not-run".into(), |(run, _)| kebab_case(run.end))
}

/// How `line` is read, if that is not as its example says under `key`.
fn mistake(line: &ShellLine, example: &dyn TableLike, key: &str) -> Option<String> {
    let expected = example.get(key)?.as_str()?;
    let matches = || CommandPattern::new(expected).unwrap().matches(line, 0);
    let actual = match key {
        "is" => return (!matches()).then(|| "no match".into()),
        "is_not" => return matches().then(|| "a match".into()),
        "pattern" | "output" => return None,
        "does" => kebab_case(line.effects.activities[0]),
        "starts" => line
            .commands
            .iter()
            .find(|it| it.wrapper == Some(0))
            .map(|it| it.to_string())
            .unwrap_or_default(),
        "reads" => named(line, UseKind::Read),
        "writes" => named(line, UseKind::Write),
        "deletes" => named(line, UseKind::Delete),
        "ends" => end_of(line, example),
        _ => panic!("no test for `{key}`"),
    };
    (actual != expected).then_some(actual)
}

#[test]
fn each_example_is_read_as_it_says() {
    let (mut wrong, mut count) = (Vec::new(), 0);
    for (path, text) in files() {
        let document: DocumentMut = text.parse().unwrap();
        let tables = document
            .iter()
            .filter_map(|(_, entry)| entry.as_table_like()?.get("examples")?.as_table_like());
        for (text, example) in tables.flat_map(|lines| lines.iter()) {
            let (line, example) = (parse_shell(text, &[]), example.as_table_like().unwrap());
            for (key, expected) in example.iter() {
                let actual = mistake(&line, example, key);
                wrong.extend(actual.map(|actual| {
                    format!("{path}: `{text}`: {key} ={expected}, but found {actual:?}")
                }));
            }
            count += 1;
        }
    }
    assert!(count > 0 && wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_the_cause() {
    let rows = [
        ("[b\n", "new.toml: TOML parse error at line 1"),
        ("b = 1", "new.toml:1: `b` must be a table"),
        (
            "[b]\ndoes = 'reads'\nvaleud = '-x'",
            "new.toml:3: `valeud` is none of the keys: does when",
        ),
        (
            "[b]\ndoes = 'sings'",
            "new.toml:2: `does` has `sings`, which is none of: unknown reads",
        ),
        (
            "[b]\ndoes = 'reads'\ninput_flags = '-f x'",
            "new.toml:3: `input_flags` has `x`, which is not a flag",
        ),
        (
            "[b]\ndoes = 'reads'\nmarks = '+'",
            "new.toml:3: `marks` has `+`, which is not `this=that`",
        ),
        (
            "[b]\ndoes = 'reads'\nbeyond = { does = 'writes' }",
            "new.toml:3: `beyond` lacks `operands`",
        ),
        (
            "[b]\ndoes = 'reads'\nimplies = 'run'",
            "new.toml:3: `implies` names no subcommand",
        ),
        ("[b]\nfiles = 'read'", "new.toml:1: `b` lacks `does`"),
        (
            "[b]\ndoes = 'reads'\nvalued = '-n'",
            "new.toml:1: `b` has `valued`, so it needs `examples`",
        ),
        (
            "[b.examples]\n'b x' = { output = 'ok' }",
            "new.toml:2: `b x` expects nothing",
        ),
        (
            "[b]\naliases = 'a'",
            "new.toml:1: `b` takes the name `a` of old.toml:1",
        ),
        (
            "[b]\nlike = 'a run'",
            "new.toml:2: `like` names `a run`, which has no entry",
        ),
        (
            "b = { like = 'b' }",
            "new.toml:1: `like` names an entry that has a `like`",
        ),
        (
            "[b]\ndoes = 'reads'\nsub.c.like = 'b'\nexamples.b.does = 'reads'",
            "new.toml:3: `sub` nests deeper",
        ),
        (
            "[b]\nreports.failed = ['(']",
            "new.toml:2: `failed` has a regex parse error",
        ),
        (
            "[b]\nreports.passed = ['ok|']",
            "new.toml:2: `passed` has `ok|`, which needs no text to match",
        ),
        (
            "[b]\nprose.purpose = 'fun'",
            "new.toml:2: `purpose` is none of the purposes",
        ),
    ];
    for (text, expected) in rows {
        let files = [("old.toml", "a = { does = 'reads' }"), ("new.toml", text)];
        let error =
            build::generate(&files.map(|(path, text)| (path.into(), text.into()))).unwrap_err();
        assert!(error.starts_with(expected), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_builds_or_is_named(at: Index, length in 0..12_usize, text in select(&["", "-", "x", "\"", "[", "1", "\n"][..])) {
        let mut file = include_str!("../../programs/wrappers.toml").replace("prose.purpose", "prose.query");
        let start = at.index(file.len() - length);
        file.replace_range(start..start + length, text);
        if let Err(error) = build::generate(&[("new.toml".into(), file)]) {
            prop_assert!(error.starts_with("new.toml:"), "{}", error);
        }
    }
}
