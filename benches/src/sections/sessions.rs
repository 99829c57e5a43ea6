//! Whether one engine in memory grows or slows as sessions come and go.

use std::time::{Duration, Instant};

use abide::{Action, Effect, Engine, FileEdit, Outcome, Step, ToolCall};
use anyhow::{Result, ensure};

use crate::Bench;
use crate::race::Timing;
use crate::table::{self, Target};
use crate::workload::BANNED_COMMAND;

const RULES: &str = "- Never use `console.log`.\n- Never run `git push --force`.\n";

/// By then the log is full.
const FIRST: usize = 5000;
const TIMED: usize = 2000;

pub fn run(bench: &Bench) -> Result<()> {
    let engine = || Engine::builder().instructions("AGENTS.md", RULES).build();
    let (young, old, total) = (engine()?, engine()?, (bench.rounds * 500).max(FIRST));
    let play = |engine, mut numbers: std::ops::Range<usize>| {
        numbers.try_for_each(|it| session(engine, it).map(drop))
    };
    play(&young, 0..FIRST)?;
    play(&old, 0..FIRST)?;
    let before = resident_megabytes();
    play(&old, FIRST..total)?;
    let after = resident_megabytes();
    // Only now, since a copy of the log would count as the engine's memory.
    let is_whole = |event: &abide::Event| event.session_id.as_deref() == Some("0");
    ensure!(
        !young.events().0.iter().any(is_whole),
        "the log is not full yet"
    );

    // The two engines take turns, so that noise meets them alike.
    let mut times = [Vec::new(), Vec::new()];
    for number in total..total + TIMED {
        times[0].push(session(&young, number)?);
        times[1].push(session(&old, number)?);
    }
    let [early, late] = times;
    let early = Timing {
        peak_mb: before,
        ..Timing::of("a session when the log has filled", early)
    };
    let late = Timing {
        peak_mb: after,
        ..Timing::of(&format!("after {total} sessions"), late)
    };
    table::heading("One engine in memory: a prompt, a refusal, a bad edit, a stop and the end");
    table::baseline(&early);
    table::row(
        &late,
        &early,
        &[
            Target::Ratio(1.1),
            Target::Megabytes(before.unwrap_or(0.0) * 1.1),
        ],
    );
    Ok(())
}

fn session(engine: &Engine, number: usize) -> Result<Duration> {
    let edit = ToolCall::edit(
        "2",
        [FileEdit::write(format!("{number}.ts"), "console.log(1);\n")],
    );
    let steps = [
        (
            Step::Prompt {
                text: "Go on.".into(),
            },
            Effect::Proceed,
        ),
        (
            Step::Call {
                call: ToolCall::shell("1", BANNED_COMMAND),
            },
            Effect::Deny,
        ),
        (
            Step::Done {
                call: edit,
                outcome: Outcome::new(0, ""),
            },
            Effect::Repair,
        ),
        (
            Step::Stop {
                message: "Done.".into(),
                busy: false,
            },
            Effect::Repair,
        ),
        (Step::SessionEnd, Effect::Proceed),
    ];
    let started = Instant::now();
    for (step, expected) in steps {
        let effect = engine
            .blocking()
            .handle(&Action::new(number.to_string(), step))
            .effect;
        ensure!(
            effect == expected,
            "session {number} got {effect:?}, not {expected:?}"
        );
    }
    Ok(started.elapsed())
}

/// What this process holds now, where the system tells.
fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
