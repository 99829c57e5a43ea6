//! The inside of a word: quotes, escapes, expansions and heredocs.

use abide_core::shell::Role;

use super::escapes::unescape;
use super::lexer::{Lexer, ends_word, name_length};
use super::tokens::{Piece, RawWord};

/// How far the end of `((` is sought, in bytes.
const MAX_ARITHMETIC: usize = 1024;

impl<'a> Lexer<'a> {
    pub fn word(&mut self, role: Role) -> RawWord<'a> {
        let (start, mut pieces) = (self.at, Vec::new());
        while let Some(next) = self.rest().chars().next() {
            if self.at_process_substitution() {
                pieces.push(self.substitution(false));
            } else if next == '(' && self.opens_list(start) {
                pieces.push(self.bracketed("(", ')'));
            } else if ends_word(next) {
                break;
            } else {
                self.unquoted(&mut pieces, role, ends_word);
            }
        }
        RawWord {
            written: &self.text[start..self.at],
            pieces,
        }
    }

    pub fn at_process_substitution(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    /// Whether a bracket here starts an array or an extended glob.
    fn opens_list(&self, word_start: usize) -> bool {
        let before = &self.text[..self.at];
        before.ends_with('=')
            || (self.at > word_start && before.ends_with(['!', '@', '*', '+', '?']))
    }

    /// Reads one part of a word, outside quotes.
    fn unquoted(&mut self, pieces: &mut Vec<Piece<'a>>, role: Role, stops: impl Fn(char) -> bool) {
        let rest = self.rest();
        if self.eat("\\\n", role) || self.eat("\\\r\n", role) {
            // A continued line leaves nothing behind.
        } else if let Some(escaped) = rest
            .strip_prefix('\\')
            .and_then(|after| after.chars().next())
        {
            pieces.push(Piece::Quoted(
                self.take(1 + escaped.len_utf8(), role)[1..].into(),
            ));
        } else if let Some(after) = rest.strip_prefix('\'') {
            pieces.push(Piece::Quoted(self.enclosed(1, after.find('\'')).into()));
        } else if let Some(after) = rest.strip_prefix("$'") {
            pieces.push(Piece::Quoted(
                unescape(self.enclosed(2, find_unescaped(after, b'\''))).into(),
            ));
        } else if self.eat("\"", Role::String) || self.eat("$\"", Role::String) {
            pieces.push(Piece::Quoted("".into()));
            self.interpolated(pieces, "\"");
            if !self.eat("\"", Role::String) {
                self.fail("a quote is not closed");
            }
        } else if let Some(expansion) = self.expansion(false) {
            pieces.push(expansion);
        } else {
            pieces.push(Piece::Bare(
                self.run(role, |c| stops(c) || "\\'\"$`".contains(c)),
            ));
        }
    }

    /// Takes one character, and all that follow it up to one that `stops`.
    fn run(&mut self, role: Role, stops: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        self.take(
            rest.char_indices()
                .skip(1)
                .find(|(_, c)| stops(*c))
                .map_or(rest.len(), |(at, _)| at),
            role,
        )
    }

    /// Takes a quotation whose text has this `length`, and gives that text.
    fn enclosed(&mut self, opener: usize, length: Option<usize>) -> &'a str {
        let Some(length) = length else {
            self.fail("a quote is not closed");
            return "";
        };
        &self.take(opener + length + 1, Role::String)[opener..opener + length]
    }

    /// Reads text in which only expansions are special: up to a `quote`, or with none to the end.
    fn interpolated(&mut self, pieces: &mut Vec<Piece<'a>>, quote: &str) {
        while let Some(next) = self
            .rest()
            .chars()
            .next()
            .filter(|next| !quote.contains(*next))
        {
            let escapes = next == '\\'
                && self.rest()[1..].starts_with(|c| "$`\\\n".contains(c) || quote.contains(c));
            if escapes {
                pieces.push(Piece::Quoted(
                    self.take(2, Role::String)[1..]
                        .trim_start_matches('\n')
                        .into(),
                ));
            } else if let Some(expansion) = self.expansion(true) {
                pieces.push(expansion);
            } else {
                let text = self.run(Role::String, |c| {
                    matches!(c, '$' | '`' | '\\') || (c == '"' && !quote.is_empty())
                });
                pieces.push(Piece::Quoted(text.into()));
            }
        }
    }

    fn expansion(&mut self, quoted: bool) -> Option<Piece<'a>> {
        let rest = self.rest();
        if rest.starts_with('`') {
            return Some(self.backticks(quoted));
        }
        let after = rest.strip_prefix('$')?;
        if let Some(sum) = self.arithmetic("$((") {
            return sum.pieces.into_iter().next();
        }
        let (name, length) = match after.chars().next()? {
            '(' => return Some(self.substitution(quoted)),
            '{' => match after[1..].split_at(name_length(&after[1..])) {
                (name, end) if end.starts_with('}') => (name, name.len() + 3),
                _ => return Some(self.bracketed("${", '}')),
            },
            '0'..='9' | '@' | '*' | '#' | '?' | '$' | '!' | '-' => (&after[..1], 2),
            _ => (&after[..name_length(after)], name_length(after) + 1),
        };
        (length > 1).then(|| Piece::Variable {
            name,
            written: self.take(length, Role::Expansion),
            quoted,
        })
    }

    fn substitution(&mut self, quoted: bool) -> Piece<'a> {
        let (start, waiting) = (self.at, std::mem::take(&mut self.heredocs));
        self.take(2, Role::Expansion);
        let script = self.nested(|lexer| lexer.script(true));
        self.heredocs = waiting;
        if !self.eat(")", Role::Expansion) {
            self.fail("a bracket is not closed");
        }
        Piece::Substitution {
            script,
            written: &self.text[start..self.at],
            quoted,
        }
    }

    fn backticks(&mut self, quoted: bool) -> Piece<'a> {
        let (start, inside) = (self.at, &self.rest()[1..]);
        let length =
            find_unescaped(inside, b'`').filter(|length| !inside[..*length].contains("\\`"));
        self.take(1, Role::Expansion);
        if length.is_none() {
            self.fail("backticks are nested or not closed");
        }
        let script = self.within(length.unwrap_or_default(), |lexer| lexer.script(false));
        self.eat("`", Role::Expansion);
        Piece::Substitution {
            script,
            written: &self.text[start..self.at],
            quoted,
        }
    }

    fn bracketed(&mut self, opener: &str, closer: char) -> Piece<'a> {
        let (start, mut inner) = (self.at, Vec::new());
        self.take(opener.len(), Role::Expansion);
        self.nested(|lexer| {
            while lexer.rest().starts_with(|next| next != closer) {
                if lexer.at_process_substitution() {
                    inner.push(lexer.substitution(false));
                } else {
                    lexer.unquoted(&mut inner, Role::Expansion, |c| {
                        c == closer || c == '<' || c == '>'
                    });
                }
            }
        });
        if !self.eat(closer.encode_utf8(&mut [0; 4]), Role::Expansion) {
            self.fail("a bracket is not closed");
        }
        Piece::Opaque {
            inner,
            written: &self.text[start..self.at],
        }
    }

    /// Reads `((...))`. Two brackets that close apart are subshells.
    pub fn arithmetic(&mut self, opener: &str) -> Option<RawWord<'a>> {
        let (start, inside, mut open) = (self.at, self.rest().strip_prefix(opener)?, 1);
        let length = inside.bytes().take(MAX_ARITHMETIC).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        });
        let (length, mut inner) = (
            length.filter(|length| inside[*length..].starts_with("))"))?,
            Vec::new(),
        );
        self.take(opener.len(), Role::Expansion);
        self.within(length, |lexer| lexer.interpolated(&mut inner, ""));
        self.eat("))", Role::Expansion);
        let written = &self.text[start..self.at];
        Some(RawWord {
            written,
            pieces: vec![Piece::Opaque { inner, written }],
        })
    }

    pub fn heredoc_bodies(&mut self) {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let (length, delimiter) = heredoc.measure(self.rest(), self.depth > 0);
            let (written, mut pieces) = (&self.rest()[..length], Vec::new());
            if heredoc.is_quoted {
                pieces.push(Piece::Quoted(self.take(length, Role::String).into()));
            } else {
                self.within(length, |lexer| lexer.interpolated(&mut pieces, ""));
            }
            if self.problem.is_none() {
                self.take(delimiter, Role::Operator);
                heredoc.body.get_or_init(|| RawWord { written, pieces });
            }
        }
    }
}

fn find_unescaped(text: &str, wanted: u8) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let found = byte == wanted && !escaped;
        escaped = byte == b'\\' && !escaped;
        found
    })
}
