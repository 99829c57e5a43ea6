//! Tries checks on the commits that were accepted since their lines were written.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use abide_compile::Fault;
use abide_core::text::one_line;
use abide_core::{
    Band, Change, Check, Enforcement, HistoryRate, ProofStep, Rubric, Rule, Verdict, build,
};
use abide_judge::secrets::{is_secret_file, redact};

use crate::policy::{Ignored, Policy};
use crate::review::messages::reads_messages;
use crate::workspace::history::{Blobs, Commit, History, can_replay};
use crate::{Engine, Review, parallel};

/// Limit (instructions): Commits that the proof replays.
const COMMITS: usize = 200;

/// Fewer commits say nothing.
const LEAST_COMMITS: usize = 20;
const MOST_PERCENT: usize = 5;
const SHOWN: usize = 3;

/// Limit (instructions): Files in a commit that the proof replays. A larger one imports or reformats, and says little
/// of how people write.
const MAX_FILES: usize = 200;

/// An engine in memory. Its judges have time enough, so that no outcome depends on the machine's load.
/// Imports lead where they do in the repository at `root`.
pub(super) fn bare_engine(rubric: Option<Rubric>, root: Option<&Path>) -> Engine {
    let mut builder = Engine::builder()
        // So that an example with an absolute path lies outside.
        .virtual_root("/repository")
        .edit_timeout(Duration::from_secs(600))
        .turn_timeout(Duration::from_secs(600));
    if let Some(rubric) = rubric {
        builder = builder.rubric(rubric);
    }
    let mut engine = builder
        .build()
        .expect("an engine in memory has nothing to open");
    engine.configure().aliases_from = root.map(Path::to_owned);
    engine
}

/// What history has against each of `rules`. Where there is none to read, it has nothing.
pub(super) fn against(engine: &Engine, rules: &[&Rule]) -> Vec<Option<Fault>> {
    let mut faults = vec![None; rules.len()];
    let is_tried = |rule: &Rule| {
        rule.enforce == Enforcement::Block && (can_replay(rule) || reads_messages(rule))
    };
    let root = engine
        .root()
        .filter(|_| engine.workspace.git().is_some() && rules.iter().any(|rule| is_tried(rule)));
    let Some(mut history) = root.and_then(|root| History::read(root, COMMITS).ok()) else {
        return faults;
    };
    history
        .commits
        .retain(|commit| commit.files.len() <= MAX_FILES);
    let is_enough = |since: &Vec<bool>| since.iter().filter(|it| **it).count() >= LEAST_COMMITS;
    let met = |(at, rule): (usize, &&Rule)| {
        Some((
            at,
            is_tried(rule)
                .then(|| history.since(&rule.source))
                .filter(is_enough)?,
        ))
    };
    let since: Vec<(usize, Vec<bool>)> = rules.iter().enumerate().filter_map(met).collect();
    let Ok(mut blobs) = history.blobs() else {
        return faults;
    };

    let loaded = history.commits.iter().enumerate().map(|(age, commit)| {
        let tried: Vec<Rule> = since
            .iter()
            .filter(|(_, since)| since[age])
            .map(|(at, _)| numbered(rules[*at], *at))
            .collect();
        (commit, changes(commit, &tried, &mut blobs), tried)
    });
    let (judge, ignored) = (
        bare_engine(None, root),
        Ignored::new(&engine.ignore_patterns()),
    );
    let mut stopped: Vec<Vec<String>> = vec![Vec::new(); rules.len()];
    let try_on = |(commit, changes, tried): (&Commit, _, _)| {
        alarms(&judge, &ignored, commit, changes, tried)
    };
    parallel::in_order(parallel::cores(), loaded, try_on, |alarms| {
        alarms
            .into_iter()
            .for_each(|(at, line)| stopped[at].push(line));
    });
    for (at, since) in &since {
        let rate = build!(HistoryRate {
            stopped: stopped[*at].len(),
            commits: since.iter().filter(|it| **it).count()
        });
        faults[*at] = (rate.stopped * 100 > rate.commits * MOST_PERCENT).then(|| Fault {
            evidence: stopped[*at].iter().take(SHOWN).cloned().collect(),
            may_stand: true,
            history: Some(rate),
            ..Fault::new(ProofStep::History, rate.to_string())
        });
    }
    faults
}

/// A reading's id is not unique yet.
fn numbered(rule: &Rule, at: usize) -> Rule {
    let mut rule = rule.clone();
    (rule.id, rule.examples) = (at.to_string(), Default::default());
    rule
}

/// Only the files that a rule is about are read. Of the others, a rule on files that change together needs the name.
fn changes(commit: &Commit, rules: &[Rule], blobs: &mut Blobs) -> Vec<Change> {
    let of_files = || rules.iter().filter(|rule| !reads_messages(rule));
    let needs_names = of_files().any(|rule| matches!(rule.check, Check::Together(_)));
    let change = |file: &crate::workspace::history::File| {
        let is_concerned =
            of_files().any(|rule| rule.concerns(&file.path) || rule.may_concern_script(&file.path));
        let read = is_concerned.then(|| blobs.change(file)).flatten();
        read.or_else(|| needs_names.then(|| Change::modified(&file.path, "", "\n")))
    };
    commit.files.iter().filter_map(change).collect()
}

/// The number of each rule that would have stopped the commit, with the first line that it objects to.
fn alarms(
    engine: &Engine,
    ignored: &Ignored,
    commit: &Commit,
    changes: Vec<Change>,
    rules: Vec<Rule>,
) -> Vec<(usize, String)> {
    let (of_messages, of_files): (Vec<Rule>, Vec<Rule>) =
        rules.into_iter().partition(reads_messages);
    let mut policy = Policy::default();
    (policy.rules, policy.ignored) = (of_messages, ignored.clone());
    let mut verdicts: Vec<Verdict> = Vec::new();
    if !policy.rules.is_empty() {
        let line = format!(
            "git commit -m {}",
            abide_core::text::shell_word(&commit.message_as_written())
        );
        let subject = engine.shell_call(&policy, &line, "".as_ref()).subject;
        verdicts = pollster::block_on(engine.judge(&policy, &subject, |_| true)).verdicts;
    }
    let mut review = Review::new(changes).accepted(of_files.into());
    review.policy = Some(Arc::new(policy));
    verdicts.extend(
        engine
            .blocking()
            .review(review)
            .sections
            .into_iter()
            .flat_map(|section| section.verdicts),
    );
    verdicts.retain(|verdict| verdict.band == Band::Act);
    verdicts.sort_by(|a, b| a.rule_id.cmp(&b.rule_id));
    verdicts.dedup_by(|a, b| a.rule_id == b.rule_id);

    let alarm = |verdict: Verdict| {
        let code = verdict
            .excerpt
            .filter(|_| !verdict.file.as_deref().is_some_and(is_secret_file))
            .or(verdict.detail);
        let code = one_line(&redact(&code.unwrap_or_default()), 240);
        let line = match verdict.file {
            Some(file) => {
                format!(
                    "{}: {code} (in \"{}\")",
                    one_line(&file, 200),
                    one_line(&redact(&commit.subject), 70)
                )
            }
            None => code,
        };
        Some((verdict.rule_id.parse().ok()?, line))
    };
    verdicts.into_iter().filter_map(alarm).collect()
}
