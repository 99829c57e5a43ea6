//! `abide approvals`.

use std::time::{Duration, Instant};

use abide::approvals::{Desk, PERMISSIONS_FILE, Queue, Ticket};
use abide::{Answer, ApprovalMode, Engine};
use abide_core::text::printable;
use anyhow::{Context, anyhow, bail};
use ratatui::crossterm::event::{Event, KeyCode, KeyModifiers};

use crate::dialog::{Dialog, Screen, is_interrupt};
use crate::environment;
use crate::status::Status;

/// After a question is withdrawn, the next is held back: a key that was meant for the one must not answer the other.
const BREATH: Duration = Duration::from_millis(1500);

/// How many outcomes the idle screen lists.
const HISTORY: usize = 10;

#[derive(clap::Args)]
pub struct Approvals {
    /// Set this working tree's mode, and exit: ask, accept-edits or auto
    #[arg(long, value_parser = mode)]
    mode: Option<ApprovalMode>,
    /// Forget the mode set here and the saved prefixes, and exit
    #[arg(long, conflicts_with = "mode")]
    reset: bool,
}

fn mode(name: &str) -> Result<ApprovalMode, String> {
    serde_json::from_value(name.into()).map_err(|_| "choose from ask, accept-edits, auto".into())
}

impl Approvals {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        match self.mode {
            Some(mode) => engine.switch_mode(mode)?,
            None if self.reset => engine.forget_choices()?,
            None if Screen::is_possible() => return serve(engine).map(|()| Status::Clean),
            None => bail!(
                "questions can be answered only in a terminal; --mode and --reset work without one"
            ),
        }
        describe(&engine)
            .iter()
            .for_each(|line| say!("{}", printable(line)));
        Ok(Status::Clean)
    }
}

/// `abide init --permissions`. A file that is there already stays as it is.
pub fn turn_on(engine: &Engine) -> anyhow::Result<()> {
    const DEFAULTS: &str = "{\n  \"mode\": \"ask\",\n  \"allow_tools\": [],\n  \"allow_commands\": [],\n  \"protect_tests\": true\n}\n";
    let file = engine
        .root()
        .context("the current folder cannot be read")?
        .join(PERMISSIONS_FILE);
    if file.symlink_metadata().is_err() {
        engine.adopt_repository()?;
        abide::write_atomically(&file, DEFAULTS.as_bytes())
            .map_err(|error| anyhow!("{}: {error}", file.display()))?;
        say!("Wrote {PERMISSIONS_FILE}.");
    }
    describe(engine)
        .iter()
        .for_each(|line| say!("{}", printable(line)));
    Ok(())
}

/// The permissions of the working tree.
fn describe(engine: &Engine) -> Vec<String> {
    let Some(status) = engine.permissions_status() else {
        return vec![
            "Approvals are off in this folder; `abide init --permissions` turns them on.".into(),
        ];
    };
    let mut lines: Vec<String> = abide::approvals::wording::summary(&status)
        .trim_start_matches("Abide: ")
        .lines()
        .map(String::from)
        .collect();
    lines.extend(
        status
            .terms
            .prefixes
            .iter()
            .map(|prefix| format!("Runs unasked: {prefix}")),
    );
    lines
}

fn serve(engine: Engine) -> anyhow::Result<()> {
    let desk = Queue::new(&environment::state().context("HOME is not set")?).serve()?;
    let mut server = Server {
        engine,
        desk,
        screen: Screen::open()?,
        history: Vec::new(),
        held_until: Instant::now(),
    };
    let mut open: Option<Open> = None;
    loop {
        let waiting = server.desk.waiting();
        server.follow_queue(&mut open, &waiting)?;
        server.draw(open.as_mut(), waiting.len())?;
        let Some(event) = server.screen.next_event()? else {
            continue;
        };
        if is_interrupt(&event)
            || (open.is_none() && event == Event::Key(KeyCode::Char('q').into()))
        {
            return Ok(());
        }
        if let Some(mode) = toggle(&event) {
            server.toggle(mode);
        } else if let Some(answer) = open.as_mut().and_then(|open| open.dialog.handle(&event)) {
            open.take()
                .map(|open| server.answer(&open, &answer))
                .transpose()?;
        }
    }
}

/// With Control, so that no stray letter loosens anything.
fn toggle(event: &Event) -> Option<ApprovalMode> {
    match event
        .as_key_event()
        .filter(|key| key.modifiers == KeyModifiers::CONTROL)?
        .code
    {
        KeyCode::Char('e') => Some(ApprovalMode::AcceptEdits),
        KeyCode::Char('t') => Some(ApprovalMode::Auto),
        _ => None,
    }
}

struct Server {
    engine: Engine,
    desk: Desk,
    screen: Screen,
    /// Newest first.
    history: Vec<String>,
    held_until: Instant,
}

/// The question on screen.
struct Open {
    ticket: Ticket,
    title: String,
    dialog: Dialog,
}

impl Server {
    fn follow_queue(&mut self, open: &mut Option<Open>, waiting: &[Ticket]) -> anyhow::Result<()> {
        if let Some(gone) = open.take_if(|open| !waiting.contains(&open.ticket)) {
            self.note(format!("No longer waiting: {}", gone.title));
            self.held_until = Instant::now() + BREATH;
        }
        if open.is_none() && Instant::now() >= self.held_until {
            let next = waiting
                .iter()
                .find_map(|ticket| Some((ticket.clone(), self.desk.question(ticket)?)));
            if let Some((ticket, question)) = next {
                *open = Some(Open {
                    ticket,
                    title: question.title.clone(),
                    dialog: self.screen.present(question)?,
                });
            }
        }
        Ok(())
    }

    fn draw(&mut self, open: Option<&mut Open>, waiting: usize) -> anyhow::Result<()> {
        let switch = |mode| {
            if self.mode().is_some_and(|it| it >= mode) {
                "on"
            } else {
                "off"
            }
        };
        let (edits, auto) = (
            switch(ApprovalMode::AcceptEdits),
            switch(ApprovalMode::Auto),
        );
        let modes = format!("^E accept-edits {edits}  ^T auto {auto}");
        if let Some(open) = open {
            let more = if waiting > 1 {
                format!("  {} more waiting", waiting - 1)
            } else {
                String::new()
            };
            return Ok(self
                .screen
                .draw(&mut open.dialog, &format!("{modes}{more}"))?);
        }
        let head = [
            "No call is waiting.".into(),
            format!("{modes}  q quit"),
            String::new(),
        ];
        Ok(self.screen.show(
            &[
                &head[..],
                &self.history,
                &[String::new()],
                &describe(&self.engine),
            ]
            .concat(),
        )?)
    }

    fn mode(&self) -> Option<ApprovalMode> {
        self.engine
            .permissions_status()
            .map(|status| status.terms.mode)
    }

    fn toggle(&mut self, mode: ApprovalMode) {
        if let Err(error) = self
            .engine
            .switch_mode(self.mode().unwrap_or_default().toggled(mode))
        {
            self.note(error.to_string());
        }
    }

    fn answer(&mut self, open: &Open, answer: &Answer) -> anyhow::Result<()> {
        let outcome = match (self.desk.answer(&open.ticket, answer)?, answer) {
            (false, _) => "No longer waiting",
            (true, Answer::Refuse(_)) => "Denied",
            (true, _) => "Allowed",
        };
        self.note(format!("{outcome}: {}", open.title));
        Ok(())
    }

    fn note(&mut self, line: String) {
        self.history.insert(0, line);
        self.history.truncate(HISTORY);
    }
}
