//! The manual names only commands, flags and pages that exist.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch::Scratch;

/// The pages that are written by hand.
fn pages() -> Vec<(PathBuf, String)> {
    pages_in(&[".", "docs", "skills/abide-compile"])
}

fn pages_in(folders: &[&str]) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = folders
        .iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap())
        .map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .map(|it| (it.clone(), fs::read_to_string(it).unwrap()))
        .collect()
}

/// Each `abide ...` in a code span or at the start of a line of code.
fn calls(page: &str) -> impl Iterator<Item = &str> {
    let spans = page
        .lines()
        .flat_map(|line| line.split('`').skip(1).step_by(2));
    let lines = page
        .lines()
        .map(|line| line.trim().trim_start_matches("$ "));
    let calls = spans
        .chain(lines)
        .filter_map(|code| code.strip_prefix("abide "));
    calls
        .map(|call| call.split(['#', '|', '>', ';']).next().unwrap().trim())
        .filter(|it| it.starts_with(char::is_lowercase))
}

#[test]
fn every_command_is_documented_and_every_documented_flag_exists() {
    let (scratch, pages) = (Scratch::new(&[]), pages());
    let mut documented = BTreeSet::new();
    for (page, call) in pages
        .iter()
        .flat_map(|(page, text)| calls(text).map(move |call| (page, call)))
    {
        let words: Vec<&str> = call
            .split_whitespace()
            .map(|word| word.trim_matches(['[', ']']))
            .collect();
        let command = &words[..if matches!(words[0], "rubric" | "lock" | "rule" | "shared") {
            words.len().min(2)
        } else {
            1
        }];
        let help = scratch.abide(&[&["help"], command].concat());
        let mut flags = words
            .iter()
            .take_while(|word| !word.starts_with(['"', '\'']))
            .filter(|word| word.starts_with("--"));
        assert!(
            help.status == 0 && flags.all(|flag| help.out.contains(flag)),
            "{}: abide {call}",
            page.display()
        );
        documented.insert(words[0]);
    }
    let help = scratch.abide(&["--help"]).out;
    let listed = help
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let missing: Vec<&str> = listed
        .filter(|it| {
            it.starts_with(char::is_lowercase) && *it != "help" && !documented.contains(it)
        })
        .collect();
    assert_eq!(missing, Vec::<&str>::new());
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|c| c.is_alphanumeric() || " -".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut broken = Vec::new();
    for (page, text) in [pages(), pages_in(&["docs/reference"])].concat() {
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|it| !it.contains(':'))
        {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|it| it.starts_with('#') && anchor(it) == fragment)
            };
            if !target.exists() || !(fragment.is_empty() || has_heading()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, Vec::<String>::new());
}

/// The `sh` blocks of the guide to reading, in a new repository.
#[test]
fn the_guides_commands_run() {
    let scratch = Scratch::new(&[("AGENTS.md", crate::scratch::NO_LOG)]);
    let (_, guide) = pages()
        .into_iter()
        .find(|(page, _)| page.ends_with("reading.md"))
        .unwrap();
    let blocks = guide
        .split("```sh")
        .skip(1)
        .map(|block| block.split("```").next().unwrap());
    let lines: Vec<&str> = blocks.flat_map(calls).collect();
    assert!(!lines.is_empty());
    for call in lines {
        assert_eq!(
            scratch.abide(&call.split(' ').collect::<Vec<_>>()).status,
            0,
            "abide {call}"
        );
    }
}
