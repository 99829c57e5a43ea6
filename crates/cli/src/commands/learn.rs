//! `abide learn`.

use abide_core::text::{count, printable};
use abide_tools::learn::{self, Lesson};

use crate::environment;
use crate::output::{self, BOLD, DIM};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Learn {
    /// Write the skills and rules; without this they are only shown
    #[arg(long)]
    write: bool,
    /// Print the proposals as JSON
    #[arg(long, conflicts_with = "write")]
    json: bool,
}

impl Learn {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let (events, unreadable) = engine.events();
        if unreadable > 0 {
            output::warning(format!(
                "{} of the log could not be read",
                count(unreadable, "line")
            ));
        }
        let lessons = learn::propose(&engine, &events);
        if self.json {
            output::json(&serde_json::json!({"lessons": lessons}))?;
            return Ok(Status::Clean);
        }
        for lesson in &lessons {
            say!(
                "{BOLD}{}{BOLD:#}: {}",
                printable(&lesson.rule.id),
                printable(&lesson.reason)
            );
            if self.write {
                learn::write(&engine, lesson)?
                    .iter()
                    .for_each(|file| say!("  wrote {}", printable(file)));
            } else {
                show(lesson)?;
            }
        }
        match lessons.len() {
            0 => say!(
                "Nothing goes wrong again and again in {}.",
                count(events.len(), "logged event")
            ),
            _ if self.write => {}
            number => say!(
                "{}. `abide learn --write` writes them.",
                count(number, "proposal")
            ),
        }
        Ok(Status::Clean)
    }
}

fn show(lesson: &Lesson) -> anyhow::Result<()> {
    let rule = if lesson.is_new {
        format!("A new rule in {}", lesson.rule.source.path)
    } else {
        "The rule".into()
    };
    for (title, text) in [
        (&lesson.skill_path, &lesson.skill),
        (&rule, &serde_json::to_string_pretty(&lesson.rule)?),
    ] {
        if text.is_empty() {
            continue;
        }
        say!("\n  {DIM}{}:{DIM:#}", printable(title));
        text.lines()
            .for_each(|line| say!("{}", format!("    {}", printable(line)).trim_end()));
    }
    say!();
    Ok(())
}
