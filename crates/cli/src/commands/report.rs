//! `abide report`.

use abide_core::text::{count, printable};
use abide_tools::report::{self, Activity, Counts};

use super::Status;
use crate::{environment, output, table};

#[derive(clap::Args)]
pub struct Report {
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn run(self) -> anyhow::Result<Status> {
        let activity = report::read(&environment::engine()?);
        if self.json {
            output::json(&activity)?;
        } else {
            print(&activity);
        }
        Ok(Status::Clean)
    }
}

fn print(activity: &Activity) {
    if activity.unreadable_lines > 0 {
        output::warning(format!("{} of the log could not be read", count(activity.unreadable_lines, "line")));
    }
    let Some((from, to)) = activity.from.as_ref().zip(activity.to.as_ref()) else {
        return say!("Nothing is logged for this repository yet.");
    };
    let (checks, sessions) = (count(activity.checks.runs, "check"), count(activity.sessions, "session"));
    say!("{checks} in {sessions}, from {:.10} to {:.10}.", printable(from), printable(to));
    say!("Half took at most {:.1} ms, and 95% at most {:.1} ms.\n", activity.checks.median_ms, activity.checks.p95_ms);

    let row = |name: &str, it: &Counts| {
        let numbers = [it.catches, it.repairs, it.notes, it.overrides, it.escalations, it.misses];
        let [catches, repairs, notes, overrides, escalations, misses] = numbers.map(|number| number.to_string());
        [name.into(), catches, repairs, notes, overrides, escalations, misses, table::dollars(it.spend_usd)]
    };
    let rows = activity.rules.iter().map(|rule| row(&rule.rule_id, &rule.counts));
    let headings = ["Rule", ">Catches", ">Repairs", ">Notes", ">Overrides", ">Escalations", ">Misses", ">Spend"];
    table::print(headings, rows.chain([row("All rules", &activity.totals)]));
    table::misses(&activity.unchecked);
}
