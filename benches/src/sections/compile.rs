use std::fs;

use anyhow::Result;

use crate::Bench;
use crate::project::Project;
use crate::race::{Case, race};
use crate::table::{self, Target};
use crate::workload::instructions;

pub fn run(bench: &Bench) -> Result<()> {
    let (short, long) = (Project::new(bench)?, Project::new(bench)?);
    let cases = [
        short.floor(),
        compile("1,000 lines", &short, 1000)?,
        compile("10,000 lines", &long, 10_000)?,
    ];
    let timings = race(bench.rounds / 4, &cases)?;
    table::heading("`abide compile`, with a rule on every second line");
    table::baseline(&timings[0]);
    table::row(&timings[1], &timings[0], &[Target::Ratio(10.0)]);
    table::row(&timings[2], &timings[1], &[Target::Ratio(12.0)]);
    Ok(())
}

fn compile<'a>(name: &str, project: &'a Project, lines: usize) -> Result<Case<'a>> {
    project.put("AGENTS.md", &instructions(lines))?;
    project.commit()?;
    Ok(Case::new(name, move || {
        let rubric = project.root.join(".abide/rubric.json");
        let _ = fs::remove_file(&rubric);
        let has_all = move |text: String| text.matches("\"id\":").count() == lines / 2;
        Ok(project
            .abide("compile")
            .expect(move |_| fs::read_to_string(&rubric).is_ok_and(has_all)))
    }))
}
