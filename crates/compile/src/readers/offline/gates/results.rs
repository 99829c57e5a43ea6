//! What a command prints and how an agent ends: "`cargo build` must produce no warnings", "end with a confidence table".

use abide_core::check::{ConfidenceCheck, Mode, OutputCheck};
use abide_core::{Check, build};

use super::words::agents;
use crate::readers::offline::checks::Draft;
use crate::readers::offline::grammar::Place;
use crate::readers::offline::knowledge::commands::required;
use crate::readers::offline::matcher::{Scene, table};
use crate::readers::offline::words::Tag::Task;
use crate::readers::offline::words::{Term, Terms};

pub(super) fn output(words: &[Term<'_>]) -> Option<Draft> {
    let (at, mode) = (
        words.find(Task)?,
        table::OUTPUT_FORCE.find(words)?.variant("mode")?,
    );
    let (others, commands) = (
        [&words[..at], &words[at + 1..]].concat(),
        required(words[at].text, false),
    );
    let pattern = table::OUTPUT
        .first(&others, &Scene::of(&[("ban", mode == Mode::Ban)]))?
        .one("pattern")?;
    let name = format!("{} output", commands.last()?);
    Some(Draft::new(
        name,
        Check::Output(build!(OutputCheck {
            commands,
            pattern,
            mode
        })),
        Place::default(),
    ))
}

pub(super) fn confidence(words: &[Term<'_>], next: &[Term<'_>]) -> Option<Vec<Draft>> {
    let demand = table::CONFIDENCE.find(words)?.part("it");
    let mut check = build!(ConfidenceCheck {
        agents: agents(demand).map(|(_, name)| name.to_owned()).collect()
    });
    if check.agents.is_empty() {
        check.agents = table::CONFIDENT_AGENT.find(demand)?.fill("agents")?;
    }
    let threshold = |words| {
        let number: f64 = table::THRESHOLD.find(words)?.text("number").parse().ok()?;
        Some(if number > 1.0 { number / 100.0 } else { number })
            .filter(|it| (0.0..=1.0).contains(it))
    };
    check.threshold = threshold(words)
        .or_else(|| threshold(next))
        .unwrap_or(check.threshold);
    let name = format!("{} confidence table", check.agents.first()?);
    Some(vec![Draft::new(
        name,
        Check::Confidence(check),
        Place::default(),
    )])
}
