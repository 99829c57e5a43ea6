//! A cmdlet's arguments in one form, whichever of PowerShell's many they were written in: each parameter by its whole
//! name and before each of its values, and then the operands.

use abide_core::shell::Dialect;

use crate::programs::{self, COMMON_SWITCHES, COMMON_VALUED, Cmdlet, Program, listed};
use crate::shell::parse::shapes::{literal, opaque, plain_text};
use crate::shell::parse::tokens::{RawWord, Simple};

pub(super) enum Given<'a> {
    /// `-Name`, without its dash, and the values after its `:`.
    Parameter(&'a str, Option<Vec<RawWord<'a>>>),
    /// One value, or a list.
    Values(Vec<RawWord<'a>>),
}

/// The entry of the cmdlet, alias or method called `name`.
pub(super) fn entry(name: &RawWord) -> Option<&'static Program> {
    let name = plain_text(name)?.to_ascii_lowercase();
    programs::builtin(Dialect::PowerShell, &name.replace("[system.", "["))
}

/// The call of `name`. Only a cmdlet is given parameters.
pub(super) fn command<'a>(name: RawWord<'a>, given: Vec<Given<'a>>) -> Simple<'a> {
    let (entry, mut words) = (entry(&name), vec![name]);
    match entry.and_then(|entry| Some((entry, entry.cmdlet?))) {
        Some((entry, cmdlet)) => words.extend(Binding::new(entry, cmdlet).words(given)),
        None => words.extend(given.into_iter().flat_map(|given| match given {
            Given::Values(values) => values,
            Given::Parameter(_, values) => values.unwrap_or_default(),
        })),
    }
    Simple {
        program: entry.map(|entry| entry.name),
        words,
        ..Simple::default()
    }
}

struct Binding<'a> {
    entry: &'static Program,
    cmdlet: &'static Cmdlet,
    bound: Vec<&'static str>,
    flags: Vec<RawWord<'a>>,
    /// Each with its place among the cmdlet's `operands`.
    operands: Vec<(usize, RawWord<'a>)>,
}

impl<'a> Binding<'a> {
    fn new(entry: &'static Program, cmdlet: &'static Cmdlet) -> Self {
        Self {
            entry,
            cmdlet,
            bound: Vec::new(),
            flags: Vec::new(),
            operands: Vec::new(),
        }
    }

    fn words(mut self, given: Vec<Given<'a>>) -> Vec<RawWord<'a>> {
        let (mut given, mut unnamed) = (given.into_iter().peekable(), Vec::new());
        while let Some(next) = given.next() {
            match next {
                Given::Values(values) => unnamed.push(values),
                Given::Parameter(written, attached) => match self.whole_name(written) {
                    Some(name) if !self.is_switch(name) => {
                        let is_value = |it: &Given| matches!(it, Given::Values(_));
                        let values = attached.or_else(|| match given.next_if(is_value)? {
                            Given::Values(values) => Some(values),
                            Given::Parameter(..) => None,
                        });
                        self.bind(name, values.unwrap_or_default());
                    }
                    Some(name) => self.switch(literal(name), attached),
                    None => self.switch(literal(format!("-{written}")), attached),
                },
            }
        }
        let mut unnamed = unnamed.into_iter();
        for names in self.cmdlet.positional.split_ascii_whitespace() {
            let mut names = names.split(',');
            if !names.clone().any(|name| self.bound.contains(&name))
                && let Some((name, values)) = names.next().zip(unnamed.next())
            {
                self.bind(name, values);
            }
        }
        self.operands.sort_by_key(|(place, _)| *place);
        let operands = self.operands.into_iter().map(|(_, word)| word);
        let words = self.flags.into_iter().chain(operands);
        words.chain(unnamed.flatten()).collect()
    }

    /// Any start of a parameter's name will do, in any case.
    fn whole_name(&self, written: &str) -> Option<&'static str> {
        let own = [
            self.cmdlet.switches,
            self.cmdlet.operands,
            self.entry.valued,
        ];
        let own = own.into_iter().flat_map(str::split_ascii_whitespace);
        let names = own.chain(COMMON_VALUED.iter().chain(COMMON_SWITCHES).copied());
        let mut names = names.filter(|name| {
            (name.get(1..=written.len())).is_some_and(|start| start.eq_ignore_ascii_case(written))
        });
        let exact = names.clone().find(|name| name.len() == written.len() + 1);
        exact.or_else(|| names.next())
    }

    fn is_switch(&self, name: &str) -> bool {
        listed(self.cmdlet.switches, name) || COMMON_SWITCHES.contains(&name)
    }

    fn switch(&mut self, mut name: RawWord<'a>, value: Option<Vec<RawWord<'a>>>) {
        match value.as_deref() {
            None => {}
            Some([only]) if only.written.eq_ignore_ascii_case("$true") => {}
            Some([only]) if only.written.eq_ignore_ascii_case("$false") => return,
            Some(_) => (name.pieces).extend(opaque("", value.unwrap_or_default()).pieces),
        }
        self.flags.push(name);
    }

    fn bind(&mut self, name: &'static str, values: Vec<RawWord<'a>>) {
        let mut operands = self.cmdlet.operands.split_ascii_whitespace();
        let place = operands.position(|operand| operand == name);
        self.bound.push(name);
        for value in values {
            match place {
                Some(place) => self.operands.push((place, value)),
                None => self.flags.extend([literal(name), value]),
            }
        }
    }
}
