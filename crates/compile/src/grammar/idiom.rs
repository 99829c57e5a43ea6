//! Bans that have no word of force, or whose words stand apart: "leave `legacy/` alone".

use super::tag::Tag::{self, *};
use super::tag::VERBS;
use super::term::{Term, Terms};
use crate::families::is_command;

type Idiom = (&'static str, &'static str, (&'static str, Tag), Option<Tag>);

/// The verb that opens the idiom, the words that close it, and what the two become.
const IDIOMS: &[Idiom] = &[
    ("keep", "out_of away_from", ("put", Put), Some(In)),
    ("leave", "alone untouched unchanged as_is", ("edit", Edit), None),
    ("treat consider", "as_read_only as_immutable as_frozen as_generated as_off_limits", ("edit", Edit), None),
    ("leave", "to_the_user to_me to_humans to_a_human to_ci to_the_maintainer", ("run", Run), None),
];

/// Rewrites an idiom as "never" and a verb.
pub(super) fn unfold(terms: &mut Vec<Term<'_>>) {
    if terms.has(Never | No | Not) {
        return;
    }
    all_but(terms);
    left_to_others(terms);
    let Some(close) = terms.find(Idiom) else { return };
    let is_kept_free = terms[close].says("free_of free_from") && (terms.has(Must | Keep) || terms.says("stay remain"));
    if is_kept_free || terms[close].says("zero_tolerance_for no_tolerance_for") {
        let subject: Vec<Term<'_>> =
            terms[..close].iter().filter(|it| !it.is(Must | Be | Keep | Contain)).copied().collect();
        let ban = [Term { tags: Never.into(), ..terms[close] }, Term::implied("contain", Contain)];
        terms.splice(..=close, subject.into_iter().chain(ban));
        return;
    }
    for (opener, closer, (verb, tag), link) in IDIOMS {
        if let Some(open) =
            terms[..close].iter().position(|term| term.says(opener)).filter(|_| terms[close].says(closer))
        {
            terms.splice(close..=close, link.map(|link| Term::implied("in", link)));
            terms.splice(open..=open, [Term::implied("never", Never), Term::implied(verb, *tag)]);
            return;
        }
    }
}

/// "You may edit anything except `infra/`".
fn all_but(terms: &mut Vec<Term<'_>>) {
    let Some((verb, but)) = terms.find(Edit).zip(terms.find(Except)).filter(|(verb, but)| verb < but) else { return };
    let is_all = terms[verb + 1..=but].says("anything everything any anything_but everything_but");
    if is_all && terms[..verb].has(May) && terms[..verb].are_all(May) && terms[verb + 1..but].are_all(File) {
        terms.splice(..=but, [Term::implied("never", Never), terms[verb]]);
    }
}

/// "Leave `helm upgrade` to whoever is on call".
fn left_to_others(terms: &mut Vec<Term<'_>>) {
    let Some(to) = terms.find(To).filter(|to| *to > 1 && terms[0].says("leave") && terms[*to].says("to")) else {
        return;
    };
    if terms[1..to].iter().all(|it| it.is(And | Comma) || it.is(Span) && is_command(it.text))
        && !terms[to..].has(VERBS - Call - Run)
    {
        terms.truncate(to);
        terms.splice(..1, [Term::implied("never", Never), Term::implied("run", Run)]);
    }
}
