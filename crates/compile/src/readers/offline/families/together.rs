//! Files that change together: "When you change `A`, update `B`".

use abide_core::check::TogetherCheck;
use abide_core::{Check, build};

use super::{Context, Draft};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Term, Terms};
use crate::readers::offline::knowledge::files;

pub(super) fn read(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let terms = &clause.terms[..];
    if let Some(draft) = pair_named_before(clause, context) {
        return Some(vec![draft]);
    }
    if !terms.has(Path | Kind) || !context.setting.condition.is_empty() || !clause.cure.is_empty() {
        return None;
    }
    if let Some(draft) = pair(terms)
        .filter(|_| matches!(clause.force, Force::Must | Force::Order) || terms.has(Edit))
        .filter(|_| clause.force != Force::Ban)
    {
        return Some(vec![draft]);
    }
    let (trigger, duty) = halves(terms, clause.force)?;
    let is_change = trigger.has(Edit)
        && trigger.are_all_or(
            Edit | If | In | To | Path | Kind | File | Source | And | Commit | PullRequest | Contain,
            "that incomplete",
        );
    let place = Place::gather(trigger);
    let is_anything = !trigger.has(Path | Kind) && trigger.says("every each all any");
    let needs = needs(duty)?;
    (is_change && (place.names_files() || is_anything))
        .then(|| vec![draft(needs, Place { commit_parts: Vec::new(), ..place })])
}

/// "`A` and `B` must be edited together", "keep `A` in sync with `B`".
fn pair(terms: &[Term<'_>]) -> Option<Draft> {
    let paths: Vec<String> = terms.texts(Path).into_iter().map(String::from).collect();
    let is_plain = terms.are_all(Path | Together | And | Edit | Keep | With | File | Commit | Live);
    if !terms.has(Together) || !is_plain || paths.len() < 2 || terms.has(To) {
        return None;
    }
    // "`A` in sync with `B`": `A` follows `B`, and may be mended alone.
    let leader = terms.find(With).filter(|at| terms[..*at].has(Path) && !terms.says("together"));
    let Some(at) = leader else { return Some(draft(paths.clone(), Place { paths, ..Place::default() })) };
    Some(draft(terms[..at].texts(Path).into_iter().map(String::from).collect(), Place::gather(&terms[at..])))
}

/// "`A` mirrors `B`. If you edit one, edit the other."
fn pair_named_before(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Draft> {
    let terms = &clause.terms[..];
    let is_mutual =
        terms.has(Together) || terms.has(Edit) && (terms.says("both") || terms.says("one") && terms.says("other"));
    if !is_mutual || !matches!(clause.force, Force::Must | Force::Order) || terms.texts(Path).len() > 1 {
        return None;
    }
    let paths: Vec<String> =
        context.cures.iter().filter(|it| files::looks_like_path(it)).map(|it| it.to_string()).collect();
    let is_plain = terms.are_all_or(Path | Together | Edit | Keep | If | File | Pronoun, "other two");
    (is_plain && paths.len() == 2 && context.setting.condition.is_empty())
        .then(|| draft(paths.clone(), Place { paths, ..Place::default() }))
}

/// The words about the change, and those about what it needs.
fn halves<'t, 'a>(terms: &'t [Term<'a>], force: Force) -> Option<(&'t [Term<'a>], &'t [Term<'a>])> {
    let around = |at: usize| (&terms[..at], &terms[at + 1..]);
    if force == Force::Ban || terms.says("incomplete") {
        return terms.find(Without).map(around);
    }
    match terms.find(If) {
        Some(0) => {
            let named = terms.find(Path | Kind)?;
            let is_duty = |at: &usize| {
                terms[*at].is(Pivot)
                    || terms[*at].is(Edit | Add | Create) && terms[*at].is_order() && terms[..*at].has(Edit)
            };
            (named..terms.len()).find(is_duty).map(|at| {
                terms.split_at(
                    terms[..at]
                        .iter()
                        .rposition(|it| it.is(Comma))
                        .filter(|comma| terms[..*comma].has(Edit))
                        .unwrap_or(at),
                )
            })
        }
        Some(at) if force != Force::None => Some((&terms[at..], &terms[..at])),
        Some(_) => None,
        None => terms.find(Need | Pivot).map(|at| terms.split_at(at)),
    }
}

/// The files that must change. The words between the verb and the path only say what to write there.
fn needs(duty: &[Term<'_>]) -> Option<Vec<String>> {
    let has_verb = duty.has(Edit | Add | Create | Need | Contain)
        || duty.says("record document reflect note mirror")
        || duty.head()?.tags == Default::default() && duty.len() < 7;
    if !has_verb
        || duty.has(If | Run | Before | Except | From | Read | For)
        || duty.says("regenerate check see")
        || duty.iter().any(|it| it.is(Span) && super::command::is_command(it.text))
    {
        return None;
    }
    let mut paths: Vec<String> = duty.texts(Path).into_iter().map(String::from).collect();
    if paths.is_empty() {
        let named = duty.iter().filter(|term| term.says("changelog migration readme"));
        paths.extend(named.filter_map(files::kind).map(|kind| kind.globs.to_owned()));
    }
    let is_literal = paths.iter().all(|path| !path.contains('<') && files::as_name_glob(path).is_none());
    (!paths.is_empty() && is_literal && !(duty.says("or") && paths.len() > 1)).then_some(paths)
}

fn draft(needs: Vec<String>, place: Place) -> Draft {
    let name = format!("update {}", needs[needs.len() - 1]);
    Draft::new(name, Check::Together(build!(TogetherCheck { needs: needs.into_iter().collect() })), place)
}
