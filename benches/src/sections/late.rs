use std::fs;

use anyhow::Result;
use serde_json::json;

use super::hooks::CLEAN_LINE;
use crate::Bench;
use crate::project::Project;
use crate::race::{Case, Job, race};
use crate::table::{self, Target};
use crate::workload::{CLEAN_COMMAND, numbered, rules};

/// "The same cost", with room for noise.
const SAME: [Target; 1] = [Target::Ratio(1.1)];

pub fn run(bench: &Bench) -> Result<()> {
    let (early, late, logged) = (&gated(bench)?, &gated(bench)?, &gated(bench)?);
    // One turn is the worst case, since each new turn compacts the session's journal.
    for _ in 0..1000 / 4 {
        late.hook("PostToolUse", late.edit(CLEAN_LINE)?).run()?;
        let call = late.shell(CLEAN_COMMAND);
        late.hook("PreToolUse", call.clone()).run()?;
        late.hook("PostToolUse", call).run()?;
    }
    call(logged).run()?;
    let (events, large) = (
        fs::read(logged.log())?,
        logged.root.with_file_name("large.jsonl"),
    );
    fs::write(&large, events.repeat(100_000_000 / events.len() + 1))?;

    let afresh = || {
        early.new_session();
        early.prompt().run()
    };
    let cases = [
        Case::new("first call", || afresh().map(|_| call(early))),
        Case::new("call after 1,000 hooks", || {
            // The same pause as before the first call.
            afresh().map(|_| call(late))
        }),
        Case::new("call beside a 100 MB log", || {
            afresh()?;
            fs::remove_file(logged.log())?;
            fs::hard_link(&large, logged.log())?;
            Ok(call(logged))
        }),
        Case::new("first edit", || afresh().and_then(|_| edit(early))),
        Case::new("edit after 1,000 hooks", || {
            afresh().and_then(|_| edit(late))
        }),
    ];
    let timings = race(bench.rounds / 2, &cases)?;
    table::heading("Late in a session, with gates and approvals");
    table::baseline(&timings[0]);
    table::row(&timings[1], &timings[0], &SAME);
    table::row(&timings[2], &timings[0], &SAME);
    table::baseline(&timings[3]);
    table::row(&timings[4], &timings[3], &SAME);
    Ok(())
}

/// A project with all that looks back at the session.
fn gated(bench: &Bench) -> Result<Project<'_>> {
    let gates = [
        json!({"check": {"type": "evidence", "commands": ["npm test"], "before": ["git commit"]}}),
        json!({"check": {"type": "evidence", "commands": ["npm run lint"]}}),
    ];
    let mut rules = rules(1);
    rules.extend(
        gates
            .into_iter()
            .enumerate()
            .map(|(index, gate)| numbered(50 + index, gate)),
    );
    let project = Project::with_rules(bench, &rules)?;
    project.put(".abide/permissions.json", r#"{"mode": "accept-edits"}"#)?;
    project.commit()?;
    project.abide("trust").run()?;
    project.prompt().run()?;
    Ok(project)
}

fn call<'a>(project: &'a Project) -> Job<'a> {
    project.clean_hook("PreToolUse", project.shell(CLEAN_COMMAND))
}

fn edit<'a>(project: &'a Project) -> Result<Job<'a>> {
    Ok(project.clean_hook("PostToolUse", project.edit(CLEAN_LINE)?))
}
