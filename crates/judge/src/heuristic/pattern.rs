//! Regular expressions that are compiled only for a text that could match them.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ast::{self, Ast, RepetitionKind, RepetitionRange};
use regex_syntax::hir::translate::TranslatorBuilder;
use regex_syntax::hir::{Class, HirKind};

/// A regular expression whose syntax is valid.
pub(crate) struct Pattern {
    text: String,
    ast: Ast,
    /// Unicode classes take thirty times as long to compile, and on ASCII text they mean the same.
    for_ascii: OnceLock<Option<Regex>>,
    for_unicode: OnceLock<Result<Regex, String>>,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, String> {
        let ast = ast::parse::Parser::new().parse(text).map_err(|error| {
            let place = text[..error.span().start.offset].chars().count() + 1;
            format!("regex `{text}`: {} (at character {place})", error.kind())
        })?;
        Ok(Self {
            text: text.to_owned(),
            ast,
            for_ascii: OnceLock::new(),
            for_unicode: OnceLock::new(),
        })
    }

    /// False only if nothing matches in the text of which `lowered` is the ASCII lower case.
    pub fn could_match(&self, lowered: &str) -> bool {
        self.allows(&self.ast, lowered)
    }

    /// Whether it may speak of the start or the end of the whole text, so that a part cannot stand for that.
    pub fn knows_the_ends(&self) -> bool {
        ["\\A", "\\z", "-m"].iter().any(|it| self.text.contains(it))
    }

    pub fn is_match(&self, text: &str) -> Result<bool, String> {
        Ok(self.compiled_for(text)?.is_match(text.as_bytes()))
    }

    /// The compiled expression, for use on `haystack`.
    pub fn compiled_for(&self, haystack: &str) -> Result<&Regex, String> {
        let build = |unicode| {
            RegexBuilder::new(&self.text)
                .multi_line(true)
                .unicode(unicode)
                .build()
        };
        if haystack.is_ascii()
            && let Some(regex) = self.for_ascii.get_or_init(|| build(false).ok())
        {
            return Ok(regex);
        }
        let describe = |error: regex::Error| {
            let message = error.to_string();
            let cause = message
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ");
            format!("regex `{}`: {cause}", self.text)
        };
        self.for_unicode
            .get_or_init(|| build(true).map_err(describe))
            .as_ref()
            .map_err(String::clone)
    }

    /// The parser bounds the nesting, and with it this recursion.
    fn allows(&self, ast: &Ast, lowered: &str) -> bool {
        match ast {
            Ast::Literal(_) => caseless(ast).is_none_or(|c| lowered.contains(c)),
            Ast::Group(group) => self.allows(&group.ast, lowered),
            Ast::Alternation(choice) => choice.asts.iter().any(|ast| self.allows(ast, lowered)),
            Ast::Repetition(repeat) => {
                is_optional(&repeat.op.kind) || self.allows(&repeat.ast, lowered)
            }
            Ast::Concat(sequence) => {
                let runs = sequence
                    .asts
                    .split(|ast| caseless(ast).is_none())
                    .filter(|run| !run.is_empty());
                runs.map(|run| String::from_iter(run.iter().filter_map(caseless)))
                    .all(|run| lowered.contains(&run))
                    && sequence
                        .asts
                        .iter()
                        .all(|ast| matches!(ast, Ast::Literal(_)) || self.allows(ast, lowered))
            }
            Ast::ClassBracketed(_) | Ast::ClassUnicode(_) => {
                !lowered.is_ascii() || self.has_ascii(ast)
            }
            _ => true,
        }
    }

    /// Whether a class holds an ASCII character. Those of rules about emoji do not, and are slow to compile.
    fn has_ascii(&self, class: &Ast) -> bool {
        let written = &self.text[class.span().start.offset..class.span().end.offset];
        if written.is_ascii()
            && !["\\p", "\\x", "\\u", "\\U"]
                .iter()
                .any(|escape| written.contains(escape))
        {
            return true;
        }
        TranslatorBuilder::new()
            .build()
            .translate(&self.text, class)
            .map_or(true, |hir| match hir.kind() {
                HirKind::Class(Class::Unicode(class)) => class
                    .ranges()
                    .first()
                    .is_some_and(|it| it.start().is_ascii()),
                _ => true,
            })
    }
}

/// The character that a literal stands for in lowered text, if that is the same with and without `(?i)`.
fn caseless(ast: &Ast) -> Option<char> {
    let Ast::Literal(literal) = ast else {
        return None;
    };
    let c = literal.c;
    let is_stable =
        c.is_ascii() || (c > '\u{ff}' && c.to_lowercase().eq([c]) && c.to_uppercase().eq([c]));
    is_stable.then(|| c.to_ascii_lowercase())
}

fn is_optional(repetition: &RepetitionKind) -> bool {
    use RepetitionRange::{AtLeast, Bounded, Exactly};
    match repetition {
        RepetitionKind::OneOrMore => false,
        RepetitionKind::Range(Exactly(least) | AtLeast(least) | Bounded(least, _)) => *least == 0,
        RepetitionKind::ZeroOrOne | RepetitionKind::ZeroOrMore => true,
    }
}
