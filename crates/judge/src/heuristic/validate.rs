//! What is wrong with a rule about files, in words for whoever writes the rubric.

use std::time::{Duration, Instant};

use abide_core::check::{CodeCheck, ImportCheck, Structure, TextCheck};
use abide_core::{
    Access, Band, Change, Check, Example, Language, Moment, Rule, Subject, Touch, build,
};
use serde_json::Value;

use super::cache::Cache;
use super::code::Target;
use super::decide::{decide, is_about_files};
use crate::human_language::HumanLanguage;
use crate::syntax::Grammar;

/// Limit (time): One example in `abide rubric validate`. The example then fails.
const PATIENCE: Duration = Duration::from_secs(10);

/// The faults of `rule`'s check or, if it has none, the examples that do not come out as they say.
pub(crate) fn validate(rule: &Rule) -> Vec<String> {
    if !is_about_files(rule) {
        return Vec::new();
    }
    let cache = Cache::default();
    let globs = [("scope", &rule.scope), ("exclude", &rule.exclude)];
    let mut problems: Vec<String> = globs
        .iter()
        .filter_map(|(field, globs)| Some(format!("`{field}`: {}", globs.problem()?)))
        .collect();
    problems.extend(check_problems(&cache, rule));
    if !problems.is_empty() {
        return problems;
    }
    for (list, examples, must_fire) in [
        ("fire", &rule.examples.fire, true),
        ("pass", &rule.examples.pass, false),
    ] {
        for (index, example) in examples.iter().enumerate() {
            let problem = example_problem(&cache, rule, example, must_fire);
            problems.extend(problem.map(|problem| format!("`examples.{list}[{index}]` {problem}")));
        }
    }
    problems
}

fn check_problems(cache: &Cache, rule: &Rule) -> Vec<String> {
    // A text that is not ASCII asks for the full compilation.
    let regex = |pattern: &str| {
        cache
            .pattern(pattern)
            .and_then(|it| it.compiled_for("é").map(drop))
            .err()
    };
    let problem = match &rule.check {
        Check::Code(check) => return code_problems(cache, check),
        Check::Import(check) => import_problem(check),
        Check::Text(TextCheck {
            language: Some(name),
            pattern,
            ..
        }) => match pattern.is_empty() {
            true => HumanLanguage::named(name).err(),
            false => Some("give `pattern` or `language`, not both".into()),
        },
        Check::Text(check) if check.pattern.is_empty() => {
            Some("`pattern` is empty, so it matches everywhere".into())
        }
        Check::Text(check) => regex(&check.pattern).or_else(|| regex(check.unless.as_ref()?)),
        Check::Size(check) if check.max == 0 => {
            Some("`max` is 0; give the greatest size that is allowed".into())
        }
        Check::Path(check) if check.forbid.is_empty() && check.name.is_none() => {
            Some("a `path` check needs `forbid` or `name`".into())
        }
        Check::Path(check) => check
            .name
            .iter()
            .chain(&check.branch)
            .find_map(|it| regex(it)),
        Check::Together(check) if check.needs.is_empty() => Some("`needs` lists no files".into()),
        Check::Together(check) => check
            .needs
            .problem()
            .map(|problem| format!("`needs`: {problem}"))
            .or_else(|| {
                check
                    .adds
                    .iter()
                    .chain(&check.introduces)
                    .find_map(|it| regex(it))
            }),
        _ => None,
    };
    Vec::from_iter(problem)
}

fn import_problem(check: &ImportCheck) -> Option<String> {
    if check.modules.is_empty() && check.folders.is_empty() && !check.any_dependency {
        return Some("an `import` check needs `modules`, `folders` or `anyDependency`".into());
    }
    let mut names = check.modules.iter().chain(&check.except);
    let odd = names.find(|name| name.is_empty() || name.contains(char::is_whitespace))?;
    Some(format!(
        "`{odd}` is not a module; give only its name, such as `lodash` or `django.db`"
    ))
}

