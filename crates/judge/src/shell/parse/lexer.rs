//! The place up to which a text has been read, and the limits on it. `statements` and `words` move it on.

use std::cell::OnceCell;
use std::rc::Rc;

use abide_core::build;
use abide_core::shell::{Role, Span};

use super::tokens::RawWord;
use crate::shell::limits::{MAX_COMMANDS, MAX_DEPTH, MAX_LENGTH, MAX_PIECES};

pub(super) struct Lexer<'a> {
    /// Cut short while a heredoc's body or the inside of backticks is read.
    pub text: &'a str,
    pub at: usize,
    pub depth: usize,
    pub heredocs: Vec<Heredoc<'a>>,
    pub problem: Option<String>,
    pub spans: Vec<Span>,
    pieces: usize,
    commands: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, depth: usize) -> Self {
        let problem = (text.len() > MAX_LENGTH)
            .then(|| format!("it is longer than {} MiB", MAX_LENGTH >> 20));
        let mut lexer = Self {
            text,
            at: 0,
            depth,
            heredocs: Vec::new(),
            problem,
            spans: Vec::new(),
            pieces: 0,
            commands: 0,
        };
        lexer.eat("\u{feff}", Role::Plain);
        lexer
    }

    /// What is left to read: nothing, once there is a problem.
    pub fn rest(&self) -> &'a str {
        if self.problem.is_some() {
            ""
        } else {
            &self.text[self.at..]
        }
    }

    pub fn take(&mut self, length: usize, role: Role) -> &'a str {
        let range = self.at..self.at + length;
        self.at = range.end;
        match self.spans.last_mut() {
            Some(last) if last.role == role => last.range.end = range.end,
            _ if length > 0 => self.spans.push(build!(Span {
                range: range.clone(),
                role
            })),
            _ => {}
        }
        self.pieces += 1;
        if self.pieces > MAX_PIECES {
            self.fail(format!("it has more than {MAX_PIECES} parts"));
        }
        &self.text[range]
    }

    pub fn eat(&mut self, prefix: &str, role: Role) -> bool {
        self.rest().starts_with(prefix) && !self.take(prefix.len(), role).is_empty()
    }

    /// Takes the next character, if there is one.
    pub fn take_char(&mut self, role: Role) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8), role)
    }

    pub fn take_while(&mut self, role: Role, goes_on: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        match rest.find(|c| !goes_on(c)).unwrap_or(rest.len()) {
            0 => "",
            length => self.take(length, role),
        }
    }

    /// What has been read from `start` on.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    /// Goes back to an earlier place.
    pub fn rewind(&mut self, at: usize) {
        self.at = at;
        while self.spans.pop_if(|last| last.range.start >= at).is_some() {}
        if let Some(last) = self.spans.last_mut() {
            last.range.end = at;
        }
    }

    pub fn count_command(&mut self) {
        self.commands += 1;
        if self.commands > MAX_COMMANDS {
            self.fail(format!("it has more than {MAX_COMMANDS} commands"));
        }
    }

    pub fn fail(&mut self, why: impl Into<String>) {
        self.problem.get_or_insert_with(|| why.into());
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.fail(format!("it nests deeper than {MAX_DEPTH} levels"));
        }
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads the next `length` bytes as if nothing followed them.
    pub fn within<T>(&mut self, length: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let (whole, waiting) = (self.text, std::mem::take(&mut self.heredocs));
        self.text = &whole[..self.at + length];
        let result = self.nested(read);
        (self.text, self.heredocs) = (whole, waiting);
        result
    }
}

/// A heredoc whose body starts on the next line.
pub(super) struct Heredoc<'a> {
    delimiter: String,
    pub is_quoted: bool,
    strips_tabs: bool,
    pub body: Rc<OnceCell<RawWord<'a>>>,
}

impl<'a> Heredoc<'a> {
    pub fn new(delimiter: &RawWord, strips_tabs: bool, body: Rc<OnceCell<RawWord<'a>>>) -> Self {
        const QUOTES: [char; 3] = ['\'', '"', '\\'];
        let written = delimiter.written;
        Self {
            delimiter: written.replace(QUOTES, ""),
            is_quoted: written.contains(QUOTES),
            strips_tabs,
            body,
        }
    }

    /// The lengths of the body and of the delimiter's line.
    pub fn measure(&self, text: &str, in_substitution: bool) -> (usize, usize) {
        let mut body = 0;
        for line in text.split_inclusive('\n') {
            let stripped = if self.strips_tabs {
                line.trim_start_matches('\t')
            } else {
                line
            };
            match stripped.strip_prefix(&self.delimiter) {
                Some("" | "\n" | "\r\n") => return (body, line.len()),
                Some(after) if in_substitution && after.starts_with(')') => {
                    return (body, line.len() - after.len());
                }
                _ => body += line.len(),
            }
        }
        (body, 0)
    }
}

pub(super) fn ends_word(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>'
    )
}

/// The length of the variable name at the start of `text`.
pub fn name_length(text: &str) -> usize {
    let continues = |(at, byte): &(usize, u8)| {
        byte.is_ascii_alphabetic() || *byte == b'_' || (*at > 0 && byte.is_ascii_digit())
    };
    text.bytes().enumerate().take_while(continues).count()
}
