//! Words that what follows completes: "Never:", "## Don't", a column's head.

use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{self, Clause, Force, Link, Part, Term, Terms, VERBS};
use crate::readers::offline::knowledge::titles::OFFERS;

/// Words that may pad a title without changing its force: "Things to avoid", "Hard rules: never".
const PADDING: &str = "what pattern practice action list common known example section list constraint boundary guardrail stuff item operation";
const LONGEST: usize = 60;

#[derive(Clone)]
pub(super) struct Lead<'a> {
    pub part: Part<'a>,
    pub text: &'a str,
    /// It has force, so what follows is no order of its own.
    pub binds: bool,
}

fn is_no(cell: &[Term<'_>]) -> bool {
    cell.has(No | Cross | Never) && cell.are_all(No | Cross | Never)
}

impl<'a> Lead<'a> {
    /// A heading or a label.
    pub fn of_title(mut part: Part<'a>, text: &'a str) -> Self {
        let terms = &mut part.terms;
        terms.truncate(LONGEST);
        let is_both = terms.says("do do's dos always good") && terms.has(And) && terms.has(Never | Forbidden);
        if terms.says("bad wrong incorrect") && terms.are_all_or(Cross, "bad wrong incorrect example") {
            *terms = vec![Term::implied("", Forbidden)];
        }
        let is_padding = |term: &Term<'_>| term.says(PADDING) || term.is(To);
        // "Ask first" and "Needs approval" have force; "Instructions" and "Requests" have none.
        let asks = terms.has(Consent) && (terms.has(Need | Before | Without | If) || terms.says("ask first"));
        let has_force = asks || terms.has(Never | Forbidden | Cross | May | Must | Except);
        let is_bare = has_force
            && terms.iter().all(|term| {
                term.is_idle()
                    || is_padding(term)
                    || term.is(Never
                        | Forbidden
                        | Cross
                        | May
                        | Must
                        | Consent
                        | Except
                        | Before
                        | Without
                        | If
                        | Human
                        | Need)
                    || term.is((VERBS - Do - Act)
                        | Module
                        | Function
                        | Syntax
                        | Command
                        | File
                        | Word
                        | Kind
                        | In
                        | Path
                        | Source)
                    || term.says("first git")
            });
        if is_bare {
            terms.retain(|term| !is_padding(term) && !term.says("git"));
        }
        Self { binds: is_bare && !is_both && !terms.is_empty(), part, text }
    }

    pub fn of_column(head: &'a str) -> Option<Self> {
        let mut terms = grammar::terms(head.get(..head.len().min(2 * LONGEST))?);
        terms.retain(|term| !term.is(Open | Close | Colon | Break | Stop));
        if terms.says("scope where") && terms.len() == 1 {
            terms = vec![Term::implied("applies", Apply)];
        }
        if terms.says("deprecated") && terms.are_all_or(Syntax | Function | Module, "deprecated") {
            terms = vec![Term::implied("", Forbidden)];
        }
        let opens = terms.first()?.is(Instead | Apply | Except);
        let lead = Self::of_title(Part { terms, ..Part::default() }, head);
        Some(Self { binds: lead.binds || opens, ..lead })
    }

    /// Whether it ends the force of a lead above it: "Instead:" under "## Don't".
    pub fn turns(&self) -> bool {
        let terms = &self.part.terms;
        let is_label = terms.len() <= 4 || terms.says("instead");
        is_label && (terms.says(OFFERS) || terms.has(May)) && !terms.has(Never | No | Not | Forbidden | Cross)
    }

    /// Whether code below it may as well be the right way as the wrong one: "No direct database access".
    pub fn is_ambiguous(&self) -> bool {
        let terms = &self.part.terms;
        terms.has(Never | No) && !terms.says("these following") && terms.iter().any(|it| it.tags == Default::default())
    }

    /// Whether `part` completes the lead, having no force of its own.
    pub fn takes(&self, part: &Part<'a>) -> bool {
        let is_answer = self.part.terms.has(May) && is_no(&part.terms);
        let has_force =
            part.terms.has(Never | Forbidden | Must | May | Instead) || part.terms[0].is(No | Cross | Only | Except);
        let is_contrast = || !Clause::read(part).cure.is_empty();
        let is_confining = self.part.terms.has(In | Except | Consent)
            && !self.part.terms.has(Must)
            && part.terms[0].is(Never | No | Cross);
        self.binds && (is_answer || is_confining || !has_force && !is_contrast())
    }

    pub fn join(&self, item: &Part<'a>) -> Part<'a> {
        let mut joined = self.part.clone();
        let lead = Clause::read(&joined);
        let is_code = item.terms.iter().all(|term| term.is(Span | Quote | And | Comma));
        let names_kind = !joined.terms.are_all(
            VERBS
                | Never
                | Forbidden
                | Cross
                | Module
                | Function
                | Syntax
                | Command
                | File
                | Word
                | In
                | Source
                | Kind
                | Path
                | Consent
                | Before
                | Without
                | If
                | Human
                | Instead
                | Not,
        );
        if joined.terms.has(May) && is_no(&item.terms) {
            joined.terms = vec![Term::implied("", Forbidden)];
            joined.terms.extend(self.part.terms.iter().filter(|term| term.is(VERBS)));
        } else if lead.force == Force::Ban
            && is_code
            && (names_kind || item.terms.has(Path) && joined.terms.has(Kind))
            && !joined.terms.last().is_some_and(|last| last.is(To | With | From | In))
        {
            joined.illustrate(&item.terms);
        } else if let Some(at) = joined.terms.find(Consent).filter(|_| !joined.terms.has(Before)) {
            // The item goes before "without asking", and after a bare "Ask first".
            let condition = joined.terms[..at].iter().rposition(|term| term.is(Without | If));
            joined.terms.extend(condition.is_none().then(|| Term::implied("before", Before)));
            let at = condition.unwrap_or(joined.terms.len());
            joined.terms.splice(at..at, item.terms.iter().copied());
        } else {
            joined.terms.extend(&item.terms);
        }
        joined.examples.extend(&item.examples);
        Part { link: if item.link == Link::Arrow { Link::Break } else { item.link }, ..joined }
    }
}
