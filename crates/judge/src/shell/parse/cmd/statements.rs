//! Commands, their operators, `if`, `for` and `set`.

use abide_core::shell::{Dialect, Role};

use super::reader::Reader;
use super::words::Cut;
use crate::programs::{self, Prints, Program, Wraps};
use crate::shell::parse::lexer::{Lexer, name_length};
use crate::shell::parse::shapes::{self, each, end, ended, evaluation, group, literal, maybe};
use crate::shell::parse::tokens::{Piece, RawWord, Redirect, Simple, Token};

const INVALID: &str = "it is not valid for cmd";

pub fn script<'a>(lexer: &mut Lexer<'a>) -> Vec<Token<'a>> {
    let mut reader = Reader {
        lexer,
        in_brackets: false,
        letters: String::new(),
    };
    reader.lines()
}

impl<'a> Reader<'_, 'a> {
    fn lines(&mut self) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        while self
            .blanks()
            .is_some_and(|next| next != ')' || !self.in_brackets)
        {
            if !self.lexer.eat("\n", Role::Plain) {
                tokens.extend(self.line());
            }
        }
        tokens
    }

    /// `a & b && c | d`, with its end.
    fn line(&mut self) -> Vec<Token<'a>> {
        let mut tokens = self.command();
        loop {
            self.blanks();
            let mut operators = ["&&", "||", "|", "&"].into_iter();
            match operators.find(|it| self.lexer.eat(it, Role::Operator)) {
                None => return ended(tokens),
                Some("&") if self.at_end() => return ended(tokens),
                Some("&") => tokens.push(end()),
                Some(operator) => tokens.push(Token::Mark(operator)),
            }
            tokens.extend(self.command());
        }
    }

    fn command(&mut self) -> Vec<Token<'a>> {
        self.lexer.count_command();
        while (self.blanks() == Some('@') && self.lexer.eat("@", Role::Plain))
            || self.eat_word("call")
        {}
        if self.at_end() {
            self.lexer.fail(INVALID);
        } else if self.lexer.rest().starts_with(':') || self.eat_word("rem") {
            self.lexer.take_while(Role::Comment, |c| c != '\n');
        } else if self.lexer.eat("(", Role::Expansion) {
            return self.bracketed();
        } else if self.eat_word("if") {
            return self.deeper(self.in_brackets, |reader| reader.branches());
        } else if self.eat_word("for") {
            return self.deeper(self.in_brackets, |reader| reader.each_value());
        } else {
            let simple = self.simple();
            // Half a command is not judged.
            if self.lexer.problem.is_none() {
                return vec![Token::Simple(simple)];
            }
        }
        vec![evaluation(Vec::new())]
    }

    fn bracketed(&mut self) -> Vec<Token<'a>> {
        let mut tokens = group(self.deeper(true, |reader| reader.lines()));
        if !self.lexer.eat(")", Role::Expansion) {
            self.lexer.fail("a bracket is not closed");
        }
        let mut redirects = Vec::new();
        while self.redirect(&mut redirects) {}
        tokens.push(Token::Redirects(redirects));
        tokens
    }

    fn branches(&mut self) -> Vec<Token<'a>> {
        self.eat_word("/i");
        self.eat_word("not");
        let is_unary = ["exist", "defined", "errorlevel"]
            .iter()
            .any(|it| self.eat_word(it));
        let first = self.operand();
        if !is_unary && (!first.contains("==") || first.ends_with("==")) {
            let sign = if first.ends_with("==") {
                "=="
            } else {
                self.operand()
            };
            if sign == "==" || !sign.starts_with("==") {
                self.operand();
            }
        }
        let mut body = self.line();
        if self.eat_word("else") {
            body.extend(self.line());
        }
        maybe(body)
    }

    fn operand(&mut self) -> &'a str {
        self.blanks();
        self.word(Role::Plain, Cut::ByShell).written
    }

    /// `for /f "options" %i in (SET) do COMMAND`.
    fn each_value(&mut self) -> Vec<Token<'a>> {
        let (mut header, mut values) = (Vec::new(), Vec::new());
        while !self.eat_word("in") && header.len() < 8 {
            header.push(self.operand());
        }
        let name = header.pop().unwrap_or_default().trim_start_matches('%');
        self.blanks();
        let (start, is_open) = (self.lexer.at, self.lexer.eat("(", Role::Expansion));
        self.blanks();
        if let Some(script) = self.quoted_command() {
            values.push(shapes::output_of(self.lexer.since(start), script));
        }
        self.deeper(true, |reader| {
            while !reader.at_end() && !reader.lexer.rest().starts_with(['<', '>']) {
                values.push(reader.word(Role::Plain, Cut::ByShell));
            }
        });
        // With a switch, the set is not the values themselves.
        if !header.is_empty() {
            values = vec![shapes::opaque(self.lexer.since(start), values)];
        }
        let is_letter = name.len() == 1 && name.is_ascii();
        if !is_letter || !is_open || !self.lexer.eat(")", Role::Expansion) || !self.eat_word("do") {
            self.lexer.fail(INVALID);
        } else {
            self.letters.push_str(name);
        }
        each(name, values, self.line())
    }

    /// The `'COMMAND'` whose output a loop goes through.
    fn quoted_command(&mut self) -> Option<Vec<Token<'a>>> {
        let rest = self.lexer.rest();
        let quote = rest.get(..1).filter(|it| ["'", "`"].contains(it))?;
        let length = rest[1..].find(quote)?;
        self.lexer.take(1, Role::Expansion);
        let script = self.lexer.within(length, script);
        self.lexer.eat(quote, Role::Expansion);
        Some(script)
    }

    fn simple(&mut self) -> Simple<'a> {
        let mut simple = Simple::default();
        while self.redirect(&mut simple.redirects) {}
        if let Some(assignment) = self.assignment() {
            simple.assignments.push(assignment);
        } else if !self.at_end() {
            let (name, builtin) = self.name();
            simple.words.push(name);
            simple.program = builtin.map(|entry| entry.name);
            self.arguments(&mut simple, builtin);
        }
        while self.redirect(&mut simple.redirects) {}
        simple
    }

    /// The name of one of the shell's own commands needs no blank after it: `dir/s`, `cd..`, `echo.`.
    fn name(&mut self) -> (RawWord<'a>, Option<&'static Program>) {
        let rest = self.lexer.rest();
        let (name, after) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(rest.len()),
        );
        let goes_on =
            |it: &str| it.starts_with(|c: char| c.is_alphanumeric() || "-_^\"%".contains(c));
        let is_longer = goes_on(after) || after.strip_prefix(['.', '\\']).is_some_and(goes_on);
        match programs::builtin(Dialect::Cmd, &name.to_ascii_lowercase()).filter(|_| !is_longer) {
            Some(entry) => (
                literal(self.lexer.take(name.len(), Role::Program)),
                Some(entry),
            ),
            None => (self.word(Role::Program, Cut::ByShell), None),
        }
    }

    fn arguments(&mut self, simple: &mut Simple<'a>, builtin: Option<&Program>) {
        let is_cmd = shapes::plain_text(&simple.words[0])
            .is_some_and(|name| Dialect::of_shell(&name) == Dialect::Cmd);
        let mut cut = match builtin {
            Some(entry) if entry.prints == Prints::Words => Cut::Never,
            Some(_) => Cut::ByShell,
            None => Cut::ByProgram,
        };
        let mut may_be_title = builtin.is_some_and(|entry| entry.wraps == Wraps::Process);
        while !self.at_end() {
            if self.redirect(&mut simple.redirects) {
                continue;
            }
            let is_flag = self.lexer.rest().starts_with(['-', '/']);
            let word = self.word(if is_flag { Role::Flag } else { Role::Plain }, cut);
            if is_cmd
                && ["/c", "/k"]
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(word.written))
            {
                cut = Cut::Never;
            }
            let is_title = may_be_title && word.written.starts_with('"');
            may_be_title &= is_flag;
            simple.words.extend((!is_title).then_some(word));
        }
    }

    /// `set NAME=value` or `set "NAME=value"`.
    fn assignment(&mut self) -> Option<(&'a str, RawWord<'a>)> {
        let rest = self.lexer.rest();
        let after = rest
            .get(..4)
            .filter(|it| it.eq_ignore_ascii_case("set "))
            .map(|_| &rest[4..])?;
        let from_name = after.trim_start_matches([' ', '"']);
        let name = &from_name[..name_length(from_name)];
        if name.is_empty() || !from_name[name.len()..].starts_with('=') {
            return None;
        }
        self.lexer.take(4, Role::Program);
        self.blanks();
        let mut word = self.word(Role::Plain, Cut::Never);
        drop_outer_quotes(&mut word);
        if let Some(Piece::Quoted(first)) = word.pieces.first_mut() {
            *first = first
                .split_once('=')
                .map_or("", |(_, value)| value)
                .to_owned()
                .into();
        }
        Some((name, word))
    }

    fn redirect(&mut self, redirects: &mut Vec<Redirect<'a>>) -> bool {
        self.blanks();
        let rest = self.lexer.rest();
        let (stream, after) =
            rest.split_at(usize::from(rest.starts_with(|c: char| c.is_ascii_digit())));
        let mut operators = [">>", ">&", ">", "<&", "<"].into_iter();
        let Some(operator) = operators.find(|it| after.starts_with(it)) else {
            return false;
        };
        self.lexer.take(stream.len() + operator.len(), Role::Plain);
        self.blanks();
        let target = self.word(Role::Plain, Cut::ByShell);
        if target.written.is_empty() {
            self.lexer.fail(format!("nothing follows `{operator}`"));
        }
        redirects.push(shapes::redirect(stream, operator, target, "nul"));
        true
    }
}

/// Of a text that starts with a quote, `set` drops that and the last one. The blanks before an operator go too.
fn drop_outer_quotes(word: &mut RawWord) {
    fn text<'p>(piece: &'p Piece) -> &'p str {
        match piece {
            Piece::Quoted(text) => text,
            _ => "$",
        }
    }
    while (word.pieces.pop_if(|it| text(it).trim().is_empty())).is_some() {}
    if word.written.starts_with('"') {
        word.pieces.remove(0);
        if let Some(last) = word.pieces.iter().rposition(|it| text(it).ends_with('"')) {
            let shorter = text(&word.pieces[last])
                .strip_suffix('"')
                .unwrap_or_default()
                .to_owned();
            word.pieces[last] = Piece::Quoted(shorter.into());
        }
    }
}
