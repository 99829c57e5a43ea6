use anyhow::Result;
use serde_json::json;

use crate::Bench;
use crate::project::Project;
use crate::race::{Case, race};
use crate::table::{self, Target};
use crate::workload::{BANNED_COMMAND, CLEAN_COMMAND, rules};

pub const CLEAN_LINE: &str = "const discount = price / 10;";
pub const BANNED_LINE: &str = "console.log(price);";

/// Only a parse shows that the banned name is not called.
const SUSPECT_LINE: &str = "const hint = 'console.log(price)';";

pub fn calls(bench: &Bench) -> Result<()> {
    let project = &Project::with_rules(bench, &rules(1))?;
    let before = |command| project.clean_hook("PreToolUse", project.shell(command));
    let cases = [
        project.floor(),
        Case::new("before a command that reads", || Ok(before(CLEAN_COMMAND))),
        Case::new("before a command that may write", || {
            Ok(before("npm run build"))
        }),
        Case::new("before an edit", || {
            Ok(project.hook("PreToolUse", project.edit_call(CLEAN_LINE)))
        }),
        Case::new("after a command", || {
            let mut call = project.shell("npm run build");
            call["tool_response"] = json!({"stdout": "built in 2 s", "stderr": ""});
            Ok(project.hook("PostToolUse", call))
        }),
        Case::new("refusing a command", || {
            project.prompt().run()?;
            Ok(before(BANNED_COMMAND).expect(|reply| reply.contains("\"deny\"")))
        }),
    ];
    let timings = race(bench.rounds, &cases)?;
    table::heading("Calls, 50 rules");
    table::baseline(&timings[0]);
    timings[1..]
        .iter()
        .for_each(|timing| table::row(timing, &timings[0], &[Target::Ratio(2.0)]));
    Ok(())
}

pub fn edits(bench: &Bench) -> Result<()> {
    let (few, many) = (
        Project::with_rules(bench, &rules(1))?,
        Project::with_rules(bench, &rules(10))?,
    );
    let cases = [
        few.floor(),
        edit("clean, 50 rules", &few, CLEAN_LINE),
        edit("clean but parsed, 50 rules", &few, SUSPECT_LINE),
        edit("violation, 50 rules", &few, BANNED_LINE),
        edit("clean, 500 rules", &many, CLEAN_LINE),
        edit("violation, 500 rules", &many, BANNED_LINE),
    ];
    let timings = race(bench.rounds, &cases)?;
    let within = |ratio| [Target::Ratio(ratio), Target::Megabytes(20.0)];
    table::heading("After an edit to a file of 500 lines");
    table::baseline(&timings[0]);
    table::row(&timings[1], &timings[0], &within(3.0));
    table::row(&timings[2], &timings[0], &within(3.0));
    table::row(&timings[3], &timings[0], &within(7.0));
    table::row(&timings[4], &timings[1], &[Target::Ratio(2.0)]);
    table::row(&timings[5], &timings[3], &[Target::Ratio(2.0)]);
    Ok(())
}

pub fn edit<'a>(name: &str, project: &'a Project, line: &'static str) -> Case<'a> {
    Case::new(name, move || {
        project.prompt().run()?;
        let hook = project.clean_hook("PostToolUse", project.edit(line)?);
        let sends_back =
            |reply: &str| reply.contains("\"block\"") && reply.contains("src/orders.ts:258");
        Ok(if line == BANNED_LINE {
            hook.expect(sends_back)
        } else {
            hook
        })
    })
}
