//! The lexer, with what PowerShell passes over.

use std::ops::{Deref, DerefMut};

use abide_core::shell::Role;

use crate::shell::parse::lexer::Lexer;

pub(super) const INVALID: &str = "it is not valid PowerShell";

pub(super) struct Reader<'l, 'a>(pub &'l mut Lexer<'a>);

impl<'a> Deref for Reader<'_, 'a> {
    type Target = Lexer<'a>;

    fn deref(&self) -> &Lexer<'a> {
        self.0
    }
}

impl<'a> DerefMut for Reader<'_, 'a> {
    fn deref_mut(&mut self) -> &mut Lexer<'a> {
        self.0
    }
}

impl<'a> Reader<'_, 'a> {
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Reader<'_, 'a>) -> T) -> T {
        self.0.nested(|lexer| read(&mut Reader(lexer)))
    }

    /// The next character of the line that is neither a blank nor in a comment.
    pub fn blanks(&mut self) -> Option<char> {
        loop {
            self.take_while(Role::Plain, |c| c.is_whitespace() && c != '\n');
            let rest = self.rest();
            if rest.starts_with('#') {
                self.take_while(Role::Comment, |c| c != '\n');
            } else if let Some(comment) = rest.strip_prefix("<#") {
                match comment.find("#>") {
                    Some(length) => _ = self.take(length + 4, Role::Comment),
                    None => self.fail("a comment is not closed"),
                }
            } else if !self.eat("`\n", Role::Plain) && !self.eat("`\r\n", Role::Plain) {
                return rest.chars().next();
            }
        }
    }

    /// The same, on this line or a later one.
    pub fn blank_lines(&mut self) -> Option<char> {
        while self.blanks() == Some('\n') {
            self.take(1, Role::Plain);
        }
        self.rest().chars().next()
    }

    pub fn close(&mut self, bracket: &str) {
        if !self.eat(bracket, Role::Expansion) {
            self.fail("a bracket is not closed");
        }
    }

    /// Whether nothing more belongs to the command or expression before this place.
    pub fn at_end(&mut self) -> bool {
        self.blanks().is_none_or(|next| "\n;|&)}".contains(next))
    }
}

pub(super) fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// PowerShell takes typographic dashes for the plain one.
pub(super) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '–' | '—' | '―')
}
