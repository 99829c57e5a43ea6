//! Bans that have no word of force, or whose words stand apart: "leave `legacy/` alone".

use super::tag::Tag::{self, *};
use super::tag::VERBS;
use super::term::{Term, Terms};
use crate::readers::offline::families::is_command;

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
    nobody_else(terms);
    fronted(terms);
    excepted(terms);
    only_by_tools(terms);
    if terms.has(Never | No | Not) {
        return;
    }
    cleared_up(terms);
    sole_place(terms);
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

/// "No other module may read `X`" is "never read `X` elsewhere".
fn nobody_else(terms: &mut Vec<Term<'_>>) {
    if terms.first().is_some_and(|first| first.is(Never) && first.is(Elsewhere)) {
        terms.retain(|term| !term.is(May | Must));
        terms[0].tags = Never.into();
        terms.push(Term::implied("elsewhere", Elsewhere));
    }
}

/// Moves to the end a place that stands first: "Apart from `bin/`, ...", "Nowhere in `src/` may ...".
fn fronted(terms: &mut Vec<Term<'_>>) {
    match terms.first() {
        Some(first) if first.is(Except) && !first.says("unless exception") && terms.has(No) => {
            let length = terms.find(No).filter(|at| terms[at - 1].is(Comma)).unwrap_or(0);
            terms.rotate_left(length);
            terms.pop_if(|last| last.is(Comma));
        }
        Some(first) if first.text.eq_ignore_ascii_case("nowhere") => {
            let Some(modal) = terms.find(May | Must) else { return };
            let verb = terms.find(Be).filter(|be| *be > modal).unwrap_or(modal + 1);
            terms.insert(verb, Term { tags: Never.into(), ..terms[modal] });
            terms.remove(modal);
            terms.rotate_left(modal);
            terms.retain(|term| !term.says("nowhere"));
        }
        _ => {}
    }
}

/// "..., `__init__.py` excepted".
fn excepted(terms: &mut [Term<'_>]) {
    if terms.last().is_some_and(|last| last.text == "excepted")
        && let Some(comma) = terms.iter().rposition(|term| term.is(Comma))
    {
        terms[comma + 1..].rotate_right(1);
    }
}

/// "`uv.lock` is written by the tool, never by hand", "`uv.lock` may only be changed by `uv`".
fn only_by_tools(terms: &mut Vec<Term<'_>>) {
    let Some(by) = terms.find(With).filter(|at| terms[..*at].has(Path) && terms[..*at].has(Be)) else { return };
    let subject = &terms[..terms.find(Be | Only | Must | May).unwrap_or(0)];
    let is_denied = matches!(terms[by..], [.., not, hand] if not.is(Never | Not) && hand.says("by_hand manually"));
    let names_tool = terms[by..].iter().any(|it| it.is(Command) || it.is(Span) && is_command(it.text));
    let is_confined = terms.has(Only) && terms[subject.len()..by].has(Edit) && names_tool && !terms.has(Never | Not);
    if (is_denied || is_confined) && subject.has(Path) && subject.are_all(Path | File | In | And) {
        terms.splice(subject.len().., [Term::implied("edited", Forbidden | Edit)]);
    }
}

/// "`A` is the only file that may call `X`", and "the only file that may call `X` is `A`", are "only `A` may call `X`".
fn sole_place(terms: &mut Vec<Term<'_>>) {
    let Some((only, may)) = terms.find(Only).zip(terms.find(May)).filter(|(only, may)| 0 < *only && only < may) else {
        return;
    };
    if !terms[only - 1].says("the") || !terms[only + 1..may].are_all_or(File | Module | Source, "place") {
        return;
    }
    let is_last = only == 1;
    let Some(be) = terms.iter().rposition(|term| term.says("is are")).filter(|be| is_last == (*be > may)) else {
        return;
    };
    let (place, deed) = if is_last { (&terms[be + 1..], &terms[may..be]) } else { (&terms[..be], &terms[may..]) };
    *terms = [&[terms[only]], place, deed].concat();
}

/// "Remove `dbg!` before you commit".
fn cleared_up(terms: &mut Vec<Term<'_>>) {
    let Some((verb, before)) = terms.find(Delete).zip(terms.find(Before)).filter(|(verb, at)| verb < at) else {
        return;
    };
    let is_the_end =
        terms[before + 1..].are_all_or(Commit | Push | PullRequest | Source, "finish done merge open submit");
    if is_the_end && terms[verb].says("remove delete strip") && !terms.has(Path | File | Branch) && !terms.has(May) {
        terms.truncate(before);
        terms[verb] = Term::implied("", Forbidden);
        terms.retain(|term| !term.is(Must));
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
