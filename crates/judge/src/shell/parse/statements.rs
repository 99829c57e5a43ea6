//! Cuts a script into simple commands, operators and keywords.

use std::cell::OnceCell;
use std::rc::Rc;

use abide_core::shell::Role;

use super::lexer::{Heredoc, Lexer, ends_word, name_length};
use super::tokens::{Piece, RawWord, Redirect, Simple, Token};
use crate::shell::limits::MAX_COMMANDS;

/// Limit (shell): Commands, operators and keywords in one line.
const MAX_TOKENS: usize = 4 * MAX_COMMANDS;

/// Longer ones stand before their prefixes.
const OPERATORS: &[&str] = &[";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "(", ")"];
const REDIRECTS: &[&str] = &[
    "<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", "<", ">",
];
const KEYWORDS: &[&str] = &[
    "if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "{", "}", "!",
    "for", "select", "case", "function",
];

/// The part of one script that has been read.
#[derive(Default)]
struct Script<'a> {
    tokens: Vec<Token<'a>>,
    command: Simple<'a>,
    open_brackets: usize,
    expects_patterns: bool,
}

impl<'a> Lexer<'a> {
    /// Reads to the end, or in a substitution up to its closing bracket.
    pub fn script(&mut self, in_substitution: bool) -> Vec<Token<'a>> {
        let mut script = Script::default();
        while let Some(next) = self.skip_blanks() {
            if script.tokens.len() > MAX_TOKENS {
                self.fail(format!(
                    "it has more than {MAX_TOKENS} operators, keywords and commands"
                ));
            } else if next == ')' && in_substitution && script.open_brackets == 0 {
                break;
            } else if next == '#' {
                self.comment();
            } else if self.eat("\n", Role::Plain) {
                self.end_command(&mut script);
                script.end_line();
                self.heredoc_bodies();
            } else if script.expects_patterns && self.keyword() != Some("esac") {
                script.tokens.push(Token::Patterns(self.patterns()));
                script.expects_patterns = false;
            } else if let Some(redirect) = self.redirect() {
                script.command.redirects.push(redirect);
            } else if script.command.is_empty() && self.compound(&mut script) {
                // Tried before the operators, so that `((` is not taken for two brackets.
            } else if !self.operator(&mut script) {
                self.command_word(&mut script.command);
            }
        }
        // Half a command is not judged.
        if self.problem.is_none() {
            self.end_command(&mut script);
        }
        script.tokens
    }

    /// The next character that is not a blank.
    pub fn skip_blanks(&mut self) -> Option<char> {
        loop {
            let rest = self.rest();
            let blanks = rest.len() - rest.trim_start_matches([' ', '\t', '\r']).len();
            if blanks > 0 {
                self.take(blanks, Role::Plain);
            } else if !self.eat("\\\n", Role::Plain) && !self.eat("\\\r\n", Role::Plain) {
                return rest.chars().next();
            }
        }
    }

    fn comment(&mut self) {
        let rest = self.rest();
        self.take(rest.find('\n').unwrap_or(rest.len()), Role::Comment);
    }

    fn end_command(&mut self, script: &mut Script<'a>) {
        let command = std::mem::take(&mut script.command);
        if command.is_empty() {
            return;
        }
        self.count_command();
        if self.problem.is_some() {
            return;
        }
        if command.words.is_empty() && script.tokens.last().is_some_and(Token::closes_compound) {
            script.tokens.push(Token::Redirects(command.redirects));
        } else {
            script.tokens.push(Token::Simple(command));
        }
    }

    fn operator(&mut self, script: &mut Script<'a>) -> bool {
        let rest = self.rest();
        let Some(&operator) = OPERATORS
            .iter()
            .find(|operator| rest.starts_with(**operator))
        else {
            return false;
        };
        if let ("(", [name]) = (operator, &script.command.words[..])
            && self.empty_brackets()
        {
            script.tokens.push(Token::Function(name.written));
            script.command = Simple::default();
            return true;
        }
        self.take(operator.len(), Role::Operator);
        self.end_command(script);
        script.expects_patterns = matches!(operator, ";;" | ";&" | ";;&");
        script.open_brackets = (script.open_brackets + usize::from(operator == "("))
            .saturating_sub((operator == ")").into());
        script.tokens.push(Token::Mark(if script.expects_patterns {
            ";;"
        } else {
            operator
        }));
        true
    }

    fn empty_brackets(&mut self) -> bool {
        self.eat("()", Role::Operator) || self.eat("( )", Role::Operator)
    }

    fn at_word(&self, word: &str) -> bool {
        self.rest()
            .strip_prefix(word)
            .is_some_and(|after| after.chars().next().is_none_or(ends_word))
    }

    fn keyword(&self) -> Option<&'static str> {
        KEYWORDS
            .iter()
            .copied()
            .find(|keyword| self.at_word(keyword))
    }

    /// Reads what has a meaning of its own at the start of a command.
    fn compound(&mut self, script: &mut Script<'a>) -> bool {
        if let Some(sum) = self.arithmetic("((") {
            script.command.words = vec![
                RawWord {
                    written: "((",
                    pieces: vec![Piece::Quoted("((".into())],
                },
                sum,
            ];
            return true;
        }
        if self.at_word("[[") {
            script.command.words = self.condition();
            return true;
        }
        if ["time (", "time {", "time for ", "time while "]
            .iter()
            .any(|timed| self.rest().starts_with(timed))
        {
            return self.eat("time", Role::Operator);
        }
        let Some(keyword) = self.keyword() else {
            return false;
        };
        self.take(keyword.len(), Role::Operator);
        self.skip_blanks();
        script.expects_patterns = keyword == "case";
        script.tokens.push(match keyword {
            "for" | "select" => self.loop_header(),
            "case" => Token::Case(self.word_before_in()),
            "function" => {
                let name = self.word(Role::Plain).written;
                self.skip_blanks();
                self.empty_brackets();
                Token::Function(name)
            }
            _ => Token::Mark(keyword),
        });
        true
    }

    fn word_before_in(&mut self) -> RawWord<'a> {
        let word = self.word(Role::Plain);
        self.skip_blanks();
        self.eat("in", Role::Operator);
        word
    }

    fn loop_header(&mut self) -> Token<'a> {
        if let Some(steps) = self.arithmetic("((") {
            return Token::For("", vec![steps]);
        }
        let (name, mut words) = (self.word_before_in().written, Vec::new());
        while self
            .skip_blanks()
            .is_some_and(|next| !ends_word(next) && next != '#')
        {
            words.push(self.word(Role::Plain));
        }
        Token::For(name, words)
    }

    fn patterns(&mut self) -> Vec<RawWord<'a>> {
        let mut words = Vec::new();
        self.eat("(", Role::Operator);
        while self.skip_blanks().is_some() {
            words.push(self.word(Role::Plain));
            self.skip_blanks();
            if !self.eat("|", Role::Operator) {
                break;
            }
        }
        if !self.eat(")", Role::Operator) {
            self.fail("a `case` pattern is not closed");
        }
        words
    }

    /// Inside `[[ ]]`, operators are only words.
    fn condition(&mut self) -> Vec<RawWord<'a>> {
        let mut words = vec![self.word(Role::Program)];
        while let Some(next) = self.skip_blanks() {
            if self.at_word("]]") {
                words.push(self.word(Role::Program));
                return words;
            } else if ends_word(next) && !self.at_process_substitution() {
                self.take(1, Role::Operator);
            } else {
                words.push(self.word(Role::Plain));
            }
        }
        self.fail("a `[[` is not closed");
        words
    }

    fn command_word(&mut self, command: &mut Simple<'a>) {
        let rest = self.rest();
        let name = &rest[..name_length(rest)];
        let sign = ["=", "+="]
            .into_iter()
            .find(|sign| !name.is_empty() && rest[name.len()..].starts_with(sign));
        match sign {
            Some(sign) if command.words.is_empty() => {
                self.take(name.len() + sign.len(), Role::Plain);
                let mut value = self.word(Role::Plain);
                if sign == "+=" {
                    value.pieces.insert(
                        0,
                        Piece::Variable {
                            name,
                            written: "",
                            quoted: true,
                        },
                    );
                }
                command.assignments.push((name, value));
            }
            _ if command.words.is_empty() => command.words.push(self.word(Role::Program)),
            _ => command.words.push(self.word(if rest.starts_with('-') {
                Role::Flag
            } else {
                Role::Plain
            })),
        }
    }

    fn redirect(&mut self) -> Option<Redirect<'a>> {
        let rest = self.rest();
        let (descriptor, after) =
            rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let operator = *REDIRECTS
            .iter()
            .find(|operator| after.starts_with(**operator))?;
        if after.starts_with("<(")
            || after.starts_with(">(")
            || (after.starts_with('&') && !descriptor.is_empty())
        {
            return None;
        }
        self.take(descriptor.len() + operator.len(), Role::Operator);
        self.skip_blanks();
        let (word, target) = (self.word(Role::Plain), Rc::new(OnceCell::new()));
        if word.written.is_empty() {
            self.fail(format!("nothing follows `{operator}`"));
        } else if matches!(operator, "<<" | "<<-") {
            self.heredocs
                .push(Heredoc::new(&word, operator == "<<-", Rc::clone(&target)));
        } else {
            target.get_or_init(|| word);
        }
        Some(Redirect {
            descriptor,
            operator,
            target,
        })
    }
}

impl Script<'_> {
    /// A line break separates commands, and means nothing after an operator or an opening keyword.
    fn end_line(&mut self) {
        let is_complete = |last: &Token| {
            last.closes_compound()
                || matches!(
                    last,
                    Token::Simple(_) | Token::Redirects(_) | Token::For(..)
                )
        };
        if self.tokens.last().is_some_and(is_complete) {
            self.tokens.push(Token::Mark("\n"));
        }
    }
}
