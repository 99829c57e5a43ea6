//! Sentences that take back part of a rule: "It is fine in tests", "Exception: `*.config.ts`".

use abide_core::{Access, Check, Enforcement};

use super::Finding;
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Term, Terms, VERBS};
use crate::readers::offline::knowledge::constructs::is_spared;

/// What a clause does to the rules before it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Amendment {
    Exempt(Vec<Place>),
    Confine(Place),
    /// These commands or modules are allowed all the same.
    Spare(Vec<String>),
    AllowNewFiles,
    Ask,
    Hedge,
    /// An exception that no exact check can state.
    Blur,
}

impl Amendment {
    /// How `clause` amends `rule`, if it is about it.
    pub fn read(clause: &Clause<'_>, said: &[Term<'_>], rule: &Finding) -> Option<Self> {
        let first = said.first()?;
        let is_exception = first.is(Except) && !said.has(Never | No)
            || said.says("exempt") && !said.has(No | Never | Not)
            || names_exception(said);
        let is_banned = |term: &Term<'_>| term.is(Span) && rule.code.iter().any(|code| same_code(code, term.text));
        let points_back = said.iter().any(&is_banned)
            || first.is(Pronoun) && !said.has(Span)
            || said.says("it them they it's they're");
        if said.has(Concede)
            && (points_back || !said.iter().any(|term| term.is(Span) && !term.text.contains(['#', '/'])))
        {
            return Some(Self::Blur);
        }
        // "..., but only where it is hot", "...: not while it is open".
        if first.is(Only | Not) && said.get(1).is_some_and(|next| next.is(If)) {
            return Some(Self::Blur);
        }
        if said.has(Hedge) && first.is(Pronoun | If) && clause.terms.are_all_or(Not | Pronoun, "preference goal") {
            return Some(Self::Hedge);
        }
        if said.has(Waive) {
            return (first.is(Pronoun | Not | Waive) && !said.has(Span))
                .then(|| Self::exemption(said).unwrap_or(Self::Blur));
        }
        let confines = first.is(Only | In | If | For) && !said.iter().any(Term::is_order) && !said.has(Span | Be)
            || said.has(Only) && said.are_all(Only | Production | Tests | Path | In | Source | Kind | File);
        if (said.has(Apply) && first.is(Pronoun | Apply | Filler) && !first.is(Agent) || confines)
            && clause.force != Force::May
        {
            return Self::confinement(said);
        }
        let is_permit = clause.force == Force::May && permits(said);
        if !is_exception && !is_permit || said.has(Existing) {
            return None;
        }
        let others: Vec<String> =
            said.iter().filter(|it| it.is(Span) && !it.is(Path) && !is_banned(it)).map(|it| it.text.into()).collect();
        match () {
            () if said.has(Consent) => Some(Self::Ask),
            () if said.has(New) && !said.has(Path | Tests) && rule.has(|check| matches!(check, Check::Path(_))) => {
                Some(Self::AllowNewFiles)
            }
            () if !others.is_empty() && !points_back => Some(Self::Spare(others)),
            () => {
                Self::exemption(said).or((is_exception || points_back || said.has(Path | Tests)).then_some(Self::Blur))
            }
        }
    }

    /// The places of a permit whose other words are all accounted for.
    pub fn exemption(said: &[Term<'_>]) -> Option<Self> {
        let place_words = Path | Kind | File | Source | Tests | Production | Comment | Literal | Module | And;
        let is_plain = said.are_all_or(
            place_words
                | Except
                | May
                | In
                | For
                | To
                | Pronoun
                | Use
                | Call
                | Import
                | Edit
                | Span
                | Syntax
                | Waive
                | Only
                | From,
            "still course sole",
        );
        let is_code = |term: &&Term<'_>| term.is(Span) && !term.is(Path);
        let named: Vec<Term<'_>> = said.iter().filter(|term| !is_code(term)).copied().collect();
        let places: Vec<Place> = Place::each(&named).filter(|it| it.names_files() || !it.regions.is_empty()).collect();
        // Exempting a whole path is safe whatever else is said of it.
        (!places.is_empty() && (is_plain || said.has(Path | Tests) && !said.has(And))).then_some(Self::Exempt(places))
    }

    fn confinement(said: &[Term<'_>]) -> Option<Self> {
        let rest: Vec<Term<'_>> =
            said.iter().filter(|term| !term.is(Apply | Only | Pronoun | To | For)).copied().collect();
        match Place::read(&rest) {
            Some(place) if place.names_files() => Some(Self::Confine(place)),
            None if !rest.are_all(And | Human) && !said.says("too also alike even as_well") => Some(Self::Blur),
            _ => None,
        }
    }

    /// Returns whether anything changed.
    pub fn apply(&self, rule: &mut Finding) -> bool {
        let mut is_changed = true;
        for draft in &mut rule.drafts {
            match (self, &mut draft.check) {
                (Self::Exempt(_) | Self::Confine(_), Check::Command(_) | Check::Commit(_)) | (Self::Blur, _) => {
                    rule.drafts.clear();
                    return true;
                }
                (Self::Exempt(places), _) => places.iter().for_each(|place| draft.exempt(place)),
                (Self::Confine(place), _) => draft.place = place.clone().within(&draft.place),
                (Self::Spare(spared), Check::Command(check)) => check.unless.extend(narrower(spared, &check.commands)),
                (Self::Spare(spared), Check::Import(check)) => check.except.extend(narrower(spared, &check.modules)),
                (Self::Spare(spared), _)
                    if narrower(spared, &rule.code).next().is_some()
                        || rule.code.is_empty() && rule.is_broad && !spared.iter().all(|code| is_spared(code)) =>
                {
                    rule.drafts.clear();
                    return true;
                }
                (Self::AllowNewFiles, Check::Path(check)) => check.forbid.retain(|access| *access != Access::Create),
                (Self::Ask, _) => draft.enforce = draft.enforce.min(Enforcement::Ask),
                (Self::Hedge, _) => draft.enforce = Enforcement::Advise,
                _ => is_changed = false,
            }
        }
        is_changed
    }
}

/// "The one exception is ...", "... is an exception", but not "name the exception".
pub(super) fn names_exception(said: &[Term<'_>]) -> bool {
    let at = said.iter().position(|term| term.text.starts_with("exception"));
    at.is_some_and(|at| {
        said.has(Be) && !said.has(No | Never | Not) && (said[..at].are_all(Only) || at + 1 == said.len())
    })
}

/// Whether "may" or "can" gives leave, where "it can leak" only warns.
pub(super) fn permits(said: &[Term<'_>]) -> bool {
    said.iter().enumerate().filter(|(_, term)| term.is(May)).any(|(at, term)| {
        let deed = said[at + 1..].head();
        let is_deed = |verb: &Term<'_>| {
            verb.is(VERBS - Do - Throw - Contain - Create) && !said[0].is(Pronoun | Span)
                || verb.is(Use | Call | Edit | Import) && verb.is_participle()
        };
        !term.says("may can")
            || deed.is_none_or(|verb| is_deed(verb) || said[0].is(Path) && verb.is(Use | Call | Import))
    })
}

pub(super) fn same_code(one: &str, other: &str) -> bool {
    bare_code(one) == bare_code(other)
}

pub(super) fn bare_code(code: &str) -> &str {
    code.trim_start_matches('.').trim_end_matches(['(', ')', '!'])
}

/// Those of `spared` that one of `banned` takes in.
fn narrower<'a>(spared: &'a [String], banned: &'a [String]) -> impl Iterator<Item = String> {
    let is_within =
        |code: &&String| banned.iter().any(|banned| code.contains(bare_code(banned.trim_end_matches(['*', '.']))));
    spared.iter().filter(is_within).filter(|code| !is_spared(code)).cloned()
}
