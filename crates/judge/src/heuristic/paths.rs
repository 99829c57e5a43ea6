//! The checks on which files are touched: `path` and `together`.

use abide_core::check::{PathCheck, TogetherCheck};
use abide_core::{Access, Globs, Moment, Rule, Subject, Touch};

use super::cache::Cache;
use super::finding::{Finding, broken_in};

/// All that `subject` does to files.
pub(super) fn touches_of(subject: &Subject) -> Vec<Touch> {
    let changed = subject
        .changes
        .iter()
        .filter(|change| change.before() != change.after());
    changed
        .map(Touch::from)
        .chain(subject.touches.iter().cloned())
        .collect()
}

/// `None` if no touched file is in the rule's scope.
pub(super) fn decide_path(
    cache: &Cache,
    rule: &Rule,
    check: &PathCheck,
    touches: &[Touch],
) -> Option<Finding> {
    let mut covered = touches
        .iter()
        .filter(|touch| rule.covers(&touch.path))
        .peekable();
    covered.peek()?;
    let verdict = |touch: &Touch| {
        let objection = objection(cache, check, touch).transpose()?;
        Some(objection.map(|detail| broken_in(rule, &touch.path, Some(detail))))
    };
    Some(
        covered
            .filter_map(verdict)
            .collect::<Finding>()
            .map(|mut verdicts| {
                verdicts.dedup_by(|a, b| a.file == b.file);
                verdicts
            }),
    )
}

fn objection(cache: &Cache, check: &PathCheck, touch: &Touch) -> Result<Option<String>, String> {
    if check.forbid.contains(&touch.access) {
        let done = match touch.access {
            Access::Read => "read",
            Access::Create => "created",
            Access::Delete => "deleted",
            _ => "changed",
        };
        return Ok(Some(format!("it may not be {done}")));
    }
    let Some(pattern) = check
        .name
        .as_ref()
        .filter(|_| touch.access == Access::Create)
    else {
        return Ok(None);
    };
    let name = touch.path.rsplit('/').next().unwrap_or_default();
    let fits = cache
        .pattern(pattern)?
        .compiled_for(name)?
        .is_match(name.as_bytes());
    Ok((!fits).then(|| format!("its name must match `{pattern}`")))
}

/// `None` before the end of the turn, or if no written file is in the rule's scope.
pub(super) fn decide_together(
    cache: &Cache,
    rule: &Rule,
    check: &TogetherCheck,
    subject: &Subject,
    touches: &[Touch],
) -> Option<Finding> {
    let written = || {
        touches
            .iter()
            .filter(|touch| touch.access != Access::Read)
            .map(|touch| touch.path.as_str())
    };
    let cause = written().find(|path| subject.moment == Moment::Turn && rule.covers(path))?;
    let cause = match check
        .adds
        .as_ref()
        .map(|pattern| first_to_add(cache, rule, pattern, subject))
    {
        None => cause,
        Some(Ok(Some(cause))) => cause,
        Some(Ok(None)) => return Some(Ok(Vec::new())),
        Some(Err(problem)) => return Some(Err(problem)),
    };
    if let Some(problem) = check.needs.problem() {
        return Some(Err(problem));
    }
    let is_missing = |glob: &&str| {
        let needed = Globs::from_iter([*glob]);
        !written().any(|path| needed.matches(path))
    };
    let missing: Vec<&str> = check
        .needs
        .as_slice()
        .iter()
        .map(String::as_str)
        .filter(is_missing)
        .collect();
    let verdict = || {
        broken_in(
            rule,
            cause,
            Some(format!("`{}` must change with it", missing.join("` and `"))),
        )
    };
    Some(Ok(Vec::from_iter((!missing.is_empty()).then(verdict))))
}

/// The first file in the rule's scope that gains a line which matches `pattern`.
fn first_to_add<'a>(
    cache: &Cache,
    rule: &Rule,
    pattern: &str,
    subject: &'a Subject,
) -> Result<Option<&'a str>, String> {
    let pattern = cache.pattern(pattern)?;
    for change in subject
        .changes
        .iter()
        .filter(|change| rule.covers(change.path()))
    {
        let regex = pattern.compiled_for(change.after().unwrap_or_default())?;
        if change
            .added_lines()
            .any(|(_, line)| regex.is_match(line.as_bytes()))
        {
            return Ok(Some(change.path()));
        }
    }
    Ok(None)
}
