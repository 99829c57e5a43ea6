//! Words around a piece of code that only describe it, and so do not narrow a ban on it.

use super::text::{is_address, is_directive};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Tags, Term, Terms};
use crate::readers::offline::knowledge::packages::{FUNCTIONS, GLOBALS};

/// After "the", these pick out some uses of the code.
const SELECTIVE: &str =
    "same wrong first second last next other outer inner default current original real whole full entire";
const LONGEST: usize = 3;

/// Makes them idle.
pub(super) fn pass_over(terms: &mut [Term<'_>]) {
    // "It is off limits to agents", "it must not be changed by you".
    if let Some(at) = terms.iter().rposition(|term| !term.is(Filler))
        && terms[at].is(To | For | With)
        && terms[at..].has(Agent)
    {
        terms[at].tags = Filler.into();
    }
    // "Never run `dropdb`, on any machine".
    if let [start @ .., link, any, noun] = terms
        && link.is(To | In | For)
        && any.says("any")
        && !noun.is(Span | Production | Tests)
        && start.texts(Span).last().is_some_and(|code| super::is_command(code))
    {
        (link.tags, noun.tags) = (Filler.into(), Filler.into());
    }
    apposition(terms);
    // "Classes in `domain/`" and "Python classes" stand for all the code there.
    let start = usize::from(terms.first().is_some_and(|first| first.is(Kind)));
    if let [noun, next, rest @ ..] = &mut terms[start..]
        && noun.text.eq_ignore_ascii_case("classes")
        && (start == 1 && next.is(Pivot) || next.is(In) && rest.first().is_some_and(|it| it.is(Path)))
        && rest.iter().any(|it| it.is(Use | Call | Import) && !it.is_participle())
    {
        noun.tags = Filler.into();
    }
    for at in 1..terms.len() {
        let code = terms[at];
        if !code.is(Span) || code.is(Path) {
            continue;
        }
        // "Never `#include` anything from `boost/`".
        if let Some(verb) = as_verb(code.text, &terms[at + 1..]).filter(|_| terms[at - 1].is(Pivot)) {
            terms[at] = Term { start: code.start, end: code.end, ..verb };
            continue;
        }
        // "Never render `<img>`", "never annotate anything as `Any`", "inline `# noqa`".
        let is_role =
            terms[at - 1].says("as") && terms[..at].says("annotate type mark") && terms[..at - 1].are_all(Use | Syntax);
        if is_role || is_directive(code.text) && terms[at - 1].says("inline") {
            terms[at - 1].tags = Filler.into();
        }
        // To touch a function is to change it, but to touch `localStorage` is to use it.
        let verb = match code.text {
            name if GLOBALS.has(name) => "touch",
            tag if tag.starts_with('<') => "render",
            _ => "",
        };
        terms[..at].iter_mut().filter(|word| word.says(verb)).for_each(|word| word.tags = Use.into());
        // "`use super::*` and other glob imports".
        if let [_, and, other, ..] = &mut terms[at..]
            && and.is(And)
            && other.says("other")
        {
            other.tags = Filler.into();
        }
        // "The production URL `api.example.com`".
        if is_address(code.text) && terms[at - 1].says("url host address domain endpoint") {
            let start = terms[..at].iter().rposition(|word| word.says("the our")).filter(|start| at - start <= LONGEST);
            terms[start.unwrap_or(at)..at].iter_mut().for_each(|word| word.tags = Filler.into());
        }
        // "The browser's `alert()`". Without "the", as in "unchecked `unwrap()`", such words do narrow.
        let count = terms[..at].iter().rev().take_while(|word| is_descriptive(word)).count();
        let is_definite =
            terms[..at - count].last().is_some_and(|word| word.says("the")) || terms[at - count].text.ends_with("'s");
        let is_unique = !code.text.chars().all(char::is_lowercase) || FUNCTIONS.has(code.text);
        if is_definite && is_unique && count <= LONGEST {
            terms[at - count..at].iter_mut().for_each(|word| word.tags = Filler.into());
        }
    }
}

/// The verb that `code` is used as, if its object follows.
fn as_verb(code: &str, after: &[Term<'_>]) -> Option<Term<'static>> {
    let object = after.head()?;
    match code {
        "#include" | "import" | "require" if object.is(Span | From) => Some(Term::implied("import", Import)),
        "cat" if object.is(Path) => Some(Term::implied("read", Read)),
        _ => None,
    }
}

/// "The old name, `acme`, must not appear".
fn apposition(terms: &mut [Term<'_>]) {
    let Some(at) = terms.find(Span | Quote).filter(|at| *at > 1 && terms[0].says("the")) else { return };
    let is_set_off = terms[at - 1].is(Comma) && terms.get(at + 1).is_some_and(|next| next.is(Comma));
    if is_set_off && !terms[..at].has(Pivot | In | For | To | If | With | From) {
        terms[..at].iter_mut().for_each(|word| word.tags = Filler.into());
    }
}

fn is_descriptive(word: &Term<'_>) -> bool {
    word.tags == Tags::default() && !word.is_participle() && !word.says(SELECTIVE)
}
