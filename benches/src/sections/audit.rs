use anyhow::Result;
use serde_json::{Value, json};

use super::hooks::BANNED_LINE;
use crate::Bench;
use crate::project::Project;
use crate::race::{Case, race};
use crate::table::{self, Target};
use crate::workload::{CALLS, numbered, source};

const FILES: usize = 1000;

/// One file in so many breaks a rule.
const BROKEN_EVERY: usize = 10;

pub fn run(bench: &Bench) -> Result<()> {
    let pattern = |call: &str| json!({"pattern": format!("{call}($$$)")});
    let by_name = |call: &str| json!({"type": "code", "calls": [call]});
    let by_pattern = |call: &str| json!({"type": "code", "structures": [{"languages": ["typescript"], "rule": pattern(call)}]});
    let (named, large) = (
        tree(bench, FILES, by_name)?,
        tree(bench, 10 * FILES, by_name)?,
    );
    let patterned = tree(bench, FILES, by_pattern)?;

    let mut cases = vec![
        audit("`calls` rules", &named, FILES),
        audit("ast-grep patterns", &patterned, FILES),
        audit("`calls` rules, 10,000 files", &large, 10 * FILES),
    ];
    // The package's command is a script until its installer has run.
    let mut native = bench
        .peers
        .iter()
        .flat_map(|peers| peers.join("node_modules/@ast-grep").read_dir())
        .flatten();
    let native = native
        .by_ref()
        .flatten()
        .map(|package| package.path().join("ast-grep"));
    if let Some(program) = native.max_by_key(|program| program.metadata().map_or(0, |it| it.len()))
    {
        let rule =
            |call| json!({"id": call, "language": "TypeScript", "rule": pattern(call)}).to_string();
        patterned.put(
            "rules.yml",
            &CALLS
                .split_whitespace()
                .map(rule)
                .collect::<Vec<_>>()
                .join("\n---\n"),
        )?;
        let patterned = &patterned;
        cases.push(Case::new("`ast-grep scan`", move || {
            let scan = patterned.job(
                &program.to_string_lossy(),
                "scan --rule rules.yml --json=stream",
            );
            Ok(scan.expect(|found| found.lines().count() == FILES / BROKEN_EVERY))
        }));
    }
    let timings = race(bench.rounds / 40, &cases)?;
    table::heading("`abide audit`: 20 rules, 1,000 files of 100 lines");
    if let Some(scan) = timings.get(3) {
        table::baseline(scan);
        timings[..2]
            .iter()
            .for_each(|timing| table::row(timing, scan, &[Target::Ratio(1.0)]));
    } else {
        timings[..2].iter().for_each(table::baseline);
    }
    let same_memory = timings[0].peak_mb.map(|peak| Target::Megabytes(1.1 * peak));
    table::row(&timings[2], &timings[0], same_memory.as_slice());
    Ok(())
}

fn tree(bench: &Bench, files: usize, check: impl Fn(&str) -> Value) -> Result<Project<'_>> {
    let rule = |(index, call)| numbered(index, json!({"check": check(call)}));
    let project = Project::with_rules(
        bench,
        &CALLS
            .split_whitespace()
            .enumerate()
            .map(rule)
            .collect::<Vec<_>>(),
    )?;
    for file in 0..files {
        let last = if file % BROKEN_EVERY == 0 {
            BANNED_LINE
        } else {
            ""
        };
        project.put(
            &format!("src/m{}/f{file}.ts", file / 25),
            &(source(100) + last),
        )?;
    }
    Ok(project)
}

fn audit<'a>(name: &str, project: &'a Project, files: usize) -> Case<'a> {
    let finds_all = move |report: &str| report.matches("\"line\":").count() == files / BROKEN_EVERY;
    Case::new(name, move || {
        Ok(project.abide("audit --json").exits(1).expect(finds_all))
    })
}
