//! The scripts and tools that a rule has the agent run, and that the repository has lost.

use std::collections::BTreeSet;

use abide::{Check, Rule};
use abide_core::words::negates;
use abide_judge::programs::{script_commands, script_files};
use abide_judge::{is_manifest, knows_program};

use super::tree::{Tree, ending_in, has_word, is_name_char, split};

/// No more manifests are searched, the outermost first.
const MAX_MANIFESTS: usize = 200;

/// With one of these, a Makefile or justfile may have targets that it does not spell out.
const OPENINGS: &[&str] = &["include", "import", "mod ", "%", "$(", "fallback"];

/// What is wrong with each, and the mend.
pub(super) fn gone(tree: &Tree, rule: &Rule) -> Vec<(String, String)> {
    let spans = rule.text.split('`').skip(1).step_by(2);
    let demanded = match &rule.check {
        Check::Evidence(check) => &check.commands[..],
        _ => &[],
    };
    let demanded = demanded
        .iter()
        .map(String::as_str)
        .filter(|it| rule.text.contains(it));
    let lines: BTreeSet<&str> = spans.chain(demanded).collect();
    let commands = lines
        .into_iter()
        .flat_map(|line| line.split(['&', '|', ';']));
    let finding = |command: &str| {
        let words: Vec<&str> = command
            .split_whitespace()
            .filter(|it| !it.contains('='))
            .collect();
        let cause = script(tree, rule, &words)
            .or_else(|| manager(tree, rule, &words))
            .or_else(|| tool(tree, rule, &words))?;
        Some((
            format!("names `{}`, but {cause}", command.trim()),
            "mend or delete the sentence".into(),
        ))
    };
    commands
        .filter(|it| !is_banned(rule, it))
        .filter_map(finding)
        .collect()
}

/// A ban on a command is kept all the better once that has gone.
fn is_banned(rule: &Rule, command: &str) -> bool {
    let before = rule.text.split(command.trim()).next().unwrap_or_default();
    negates(before.rsplit(". ").next().unwrap_or(before))
        || matches!(&rule.check, Check::Command(it) if it.commands.iter().any(|it| command.contains(it)))
}

fn script(tree: &Tree, rule: &Rule, words: &[&str]) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    let names = script_files(program);
    let is_own = |path: &str| names.contains(&split(path).1);
    let manifests = outermost(&tree.files, is_own);
    let texts: Vec<String> = manifests.iter().filter_map(|it| tree.read(it)).collect();
    let is_json = names.first()?.ends_with(".json");
    let defines = |text: &str, name: &str| match is_json {
        true => (text.split(&format!("\"{name}\"")).skip(1))
            .any(|rest| rest.trim_start().starts_with(':')),
        false => has_word(text, name),
    };
    // A file of its own may hold it: `docs.mk`, `.mise/tasks/docs`.
    let is_absent = |name: &&str| {
        let holds = |file: &&String| {
            let (stem, ending) = split(file)
                .1
                .rsplit_once('.')
                .unwrap_or((split(file).1, ""));
            let is_task =
                file.contains("tasks/") && stem == name.rsplit(':').next().unwrap_or(name);
            is_task
                || (matches!(ending, "mk" | "just")
                    && tree.read(file).is_some_and(|it| has_word(&it, name)))
        };
        is_plain(name)
            && !texts.iter().any(|it| defines(it, name))
            && (is_json || !tree.files.iter().any(|it| holds(&it)))
    };
    let place = manifests.first().copied().unwrap_or(names[0]);

    let runs = |runner: &str| {
        words
            .join(" ")
            .strip_prefix(runner)?
            .strip_prefix(' ')
            .map(String::from)
    };
    let after_runner = script_commands(names[0])
        .into_iter()
        .find_map(|(runner, _)| runs(runner));
    let first = arguments.iter().find(|it| **it != "run");
    let name = first.copied().filter(is_absent)?;
    let was_defined = |commit: &String| {
        let files = tree.files_at(commit);
        let lines = tree.lines_at(commit, name, &outermost(&files, is_own));
        let starts = |line: &str| {
            line.trim_start_matches([' ', '@', '['])
                .trim_start_matches("tasks.")
                .trim_start_matches('"')
                .starts_with(name)
        };
        lines
            .lines()
            .any(|line| defines(line, name) && (is_json || starts(line)))
    };
    if tree
        .written(&rule.source.path, name)
        .iter()
        .any(was_defined)
    {
        return Some(format!("{place} no longer has `{name}`"));
    }
    let is_open = |text: &String| {
        let mut heads = text
            .lines()
            .filter(|line| !line.starts_with(['\t', ' ', '#']) && !line.contains('='));
        !is_json
            && heads.any(|line| {
                OPENINGS
                    .iter()
                    .any(|it| line.split(':').next().unwrap_or(line).contains(it))
            })
    };
    let is_certain = after_runner.is_some() && !texts.is_empty() && !texts.iter().any(is_open);
    is_certain.then(|| format!("{place} has no `{name}`"))
}

/// The project has gone over to another package manager.
fn manager(tree: &Tree, rule: &Rule, words: &[&str]) -> Option<String> {
    let program = *words.first()?;
    let runners = script_commands(script_files(program).first()?);
    let (_, locks) = runners
        .iter()
        .find(|(runner, _)| runner.split(' ').next() == Some(program))?;
    let has_lock = |files: &[String]| {
        locks
            .iter()
            .find(|lock| ending_in(files, lock).next().is_some())
    };
    if has_lock(&tree.files).is_some() {
        return None;
    }
    let [last, _] = tree.written(&rule.source.path, program);
    let lock = has_lock(&tree.files_at(&last)).filter(|lock| !tree.is_local(lock))?;
    Some(format!("the project no longer has a {lock}"))
}

/// It was one of the project's dependencies, and no manifest speaks of it any more.
fn tool(tree: &Tree, rule: &Rule, words: &[&str]) -> Option<String> {
    let manifests = outermost(&tree.files, is_manifest);
    let is_lost = |name: &&&str| {
        let is_declared = |line: &str| {
            let rest = line
                .trim_start_matches("  gem ")
                .trim_start_matches("gem ")
                .trim_start_matches([' ', '\t', '"', '\'']);
            rest.starts_with(**name) && has_word(rest, name)
        };
        let was_declared = || {
            let [last, _] = tree.written(&rule.source.path, name);
            let files = tree.files_at(&last);
            tree.lines_at(&last, name, &outermost(&files, is_manifest))
                .lines()
                .any(is_declared)
        };
        knows_program(name)
            && script_files(name).is_empty()
            && !manifests
                .iter()
                .filter_map(|it| tree.read(it))
                .any(|text| text.contains(**name))
            && was_declared()
    };
    // It may follow `uv run` or `npx`.
    let name = words.iter().take(3).find(is_lost)?;
    Some(format!("`{name}` is no longer a dependency"))
}

fn outermost(files: &[String], is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut found: Vec<&str> = files
        .iter()
        .map(String::as_str)
        .filter(|it| is_wanted(it))
        .collect();
    found.sort_by_key(|path| path.matches('/').count());
    found.truncate(MAX_MANIFESTS);
    found
}

/// No flag, path or gap to fill in.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
        && !name.ends_with(':')
        && name.chars().all(|c| is_name_char(c) || c == ':')
}
