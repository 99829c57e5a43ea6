//! What "it", "there" and a missing subject stand for.

use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Part, Term, Terms, VERBS};
use crate::readers::offline::knowledge::constructs::CONSTRUCTS;
use crate::readers::offline::knowledge::files;
use crate::readers::offline::knowledge::marks::MARKS;

/// The thing that the words so far were about.
#[derive(Clone, Debug, Default)]
pub(super) struct Topic<'a> {
    terms: Vec<Term<'a>>,
    /// The sentence that named it.
    pub text: &'a str,
    /// A folder that is being described: a ban that follows holds there, even without "there".
    pub is_scope: bool,
    /// It was the object of a ban, so only a pronoun stands for it.
    pub is_object: bool,
}

impl<'a> Topic<'a> {
    /// The subject of `part`, or failing that the one path in it that is not a source: "from `api.yaml`".
    pub fn of(part: &Part<'a>, text: &'a str) -> Option<Self> {
        let terms = &part.terms[..];
        if part.is_aside {
            return None;
        }
        let new =
            |terms: &[Term<'a>], is_object| Some(Self { terms: terms.to_vec(), text, is_object, is_scope: false });
        if let Some(named) = named_in_words(terms).or_else(|| named_by_gerund(terms)) {
            return new(named, false);
        }
        if let Some(root) = terms.find(Root).filter(|_| terms.has(Repository) && !terms.has(Span)) {
            return new(&terms[root..=root], true);
        }
        // "Interactive commands such as `git add -p` hang".
        if !part.examples.is_empty() && !terms.has(Span | Never | No | Forbidden | For | If) && !terms[0].is_order() {
            let listed: Vec<_> = part.examples.iter().flat_map(|code| [Term::implied("or", And), *code]).collect();
            return new(&listed[1..], true);
        }
        let is_subject = |term: &Term<'_>| {
            term.is(Span | And | Comma | In | File | Kind | Tests | Module | Source | Existing | Except)
                || term.is(Filler) && !term.is(Be)
        };
        let subject = &terms[..terms.iter().take_while(|term| is_subject(term)).count()];
        let is_described = terms.get(subject.len()).is_none_or(|next| {
            next.is(Be | Never | Must | Contain)
                || subject.has(Source | File | Module) && subject.has(In) && !next.is(With)
        });
        if subject.has(Span) || subject.has(Kind) && is_described && !terms.has(Path) {
            let is_scope = is_described && subject.iter().any(|term| term.is(Path) && files::is_folder(term.text));
            let named = subject.iter().skip_while(|term| term.is(In)).copied().collect();
            return Some(Self { terms: named, text, is_scope, is_object: false });
        }
        let is_target = |at: &usize| {
            terms[*at].is(if terms.has(Path) { Path } else { Span })
                && !terms[..*at].has(From | With | For)
                && !terms[..*at].says("see")
        };
        let mut paths = (0..terms.len()).filter(is_target);
        let first = paths
            .next()
            .filter(|_| (!terms[0].is_order() || terms[0].is(Keep)) && !terms.has(Never | Forbidden | No))?;
        let run = &terms[first..][..terms[first..].iter().take_while(|term| term.is(Span | And | Comma)).count()];
        paths.all(|at| at < first + run.len()).then(|| Self {
            terms: run.to_vec(),
            text,
            is_object: !run.has(Path),
            is_scope: false,
        })
    }

    /// The code that a ban names, for "... and never import it".
    pub fn of_ban(clause: &Clause<'a>, text: &'a str) -> Option<Self> {
        let terms: Vec<Term<'a>> = clause.terms.iter().filter(|term| term.is(Span)).copied().collect();
        (terms.len() == 1).then_some(Self { terms, text, is_object: true, is_scope: false })
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.terms.iter().take_while(|term| !term.is(Except)).filter(|term| term.is(Path)).map(|term| term.text)
    }

    pub fn is_folder(&self) -> bool {
        self.paths().any(files::is_folder) || self.terms.has(Root)
    }

