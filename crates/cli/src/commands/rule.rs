//! `abide rule`.

use abide::{Enforcement, Mend, MendOrder, Standing};
use abide_core::text::shorten;

use super::explain;
use crate::status::Status;
use crate::{environment, output, table};

#[derive(clap::Subcommand)]
pub enum Rule {
    /// List all rules, with what has been changed of each
    List {
        /// Only those that the team or you have changed
        #[arg(long)]
        changed: bool,
        /// Print the rules as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show how one rule was read, and what has been changed of it
    Show {
        /// The rule's id
        rule: String,
        /// Print the rule as JSON
        #[arg(long)]
        json: bool,
    },
    /// Let the last alarm pass from now on, and have its rule read again
    Wrong {
        /// The rule whose last alarm was wrong [default: that of the last alarm]
        rule: Option<String>,
        #[command(flatten)]
        whose: Whose,
    },
    /// Switch a rule off
    Off(Named),
    /// Switch a rule on again
    On(Named),
    /// Set what breaking a rule leads to, whatever its proof said
    Force {
        #[command(flatten)]
        named: Named,
        force: Force,
    },
    /// Make a rule hold for more files
    Include(Paths),
    /// Exempt files from a rule; for a command, the folders in which it runs
    Exclude(Paths),
    /// Undo all changes to a rule
    Reset(Named),
}

#[derive(clap::Args)]
pub struct Whose {
    /// For you alone, in this repository. Without it, the change goes into the rule's own rubric
    #[arg(long)]
    personal: bool,
}

#[derive(clap::Args)]
pub struct Named {
    /// The rule's id
    rule: String,
    #[command(flatten)]
    whose: Whose,
}

#[derive(clap::Args)]
pub struct Paths {
    #[command(flatten)]
    named: Named,
    /// Files, folders or quoted globs
    #[arg(required = true)]
    paths: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Force {
    /// The agent is refused or sent back
    Block,
    /// You are asked
    Ask,
    /// The agent is shown the rule, and goes on
    Advise,
}

impl Rule {
    pub fn run(self) -> anyhow::Result<Status> {
        let (mend, named) = match self {
            Self::List { changed, json } => return list(changed, json),
            Self::Show { rule, json } => return explain::show(Some(rule), json),
            Self::Wrong { rule, whose } => return change(Mend::Wrong, rule, &whose),
            Self::Off(named) => (Mend::Off, named),
            Self::On(named) => (Mend::On, named),
            Self::Reset(named) => (Mend::Reset, named),
            Self::Include(it) => (Mend::Include(it.paths), it.named),
            Self::Exclude(it) => (Mend::Exclude(it.paths), it.named),
            Self::Force { named, force } => {
                let force = match force {
                    Force::Block => Enforcement::Block,
                    Force::Ask => Enforcement::Ask,
                    Force::Advise => Enforcement::Advise,
                };
                (Mend::Force(force), named)
            }
        };
        change(mend, Some(named.rule), &named.whose)
    }
}

fn change(mend: Mend, rule: Option<String>, whose: &Whose) -> anyhow::Result<Status> {
    let order = MendOrder {
        mend,
        rule,
        personal: whose.personal,
        folder: environment::current_folder()?,
    };
    say!("{}", environment::engine()?.mend(&order)?.join("\n  "));
    Ok(Status::Clean)
}

fn list(only_changed: bool, json: bool) -> anyhow::Result<Status> {
    let engine = environment::engine()?;
    let all = explain::all_rules(&engine);
    let mut rules = all.clone();
    rules.retain(|rule| !only_changed || !rule.overrides.is_empty());
    if json {
        return output::json(&rules).map(|()| Status::Clean);
    }
    let row = |(rule, standing): (&abide::Rule, Standing)| {
        let changes: Vec<String> = explain::changes(rule).collect();
        let words = match &changes[..] {
            [] => shorten(rule.gist.as_ref().unwrap_or(&rule.text), 60).into_owned(),
            _ => format!("[{}]", changes.join("; ")),
        };
        let line = rule.source.line.map(|it| format!(":{it}"));
        let place = rule.source.path.clone() + &line.unwrap_or_default();
        [rule.id.clone(), standing.name().into(), place, words]
    };
    table::print(
        ["Rule", "Now", "Source", "About, or [what was changed]"],
        rules.iter().zip(engine.standings(&rules)).map(row),
    );
    say!("{}", explain::totals(&engine, &all));
    Ok(Status::Clean)
}
