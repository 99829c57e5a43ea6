use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use crate::Bench;
use crate::project::Project;
use crate::race::{Case, race};
use crate::table::{self, Target};
use crate::workload::{ANCHOR, source};

const CHECKS: usize = 100;
const COMMITS: usize = 200;
const FILES_IN_COMMIT: usize = 5;

pub fn run(bench: &Bench) -> Result<()> {
    let project = Project::new(bench)?;
    project.put(
        "AGENTS.md",
        &String::from_iter((1..=CHECKS).map(|number| format!("- Regel Nummer {number}.\n"))),
    )?;
    let file = |number: usize| format!("src/orders{}.ts", number % 50);
    (0..50).try_for_each(|number| project.put(&file(number), &source(500)))?;
    project.commit()?;
    for commit in 0..COMMITS {
        // Every commit breaks the first rule, and names what a quarter of the others look for, so each file is parsed.
        let names: String = (1..=CHECKS)
            .step_by(4)
            .map(|number| format!("  log(banned{number});\n"))
            .collect();
        let calls = "  banned1();\n".repeat(1 + commit * FILES_IN_COMMIT / 50);
        let added = format!(
            "{calls}{}{ANCHOR}",
            names.replace(");", &format!(", {commit});"))
        );
        let text = source(500).replace(ANCHOR, &added);
        (0..FILES_IN_COMMIT)
            .try_for_each(|number| project.put(&file(commit * FILES_IN_COMMIT + number), &text))?;
        project.commit()?;
    }

    let end = json!({"read": format!("AGENTS.md:1-{CHECKS}")});
    let answer: String = (1..=CHECKS)
        .map(reading)
        .chain([end])
        .map(|entry| format!("{entry}\n"))
        .collect();
    let prove = Case::new("`abide compile --answer`", || {
        let _ = fs::remove_file(project.root.join(".abide/rubric.json"));
        let is_right =
            |out: &str| out.contains("stopped 200 of 200") && out.contains("99 block, 1 advises");
        Ok(project
            .abide("compile --answer -")
            .input(answer.clone())
            .expect(is_right))
    });
    let timings = race(bench.rounds / 40, &[project.floor(), prove])?;
    table::heading("Proving 100 checks against 200 commits, each of five files of 500 lines");
    table::baseline(&timings[0]);
    table::row(&timings[1], &timings[0], &[Target::Seconds(10.0)]);
    Ok(())
}

/// A check of each kind that history can try, in turn.
fn reading(number: usize) -> Value {
    let name = format!("banned{number}");
    let mut reading = match number % 4 {
        1 => json!({"code": {"calls": [name]}, "bad": format!("{name}();")}),
        2 => {
            json!({"text": {"pattern": format!(r"\b{name}\w*:"), "in": ["comments"]}, "bad": format!("// {name}: x")})
        }
        3 => json!({"import": {"modules": [name]}, "bad": format!("import x from '{name}';")}),
        _ => {
            json!({"commit": {"part": "subject", "pattern": format!(r"(?i)\b{name}\b")}, "bad": name})
        }
    };
    for (key, value) in [
        ("at", &*format!("AGENTS.md:{number}")),
        ("name", &name),
        ("file", "src/a.ts"),
        ("ok", "fine"),
    ] {
        reading[key] = value.into();
    }
    reading
}
