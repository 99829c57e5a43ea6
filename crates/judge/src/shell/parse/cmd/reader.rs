//! The lexer, with what decides how `cmd` reads the next character.

use abide_core::shell::Role;

use crate::shell::parse::lexer::Lexer;

pub(super) struct Reader<'l, 'a> {
    pub lexer: &'l mut Lexer<'a>,
    /// Inside brackets, `)` ends a command.
    pub in_brackets: bool,
    /// The letters that are variables of the loops around this place.
    pub letters: String,
}

impl<'a> Reader<'_, 'a> {
    pub fn deeper<T>(
        &mut self,
        in_brackets: bool,
        read: impl FnOnce(&mut Reader<'_, 'a>) -> T,
    ) -> T {
        let letters = self.letters.clone();
        self.lexer.nested(|lexer| {
            read(&mut Reader {
                lexer,
                in_brackets,
                letters,
            })
        })
    }

    /// The next character that is not a blank.
    pub fn blanks(&mut self) -> Option<char> {
        loop {
            self.lexer.take_while(Role::Plain, is_blank);
            if !self.lexer.eat("^\n", Role::Plain) && !self.lexer.eat("^\r\n", Role::Plain) {
                return self.lexer.rest().chars().next();
            }
        }
    }

    pub fn ends_command(&self, c: char) -> bool {
        "\n&|".contains(c) || (c == ')' && self.in_brackets)
    }

    pub fn at_end(&mut self) -> bool {
        self.blanks().is_none_or(|next| self.ends_command(next))
    }

    /// Takes `word`, in any case, if it comes next.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.blanks();
        let is_next =
            self.lexer
                .rest()
                .split_at_checked(word.len())
                .is_some_and(|(start, after)| {
                    start.eq_ignore_ascii_case(word)
                        && after
                            .chars()
                            .next()
                            .is_none_or(|c| c.is_whitespace() || c == '(')
                });
        is_next && !self.lexer.take(word.len(), Role::Program).is_empty()
    }
}

pub(super) fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r')
}
