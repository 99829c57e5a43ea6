//! Where the dialog stands, and what each key does to it.

use abide::{Answer, Question};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::text::Line;

pub struct Dialog {
    pub(super) question: Question,
    /// The index of the answer that Enter gives.
    pub(super) focus: usize,
    /// The note of a refusal, while it is typed.
    pub(super) note: Option<String>,
    /// The first row of the body that is shown.
    pub(super) scroll: usize,
    /// The body as it was last laid out.
    pub(super) page: Page,
}

/// The rows of a question at one size of the screen.
#[derive(Default)]
pub(super) struct Page {
    pub area: Rect,
    pub header: Vec<Line<'static>>,
    pub body: Vec<Line<'static>>,
    /// How many rows of the body are on screen.
    pub height: usize,
}

impl Dialog {
    pub fn new(question: Question) -> Self {
        let refusal = question
            .answers
            .iter()
            .position(|answer| matches!(answer, Answer::Refuse(_)));
        let focus = refusal.filter(|_| question.high_risk).unwrap_or(0);
        Self {
            question,
            focus,
            note: None,
            scroll: 0,
            page: Page::default(),
        }
    }

    /// Takes in a key or a paste. Pasted text is never an answer.
    pub fn handle(&mut self, event: &Event) -> Option<Answer> {
        match event {
            Event::Paste(text) => self
                .note
                .as_mut()?
                .push_str(&text.replace(['\r', '\n'], " ")),
            Event::Key(key) if self.scrolls(key.code) => {}
            Event::Key(key) if self.note.is_some() => return self.type_note(key),
            Event::Key(key) => return self.choose(key),
            _ => {}
        }
        None
    }

    /// Drawing keeps the position within the body.
    fn scrolls(&mut self, key: KeyCode) -> bool {
        let page = self.page.height.max(1);
        self.scroll = match key {
            KeyCode::Up => self.scroll.saturating_sub(1),
            KeyCode::Down => self.scroll.saturating_add(1),
            KeyCode::PageUp => self.scroll.saturating_sub(page),
            KeyCode::PageDown => self.scroll.saturating_add(page),
            KeyCode::Home => 0,
            KeyCode::End => usize::MAX,
            _ => return false,
        };
        true
    }

    fn choose(&mut self, key: &KeyEvent) -> Option<Answer> {
        let (answers, mut chosen) = (&self.question.answers, None);
        match key.code {
            _ if !is_plain(key) => {}
            KeyCode::Left | KeyCode::BackTab => self.focus = self.focus.saturating_sub(1),
            KeyCode::Right | KeyCode::Tab => {
                self.focus = (self.focus + 1).min(answers.len().saturating_sub(1))
            }
            KeyCode::Enter if !self.question.high_risk => chosen = answers.get(self.focus),
            KeyCode::Esc => self.note = Some(String::new()),
            KeyCode::Char(letter) => {
                chosen = answers.iter().find(|answer| key_of(answer) == letter)
            }
            _ => {}
        }
        if matches!(chosen, Some(Answer::Refuse(_))) {
            self.note = Some(String::new());
        }
        chosen.filter(|_| self.note.is_none()).cloned()
    }

    fn type_note(&mut self, key: &KeyEvent) -> Option<Answer> {
        let note = self.note.as_mut()?;
        match key.code {
            KeyCode::Enter => return self.note.take().map(Answer::Refuse),
            KeyCode::Esc => return Some(Answer::Refuse(String::new())),
            KeyCode::Backspace => drop(note.pop()),
            KeyCode::Char('u') if key.modifiers == KeyModifiers::CONTROL => note.clear(),
            KeyCode::Char(letter) if is_plain(key) => note.push(letter),
            _ => {}
        }
        None
    }
}

/// Windows reports AltGr as Control with Alt.
fn is_plain(key: &KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) == key.modifiers.contains(KeyModifiers::ALT)
}

pub(super) fn key_of(answer: &Answer) -> char {
    match answer {
        Answer::Once => 'y',
        Answer::Turn => 'a',
        Answer::Session => 's',
        Answer::SavePrefix => 'p',
        _ => 'n',
    }
}
