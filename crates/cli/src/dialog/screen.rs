//! The terminal, taken over for as long as a [`Screen`] lives.

use std::io::{self, IsTerminal};
use std::time::Duration;

use abide::{Answer, Question};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, EnableBracketedPaste, Event, KeyCode, KeyModifiers,
};
use ratatui::crossterm::execute;
use ratatui::style::Style;
use ratatui::widgets::Paragraph;

use super::Dialog;
use super::wrap::Text;

/// How long a wait for a key lasts before the caller looks for other news.
const TICK: Duration = Duration::from_millis(50);

pub struct Screen(DefaultTerminal);

impl Screen {
    /// Whether a person can be shown a dialog here.
    pub fn is_possible() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    pub fn open() -> io::Result<Self> {
        let screen = Self(ratatui::try_init()?);
        execute!(io::stdout(), EnableBracketedPaste)?;
        Ok(screen)
    }

    /// Puts one question, and waits for its answer.
    pub fn ask(&mut self, question: Question) -> io::Result<Answer> {
        let mut dialog = self.present(question)?;
        loop {
            self.draw(&mut dialog, "")?;
            match self.next_event()? {
                Some(event) if is_interrupt(&event) => return Ok(Answer::Refuse(String::new())),
                event => {
                    if let Some(answer) = event.and_then(|event| dialog.handle(&event)) {
                        return Ok(answer);
                    }
                }
            }
        }
    }

    /// Starts on a question. Keys that were pressed before it could be seen do not answer it.
    pub fn present(&mut self, question: Question) -> io::Result<Dialog> {
        while event::poll(Duration::ZERO)? {
            event::read()?;
        }
        Ok(Dialog::new(question))
    }

    pub fn draw(&mut self, dialog: &mut Dialog, status: &str) -> io::Result<()> {
        self.0.draw(|frame| dialog.draw(frame, status)).map(drop)
    }

    /// Shows plain lines, the first of them as a title.
    pub fn show(&mut self, lines: &[String]) -> io::Result<()> {
        let style = |index| {
            if index == 0 {
                Style::new().bold()
            } else {
                Style::new()
            }
        };
        let drawn = self.0.draw(|frame| {
            let width = frame.area().width.into();
            let rows = lines
                .iter()
                .enumerate()
                .flat_map(|(index, line)| Text::prose(line, style(index)).rows(width));
            frame.render_widget(Paragraph::new(rows.collect::<Vec<_>>()), frame.area());
        });
        drawn.map(drop)
    }

    /// The next key or paste, if one comes soon.
    pub fn next_event(&mut self) -> io::Result<Option<Event>> {
        let event = if event::poll(TICK)? {
            Some(event::read()?)
        } else {
            None
        };
        Ok(event.filter(|event| event.is_key_press() || event.is_paste()))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        ratatui::restore();
    }
}

pub fn is_interrupt(event: &Event) -> bool {
    event
        .as_key_event()
        .is_some_and(|key| key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL)
}