fn code_problems(cache: &Cache, check: &CodeCheck) -> Vec<String> {
    if check.calls.is_empty() && check.names.is_empty() && check.structures.is_empty() {
        return vec!["a `code` check needs `calls`, `names` or `structures`".into()];
    }
    let mut problems = Vec::from_iter(Target::all(check).err());
    for structure in &check.structures {
        if structure.languages.is_empty() {
            problems.push(format!(
                "structure {} needs at least one language in `languages`",
                structure.rule
            ));
        }
        problems.extend(
            structure
                .languages
                .iter()
                .filter_map(|it| structure_problem(cache, structure, *it)),
        );
    }
    problems
}

fn structure_problem(cache: &Cache, structure: &Structure, language: Language) -> Option<String> {
    // A grammar that this build lacks is no fault of the rule.
    let grammar = Grammar::new(language).ok()?;
    let problem = |grammar: Grammar| {
        cache.structure(structure, grammar).err().or_else(|| {
            let is_garbled = |pattern: &&str| {
                ast_grep_core::Pattern::try_new(pattern, grammar.dialect).is_ok_and(|pattern| pattern.has_error())
            };
            let pattern = patterns_in(&structure.rule).into_iter().find(is_garbled)?;
            Some(format!(
                "pattern `{pattern}` does not parse as {language:?}; write a whole expression or statement, \
                 or give a `context` and a `selector`"
            ))
        })
    };
    problem(grammar).filter(|_| grammar.twin().is_none_or(|twin| problem(twin).is_some()))
}

fn patterns_in(rule: &Value) -> Vec<&str> {
    let (mut open, mut patterns) = (vec![rule], Vec::new());
    while let Some(value) = open.pop() {
        patterns.extend(value.get("pattern").and_then(Value::as_str));
        open.extend(value.as_array().into_iter().flatten());
        open.extend(
            value
                .as_object()
                .into_iter()
                .flat_map(|object| object.values()),
        );
    }
    patterns
}

fn example_problem(
    cache: &Cache,
    rule: &Rule,
    example: &Example,
    must_fire: bool,
) -> Option<String> {
    let Some(path) = &example.path else {
        // A shell line reaches a `path` check only through the engine, which knows the files that it names.
        let is_for_engine = example.command.is_some() && matches!(rule.check, Check::Path(_));
        return (!is_for_engine).then(|| "needs a `path`, with the file's text in `after`".into());
    };
    let mut touches: Vec<Touch> = example
        .with
        .iter()
        .map(|path| Touch::new(path, Access::Change))
        .collect();
    if example.before.is_none() && example.after.is_none() {
        let access = match &rule.check {
            Check::Path(check) => check.forbid.first().copied().unwrap_or(Access::Create),
            Check::Together(_) => Access::Change,
            _ => return Some("needs the file's new text in `after`".into()),
        };
        touches.push(Touch::new(path, access));
    }
    let changes = vec![Change::new(
        path,
        example.before.clone(),
        example.after.clone(),
    )];
    let subject = build!(Subject {
        moment: Moment::Turn,
        changes,
        touches,
        tracked: rule
            .examples
            .pass
            .iter()
            .flat_map(|it| it.with.clone())
            .collect(),
        branch: example.branch.clone()
    });
    let judgment = decide(cache, &subject, &[rule], Instant::now() + PATIENCE);
    if let Some(unchecked) = judgment.unchecked.first() {
        return Some(format!("could not be judged: {}", unchecked.reason));
    }
    match judgment
        .verdicts
        .iter()
        .find(|verdict| verdict.band != Band::Clear)
    {
        None if must_fire && !rule.covers(path) => Some(format!(
            "does not break the rule: `scope`, `exclude` or `tests` leaves out {path}"
        )),
        None if must_fire => Some(format!(
            "does not break the rule: the check finds nothing new in {path}"
        )),
        Some(verdict) if !must_fire => {
            let line = verdict
                .line
                .map_or(String::new(), |line| format!(":{line}"));
            let cause = verdict
                .detail
                .as_ref()
                .or(verdict.excerpt.as_ref())
                .map_or("", |cause| cause.trim());
            Some(format!("breaks the rule at {path}{line}: {cause}"))
        }
        _ => None,
    }
}
