//! Files that a rule is not about.

use abide_core::{Access, Check, Verdict};

use super::Case;
use super::reason::{Reason, Reasons};
use crate::judging::protects_paths;

/// In an add-only folder, a file that is not committed yet is still being added.
pub(super) fn new_file(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let is_add_only = |verdict: &Verdict| match case.rule(verdict).map(|rule| &rule.check) {
        Some(Check::Path(check)) => check.protects() && !check.forbid.contains(&Access::Create),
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
    let new: Vec<&String> = uncommitted
        .filter(|file| git.root().join(file).is_file() && !git.ignores(file))
        .collect();
    Reason::dropped("the file is not committed yet, so it is still being added")
        .for_each(verdicts, |verdict| {
            is_add_only(verdict) && verdict.file.iter().any(|file| new.contains(&file))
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
            case.rule(verdict).is_some_and(protects_paths)
        })
}
