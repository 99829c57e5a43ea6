//! One stage of a pipeline: a command with its arguments, an expression or an assignment.

use abide_core::shell::Role;

use super::parameters::{self, Given};
use super::reader::{INVALID, Reader, is_dash, is_name};
use super::strings::is_quote;
use crate::shell::parse::cmd::split_arguments;
use crate::shell::parse::shapes::{self, end, evaluation, group, literal, opaque};
use crate::shell::parse::tokens::{Piece, RawWord, Redirect, Simple, Token};

impl<'a> Reader<'_, 'a> {
    pub fn stage(&mut self) -> Vec<Token<'a>> {
        self.count_command();
        let is_called = self.call_operator();
        if self.at_end() {
            self.fail(INVALID);
        }
        let simple = if is_called && self.rest().starts_with('{') {
            return self.called_block();
        } else if !is_called && self.at_expression() {
            self.computed()
        } else {
            self.command()
        };
        // Half a command is not judged.
        match self.problem {
            None => vec![Token::Simple(simple)],
            Some(_) => vec![evaluation(Vec::new())],
        }
    }

    fn call_operator(&mut self) -> bool {
        let is_apart = |c: char| c.is_whitespace() || is_quote(c) || "${(".contains(c);
        let is_dot = (self.rest().strip_prefix('.')).is_some_and(|it| it.starts_with(is_apart));
        self.eat(if is_dot { "." } else { "&" }, Role::Program)
    }

    /// `& { ... } ARGUMENTS`.
    fn called_block(&mut self) -> Vec<Token<'a>> {
        let mut body = self.bracketed_script("{", "}");
        let (given, redirects) = self.arguments(false);
        if !given.is_empty() {
            let values = parameters::command(literal(""), given).words;
            body.splice(..0, [evaluation(values), end()]);
        }
        let mut tokens = group(body);
        tokens.push(Token::Redirects(redirects));
        tokens
    }

    fn computed(&mut self) -> Simple<'a> {
        let start = self.at;
        let (values, mut redirects) = (self.expression(), Vec::new());
        if let Some(operator) = self.assignment_operator() {
            return self.assignment(self.since(start).trim_end(), operator, values);
        }
        if self.at == start {
            self.fail(INVALID);
        }
        while self.blanks().is_some() && self.at_redirect() {
            redirects.extend(self.redirection());
        }
        Simple {
            values,
            redirects,
            ..Simple::default()
        }
    }

    fn command(&mut self) -> Simple<'a> {
        let start = self.at;
        let mut names = self.argument(Role::Program, false);
        let name = match names.len() {
            1 => names.remove(0),
            _ => opaque(self.since(start), names),
        };
        let (given, redirects) = self.arguments(parameters::entry(&name).is_some());
        Simple {
            redirects,
            ..parameters::command(name, given)
        }
    }

    /// A program gets dashes and commas as they stand.
    pub fn arguments(&mut self, of_cmdlet: bool) -> (Vec<Given<'a>>, Vec<Redirect<'a>>) {
        let (mut given, mut redirects) = (Vec::new(), Vec::new());
        while !self.at_end() {
            let mut letters = self.rest().chars();
            let is_flag = letters.next().is_some_and(is_dash);
            if self.at_redirect() {
                redirects.extend(self.redirection());
            } else if of_cmdlet && is_flag && letters.next().is_some_and(char::is_alphabetic) {
                self.take_char(Role::Flag);
                let name = self.take_while(Role::Flag, is_name);
                let values = self.eat(":", Role::Flag).then(|| self.list());
                given.push(Given::Parameter(name, values));
            } else if of_cmdlet {
                given.push(Given::Values(self.list()));
            } else if self.eat("--% ", Role::Flag) {
                let words = split_arguments(self.take_while(Role::Plain, |c| !"\n|".contains(c)));
                given.push(Given::Values(words.into_iter().map(literal).collect()));
            } else if !self.eat(",", Role::Plain) {
                let role = if is_flag { Role::Flag } else { Role::Plain };
                given.push(Given::Values(self.argument(role, false)));
            }
        }
        (given, redirects)
    }

    /// `a, b, c`.
    fn list(&mut self) -> Vec<RawWord<'a>> {
        let mut values = Vec::new();
        while !self.at_end() {
            if !self.rest().starts_with(',') {
                values.extend(self.argument(Role::Plain, true));
            }
            if self.blanks() != Some(',') {
                break;
            }
            self.take(1, Role::Plain);
            self.blank_lines();
        }
        values
    }

    /// An argument that starts with a quote or a bracket also ends with it. One that starts otherwise takes in all.
    pub fn argument(&mut self, role: Role, ends_at_comma: bool) -> Vec<RawWord<'a>> {
        let (start, rest, mut pieces) = (self.at, self.rest(), Vec::new());
        if let Some(mut values) = self.value() {
            let is_variable = |it: &RawWord| matches!(it.pieces[..], [Piece::Variable { .. }]);
            match values.pop_if(|it| rest.starts_with('$') && is_variable(it)) {
                Some(variable) => pieces = variable.pieces,
                None => return values,
            }
        }
        let ends =
            |c: char| c.is_whitespace() || ";|&(){}".contains(c) || (c == ',' && ends_at_comma);
        while self.rest().starts_with(|c| !ends(c)) {
            let goes_on = ["`\n", "`\r\n"]
                .iter()
                .any(|it| self.rest().starts_with(it));
            if goes_on && self.at > start {
                break;
            }
            if !self.escape(&mut pieces)
                && !self.quotation(&mut pieces)
                && !self.dollar(&mut pieces)
            {
                let from = self.at;
                self.take_char(role);
                self.take_while(role, |c| !ends(c) && !is_quote(c) && !"$`".contains(c));
                pieces.push(Piece::Bare(self.since(from)));
            }
        }
        let written = self.since(start);
        match written.strip_prefix('@') {
            _ if written.is_empty() => {
                self.fail(INVALID);
                Vec::new()
            }
            // `@name` stands for the arguments in a variable. `@types/node` is text.
            Some(name) if name.chars().all(is_name) => vec![opaque(written, Vec::new())],
            _ => vec![RawWord { written, pieces }],
        }
    }

    pub fn at_redirect(&self) -> bool {
        match self.rest().as_bytes() {
            [b'>' | b'<', ..] => true,
            [stream, b'>', ..] => matches!(stream, b'1'..=b'6' | b'*'),
            _ => false,
        }
    }

    /// `None` for one that only joins two streams.
    fn redirection(&mut self) -> Option<Redirect<'a>> {
        let stream = self.take_while(Role::Plain, |c| c != '>' && c != '<');
        if self.eat(">&1", Role::Plain) || self.eat(">&2", Role::Plain) {
            return None;
        }
        let operator = [">>", ">", "<"]
            .into_iter()
            .find(|operator| self.eat(operator, Role::Plain))?;
        self.blanks();
        let start = self.at;
        let mut targets = self.argument(Role::Plain, false);
        let target = match targets.len() {
            1 => targets.remove(0),
            _ => opaque(self.since(start), targets),
        };
        Some(shapes::redirect(
            stream.trim_matches('*'),
            operator,
            target,
            "$null",
        ))
    }
}
