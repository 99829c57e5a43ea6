//! `abide integrate`.

use std::path::PathBuf;

use abide::approvals::{Queue, Reply, wording};
use abide::{Answer, Engine, Question};
use abide_core::text::{count, printable};
use abide_tools::integrate::{Integration, Source};

use crate::dialog::Screen;
use crate::output::{ERROR, GOOD};
use crate::status::Status;
use crate::{diagnostics, environment};

#[derive(clap::Args)]
pub struct Integrate {
    /// A linked worktree, or a file with a patch; `-` is standard input
    #[arg(value_name = "WORKTREE|PATCH")]
    source: PathBuf,
    /// The agent that made the change; with `writers` set, it must be one of them
    #[arg(long, value_name = "NAME")]
    coder: Option<String>,
    /// The step of the plan that the change carries out
    #[arg(long, value_name = "TEXT")]
    step: Option<String>,
}

impl Integrate {
    pub fn run(self) -> anyhow::Result<Status> {
        let mut builder = environment::builder(&environment::current_folder()?);
        if let Some(state) = environment::state() {
            builder = builder.approver(Queue::new(&state));
        }
        let engine = builder.build()?;
        let integration = Integration::prepare(&engine, &Source::read(&self.source)?)?;
        if integration.changes().is_empty() {
            say!("There is nothing to integrate.");
            return Ok(Status::Clean);
        }
        let report = pollster::block_on(integration.review());
        if report.broken().next().is_some() {
            diagnostics::print(&report, false);
            say!("Nothing was changed.");
            return Ok(Status::Broken);
        }
        let question = integration.question(&report, self.coder.as_deref(), is_attended())?;
        let approval = match question.map(|question| self.signed(question)) {
            None => "by the permissions",
            Some(question) if approved(&engine, &question)? => "by the user",
            Some(_) => return Ok(Status::Broken),
        };
        integration.apply(approval)?;
        for change in integration.changes() {
            say!(
                "{}  {}",
                printable(change.path()),
                wording::size(std::slice::from_ref(change))
            );
        }
        say!(
            "{GOOD}Integrated {}{GOOD:#}, allowed {approval}.",
            count(integration.changes().len(), "file")
        );
        Ok(Status::Clean)
    }

    fn signed(&self, mut question: Question) -> Question {
        let step = self
            .step
            .as_ref()
            .map(|step| format!(", step {step}"))
            .unwrap_or_default();
        question.asker = format!(
            "{}{step}, from {}",
            self.coder.as_deref().unwrap_or("a coder"),
            self.source.display()
        );
        question
    }
}

/// An agent's shell has no terminal even while a person follows it, so only a plain sign of a job counts.
fn is_attended() -> bool {
    match environment::variable("ABIDE_UNATTENDED").as_deref() {
        Some("0") => true,
        Some("1") => false,
        _ => !abide_schema::HOSTS
            .iter()
            .any(|host| host.is_unattended(&environment::variable)),
    }
}

/// Asks a running `abide approvals`, or else on this terminal. A refusal is printed for the agent that ran the command.
fn approved(engine: &Engine, question: &Question) -> anyhow::Result<bool> {
    let reasons = wording::list(&question.reasons);
    let reply = match pollster::block_on(engine.ask(question)) {
        Reply::Nobody if Screen::is_possible() && is_attended() => {
            Reply::Answered(Screen::open()?.ask(question.clone())?)
        }
        reply => reply,
    };
    if reply == Reply::Answered(Answer::Once) {
        return Ok(true);
    }
    say!(
        "{ERROR}Nothing was changed{ERROR:#}: it needs approval, and {}.{reasons}",
        wording::why_refused(&reply)
    );
    if reasons.contains(abide_core::permissions::UNNAMED_TEST) {
        say!("{}", abide::approvals::REPORT_THE_TEST);
    }
    match reply {
        Reply::Answered(Answer::Refuse(note)) if !note.is_empty() => {
            say!("The user's note: {}", printable(&note))
        }
        Reply::Answered(_) => {}
        _ => say!(
            "The user can run this in a terminal, answer in `abide approvals`, or allow edits with allow_tools."
        ),
    }
    Ok(false)
}
