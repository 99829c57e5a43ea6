//! Finds out whether the rules really hold on this machine. Each problem comes with the command that mends it.

mod accepted;
mod commits;
mod finding;
mod health;
mod hosts;
mod packages;
mod probe;
mod shared;
mod versions;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use abide::checks::Linter;
use abide::{Check, Engine, Layer, Rule, Standing};
use abide_core::text::{count, shorten};

pub use self::finding::{Ailment, Case, Finding, Health};
pub use self::health::examine_alone as examine_health;
use crate::install::Installer;

/// Looks at the hosts, git, the rules, the model and the linters. Sends nothing, and runs nothing of the repository's
/// but the hook manager that git runs at each commit.
pub fn examine(engine: &Engine, installer: &Installer) -> Vec<Finding> {
    let rules = engine.rules();
    let mut findings = hosts::examine(installer);
    findings.extend(examine_state(&installer.state));
    findings.extend(examine_git(engine, installer));
    findings.extend(examine_rules(engine, &rules));
    findings.extend(shared::examine(engine));
    findings.extend(health::examine(engine));
    findings.extend(examine_permissions(engine));
    findings.push(examine_model(engine, &rules));
    findings.extend(examine_linters(installer, &rules));
    findings
}

/// Tries a file with no name in the nearest folder that exists, so that nothing is left behind.
fn examine_state(state: &Path) -> Option<Finding> {
    let trees = state.join("trees");
    let nearest = trees.ancestors().find(|folder| folder.exists())?;
    let error = tempfile::tempfile_in(nearest)
        .and_then(|mut file| file.write_all(b"."))
        .err()?;
    Some(Finding::problem(
        "state",
        format!(
            "nothing can be saved in {}, so no turn is checked as a whole: {error}",
            state.display()
        ),
        "make room there, or set ABIDE_HOME to a folder that you can write",
    ))
}

fn examine_git(engine: &Engine, installer: &Installer) -> Vec<Finding> {
    if let Some(fault) = installer.on_path("git").and_then(|_| engine.git_fault()) {
        let text = format!("what commands write is not checked: {fault}");
        return vec![Finding::problem("git", text, "git status")];
    }
    match installer.on_path("git") {
        None => vec![Finding::problem(
            "git",
            "git is not on the PATH, so what commands write is not checked",
            "install git",
        )],
        Some(_) => commits::examine(installer),
    }
}

fn examine_rules(engine: &Engine, rules: &[Rule]) -> Vec<Finding> {
    let mut findings = vec![match rules.len() {
        0 => Finding::note(
            "rules",
            "there are none here; write some in AGENTS.md or CLAUDE.md",
        ),
        _ => Finding::good("rules", Standing::totals(&engine.standings(rules))),
    }];
    for (layer, flag, name) in [
        (Layer::Repository, "", "the rubric"),
        (Layer::Global, " --global", "the global rubric"),
        (Layer::Personal, " --personal", "your own rubric"),
    ] {
        let Ok(compiled) = engine.compile(layer) else {
            continue;
        };
        let faults = compiled.problems.iter().chain(&compiled.skipped);
        findings.extend(faults.map(|it| {
            Finding::problem(
                "rules",
                it.to_string(),
                format!("abide rubric validate{flag}"),
            )
        }));
        let unread: Vec<String> = compiled
            .unread()
            .into_iter()
            .map(|(path, _)| path)
            .collect();
        let waiting = if unread.is_empty() {
            let is_due = engine
                .requests(layer)
                .is_ok_and(|requests| !requests.is_empty());
            is_due.then(|| "some readings failed their proof, and wait for their repair".to_owned())
        } else {
            Some(format!(
                "no model has read all of {}",
                shorten(&unread.join(", "), 200)
            ))
        };
        findings.extend(
            waiting.map(|it| {
                Finding::note("rules", it).with_fix(format!("abide compile{flag} --yes"))
            }),
        );
        findings.extend(match compiled.stale.join(", ") {
            _ if !compiled.was_compiled() || !compiled.problems.is_empty() => None,
            stale if stale.is_empty() => Some(Finding::good("rules", format!("{name} is fresh"))),
            stale => Some(Finding::problem(
                "rules",
                format!("{name} is stale: {stale} changed"),
                format!("abide compile{flag}"),
            )),
        });
    }
    let untrusted = engine
        .grants()
        .into_iter()
        .filter(|grant| !engine.trusts(grant));
    findings
        .extend(untrusted.map(|grant| {
            Finding::problem("rules", format!("not trusted: {grant}"), "abide trust")
        }));
    findings.extend(
        engine
            .suspension()
            .map(|state| Finding::problem("rules", state, "abide resume")),
    );
    findings
}

fn examine_permissions(engine: &Engine) -> Vec<Finding> {
    let Some(status) = engine.permissions_status() else {
        return Vec::new();
    };
    let faults = status.unreadable.iter().chain(&status.ignored);
    let faults = faults
        .map(|it| Finding::problem("approvals", it.to_string(), format!("edit {}", it.place)));
    [Finding::good(
        "approvals",
        format!("on, in mode {}", status.terms.mode),
    )]
    .into_iter()
    .chain(faults)
    .collect()
}

fn examine_model(engine: &Engine, rules: &[Rule]) -> Finding {
    let waiting = engine
        .standings(rules)
        .into_iter()
        .filter(|it| *it == Standing::NeedsJudge)
        .count();
    match engine.model() {
        Ok(Some(model)) => Finding::good("model", format!("set up: {model}")),
        Ok(None) if waiting == 0 => Finding::note("model", "no key, and no rule needs one"),
        Ok(None) => Finding::note(
            "model",
            format!("no key, so {} unchecked", count(waiting, "rule")),
        )
        .with_fix("abide login"),
        Err(error) => Finding::problem("model", error.to_string(), "abide login"),
    }
}

fn examine_linters(installer: &Installer, rules: &[Rule]) -> Vec<Finding> {
    let needed = |rule: &'_ Rule| match &rule.check {
        Check::Lint(check) => match (check.command.first(), check.linter) {
            (Some(program), _) => Some((program.clone(), format!("install {program}"))),
            (_, Some(Linter::Ruff)) => Some(("ruff".into(), "pip install ruff".into())),
            (_, Some(Linter::Eslint)) => {
                Some(("eslint".into(), "npm install --save-dev eslint".into()))
            }
            (_, Some(Linter::Clippy)) => {
                Some(("cargo-clippy".into(), "rustup component add clippy".into()))
            }
            _ => None,
        },
        _ => None,
    };
    let find = |(program, fix): (String, String)| {
        // A linter may belong to the repository, or to a package one or two levels down.
        let folders = ["", ".venv/bin/", "venv/bin/", "node_modules/.bin/"];
        let [root, name] =
            [&*installer.root.to_string_lossy(), &program].map(glob::Pattern::escape);
        let patterns = ["", "*/", "*/*/"]
            .into_iter()
            .flat_map(|depth| folders.map(|it| format!("{root}/{depth}{it}{name}")));
        let mut own =
            patterns.flat_map(|pattern| glob::glob(&pattern).into_iter().flatten().flatten());
        match own
            .find(|file| file.is_file())
            .or_else(|| installer.on_path(&program))
        {
            Some(file) => Finding::good("linters", format!("{program} is at {}", file.display())),
            None => Finding::problem("linters", format!("{program} is not found"), fix),
        }
    };
    rules
        .iter()
        .filter_map(needed)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(find)
        .collect()
}
