//! The page's first screen, which tells what the terminal's does.

use askama::Template;

use super::chart::Bar;
use super::words::{Fate, clean, number};
use crate::report::activity::ways;
use crate::report::tally::Catch;
use crate::report::{Activity, RuleActivity};

const ROWS: usize = 5;

#[derive(Template)]
#[template(path = "report/opening.html")]
pub(super) struct Opening {
    caught: String,
    fates: Vec<(Fate, String)>,
    /// A rule, what came of its catches, and their number.
    most_caught: Vec<(String, Bar, String)>,
    overruled: String,
    ways: String,
    /// A rule, the ways, and their number.
    most_overruled: Vec<(String, String, String)>,
    /// A reason and a command.
    next: Vec<(String, String)>,
}

impl Opening {
    pub fn new(activity: &Activity, catches: &[Catch]) -> Self {
        let most = activity
            .most_caught()
            .next()
            .map_or(0, |it| it.counts.catches);
        let caught = |rule: &RuleActivity| {
            let own = catches.iter().filter(|it| it.place.0 == rule.rule_id);
            let own: Vec<Catch> = own.copied().collect();
            let bar = Bar::within(
                most,
                Fate::ALL.map(|fate| (fate.class, fate.name, fate.among(&own))),
            );
            (clean(&rule.rule_id, 60), bar, number(own.len()))
        };
        let overruled = |(rule, ways): (&RuleActivity, String)| {
            (
                clean(&rule.rule_id, 60),
                ways,
                number(rule.counts.overrides),
            )
        };
        let most_overruled = activity.most_overruled().into_iter().take(ROWS);
        let fates = Fate::ALL.into_iter().filter(|it| it.among(catches) > 0);
        let steps = activity.next.iter();
        Self {
            caught: number(catches.len()),
            fates: fates
                .map(|fate| (fate, number(fate.among(catches))))
                .collect(),
            most_caught: activity.most_caught().take(ROWS).map(caught).collect(),
            overruled: number(activity.totals.overrides),
            ways: ways(&activity.ways),
            most_overruled: most_overruled.map(overruled).collect(),
            next: steps
                .map(|step| (clean(&step.why, 200), step.command.clone()))
                .collect(),
        }
    }
}