    /// Puts the topic wherever `clause` points back to it. Returns whether it did.
    pub fn fill(&self, clause: &mut Clause<'a>) -> bool {
        let terms = &clause.terms;
        let has_own_object = |at: usize| {
            terms.get(at + 1).is_some_and(|next| {
                !next.is_idle()
                    && !next.is(File | In | And | Without | With | To | Module | Function | Command | Except | If | For)
                    || next.is(Filler) && next.says("a an the")
            })
        };
        let pronoun = (0..terms.len()).find(|at| {
            terms[*at].is(Pronoun)
                && !has_own_object(*at)
                && !terms[*at].says("its")
                && (!terms[*at].says("one") || *at + 1 == terms.len() && !self.terms.has(Path))
        });
        let here = terms
            .find(Here)
            .filter(|at| self.is_folder() && !terms.get(at + 1).is_some_and(|next| next.is(Pivot | Be) && *at == 0));
        let lacks_subject = terms.first().is_some_and(|first| {
            first.is(Pivot)
                && first.text.split(' ').count() > 1
                && !first.text.to_lowercase().starts_with(['d', 'u', 't'])
        });
        let (range, preposition) = match (pronoun, here) {
            _ if self.terms.is_empty() => return false,
            (_, Some(at)) if !terms.has(Path) || terms[at].text == "there" && !terms.has(In | To) => {
                (at..at + 1, Some(Term::implied("in", In)))
            }
            (Some(at), _)
                if at == 0
                    || !terms.has(Span)
                    || terms[..at].has(VERBS) && !terms[..at].has(Span)
                    || terms[at - 1].is(Except) =>
            {
                (
                    at..at
                        + 1
                        + usize::from(
                            terms.get(at + 1).is_some_and(|next| next.is(File | Module | Function | Command)),
                        ),
                    None,
                )
            }
            _ if !self.is_object
                && clause.force == Force::Ban
                && clause.lacks_object()
                && !terms.has(Push | Act)
                && !terms.says("commit") =>
            {
                let at = if terms.has(VERBS) && !terms.has(Be) { terms.len() } else { 0 };
                (at..at, None)
            }
            _ if lacks_subject && self.is_scope => (0..0, None),
            _ => return false,
        };
        clause.terms.splice(range, preposition.into_iter().chain(self.terms.iter().copied()));
        clause.read_exceptions();
        true
    }
}

/// The code of "Running `make clean` wipes the cache", or of "Waiting with `sleep` is flaky".
fn named_by_gerund<'t, 'a>(terms: &'t [Term<'a>]) -> Option<&'t [Term<'a>]> {
    let (verb, rest) = terms.split_first().filter(|(verb, _)| verb.text.ends_with("ing") && !verb.is(Filler))?;
    let rest = if rest.first()?.is(With) { &rest[1..] } else { Some(rest).filter(|_| verb.is(Run | Use | Call))? };
    let (code, after) = rest.split_at(rest.iter().take_while(|term| term.is(Span | And | Comma)).count());
    (code.has(Span) && !after.first()?.is(In | To | For | From | If | With | Without | Before)).then_some(code)
}

/// The construct that opens a description: "Default exports hinder renaming".
fn named_in_words<'t, 'a>(terms: &'t [Term<'a>]) -> Option<&'t [Term<'a>]> {
    let links = In | To | From | For | With | Without | If | And | Comma | Except | Pronoun | Span;
    let ends_subject = |length: usize| {
        let is_plural = terms[length - 1].text.ends_with('s');
        terms.get(length).is_none_or(|next| next.is(Be) || is_plural && !next.is(links) && !next.is_inflected())
    };
    let mut subjects = (1..=terms.len().min(4)).rev().filter(|length| ends_subject(*length)).map(|it| &terms[..it]);
    subjects.find(|words| {
        !words.has(Never | No | Forbidden | Be)
            && (CONSTRUCTS.find(words, Syntax.into()).is_some() || MARKS.find(words, Comment.into()).is_some())
    })
}
