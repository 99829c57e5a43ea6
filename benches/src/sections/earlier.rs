use std::fs;

use anyhow::Result;
use serde_json::json;

use super::hooks::{BANNED_LINE, CLEAN_LINE, edit};
use crate::Bench;
use crate::project::Project;
use crate::race::{Case, race};
use crate::table::{self, Target};
use crate::workload::{BANNED_COMMAND, CLEAN_COMMAND, rules};

/// Two runs of one binary differ by up to this much.
const NOISE: f64 = 1.05;

pub fn run(bench: &Bench) -> Result<()> {
    let Some(abide) = bench.earlier.clone() else {
        return Ok(());
    };
    let earlier = Bench {
        repositories: None,
        abide,
        peers: None,
        earlier: None,
        rounds: bench.rounds,
    };
    let (before, now) = (projects(&earlier)?, projects(bench)?);
    // The second of a pair finds the caches warm, so each goes first in half of the rounds.
    let in_pairs = |first, second| {
        let pairs = cases(first).into_iter().zip(cases(second));
        race(
            bench.rounds / 2,
            &Vec::from_iter(pairs.flat_map(<[Case; 2]>::from)),
        )
    };
    let (mut timings, swapped) = (in_pairs(&before, &now)?, in_pairs(&now, &before)?);
    for (at, timing) in timings.iter_mut().enumerate() {
        timing.median = (timing.median + swapped[at ^ 1].median) / 2;
    }
    table::heading("Beside the earlier release, 50 rules");
    for [before, now] in timings.as_chunks_mut().0 {
        before.name = "the earlier one".into();
        table::row(now, before, &[Target::Ratio(NOISE)]);
    }
    Ok(())
}

/// One with a rubric, and one with only its instructions.
fn projects(bench: &Bench) -> Result<[Project<'_>; 2]> {
    let [stored, unstored] = [
        Project::with_rules(bench, &rules(1))?,
        Project::with_rules(bench, &rules(1))?,
    ];
    fs::remove_file(unstored.root.join(".abide/rubric.json"))?;
    unstored.commit()?;
    Ok([stored, unstored])
}

fn cases<'a>([project, unstored]: &'a [Project; 2]) -> Vec<Case<'a>> {
    let before = |command| project.clean_hook("PreToolUse", project.shell(command));
    vec![
        Case::new("turn start", || Ok(project.prompt())),
        Case::new("turn start, no rubric", || Ok(unstored.prompt())),
        Case::new("a session's first turn, no rubric", || {
            unstored.new_session();
            Ok(unstored.prompt())
        }),
        Case::new("before a command", move || Ok(before(CLEAN_COMMAND))),
        Case::new("refusing a command", move || {
            Ok(before(BANNED_COMMAND).expect(|reply| reply.contains("\"deny\"")))
        }),
        Case::new("before an edit", || {
            Ok(project.hook("PreToolUse", project.edit_call(CLEAN_LINE)))
        }),
        edit("after a bad edit", project, BANNED_LINE),
        edit("after a clean edit", project, CLEAN_LINE),
        Case::new("Stop", || Ok(project.clean_hook("Stop", json!({})))),
    ]
}
