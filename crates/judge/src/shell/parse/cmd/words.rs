//! Words. `cmd` reads quotes and `^` only to find its operators; it is the program that then cuts its line into words.

use abide_core::shell::Role;

use super::reader::{Reader, is_blank};
use crate::shell::parse::shapes::opaque;
use crate::shell::parse::tokens::{Piece, RawWord};

/// Who cuts the text into words.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    /// A program, for which `\"` is a quote.
    ByProgram,
    /// `cmd` itself, for which a backslash is always part of a path.
    ByShell,
    /// Nobody: the rest of the command is one text, with its quotes.
    Never,
}

/// The words of a command line, as a Windows program cuts it.
pub fn split_arguments(line: &str) -> Vec<String> {
    let (mut words, mut open, mut is_grouped, mut rest) = (Vec::new(), None::<String>, false, line);
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        if is_blank(next) && !is_grouped {
            words.extend(open.take());
        } else if next == '"' || next == '\\' {
            let text;
            (length, text) = quote_or_slashes(rest, &mut is_grouped);
            open.get_or_insert_default().push_str(text);
        } else {
            open.get_or_insert_default().push(next);
        }
        rest = &rest[length..];
    }
    words.extend(open);
    words
}

/// How much of `text` the quote or the backslashes at its start take up, and what a program makes of them.
fn quote_or_slashes<'t>(text: &'t str, is_grouped: &mut bool) -> (usize, &'t str) {
    let slashes = text.len() - text.trim_start_matches('\\').len();
    match (slashes, text[slashes..].starts_with('"')) {
        (0, _) if *is_grouped && text.starts_with("\"\"") => (2, "\""),
        (0, _) => {
            *is_grouped = !*is_grouped;
            (1, "")
        }
        (_, false) => (slashes, &text[..slashes]),
        (_, true) if slashes.is_multiple_of(2) => (slashes, &text[..slashes / 2]),
        (_, true) => (slashes + 1, &text[slashes - slashes / 2..=slashes]),
    }
}

impl<'a> Reader<'_, 'a> {
    pub fn word(&mut self, role: Role, cut: Cut) -> RawWord<'a> {
        let (start, mut pieces) = (self.lexer.at, Vec::new());
        // After `\"` the shell and the program disagree on whether a quote is open.
        let (mut is_quoted, mut is_grouped) = (false, false);
        while let Some(next) = self.lexer.rest().chars().next() {
            let (rest, is_operator) = (
                self.lexer.rest(),
                self.ends_command(next) || "<>".contains(next),
            );
            let is_gap = is_blank(next) && !is_grouped && cut != Cut::Never;
            if next == '\n' || is_gap || (is_operator && !is_quoted) {
                break;
            }
            let role = if is_quoted { Role::String } else { role };
            if next == '^' && !is_quoted {
                if !self.lexer.eat("^\n", role) && !self.lexer.eat("^\r\n", role) {
                    self.lexer.take(1, role);
                    pieces.push(Piece::Quoted(self.lexer.take_char(role).into()));
                }
            } else if next == '"' || (next == '\\' && cut == Cut::ByProgram) {
                let (length, text) = quote_or_slashes(rest, &mut is_grouped);
                let written = self.lexer.take(length, Role::String);
                is_quoted ^= written.matches('"').count() == 1;
                pieces.push(Piece::Quoted(
                    if cut == Cut::Never { written } else { text }.into(),
                ));
            } else if let Some(variable) = self.variable() {
                pieces.push(variable);
            } else {
                let from = self.lexer.at;
                self.lexer.take_char(role);
                self.lexer
                    .take_while(role, |c| !is_blank(c) && !"\n&|<>)^\"\\%".contains(c));
                pieces.push(Piece::Quoted(self.lexer.since(from).into()));
            }
        }
        RawWord {
            written: self.lexer.since(start),
            pieces,
        }
    }

    /// `%NAME%`, `%NAME:a=b%`, or a loop's `%i`, `%%i` and `%~nxi`.
    fn variable(&mut self) -> Option<Piece<'a>> {
        let rest = self.lexer.rest();
        let after = rest.strip_prefix('%')?;
        let name = &after[..after
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(after.len())];
        let own = after.strip_prefix('%').unwrap_or(after);
        let (name, length) = if own.starts_with(|c| self.letters.contains(c))
            && (name.len() < 2 || !after[name.len()..].starts_with('%'))
        {
            (Some(&own[..1]), rest.len() - own.len() + 1)
        } else if let Some(modified) = own.strip_prefix('~') {
            (
                None,
                rest.len()
                    - modified
                        .trim_start_matches(|c: char| c.is_ascii_alphanumeric())
                        .len(),
            )
        } else if name.is_empty() {
            return None;
        } else if after[name.len()..].starts_with(':') {
            let end = after
                .bytes()
                .take(256)
                .position(|byte| b"%\n&|\"".contains(&byte))?;
            (None, after[end..].starts_with('%').then_some(end + 2)?)
        } else {
            (
                Some(name),
                after[name.len()..]
                    .starts_with('%')
                    .then_some(name.len() + 2)?,
            )
        };
        let written = self.lexer.take(length, Role::Expansion);
        match name {
            Some(name) => Some(Piece::Variable {
                name,
                written,
                quoted: true,
            }),
            None => opaque(written, Vec::new()).pieces.pop(),
        }
    }
}
