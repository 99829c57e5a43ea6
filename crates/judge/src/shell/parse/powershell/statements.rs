//! Pipelines, chains and control flow.

use abide_core::shell::Role;

use super::expressions::values_of;
use super::reader::{INVALID, Reader, is_name};
use crate::shell::parse::lexer::Lexer;
use crate::shell::parse::shapes::{each, end, ended, evaluation, filled, group, literal, maybe};
use crate::shell::parse::tokens::{Piece, RawWord, Simple, Token};

/// Conditions, in lower case and without blanks, that hold if the command before them succeeded, and if it failed.
const SUCCEEDED: &[&str] = &[
    "($?)",
    "($lastexitcode-eq0)",
    "(-not$lastexitcode)",
    "(!$lastexitcode)",
];
const FAILED: &[&str] = &[
    "(-not$?)",
    "(!$?)",
    "($lastexitcode)",
    "($lastexitcode-ne0)",
    "($lastexitcode-gt0)",
];

pub fn script<'a>(lexer: &mut Lexer<'a>) -> Vec<Token<'a>> {
    let mut reader = Reader(lexer);
    let tokens = reader.statements();
    if !reader.rest().is_empty() {
        reader.fail(INVALID);
    }
    tokens
}

impl<'a> Reader<'_, 'a> {
    /// Reads to the end, or up to a closing bracket.
    fn statements(&mut self) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        while self.blank_lines().is_some_and(|next| !")}".contains(next)) {
            if self.eat(";", Role::Operator) {
                continue;
            }
            if matches!(tokens[..], [.., Token::Simple(_), Token::Mark(";")])
                && let Some(links) = self.test_of_status()
            {
                tokens.pop();
                tokens.extend(ended(links));
                continue;
            }
            let is_compound = self.keyword().is_some();
            tokens.extend(self.statement());
            let detaches = !is_compound && self.eat("&", Role::Operator);
            tokens.push(if detaches { Token::Mark("&") } else { end() });
        }
        tokens
    }

    pub fn bracketed_script(&mut self, opener: &str, closer: &str) -> Vec<Token<'a>> {
        self.blank_lines();
        if !self.eat(opener, Role::Expansion) {
            self.fail(INVALID);
        }
        let tokens = self.deeper(|reader| reader.statements());
        self.close(closer);
        tokens
    }

    fn block(&mut self) -> Vec<Token<'a>> {
        self.bracketed_script("{", "}")
    }

    fn in_brackets(&mut self) -> Vec<Token<'a>> {
        self.bracketed_script("(", ")")
    }

    /// A condition tests what its commands print, so it says nothing of their status.
    fn condition(&mut self) -> Vec<Token<'a>> {
        let script = self.in_brackets();
        vec![evaluation(values_of("(...)", script)), end()]
    }

    fn at_keyword(&self, word: &str) -> bool {
        self.rest()
            .split_at_checked(word.len())
            .is_some_and(|(start, after)| {
                start.eq_ignore_ascii_case(word)
                    && !after.starts_with(|c| is_name(c) || "-./\\:".contains(c))
            })
    }

    /// Takes `word`, if it comes next on this line or a later one.
    fn eat_keyword(&mut self, word: &str) -> bool {
        let start = self.at;
        self.blank_lines();
        let is_next = self.at_keyword(word);
        match is_next {
            true => _ = self.take(word.len(), Role::Program),
            false => self.rewind(start),
        }
        is_next
    }

    fn keyword(&self) -> Option<&'static str> {
        let keywords = "if foreach for while do switch try trap function filter param begin process end \
            return throw class enum";
        keywords.split(' ').find(|word| self.at_keyword(word))
    }

    pub fn statement(&mut self) -> Vec<Token<'a>> {
        let Some(keyword) = self.keyword() else {
            return self.chain();
        };
        self.count_command();
        self.take(keyword.len(), Role::Program);
        match keyword {
            "if" => self.branches(),
            "foreach" => self.each_value(),
            "for" | "while" => {
                let mut body = self.in_brackets();
                body.extend(self.block());
                maybe(body)
            }
            "do" => {
                let mut body = self.block();
                if !self.eat_keyword("while") && !self.eat_keyword("until") {
                    self.fail(INVALID);
                }
                body.extend(self.in_brackets());
                maybe(body)
            }
            "switch" => self.cases(),
            "try" => self.attempt(),
            "trap" => maybe(self.handler()),
            "function" | "filter" => self.function(),
            "param" => maybe(self.in_brackets()),
            "return" | "throw" => self.leave(keyword),
            "begin" | "process" | "end" => group(self.block()),
            _ => {
                self.fail("it defines a type");
                vec![evaluation(Vec::new())]
            }
        }
    }

    /// `a | b && c || d`.
    fn chain(&mut self) -> Vec<Token<'a>> {
        let mut tokens = self.stage();
        loop {
            self.blanks();
            // A pipe may also start the next line.
            if self.rest().trim_start().starts_with('|') {
                self.blank_lines();
            }
            let mut operators = ["&&", "||", "|"].into_iter();
            let Some(operator) = operators.find(|it| self.eat(it, Role::Operator)) else {
                break;
            };
            self.blank_lines();
            tokens.push(Token::Mark(operator));
            tokens.extend(self.stage());
        }
        // Only attributes stand on the line of `param`.
        if !self.at_end() && !self.at_keyword("param") {
            self.fail(INVALID);
        }
        tokens
    }

    /// `if ($?) { ... }` and its like, which Windows PowerShell has in the place of `&&` and `||`.
    fn test_of_status(&mut self) -> Option<Vec<Token<'a>>> {
        let after = self.at_keyword("if").then(|| &self.rest()[2..])?;
        let length = after.bytes().take(64).position(|byte| byte == b')')? + 1;
        let condition: String = after[..length].to_lowercase().split_whitespace().collect();
        let on_success = SUCCEEDED.contains(&&*condition);
        if !on_success && !FAILED.contains(&&*condition) {
            return None;
        }
        self.count_command();
        self.take(2 + length, Role::Plain);
        let (first, other) = (self.block(), self.otherwise());
        let (passed, failed) = match on_success {
            true => (Some(first), other.unwrap_or_default()),
            false => (other, first),
        };
        // With no block for a failure, the empty one keeps the line's status from speaking for the command.
        let links = passed.map(|body| ("&&", body)).into_iter();
        let links = links.chain([("||", failed)]);
        let link = |(operator, body)| std::iter::once(Token::Mark(operator)).chain(group(body));
        Some(links.flat_map(link).collect())
    }

    /// What follows the `if` itself.
    fn branches(&mut self) -> Vec<Token<'a>> {
        let mut tokens = vec![Token::Mark("if")];
        tokens.extend(self.condition());
        tokens.push(Token::Mark("then"));
        tokens.extend(filled(self.block()));
        if let Some(other) = self.otherwise() {
            tokens.push(Token::Mark("else"));
            tokens.extend(filled(other));
        }
        tokens.push(Token::Mark("fi"));
        tokens
    }

    fn otherwise(&mut self) -> Option<Vec<Token<'a>>> {
        if self.eat_keyword("elseif") {
            return Some(ended(self.deeper(|reader| reader.branches())));
        }
        self.eat_keyword("else").then(|| self.block())
    }

    fn each_value(&mut self) -> Vec<Token<'a>> {
        let mut variable = Vec::new();
        self.blank_lines();
        let is_open = self.eat("(", Role::Expansion);
        self.blank_lines();
        self.dollar(&mut variable);
        let name = match variable[..] {
            [Piece::Variable { name, .. }] if is_open && self.eat_keyword("in") => name,
            _ => {
                self.fail(INVALID);
                ""
            }
        };
        let values = self.assigned();
        self.blank_lines();
        self.close(")");
        each(name, values, self.block())
    }

    /// `switch -Regex (VALUE) { PATTERN { ... } }`.
    fn cases(&mut self) -> Vec<Token<'a>> {
        let mut values: Vec<RawWord> = Vec::new();
        for bracket in ['{', '}'] {
            while self.blank_lines().is_some_and(|next| next != bracket) {
                if !self.eat(";", Role::Plain) {
                    values.extend(self.deeper(|reader| reader.argument(Role::Plain, false)));
                }
            }
            self.close(bracket.encode_utf8(&mut [0; 4]));
        }
        maybe(vec![evaluation(values), end()])
    }

    fn attempt(&mut self) -> Vec<Token<'a>> {
        let mut body = self.block();
        while self.eat_keyword("catch") {
            self.count_command();
            body.extend(ended(maybe(self.handler())));
        }
        if self.eat_keyword("finally") {
            body.extend(self.block());
        }
        group(body)
    }

    /// The block after the types of error that it handles.
    fn handler(&mut self) -> Vec<Token<'a>> {
        self.take_while(Role::Plain, |c| {
            is_name(c) || c.is_whitespace() || "[].,".contains(c)
        });
        self.block()
    }

    fn function(&mut self) -> Vec<Token<'a>> {
        self.blank_lines();
        let name = self.take_while(Role::Plain, |c| is_name(c) || "-:.".contains(c));
        let mut body = match self.blank_lines() {
            Some('(') => self.in_brackets(),
            _ => Vec::new(),
        };
        body.extend(self.block());
        let name = name.rsplit(':').next().unwrap_or(name);
        std::iter::once(Token::Function(name))
            .chain(group(body))
            .collect()
    }

    fn leave(&mut self, keyword: &str) -> Vec<Token<'a>> {
        let mut body = match self.at_end() {
            true => Vec::new(),
            false => ended(self.deeper(|reader| reader.statement())),
        };
        let words = match keyword {
            "throw" => vec![literal("exit"), literal("1")],
            _ => vec![literal("return")],
        };
        let leave = Simple {
            words,
            ..Simple::default()
        };
        body.extend([Token::Simple(leave), end()]);
        group(body)
    }
}
