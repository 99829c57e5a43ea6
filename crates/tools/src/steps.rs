//! What to do next, for the first screen of `report` and `audit`.

use std::path::Path;

use abide::{Enforcement, Engine, Rule, Severity, Standing};
use abide_core::text::{count, printable, shell_word};
use serde::Serialize;

/// A command is never cut, so one that would not fit on the screen is not offered.
const MAX_COMMAND: usize = 94;

/// A line to type, and the reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// Why, in a sentence.
    pub why: String,
    /// The shell line.
    pub command: String,
}

impl Step {
    /// `abide` with these arguments.
    pub(crate) fn new(why: impl Into<String>, arguments: &[&str]) -> Self {
        let words: Vec<_> = arguments.iter().map(|word| shell_word(word)).collect();
        Self {
            why: why.into(),
            command: format!("abide {}", words.join(" ")),
        }
    }

    /// Takes the files in `folder` out of the rule's scope.
    pub(crate) fn exclude(evidence: &str, rule: &Rule, folder: &str) -> Option<Self> {
        let is_plain = !folder.contains(['*', '?', '[', '{', '!']) && !folder.starts_with('-');
        let why = format!("{evidence} If the rule is not meant for that folder:");
        (is_plain && !folder.is_empty())
            .then(|| Self::new(why, &["rule", "exclude", &rule.id, &format!("{folder}/**")]))
    }

    /// The next weaker force. A critical rule is never disarmed.
    pub(crate) fn weaken(evidence: &str, rule: &Rule) -> Option<Self> {
        let (effect, arguments): (_, &[&str]) = match (rule.enforce, rule.severity) {
            (Enforcement::Block, Severity::Critical) => {
                ("To be asked instead", &["rule", "force", &rule.id, "ask"])
            }
            (_, Severity::Critical) => return None,
            (force, _) if force.interrupts() => (
                "To have it only advise",
                &["rule", "force", &rule.id, "advise"],
            ),
            _ => ("To switch it off", &["rule", "off", &rule.id]),
        };
        Some(Self::new(format!("{evidence} {effect}:"), arguments))
    }

    /// What keeps some of `rules` from being checked on this machine.
    pub(crate) fn of_setup(engine: &Engine, rules: &[Rule]) -> Vec<Self> {
        let standings = engine.standings(rules);
        let lack = |standing: Standing, what: &str, command: &str| {
            let idle = standings.iter().filter(|it| **it == standing).count();
            let why = format!("{} cannot be checked until {what}:", count(idle, "rule"));
            (idle > 0).then(|| Self::new(why, &[command]))
        };
        let lacks = [
            lack(Standing::NeedsTrust, "you let linters run here", "trust"),
            lack(Standing::NeedsJudge, "you set up a model", "login"),
        ];
        lacks.into_iter().flatten().collect()
    }

    /// For when nothing is pressing.
    pub(crate) fn routine() -> [Self; 2] {
        [
            Self::new(
                "Find the rules that fire on commits which people accepted:",
                &["calibrate", "--dry-run"],
            ),
            Self::new(
                "See that the hooks run and the rules are sound:",
                &["doctor"],
            ),
        ]
    }
}

/// The first three that can be shown whole and differ.
pub(crate) fn first_three(candidates: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for step in candidates {
        let fits = step.command.len() <= MAX_COMMAND && printable(&step.command) == step.command;
        if fits && steps.len() < 3 && steps.iter().all(|it| it.command != step.command) {
            steps.push(step);
        }
    }
    steps
}

/// The deepest folder that holds all of some files.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CommonFolder(Option<String>);

impl CommonFolder {
    pub fn add(&mut self, file: &str) {
        let folder = self.0.get_or_insert_with(|| parent(file).to_owned());
        while !Path::new(file).starts_with(folder.as_str()) {
            folder.truncate(parent(folder).len());
        }
    }

    pub fn holds(&self, file: &str) -> bool {
        self.0.is_some() && Path::new(file).starts_with(self.name())
    }

    /// It is empty for the root, and where there are no files.
    pub fn name(&self) -> &str {
        self.0.as_deref().unwrap_or_default()
    }
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
