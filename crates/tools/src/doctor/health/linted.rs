//! Rules whose check the repository's own linter makes too, in every file of its language that the rule is about.

use std::collections::{BTreeSet, HashMap};

use abide::checks::Mode;
use abide::{Check, Rule};
use toml_edit::{DocumentMut, InlineTable};

use super::linters::{Settings, Tool};
use super::tree::{Tree, split};
use crate::doctor::finding::{Ailment, Finding};

const LINTS: &str = include_str!("lints.toml");

pub(super) fn examine(tree: &Tree, rules: &[Rule]) -> Vec<Finding> {
    let table: DocumentMut = LINTS.parse().expect("the table is valid");
    let rows = table["lint"].as_array().into_iter().flatten();
    let rows: Vec<&InlineTable> = rows.filter_map(|it| it.as_inline_table()).collect();
    let settings = Tool::ALL.map(|tool| (tool, Settings::all(tool, tree)));
    let finding = |rule: &Rule| {
        let mut found = settings
            .iter()
            .filter_map(|(tool, all)| enforced(rule, *tool, all, &rows, tree));
        let text = format!("is enforced already by {}", found.next()?);
        let fix = format!(
            "if the linter's word comes soon enough: abide rule off {}",
            rule.id
        );
        Some(Finding::of_rule(Ailment::Linted, rule, &text, fix))
    };
    rules
        .iter()
        .filter(|it| !it.source.is_personal())
        .filter_map(finding)
        .collect()
}

/// The lints and the file that turns them on.
fn enforced(
    rule: &Rule,
    tool: Tool,
    all: &[Settings],
    rows: &[&InlineTable],
    tree: &Tree,
) -> Option<String> {
    let limit = match &rule.check {
        _ if all.is_empty() => return None,
        Check::Size(check) => Some(check.max),
        Check::Code(check) if check.mode == Mode::Ban => None,
        _ => return None,
    };
    let lint_of = |ban: &String| {
        let has = |row: &&&InlineTable| {
            let bans = row.get("bans").and_then(|it| it.as_array());
            bans.is_some_and(|it| it.iter().any(|it| it.as_str() == Some(ban)))
        };
        rows.iter().find(has)?.get(tool.name())?.as_str()
    };
    // Files of one kind under the same settings fare alike.
    let mut samples: HashMap<(usize, &str), &String> = HashMap::new();
    for file in tree
        .files
        .iter()
        .filter(|it| tool.reads(it) && rule.concerns(it))
    {
        let above = all
            .iter()
            .enumerate()
            .filter(|(_, it)| file.starts_with(split(&it.path).0));
        let (nearest, _) = above.max_by_key(|(_, it)| split(&it.path).0.len())?;
        samples.insert((nearest, file.rsplit('.').next()?), file);
    }
    let (mut lints, mut files) = (BTreeSet::new(), BTreeSet::new());
    for ((nearest, _), file) in samples {
        for ban in bans(&rule.check, file) {
            lints.insert(lint_of(&ban).filter(|lint| all[nearest].enforces(lint, limit))?);
            files.insert(all[nearest].path.as_str());
        }
    }
    Some(format!(
        "`{}` in {}",
        Vec::from_iter(lints).join("`, `"),
        files.first()?
    ))
}

/// What the check bans in a file like the one at `path`, spelled as in the table.
fn bans(check: &Check, path: &str) -> Vec<String> {
    let code = match check {
        Check::Code(code) => code,
        Check::Size(size) => {
            return Vec::from_iter(serde_json::json!(size.measure).as_str().map(String::from));
        }
        _ => return Vec::new(),
    };
    let structures = code
        .structures
        .iter()
        .filter(|it| it.languages.iter().any(|it| it.owns(path)));
    let spelled = structures.map(|it| {
        let fields = it.rule.as_object().map_or(0, |it| it.len());
        match (it.rule["kind"].as_str(), it.rule["regex"].as_str(), fields) {
            (Some(kind), None, 1) => kind.to_owned(),
            (Some(kind), Some(regex), 2) => format!("{kind}:{regex}"),
            _ => it.rule.to_string(),
        }
    });
    code.calls
        .iter()
        .chain(&code.names)
        .cloned()
        .chain(spelled)
        .collect()
}
