//! Opens a line's scripts, if a rule has a use for them.

use std::collections::{BTreeSet, HashMap};

use abide_core::shell::{Activity, Invocation, ShellLine};
use abide_core::{Check, Moment, Rule};

use super::open::{Opener, leaves, may_start_script};
use super::plain;
use crate::shell::arguments::Arguments;
use crate::shell::pattern::CommandPattern;
use crate::shell::reach;

/// Gives the commands of `line` the scripts that they start, as far as `rules` look into those at `moment`.
/// `read` gives the text of a file of the repository, by its path from the folder in which the line starts.
pub fn open_scripts(
    line: &mut ShellLine,
    moment: Moment,
    rules: &[Rule],
    wrappers: &[String],
    read: &dyn Fn(&str) -> Option<String>,
) {
    let may_be_script = |it: &Activity| matches!(it, Activity::RunsCode | Activity::Unknown);
    if !line.commands.iter().any(may_start_script)
        && !line.effects.activities.iter().any(may_be_script)
    {
        return;
    }
    let is_typed = |pattern: &String| {
        CommandPattern::could_match(pattern, line)
            && CommandPattern::new(pattern).is_ok_and(|it| it.find(line).next().is_some())
    };
    let required = rules.iter().filter_map(|rule| match &rule.check {
        Check::Evidence(check) if moment != Moment::Call || check.before.iter().any(is_typed) => {
            Some(&check.commands)
        }
        _ => None,
    });
    let required: BTreeSet<&String> = required
        .filter(|ways| !ways.iter().any(is_typed))
        .flatten()
        .collect();
    let is_banned = || {
        line.commands
            .iter()
            .any(|it| may_start_script(it) && !reach::is_everyday(it))
            && rules.iter().any(
                |rule| matches!(&rule.check, Check::Command(check) if reach::looks_inside(check)),
            )
    };
    if required.is_empty() && !(moment == Moment::Call && is_banned()) {
        return;
    }
    Opener::new(wrappers, read).open(line);
    // Several rules ask for the same command, and reading a Makefile for it takes long.
    let mut opened = HashMap::new();
    let mut with_required = |folder: &str, visit: &mut dyn FnMut(&str, &ShellLine)| {
        for pattern in &required {
            let open = || {
                let mut opener = Opener::new(wrappers, read);
                let mut line = opener.line_in(folder, pattern);
                opener.open(&mut line);
                line
            };
            visit(
                pattern,
                opened
                    .entry((folder.to_owned(), *pattern))
                    .or_insert_with(open),
            );
        }
    };
    for command in &mut line.commands {
        with_required(&command.folder.clone(), &mut |pattern, other| {
            let is_plain = plain::spells_out(command, other);
            command
                .spells_out
                .extend(is_plain.then(|| pattern.to_owned()));
        });
        let folder = Arguments::of(command).folder(command);
        if let Some(script) = &mut command.script {
            with_required(&folder, &mut |pattern, other| {
                let repeats = other.commands.iter().any(|it| it.script.is_some())
                    && runs_all(&script.line, other);
                script.repeats.extend(repeats.then(|| pattern.to_owned()));
            });
        }
    }
}

/// Whether `line` fails unless each command of `other` succeeds.
fn runs_all(line: &ShellLine, other: &ShellLine) -> bool {
    let (own, wanted) = (leaves(line), leaves(other));
    let is_same = |a: &Invocation, b: &Invocation| {
        (&a.program, &a.args, &a.folder) == (&b.program, &b.args, &b.folder)
    };
    !wanted.is_empty()
        && wanted.iter().all(|(it, _)| {
            own.iter()
                .any(|(run, decides)| *decides && is_same(it, run))
        })
}
