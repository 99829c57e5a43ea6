//! The operators by which a line joins its commands.

use abide_core::shell::{Dialect, Role, ShellLine};

use super::parse::{Token, spans, tokens};

pub(super) const OPERATORS: &[&str] = &["&&", "||", ";", "|"];

/// The first of the `banned` operators that joins two commands of `line`, outside quotes and substitutions.
pub(super) fn first<'a>(line: &ShellLine, banned: &'a [String]) -> Option<&'a str> {
    let (line, dialect) = (line.text.as_str(), line.dialect);
    if !banned
        .iter()
        .any(|operator| line.contains(operator.as_str()))
    {
        return None;
    }
    if dialect != Dialect::Posix {
        return first_written(line, dialect, banned);
    }
    let (tokens, mut depth) = (tokens(line, dialect, 0).0, 0_usize);
    tokens.iter().enumerate().find_map(|(at, token)| {
        let operator = match token {
            Token::For(..) | Token::Case(_) | Token::Mark("if" | "while" | "until") => {
                depth += 1;
                return None;
            }
            Token::Mark("done" | "fi" | "esac") => {
                depth = depth.saturating_sub(1);
                return None;
            }
            // A loop on one line cannot do without it, and one at the end joins nothing.
            Token::Mark(";")
                if depth > 0 || tokens.get(at + 1).is_none_or(Token::closes_compound) =>
            {
                return None;
            }
            Token::Mark("|&") => "|",
            Token::Mark(mark) => mark,
            _ => return None,
        };
        banned.iter().map(String::as_str).find(|it| *it == operator)
    })
}

/// The tokens of another dialect have operators that nobody wrote, so its text decides.
fn first_written<'a>(line: &str, dialect: Dialect, banned: &'a [String]) -> Option<&'a str> {
    let mut depth = 0;
    spans(line, dialect).into_iter().find_map(|span| {
        let (text, after) = (&line[span.range.clone()], &line[span.range.end..]);
        if span.role == Role::Expansion {
            depth += text.matches(['(', '{']).count();
            depth = depth.saturating_sub(text.matches([')', '}']).count());
        }
        let joins = span.role == Role::Operator && depth == 0 && !after.trim().is_empty();
        banned
            .iter()
            .map(String::as_str)
            .find(|it| joins && *it == text)
    })
}
