use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::Bench;
use crate::project::Project;
use crate::race::{Case, race};
use crate::table;
use crate::workload::{BANNED_COMMAND, CLEAN_COMMAND, rules};

/// Each peer's name, its program in the peers' folder, and the arguments of its hook for Claude Code.
const PEERS: [(&str, &str, &str); 4] = [
    (
        "cc-safety-net",
        "node_modules/.bin/cc-safety-net",
        "hook --coding-cli",
    ),
    ("nah", "venv/bin/nah", "_claude-hook"),
    ("rulewarden", "venv/bin/rulewarden", "hook claude-code"),
    (
        "probity",
        "node_modules/.bin/probity",
        "--agent claude-code",
    ),
];

const PROBITY_CONFIG: &str = "import { defineConfig, forbidCommandPattern } from '@nizos/probity';
export default defineConfig({ rules: [forbidCommandPattern({ match: /git push --force/, reason: 'No force.' })] });
";

pub fn run(bench: &Bench) -> Result<()> {
    let (project, theirs) = (
        &Project::with_rules(bench, &rules(1))?,
        &Project::new(bench)?,
    );
    let hook = |program: &str, arguments: &str, command: &str| {
        theirs
            .job(program, arguments)
            .input(theirs.payload("PreToolUse", theirs.shell(command)))
    };
    let mut cases = vec![
        project.floor(),
        Case::new("Abide, 50 rules", || {
            Ok(project.clean_hook("PreToolUse", project.shell(CLEAN_COMMAND)))
        }),
    ];
    theirs.put("empty.py", "import json, sys\njson.load(sys.stdin)\n")?;
    theirs.put(
        "empty.js",
        "JSON.parse(require('fs').readFileSync(0, 'utf8'));\n",
    )?;
    let empty = [
        (
            "empty Python hook",
            interpreter("python3", ["-c", "import sys; print(sys.executable)"]),
            "empty.py",
        ),
        (
            "empty Node hook",
            interpreter("node", ["-p", "process.execPath"]),
            "empty.js",
        ),
    ];
    for (name, program, script) in empty {
        cases.extend(
            program
                .map(|program| Case::new(name, move || Ok(hook(&program, script, CLEAN_COMMAND)))),
        );
    }
    if let Some(folder) = &bench.peers {
        configure(theirs, folder)?;
        for (name, program, arguments) in PEERS {
            let program = folder.join(program).to_string_lossy().into_owned();
            hook(&program, arguments, BANNED_COMMAND)
                .expect(objects)
                .run()
                .context("a peer must stop a force push")?;
            cases.push(Case::new(name, move || {
                Ok(hook(&program, arguments, CLEAN_COMMAND).expect(|it| !objects(it)))
            }));
        }
    }
    let timings = race(bench.rounds / 8, &cases)?;
    table::heading("Other hooks, before the same command");
    table::baseline(&timings[0]);
    timings[1..]
        .iter()
        .for_each(|timing| table::row(timing, &timings[0], &[]));
    Ok(())
}

/// The real program, since a version manager's shim would be timed with it.
fn interpreter(name: &str, asking: [&str; 2]) -> Option<String> {
    Some(
        String::from_utf8(Command::new(name).args(asking).output().ok()?.stdout)
            .ok()?
            .trim()
            .to_owned(),
    )
}

fn configure(project: &Project, peers: &Path) -> Result<()> {
    project.put("AGENTS.md", "- Never run `git push --force`.\n")?;
    project.put("probity.config.ts", PROBITY_CONFIG)?;
    project.commit()?;
    let rulewarden = peers.join("venv/bin/rulewarden");
    for arguments in ["init --no-claude --no-git-hooks", "lock --ci"] {
        project
            .job(&rulewarden.to_string_lossy(), arguments)
            .run()?;
    }
    Ok(())
}

fn objects(reply: &str) -> bool {
    ["\"deny\"", "\"ask\"", "\"block\""]
        .iter()
        .any(|word| reply.contains(word))
}
