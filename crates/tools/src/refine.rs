//! The tasks that the user's own coding agent is given, with its tools.

use std::path::Path;
use std::process::Stdio;

use abide::{Compiled, Layer};
use abide_schema::{HOSTS, Host};
use anyhow::{anyhow, ensure};

const SKILL: &str = include_str!("../skills/abide-compile/SKILL.md");
const RUBRIC: &str = include_str!("rubric.md");

/// The host called `name`, or an error that lists the known ones.
pub fn host(name: &str) -> anyhow::Result<&'static dyn Host> {
    let known = || {
        HOSTS
            .iter()
            .map(|host| host.name())
            .collect::<Vec<_>>()
            .join(", ")
    };
    abide_schema::host(name)
        .ok_or_else(|| anyhow!("there is no host \"{name}\"; the hosts are {}", known()))
}

/// The skill without its front matter. `flag` names the layer.
pub fn reading_task(flag: &str) -> String {
    SKILL
        .splitn(3, "---")
        .last()
        .unwrap_or(SKILL)
        .trim()
        .replace("abide compile", &format!("abide compile{flag}"))
}

/// How to edit the rubric, and where it is.
pub fn task(compiled: &Compiled, layer: Layer) -> String {
    let sources: Vec<&str> = compiled
        .rubric
        .sources
        .iter()
        .map(|source| source.path.as_str())
        .collect();
    let flag = if layer == Layer::Global {
        " --global"
    } else {
        ""
    };
    format!(
        "{RUBRIC}\n## This task\n\nThe rubric is {}. Its instruction files are {}. \
         Run `abide rubric validate{flag}` until it passes.",
        compiled.path.display(),
        sources.join(", ")
    )
}

/// Runs `host` on `task` in the folder that holds the rubric's `.abide/`, and waits for it.
pub fn delegate(host: &dyn Host, task: &str, rubric: &Path) -> anyhow::Result<()> {
    let mut command = abide_judge::command_for(host.program());
    command.args(host.task_arguments(task)).stdin(Stdio::null());
    if let Some(folder) = rubric.ancestors().nth(2) {
        command.current_dir(folder);
    }
    // Its work is the rubric, not the code: a gate such as "run the tests" would only hold it up.
    let status = command.env("ABIDE_OFF", "1").status();
    let status =
        status.map_err(|error| anyhow!("`{}` cannot be started: {error}", host.program()))?;
    ensure!(status.success(), "{} ended with {status}", host.title());
    Ok(())
}
