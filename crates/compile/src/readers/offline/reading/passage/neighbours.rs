//! Clauses that serve a rule beside them: its fix, or an exception to it.

use std::rc::Rc;

use super::{REACH, Sentence, Walk, as_advice, one_line};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Link, Part, Term, Terms};
use crate::readers::offline::knowledge::titles::OFFERS;
use crate::readers::offline::reading::exception::{self, Amendment, bare_code};
use crate::readers::offline::reading::lead::Lead;

impl<'a> Walk<'_, 'a> {
    /// Takes a clause that says what to do as the fix of the ban beside it. Returns whether it was one.
    pub(super) fn advise(
        &mut self,
        clause: &Clause<'a>,
        own: &Part<'a>,
        lead: Option<&Lead<'a>>,
        sentence: &mut Sentence<'a>,
    ) -> bool {
        let is_offered = lead.is_some_and(|lead| lead.part.terms.says(OFFERS));
        let is_order = matches!(clause.force, Force::Order | Force::Must) && clause.cure.is_empty();
        if !is_order && !is_offered && !own.terms.says("instead") || clause.force == Force::Ban {
            return false;
        }
        let words = self.words(&own.terms);
        let earlier = self.reader.findings[self.first..].last_mut();
        let ban = Some(&mut sentence.finding)
            .filter(|it| it.is_partial || !it.drafts.is_empty())
            .or(earlier.filter(|it| it.is_partial || !it.drafts.is_empty()));
        self.advice = Some(words).filter(|_| ban.is_none() && own.terms.has(Span));
        let Some(ban) = ban.filter(|ban| ban.fix.is_none()) else { return false };
        ban.fix = Some(if own.terms.are_all(Span | And) { format!("Use {words}.") } else { as_advice(words) });
        !own.terms.has(Must | Before)
    }

    /// The last ban and its sentence, with the code of "and so is `X`" in place of its own.
    pub(super) fn echo(&self, part: &Part<'a>) -> Option<(Clause<'a>, &'a str)> {
        let (mut clause, text) = self.ban.clone().filter(|_| part.terms.head().is_some_and(|it| it.is(Likewise)))?;
        let code = &part.terms[part.terms.find(Span).filter(|_| part.terms.are_all(Likewise | Span | And))?..];
        let is_same_kind = |term: &Term<'_>| term.is(Span) && term.is(Path) == code[0].is(Path);
        match clause.terms.iter().position(is_same_kind) {
            Some(start) => {
                let run = clause.terms[start..].iter().take_while(|term| term.is(Span | And | Comma)).count();
                clause.terms.splice(start..start + run, code.iter().copied());
            }
            None if clause.terms.has(In | To | For | From) => return None,
            None => clause.terms = [code, &[Term::implied("", Pivot)]].concat(),
        }
        clause.examples.clear();
        Some((clause, text))
    }

    /// Applies a clause that takes back part of an earlier one. Returns whether it was such a clause.
    pub(super) fn amend(&mut self, clause: &Clause<'a>, part: &Part<'a>, sentence: &mut Sentence<'a>) -> bool {
        let said = &part.terms[..];
        let may_amend = said.has(May | Except | Waive | Concede | Apply | Hedge | Only)
            || said[0].is(In | If | For | Not)
            || exception::names_exception(said);
        let is_complete = part.link != Link::Introduces || said.has(Path | Tests) && said.has(Except | May);
        if clause.force == Force::Ban || !may_amend || !is_complete {
            return false;
        }
        let words = one_line(sentence.text);
        if clause.force == Force::May && !said.has(Waive | Existing) && exception::permits(said) {
            self.remember_permit(said, &words);
        }
        let (own, count) = (self.first, self.reader.findings.len());
        let earlier = match () {
            () if !sentence.finding.drafts.is_empty() => 0..0,
            () if own < count => own..count,
            () if said.says("exception except exempt") || said[0].is(Pronoun) && self.frame.findings.is_empty() => {
                self.reader.latest.clone()
            }
            () => self.frame.findings.clone(),
        };
        let mut is_amendment = false;
        for rule in self.reader.findings[earlier].iter_mut().rev().take(REACH).chain([&mut sentence.finding]) {
            if let Some(amendment) = Amendment::read(clause, said, rule).filter(|_| !rule.drafts.is_empty()) {
                rule.amend(&amendment, &words);
                is_amendment = true;
            }
        }
        if is_amendment && sentence.finding.drafts.is_empty() && !sentence.finding.context.is_empty() {
            sentence.inexact = Some(Clause { force: Force::Ban, terms: said.to_vec(), ..Clause::default() });
        }
        if !is_amendment && said.has(Apply) && said.says("rule section following guideline convention below") {
            Rc::make_mut(&mut self.frame.setting).enter(said, sentence.text);
            self.frame.sets_section = true;
        }
        is_amendment
    }

    fn remember_permit(&mut self, said: &[Term<'a>], words: &str) {
        let place = &self.frame.setting.place;
        let here = (place.names_files() && !said.has(In | For | If)).then(|| Amendment::Exempt(vec![place.clone()]));
        let amendment = Amendment::exemption(said).or(here).or(said.has(In | For | If).then_some(Amendment::Blur));
        for (code, amendment) in
            said.iter().filter(|term| term.is(Span) && !term.is(Path)).zip(amendment.iter().cycle())
        {
            let permits = self.reader.permits.entry(bare_code(code.text).into()).or_default();
            permits.extend((permits.len() < REACH).then(|| (amendment.clone(), words.into())));
        }
    }
}
