use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::hooks::{BANNED_LINE, CLEAN_LINE};
use crate::Bench;
use crate::project::{EDITED, Project};
use crate::race::{Case, race};
use crate::table::{self, Target};
use crate::workload::{rules, source};

pub fn run(bench: &Bench) -> Result<()> {
    let project = &Project::with_rules(bench, &rules(1))?;
    for file in 0..50_000 {
        project.put(
            &format!("src/p{}/m{}/f{file}.ts", file / 1000, file / 25),
            "export {};\n",
        )?;
    }
    // Git rereads each file that is as new as its index.
    std::thread::sleep(Duration::from_millis(1100));
    project.commit()?;

    let stop_after = |line| {
        project.put(EDITED, &source(500))?;
        project.prompt().run()?;
        project
            .hook("PostToolUse", project.edit(line)?)
            .expect(|_| true)
            .run()?;
        anyhow::Ok(project.clean_hook("Stop", json!({"last_assistant_message": "Done."})))
    };
    let cases = [
        Case::new("`git status`", || Ok(project.git("status"))),
        Case::new("turn start", || Ok(project.prompt())),
        Case::new("Stop, clean", || stop_after(CLEAN_LINE)),
        Case::new("Stop, violation", || {
            Ok(stop_after(BANNED_LINE)?.expect(|reply| reply.contains("\"block\"")))
        }),
    ];
    let timings = race(bench.rounds / 8, &cases)?;
    table::heading("A turn among 50,000 files");
    table::baseline(&timings[0]);
    timings[1..]
        .iter()
        .for_each(|timing| table::row(timing, &timings[0], &[Target::Ratio(1.3)]));
    Ok(())
}
