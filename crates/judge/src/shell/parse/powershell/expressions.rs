//! Values. Only text and lists of it are worked out; of the rest, only what runs inside it matters.

use abide_core::shell::Role;

use super::parameters::{self, Given};
use super::reader::{INVALID, Reader, is_dash, is_name};
use super::strings::is_quote;
use crate::shell::parse::shapes::{literal, maybe, opaque, output_of};
use crate::shell::parse::tokens::{Piece, RawWord, Simple, Token};

const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "%=", "??="];

/// What stands between two commas.
#[derive(Default)]
struct Item<'a> {
    operands: Vec<RawWord<'a>>,
    operators: Vec<&'a str>,
}

impl<'a> Item<'a> {
    fn values(self, written: &'a str) -> Vec<RawWord<'a>> {
        if self.operators.is_empty() {
            self.operands
        } else if written.starts_with(is_quote) && self.operators.iter().all(|it| *it == "+") {
            let pieces = self.operands.into_iter().flat_map(|it| it.pieces).collect();
            vec![RawWord { written, pieces }]
        } else {
            vec![opaque(written, self.operands)]
        }
    }
}

/// What the statements give: their values if they are only that, and else their output.
pub(super) fn values_of<'a>(written: &'a str, mut script: Vec<Token<'a>>) -> Vec<RawWord<'a>> {
    match &mut script[..] {
        [Token::Simple(only)] | [Token::Simple(only), Token::Mark(";")] if only.is_empty() => {
            std::mem::take(&mut only.values)
        }
        _ => vec![output_of(written, script)],
    }
}

impl<'a> Reader<'_, 'a> {
    pub fn at_expression(&self) -> bool {
        let rest = self.rest();
        // `7z` is a program.
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let has_unit = ["kb", "mb", "gb", "x"].iter().any(|unit| {
            (after_digits.get(..unit.len())).is_some_and(|it| it.eq_ignore_ascii_case(unit))
        });
        let is_number =
            after_digits.len() < rest.len() && (has_unit || !after_digits.starts_with(is_name));
        is_number || rest.starts_with(|c| "$(@[{+!,".contains(c) || is_quote(c) || is_dash(c))
    }

