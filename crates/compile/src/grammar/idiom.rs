//! Bans that have no word of force, or whose words stand apart: "leave `legacy/` alone".

use super::tag::Tag::{self, *};
use super::term::{Term, Terms};

/// The verb that opens the idiom, the words that close it, and what the two become.
const IDIOMS: &[(&str, &str, (&str, Tag), Option<Tag>)] = &[
    ("keep", "out_of away_from", ("put", Put), Some(In)),
    ("leave", "alone untouched unchanged as_is", ("edit", Edit), None),
    ("treat consider", "as_read_only as_immutable as_frozen as_generated as_off_limits", ("edit", Edit), None),
    ("leave", "to_the_user to_me to_humans to_a_human to_ci to_the_maintainer", ("run", Run), None),
];

/// Rewrites an idiom as "never" and a verb.
pub(super) fn unfold(terms: &mut Vec<Term<'_>>) {
    let Some(close) = terms.find(Idiom).filter(|_| !terms.has(Never | No | Not)) else { return };
    if terms[close].says("free_of") && terms.has(Must | Keep) {
        terms.splice(close..=close, [Term { tags: Never.into(), ..terms[close] }, Term::implied("contain", Contain)]);
        return terms.retain(|term| !term.is(Must | Be | Keep));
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
