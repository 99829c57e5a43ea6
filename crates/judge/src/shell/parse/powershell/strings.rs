//! Quotes, here-strings, escapes and variables.

use abide_core::shell::Role;

use super::reader::{Reader, is_name};
use crate::shell::parse::shapes::output_of;
use crate::shell::parse::tokens::Piece;

// PowerShell takes typographic quotes for plain ones.
const SINGLE: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
const DOUBLE: [char; 4] = ['"', '“', '”', '„'];

pub(super) fn is_quote(c: char) -> bool {
    SINGLE.contains(&c) || DOUBLE.contains(&c)
}

impl<'a> Reader<'_, 'a> {
    /// Reads text in quotes, if that comes next.
    pub fn quotation(&mut self, pieces: &mut Vec<Piece<'a>>) -> bool {
        let Some(opener) = self.rest().chars().next().filter(|c| is_quote(*c)) else {
            return false;
        };
        let expands = DOUBLE.contains(&opener);
        let quotes = if expands { &DOUBLE[..] } else { &SINGLE[..] };
        self.take_char(Role::String);
        pieces.push(Piece::Quoted("".into()));
        loop {
            self.text_until(pieces, expands, |rest| rest.starts_with(quotes));
            if self.take_char(Role::String).is_empty() {
                self.fail("a quote is not closed");
            }
            if !self.rest().starts_with(quotes) {
                return true;
            }
            pieces.push(Piece::Quoted(self.take_char(Role::String).into()));
        }
    }

    /// Reads `@'` or `@"`, and the lines up to the one that starts with `'@` or `"@`.
    pub fn here_string(&mut self, pieces: &mut Vec<Piece<'a>>) -> bool {
        let (expands, closer) = match self.rest().get(..2) {
            Some("@'") => (false, "'@"),
            Some("@\"") => (true, "\"@"),
            _ => return false,
        };
        self.take(2, Role::String);
        self.take_while(Role::String, |c| c.is_whitespace() && c != '\n');
        pieces.push(Piece::Quoted("".into()));
        let is_open = self.eat("\n", Role::String);
        if !self.rest().starts_with(closer) {
            self.text_until(pieces, expands, |rest| {
                let line = rest.strip_prefix('\r').unwrap_or(rest).strip_prefix('\n');
                line.is_some_and(|line| line.starts_with(closer))
            });
            self.take_while(Role::String, |c| c == '\r' || c == '\n');
        }
        if !is_open || !self.eat(closer, Role::String) {
            self.fail("a here-string is not closed");
        }
        true
    }

    fn text_until(
        &mut self,
        pieces: &mut Vec<Piece<'a>>,
        expands: bool,
        ends: impl Fn(&str) -> bool,
    ) {
        while !self.rest().is_empty() && !ends(self.rest()) {
            if expands && (self.escape(pieces) || self.dollar(pieces)) {
                continue;
            }
            let rest = self.rest();
            let stops =
                |(at, c): &(usize, char)| (expands && "$`".contains(*c)) || ends(&rest[*at..]);
            let stop = rest.char_indices().skip(1).find(stops);
            let text = self.take(stop.map_or(rest.len(), |(at, _)| at), Role::String);
            pieces.push(Piece::Quoted(text.into()));
        }
    }

    pub fn escape(&mut self, pieces: &mut Vec<Piece<'a>>) -> bool {
        if !self.eat("`", Role::String) {
            return false;
        }
        let meant = match self.take_char(Role::String) {
            "n" => "\n",
            "r" => "\r",
            "t" => "\t",
            "0" => "\0",
            "a" => "\x07",
            "b" => "\x08",
            "e" => "\x1b",
            "f" => "\x0c",
            "v" => "\x0b",
            other => other,
        };
        pieces.push(Piece::Quoted(meant.into()));
        true
    }

    /// Reads a variable or `$(...)`, if one comes next.
    pub fn dollar(&mut self, pieces: &mut Vec<Piece<'a>>) -> bool {
        let start = self.at;
        let Some(after) = self.rest().strip_prefix('$') else {
            return false;
        };
        if after.starts_with('(') {
            let script = self.bracketed_script("$(", ")");
            pieces.extend(output_of(self.since(start), script).pieces);
            return true;
        }
        let (name, length) = match after.strip_prefix('{') {
            Some(braced) => match braced.split_once('}') {
                Some((name, _)) => (name, name.len() + 2),
                None => {
                    self.fail("a bracket is not closed");
                    return true;
                }
            },
            None => (&after[..name_length(after)], name_length(after)),
        };
        if length > 0 {
            pieces.push(Piece::Variable {
                name,
                written: self.take(length + 1, Role::Expansion),
                quoted: true,
            });
        }
        length > 0
    }
}

/// Of `name`, `env:name` or `?`.
fn name_length(text: &str) -> usize {
    let length = |text: &str| text.find(|c| !is_name(c) && c != '?').unwrap_or(text.len());
    match length(text) {
        0 => usize::from(text.starts_with(['$', '^'])),
        scope => match text[scope..].strip_prefix(':').map(length) {
            Some(name @ 1..) => scope + 1 + name,
            _ => scope,
        },
    }
}
