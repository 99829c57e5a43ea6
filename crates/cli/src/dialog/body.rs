//! All that there is to read of a question.

use std::ops::Range;

use abide::approvals::wording::size;
use abide::{Change, Question};
use abide_core::shell::Role;
use ratatui::style::{Style, Styled, Stylize};

use super::wrap::Text;

const CONTEXT_LINES: usize = 3;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dim();

/// What, how much, and who asks.
pub fn header(question: &Question) -> [Text; 2] {
    let title = Text::prose(&question.title, BOLD)
        .and("  ", PLAIN)
        .and(&question.size, PLAIN.cyan());
    let risk = if question.high_risk {
        Text::prose("HIGH RISK", BOLD.red()).and("  ", PLAIN)
    } else {
        Text::prose("", PLAIN)
    };
    [
        title,
        risk.and("asked by ", DIM).and(&question.asker, PLAIN),
    ]
}

pub fn body(question: &Question) -> Vec<Text> {
    let reason =
        |reason: &String| Text::prose(reason, PLAIN.yellow()).behind("• ".yellow(), "  ".into());
    let mut texts: Vec<Text> = question.reasons.iter().map(reason).collect();
    texts.extend(
        question
            .prefix
            .iter()
            .map(|prefix| Text::prose("p saves the prefix ", DIM).and(prefix, BOLD)),
    );
    let mut section = |lines: Vec<Text>| {
        if !lines.is_empty() {
            texts.push(Text::default());
            texts.extend(lines);
        }
    };
    section(question.command.as_deref().map(command).unwrap_or_default());
    section(
        question
            .details
            .iter()
            .map(|line| Text::code(line, PLAIN))
            .collect(),
    );

    let changes = &question.changes;
    let name = |change, style| {
        Text::code(Change::path(change), style)
            .and("  ", PLAIN)
            .and(&size(std::slice::from_ref(change)), PLAIN.cyan())
    };
    if changes.len() > 1 {
        section(changes.iter().map(|change| name(change, PLAIN)).collect());
    }
    for change in changes {
        let unnamed = changes.len() > 1 || !question.title.ends_with(change.path());
        section(
            unnamed
                .then(|| name(change, BOLD))
                .into_iter()
                .chain(diff(change))
                .collect(),
        );
    }
    texts
}

/// A shell line, coloured as the shell will read it.
fn command(line: &str) -> Vec<Text> {
    let spans = abide_judge::shell_spans(line);
    let (mut pieces, mut done) = (Vec::new(), 0);
    // Whatever the spans leave out is shown too.
    for span in &spans {
        if let Some((gap, text)) = line
            .get(done..span.range.start)
            .zip(line.get(span.range.clone()))
        {
            pieces.extend([(gap, PLAIN), (text, colour(span.role))]);
            done = span.range.end;
        }
    }
    let (mut lines, mut open) = (Vec::new(), Text::default().behind("$ ".dim(), "↪ ".dim()));
    for (text, style) in pieces.into_iter().chain([(&line[done..], PLAIN)]) {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::replace(
                    &mut open,
                    Text::default().behind("  ".into(), "↪ ".dim()),
                ));
            }
            open = open.and(part, style);
        }
    }
    lines.push(open);
    lines
}

fn colour(role: Role) -> Style {
    match role {
        Role::Program => BOLD.blue(),
        Role::Flag => PLAIN.cyan(),
        Role::String => PLAIN.green(),
        Role::Operator => BOLD.red(),
        Role::Expansion => PLAIN.magenta(),
        Role::Comment => DIM,
        _ => PLAIN,
    }
}

/// Every changed line with its number, and a few around it.
fn diff(change: &Change) -> Vec<Text> {
    let [old, new] = [change.before(), change.after()]
        .map(|text| text.unwrap_or_default().lines().collect::<Vec<_>>());
    let digits = old.len().max(new.len()).to_string().len();
    let lines = |side: &[&str], range: Range<usize>, sign: char, style: Style| {
        let gutter = |label: String| {
            format!("{label:>digits$} {sign} ").set_style(if sign == ' ' { DIM } else { style })
        };
        let line = |at: usize| {
            Text::code(side[at], style).behind(gutter((at + 1).to_string()), gutter("↪".into()))
        };
        range.map(line).collect::<Vec<_>>()
    };
    let (hunks, mut texts, mut shown) = (change.hunks(), Vec::new(), 0);
    for (index, hunk) in hunks.iter().enumerate() {
        let start = hunk.added.start.saturating_sub(CONTEXT_LINES).max(shown);
        if index > 0 && start > shown {
            texts.push(Text::code(&format!("{:>digits$}", "⋮"), DIM));
        }
        let next = hunks
            .get(index + 1)
            .map_or(new.len(), |next| next.added.start);
        shown = next.min(hunk.added.end + CONTEXT_LINES);
        texts.extend(lines(&new, start..hunk.added.start, ' ', PLAIN));
        texts.extend(lines(&old, hunk.removed.clone(), '-', PLAIN.red()));
        texts.extend(lines(&new, hunk.added.clone(), '+', PLAIN.green()));
        texts.extend(lines(&new, hunk.added.end..shown, ' ', PLAIN));
    }
    if texts.is_empty() {
        texts.push(Text::prose("No line changes.", DIM));
    }
    texts
}
