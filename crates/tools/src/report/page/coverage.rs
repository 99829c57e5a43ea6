//! Which of the rules can stop an agent today, and why the others cannot.

use abide::{Engine, Layer, Rule, Status};

use super::chart::Bar;
use super::prose::Prose;
use super::words::{clean, number};

/// Limit (commands): Rules in each group of enforcement, on the page of `report`.
const MAX_LISTED: usize = 100;

/// A colour's class, a name and an explanation.
type Standing = (&'static str, &'static str, &'static str);

const EXACT: Standing = (
    "green",
    "Enforced exactly",
    "Decided in the hook, with no key.",
);
const JUDGED: Standing = (
    "blue",
    "Enforced by a model or linter",
    "The judge is set up.",
);
const NOTED: Standing = (
    "amber",
    "Only advise or leave notes",
    "They are judged, but never hold the agent up.",
);
const NO_MODEL: Standing = ("red", "Need a model", "Run abide login to set one up.");
const UNTRUSTED: Standing = (
    "violet",
    "Need your trust",
    "Run abide trust to let the linter run.",
);
const OFF: Standing = ("slate", "Switched off", "By you, or by abide calibrate.");
const UNCHECKED: Standing = (
    "grey",
    "Not checked",
    "Deferred, left to your own linter, or not visible to a hook.",
);

pub(super) struct Coverage {
    pub enforced: usize,
    pub total: usize,
    pub bar: Bar,
    pub groups: Vec<Group>,
}

pub(super) struct Group {
    pub class: &'static str,
    pub name: &'static str,
    pub explanation: &'static str,
    pub count: String,
    /// Each rule's sentence, and where it stands.
    pub rules: Vec<(Prose, String)>,
    pub left_out: usize,
}

impl Coverage {
    /// Of the rules `in_force`, and those that are switched off.
    pub fn of(engine: &Engine, in_force: &[Rule]) -> Self {
        let stored = [Layer::Repository, Layer::Global]
            .into_iter()
            .filter_map(|layer| engine.compile(layer).ok());
        let off: Vec<Rule> = stored
            .flat_map(|it| it.rubric.rules)
            .filter(|it| it.status != Status::Active)
            .collect();
        let all = [in_force, &off].concat();
        let rules: Vec<_> = all
            .iter()
            .zip(engine.standings(&all))
            .map(|(rule, it)| (standing(rule, it), rule))
            .collect();

        let with = |standing: Standing| {
            rules
                .iter()
                .filter(move |it| it.0 == standing)
                .map(|it| it.1)
        };
        let standings = [EXACT, JUDGED, NOTED, NO_MODEL, UNTRUSTED, OFF, UNCHECKED];
        Self {
            enforced: with(EXACT).chain(with(JUDGED)).count(),
            total: rules.len(),
            bar: Bar::new(standings.map(|it| (it.0, it.1, with(it).count()))),
            groups: standings
                .into_iter()
                .filter_map(|it| Group::new(it, with(it).collect()))
                .collect(),
        }
    }
}

impl Group {
    fn new((class, name, explanation): Standing, rules: Vec<&Rule>) -> Option<Self> {
        let listed = |rule: &&Rule| {
            (
                Prose::new(&rule.text, 200),
                clean(&format!("{} · {}", rule.id, rule.source), 160),
            )
        };
        (!rules.is_empty()).then(|| Self {
            class,
            name,
            explanation,
            count: number(rules.len()),
            rules: rules.iter().take(MAX_LISTED).map(listed).collect(),
            left_out: rules.len().saturating_sub(MAX_LISTED),
        })
    }
}

fn standing(rule: &Rule, standing: abide::Standing) -> Standing {
    use abide::Standing::*;
    match standing {
        Off => OFF,
        Unchecked => UNCHECKED,
        NeedsTrust => UNTRUSTED,
        NeedsJudge => NO_MODEL,
        Advises | Notes => NOTED,
        Blocks | Asks if rule.check.is_exact() => EXACT,
        Blocks | Asks => JUDGED,
    }
}