    pub fn assignment_operator(&self) -> Option<&'static str> {
        let mut operators = ASSIGNMENTS.iter().copied();
        operators.find(|it| self.rest().starts_with(it))
    }

    /// The values of an expression: several, if it is a list.
    pub fn expression(&mut self) -> Vec<RawWord<'a>> {
        let (mut values, mut item, mut start) = (Vec::new(), Item::default(), self.at);
        while !self.at_end() && !self.at_redirect() && self.assignment_operator().is_none() {
            let rest = self.rest();
            // The commas after `-replace` or `-f` part its own operands.
            let is_own = || item.operators.iter().any(|it| it.starts_with(is_dash));
            if rest.starts_with(',') && !is_own() {
                values.extend(std::mem::take(&mut item).values(self.since(start)));
                self.take(1, Role::Plain);
                self.blank_lines();
                start = self.at;
            } else if let Some(operand) = self.operand() {
                item.operands.extend(operand);
            } else if self.eat("++", Role::Plain) || self.eat("--", Role::Plain) {
                item.operators.push("++");
            } else if rest.starts_with(|c| is_dash(c) || "+*/%!?:.,".contains(c)) {
                let at = self.at;
                if self.take_char(Role::Plain).starts_with(is_dash) {
                    self.take_while(Role::Plain, |c| c.is_ascii_alphabetic());
                }
                item.operators.push(self.since(at));
                self.blank_lines();
            } else {
                break;
            }
        }
        values.extend(item.values(self.since(start)));
        values
    }

    fn operand(&mut self) -> Option<Vec<RawWord<'a>>> {
        let start = self.at;
        if self.rest().starts_with(|c: char| c.is_ascii_digit()) {
            return Some(vec![literal(self.take_while(Role::Plain, is_name))]);
        }
        if !self.rest().starts_with('[') {
            return self.value();
        }
        let mut open = 0;
        let length = self.rest().find(|c| {
            open += i32::from(c == '[') - i32::from(c == ']');
            open == 0
        });
        // An attribute may hold a script.
        match length.filter(|length| !self.rest()[..*length].contains('{')) {
            Some(length) => _ = self.take(length + 1, Role::Plain),
            None => self.fail(INVALID),
        }
        // A cast leaves the value after it as it is.
        Some(match self.rest().starts_with([':', '.']) {
            true => self.members(start, Vec::new()),
            false => Vec::new(),
        })
    }

    /// Text in quotes, a variable or something in brackets, with the members that are taken from it.
    pub fn value(&mut self) -> Option<Vec<RawWord<'a>>> {
        let (start, rest, mut pieces) = (self.at, self.rest(), Vec::new());
        let values = if let Some(opener) = ["(", "@("].iter().find(|it| rest.starts_with(**it)) {
            let script = self.bracketed_script(opener, ")");
            values_of(self.since(start), script)
        } else if rest.starts_with('{') {
            let script = maybe(self.bracketed_script("{", "}"));
            vec![opaque(self.since(start), vec![output_of("", script)])]
        } else if rest.starts_with("@{") {
            let entries = self.deeper(|reader| reader.table());
            vec![opaque(self.since(start), entries)]
        } else if self.here_string(&mut pieces)
            || self.quotation(&mut pieces)
            || self.dollar(&mut pieces)
        {
            let written = self.since(start);
            vec![RawWord { written, pieces }]
        } else {
            return None;
        };
        Some(self.members(start, values))
    }

    /// The keys and values of `@{ key = value }`.
    fn table(&mut self) -> Vec<RawWord<'a>> {
        let mut parts = Vec::new();
        self.take(2, Role::Expansion);
        while self.blank_lines().is_some_and(|next| next != '}') {
            if self.eat(";", Role::Plain) {
                continue;
            }
            parts.extend(self.value().into_iter().flatten());
            self.take_while(Role::Plain, |c| is_name(c) || c == '-' || c == '.');
            self.blanks();
            if !self.eat("=", Role::Plain) {
                self.fail(INVALID);
            }
            parts.extend(self.assigned());
        }
        self.close("}");
        parts
    }

    /// The statement to the right of a `=` or an `in`.
    pub fn assigned(&mut self) -> Vec<RawWord<'a>> {
        self.blank_lines();
        let start = self.at;
        let script = self.deeper(|reader| reader.statement());
        values_of(self.since(start), script)
    }

    /// Reads each `.Name`, `::Name(...)` and `[...]` after `values`. A method is a command, since it may do anything.
    fn members(&mut self, start: usize, mut values: Vec<RawWord<'a>>) -> Vec<RawWord<'a>> {
        let first = self.at;
        loop {
            let (at, rest) = (self.at, self.rest());
            let starts_name = |c: char| is_name(c) || is_quote(c) || c == '$';
            // After a call, the dot may end its line.
            let may_wrap = self.since(first).ends_with(')');
            let sign = [".", "::", "?."].into_iter().find(|sign| {
                rest.strip_prefix(sign)
                    .map(|name| if may_wrap { name.trim_start() } else { name })
                    .is_some_and(|name| name.starts_with(starts_name))
            });
            if let Some(sign) = sign {
                self.take(sign.len(), Role::Plain);
                self.blank_lines();
                if self.take_while(Role::Plain, is_name).is_empty() {
                    let mut pieces = Vec::new();
                    if !self.quotation(&mut pieces) && !self.dollar(&mut pieces) {
                        self.fail(INVALID);
                    }
                    let written = "";
                    values.push(RawWord { written, pieces });
                }
                let name = self.since(if sign == "::" { start } else { at });
                values.extend(self.call(name));
            } else if self.eat("[", Role::Plain) {
                values.extend(self.deeper(|reader| reader.expression()));
                self.close("]");
            } else if at == first {
                return values;
            } else if self.since(start).starts_with('(')
                && self.since(first).eq_ignore_ascii_case(".Path")
            {
                // `(Resolve-Path a).Path` is what the object itself turns into as text.
                return values;
            } else {
                return vec![opaque(self.since(start), values)];
            }
        }
    }

    fn call(&mut self, name: &'a str) -> Option<RawWord<'a>> {
        let script = match self.rest().chars().next()? {
            '(' => self.bracketed_script("(", ")"),
            '{' => maybe(self.bracketed_script("{", "}")),
            _ => return None,
        };
        self.count_command();
        let given = values_of("(...)", script).into_iter();
        let given = given.map(|value| Given::Values(vec![value])).collect();
        let call = parameters::command(literal(name), given);
        Some(output_of("", vec![Token::Simple(call)]))
    }

    /// `target = ...`, of which the `target` with its `values` has been read.
    pub fn assignment(
        &mut self,
        target: &'a str,
        operator: &str,
        mut values: Vec<RawWord<'a>>,
    ) -> Simple<'a> {
        self.take(operator.len(), Role::Plain);
        let (start, name) = (self.at, variable(&values));
        let mut assigned = self.assigned();
        let value = match assigned.pop() {
            Some(only) if assigned.is_empty() && operator == "=" => only,
            last => {
                assigned.extend(last);
                opaque(self.since(start), assigned)
            }
        };
        if let Some(name) = name {
            return Simple {
                assignments: vec![(name, value)],
                ..Simple::default()
            };
        }
        // To set a property may change a file, so it is a command too.
        values.push(value);
        parameters::command(literal(format!("{target}=")), vec![Given::Values(values)])
    }
}

/// The variable that `values` are, unless it stands for a function, an alias or a file.
fn variable<'a>(values: &[RawWord<'a>]) -> Option<&'a str> {
    let [only] = values else { return None };
    let [Piece::Variable { name, .. }] = only.pieces[..] else {
        return None;
    };
    let scopes = ["env", "global", "script", "local", "private"];
    let is_plain = |(scope, _): (&str, _)| scopes.iter().any(|it| it.eq_ignore_ascii_case(scope));
    name.split_once(':').is_none_or(is_plain).then_some(name)
}
