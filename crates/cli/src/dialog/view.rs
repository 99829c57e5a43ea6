//! Lays the dialog out. The answers get their rows first, then the header; the body scrolls in what is left.

use abide::Answer;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph};

use super::state::{Page, key_of};
use super::wrap::Text;
use super::{Dialog, body};

/// A smaller screen has no room for the rule above the body, or for the status line.
const ROOMY: u16 = 14;

#[derive(Clone, Copy)]
enum Labels {
    Full,
    Short,
    None,
}

impl Dialog {
    pub fn draw(&mut self, frame: &mut Frame, status: &str) {
        let area = frame.area();
        if self.page.area != area {
            self.page = self.lay_out(area);
        }
        let roomy = area.height >= ROOMY;
        let mut footer = self
            .note
            .as_deref()
            .map_or_else(|| self.answers(area), |note| note_rows(note, area));
        footer.extend((roomy && !status.is_empty()).then(|| Line::from(status.to_owned()).dim()));
        let rule = u16::from(usize::from(area.height) > footer.len() + 2);

        let [above, below] = split(area, area.height.saturating_sub(footer.len() as u16 + rule));
        let [header, body] = split(above, self.page.header.len() as u16 + u16::from(roomy));

        let (total, height) = (self.page.body.len(), usize::from(body.height));
        (self.page.height, self.scroll) = (height, self.scroll.min(total.saturating_sub(height)));
        let end = total.min(self.scroll + height);
        let position = if total > height {
            format!(" ↑↓ {}-{end} of {total} ", self.scroll + 1)
        } else {
            String::new()
        };

        let line = |side, shown: bool| {
            Block::new()
                .borders(if shown { side } else { Borders::NONE })
                .border_style(Style::new().dim())
        };
        let above_answers = if rule == 1 {
            line(Borders::TOP, true).title(Line::from(position).right_aligned())
        } else {
            Block::new()
        };
        frame.render_widget(
            Paragraph::new(self.page.header.clone()).block(line(Borders::BOTTOM, roomy)),
            header,
        );
        frame.render_widget(
            Paragraph::new(self.page.body[self.scroll..end].to_vec()),
            body,
        );
        frame.render_widget(Paragraph::new(footer).block(above_answers), below);
    }

    fn lay_out(&self, area: Rect) -> Page {
        let rows = |texts: &[Text]| {
            texts
                .iter()
                .flat_map(|text| text.rows(area.width.into()))
                .collect::<Vec<_>>()
        };
        let (mut header, mut body) = (
            rows(&body::header(&self.question)),
            rows(&body::body(&self.question)),
        );
        // A header that would crowd the body out scrolls with it.
        if header.len() > usize::from(area.height / 3) {
            body.splice(..0, header.drain(..));
        }
        Page {
            area,
            header,
            body,
            height: 0,
        }
    }

    /// With the longest labels that leave the body most of the screen.
    fn answers(&self, area: Rect) -> Vec<Line<'static>> {
        let fits = |rows: &Vec<Line>, most: u16| {
            rows.len() <= usize::from(most.max(1))
                && rows.iter().all(|row| row.width() <= area.width.into())
        };
        let tries = [
            (Labels::Full, area.height / 5),
            (Labels::Short, area.height / 2),
        ];
        let labelled = tries.into_iter().find_map(|(labels, most)| {
            Some(self.buttons(labels, area)).filter(|it| fits(it, most))
        });
        labelled.unwrap_or_else(|| self.buttons(Labels::None, area))
    }

    fn buttons(&self, labels: Labels, area: Rect) -> Vec<Line<'static>> {
        let mut rows: Vec<Line> = vec![Line::default()];
        for (index, answer) in self.question.answers.iter().enumerate() {
            let style = if index == self.focus {
                Style::new().reversed()
            } else {
                Style::new()
            };
            let (key, label) = match labels {
                Labels::None => (key_of(answer).to_string(), String::new()),
                _ => (
                    format!("[{}]", key_of(answer)),
                    format!(" {}", self.label(answer, labels)),
                ),
            };
            let button = [Span::styled(key, style.bold()), Span::styled(label, style)];
            let gap = if matches!(labels, Labels::Full) {
                "  "
            } else {
                " "
            };
            let needed = button.iter().map(Span::width).sum::<usize>() + gap.len();
            match rows.last_mut() {
                Some(row) if row.width() == 0 => row.extend(button),
                Some(row) if row.width() + needed <= area.width.into() => {
                    row.extend([gap.into()].into_iter().chain(button))
                }
                _ => rows.push(button.into_iter().collect()),
            }
        }
        rows
    }

    fn label(&self, answer: &Answer, labels: Labels) -> String {
        let scope = self.question.scope.as_deref().unwrap_or("all");
        match (answer, labels) {
            (Answer::Once, _) => "once".into(),
            (Answer::Turn, Labels::Full) => format!("{scope} this turn"),
            (Answer::Turn, _) => "turn".into(),
            (Answer::Session, Labels::Full) => format!("{scope} this session"),
            (Answer::Session, _) => "session".into(),
            (Answer::SavePrefix, _) => "prefix".into(),
            _ => "deny".into(),
        }
    }
}

/// The first `height` rows of `area`, and the rest.
fn split(area: Rect, height: u16) -> [Rect; 2] {
    let height = height.min(area.height);
    [
        Rect { height, ..area },
        Rect {
            y: area.y + height,
            height: area.height - height,
            ..area
        },
    ]
}

/// The end of the note, and the keys that send it.
fn note_rows(note: &str, area: Rect) -> Vec<Line<'static>> {
    let typed = Text::code(note, Style::new()).and(" ", Style::new().reversed());
    let mut rows = typed
        .behind("Note: ".bold(), "      ".into())
        .rows(area.width.into());
    rows.drain(
        ..rows
            .len()
            .saturating_sub(usize::from(area.height / 4).max(1)),
    );
    rows.extend((area.height > 2).then(|| Line::from("Enter sends it, Esc denies without").dim()));
    rows
}
