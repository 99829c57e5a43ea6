//! Files that a rule is not about.

use std::collections::HashSet;
use std::path::Path;

use abide_core::shell::{Activity, FileUse, ShellLine, UseKind};
use abide_core::{Access, Check, Rule, Verdict};

use super::Case;
use super::reason::{Reason, Reasons};

/// In an add-only folder, a file that is not committed yet is still being added.
pub(super) fn new_file(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let is_add_only = |verdict: &Verdict| match case.rule(verdict).map(|rule| &rule.check) {
        Some(Check::Path(check)) => {
            check.protects()
                && !check.forbid.contains(&Access::Create)
                && !check.generated
                && check.branch.is_none()
        }
        _ => false,
    };
    let files: Vec<&String> = verdicts
        .iter()
        .filter(|it| is_add_only(it))
        .filter_map(|it| it.file.as_ref())
        .collect();
    let Some(git) = case.engine.workspace.git().filter(|_| !files.is_empty()) else {
        return Reasons::new();
    };
    let ids = git
        .blob_ids(
            &files
                .iter()
                .map(|file| format!("HEAD:{file}"))
                .collect::<Vec<_>>(),
        )
        .unwrap_or_default();
    let uncommitted = files
        .into_iter()
        .zip(ids)
        .filter(|(_, id)| id.is_none())
        .map(|(file, _)| file);
    let mut new: HashSet<&str> = uncommitted.map(String::as_str).collect();
    new.retain(|file| git.root().join(file).is_file());
    for file in crate::workspace::ignored(&*case.engine.workspace, new.clone()) {
        new.remove(file);
    }
    Reason::dropped("the file is not committed yet, so it is still being added").for_each(
        verdicts,
        |verdict| {
            is_add_only(verdict) && verdict.file.iter().any(|file| new.contains(file.as_str()))
        },
    )
}

/// A rule against edits by hand lets the generator's output be redirected into its file.
pub(super) fn generator_output(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let Some(line) = &case.subject.shell else {
        return Reasons::new();
    };
    let is_output = |path: &String| {
        let located = |file: &FileUse| {
            case.engine
                .workspace
                .locate(&Path::new(&case.subject.folder).join(&file.path))
        };
        let uses = line.effects.files.iter();
        let mut uses = uses
            .filter(|file| located(file).as_ref() == Some(path))
            .peekable();
        uses.peek().is_some() && uses.all(|file| takes_generated_text(line, file))
    };
    Reason::dropped("a generator's output is written there").for_each(verdicts, |verdict| {
        case.rule(verdict).is_some_and(Rule::spares_generator) && verdict.file.iter().any(is_output)
    })
}

fn takes_generated_text(line: &ShellLine, file: &FileUse) -> bool {
    let sources = match file.named_by {
        Some(index) => &line.commands[index].fed_by,
        None => &file.fed_by,
    };
    let is_generator = |index: &usize| {
        let command = &line.commands[*index];
        // A script that the line spells out is the agent's own hand.
        let is_inline = command.stdin.is_some()
            || command
                .args
                .iter()
                .any(|word| word.text.contains([' ', '\n', '(']));
        !is_inline
            && matches!(
                line.effects.activities[*index],
                Activity::RunsCode | Activity::Unknown
            )
    };
    file.kind == UseKind::Write && sources.iter().any(is_generator)
}

/// A rule on the branch is about work that could be committed there.
pub(super) fn off_branch(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let is_on_branch = |verdict: &Verdict| matches!(case.rule(verdict).map(|rule| &rule.check), Some(Check::Path(it)) if it.branch.is_some());
    let files: Vec<&str> = verdicts
        .iter()
        .filter(|it| is_on_branch(it))
        .filter_map(|it| it.file.as_deref())
        .collect();
    if files.is_empty() {
        return Reasons::new();
    }
    if case
        .subject
        .shell
        .as_ref()
        .is_some_and(abide_judge::switches_branch)
    {
        return Reason::dropped("the line switches to another branch")
            .for_each(verdicts, is_on_branch);
    }
    let ignored = crate::workspace::ignored(&*case.engine.workspace, files);
    Reason::dropped("git ignores the file").for_each(verdicts, |verdict| {
        is_on_branch(verdict)
            && verdict
                .file
                .iter()
                .any(|file| ignored.contains(file.as_str()))
    })
}

/// "Only touch `src/ui`" is about the work, and not about build output.
pub(super) fn beside_the_work(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let confines =
        |rule: &Rule| rule.source.is_chat() && rule.scope.is_empty() && !rule.exclude.is_empty();
    let is_outside = |verdict: &Verdict| case.rule(verdict).is_some_and(confines);
    let outside = verdicts.iter().filter(|it| is_outside(it));
    let files: Vec<&str> = outside.filter_map(|it| it.file.as_deref()).collect();
    if files.is_empty() {
        return Reasons::new();
    }
    let ignored = crate::workspace::ignored(&*case.engine.workspace, files);
    Reason::dropped("git ignores the file").for_each(verdicts, |verdict| {
        is_outside(verdict) && verdict.file.iter().any(|it| ignored.contains(it.as_str()))
    })
}

/// Build output and scratch files are not what the rules are about.
pub(super) fn ignored(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let Some(session) = case.session else {
        return Reasons::new();
    };
    let ignored = session.ignored(
        verdicts
            .iter()
            .filter_map(|verdict| verdict.file.as_deref())
            .collect(),
    );
    Reason::dropped("git ignores the file").for_each(verdicts, |verdict| {
        verdict
            .file
            .as_deref()
            .is_some_and(|file| ignored.contains(file))
    })
}

/// A diff does not tell who wrote a protected file.
pub(super) fn generated(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    Reason::noted("protected from edits by hand; fine if its generator wrote it")
        .for_each(verdicts, |verdict| {
            case.rule(verdict).is_some_and(Rule::protects_paths)
        })
}
