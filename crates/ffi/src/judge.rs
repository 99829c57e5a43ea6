//! A judge that is written in another language.

use std::collections::{BTreeMap, HashSet};
use std::time::Instant;

use abide::{Check, Judge, Judgment, Rule, Subject, Unchecked, Verdict, async_trait};
use abide_schema::embed::{self, Diff, Docket, Finding};

use crate::callbacks::{Callback, call, time_left};
use crate::error::{Error, Result};

/// The checks that a docket has the facts for. Gates need those of a whole session.
const TYPES: [&str; 10] = [
    "model", "lint", "code", "import", "text", "size", "path", "together", "command", "commit",
];

pub struct ForeignJudge {
    callback: Callback,
    types: Vec<String>,
}

impl ForeignJudge {
    pub fn new(callback: Callback, types: Option<Vec<String>>) -> Result<Self> {
        let types = types.unwrap_or_else(|| vec!["model".into()]);
        match types.iter().find(|it| !TYPES.contains(&it.as_str())) {
            Some(odd) => Err(Error::invalid(
                "judgeTypes",
                format!("{odd:?} is none of {}", TYPES.join(", ")),
            )),
            None => Ok(Self { callback, types }),
        }
    }
}

#[async_trait]
impl Judge for ForeignJudge {
    fn accepts(&self, check: &Check) -> bool {
        self.types.iter().any(|it| it == check.kind())
    }

    async fn judge(&self, subject: &Subject, rules: &[&Rule], deadline: Instant) -> Judgment {
        let mut docket = docket(subject, rules);
        if docket.rules.is_empty() {
            return Judgment::default();
        }
        docket.timeout_ms = time_left(deadline).await;
        call(&self.callback, &docket)
            .await
            .and_then(|reply| judgment(&docket, reply))
            .unwrap_or_else(|cause| {
                let failed = |rule: &&Rule| {
                    let mut unchecked =
                        Unchecked::rule(&rule.id, format!("the judge failed: {cause}"));
                    unchecked.code = Some("judge".into());
                    unchecked
                };
                Judgment::new(Vec::new(), docket.rules.iter().map(failed).collect())
            })
    }
}

/// Scopes are applied here, since the other side has no way to match their globs.
fn docket<'a>(subject: &'a Subject, rules: &[&'a Rule]) -> Docket<'a> {
    let covering = |path: &str| -> Vec<&str> {
        rules
            .iter()
            .filter(|it| it.covers(path))
            .map(|it| &*it.id)
            .collect()
    };
    let diff = |change: &'a abide::Change| {
        let rule_ids = Some(covering(change.path())).filter(|ids| !ids.is_empty())?;
        Some(Diff {
            change,
            rule_ids,
            added_lines: change.added_lines().collect(),
        })
    };
    let changes: Vec<Diff> = subject.changes.iter().filter_map(diff).collect();
    let mut concerned: HashSet<&str> = changes
        .iter()
        .flat_map(|diff| diff.rule_ids.iter().copied())
        .collect();
    let mut touches: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for touch in &subject.touches {
        concerned.extend(covering(&touch.path));
        touches.entry(&touch.path).or_default().push(touch.access);
    }
    Docket {
        moment: subject.moment,
        rules: rules
            .iter()
            .copied()
            .filter(|it| subject.shell.is_some() || concerned.contains(&*it.id))
            .collect(),
        changes,
        touches,
        command: subject.shell.as_ref().map(|line| line.text.as_str()),
        task: subject.task.as_deref(),
        provisional: subject.provisional,
        timeout_ms: 0,
    }
}

fn judgment(docket: &Docket, reply: embed::Judgment) -> std::result::Result<Judgment, String> {
    let verdicts = reply
        .findings
        .into_iter()
        .filter_map(|finding| verdict(docket, finding).transpose());
    let mut judgment = Judgment::new(
        verdicts.collect::<std::result::Result<_, _>>()?,
        reply.unchecked,
    );
    let unchecked = judgment
        .unchecked
        .iter()
        .filter_map(|it| it.rule_id.as_ref());
    let named: HashSet<&String> = judgment
        .verdicts
        .iter()
        .map(|it| &it.rule_id)
        .chain(unchecked)
        .collect();
    let kept: Vec<_> = docket
        .rules
        .iter()
        .filter(|it| !named.contains(&it.id))
        .map(|it| Verdict::clear(&it.id))
        .collect();
    judgment.verdicts.extend(kept);
    judgment.usage = reply.usage;
    Ok(judgment)
}

/// `None` for a finding in a file outside its rule's scope.
fn verdict(docket: &Docket, finding: Finding) -> std::result::Result<Option<Verdict>, String> {
    let Finding {
        rule_id,
        probability,
        file,
        line,
        detail,
    } = finding;
    let rule = docket.rules.iter().find(|rule| rule.id == rule_id);
    let rule = rule.ok_or_else(|| format!("it was not asked about a rule {rule_id:?}"))?;
    let probability = probability.unwrap_or(1.0);
    if !(0.0..=1.0).contains(&probability) {
        return Err(format!(
            "the probability {probability} is not between 0 and 1"
        ));
    }
    if file.as_ref().is_some_and(|file| !rule.covers(file)) {
        return Ok(None);
    }
    let diff = docket
        .changes
        .iter()
        .find(|diff| Some(diff.change.path()) == file.as_deref());
    let added = diff.zip(line).and_then(|(diff, line)| {
        diff.added_lines
            .binary_search_by_key(&line, |added| added.0)
            .ok()
            .map(|at| diff.added_lines[at].1)
    });
    let mut verdict = Verdict::likely(rule_id, probability);
    verdict.excerpt = added.or(docket.command).map(String::from);
    (verdict.file, verdict.line, verdict.detail) = (file, line, detail);
    Ok(Some(verdict))
}
