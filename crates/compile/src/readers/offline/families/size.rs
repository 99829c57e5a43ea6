//! Limits: lines in a file or function, the width of a line or a commit's subject, parameters.

use abide_core::check::{CommitPart, Measure, Mode, SizeCheck};
use abide_core::{Check, build};

use super::{Context, Draft, commit};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Term, Terms};
use crate::readers::offline::reading::Domain;

const OF_SIZE: &str = "length width long wide size per than count grow let total column_limit most short small allow";

pub(super) fn read(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let terms = &clause.terms[..];
    terms.find(Number).filter(|_| context.setting.condition.is_empty() && context.setting.domain != Domain::Chat)?;
    if terms.texts(Number).len() == 1 {
        return limit(terms, clause, context);
    }
    // "Files under 300 lines and functions under 40".
    let limits = terms
        .split(|term| term.is(And | Comma))
        .filter(|item| !item.is_empty())
        .map(|item| limit(item, clause, context));
    Some(limits.collect::<Option<Vec<_>>>()?.concat())
}

fn limit(terms: &[Term<'_>], clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let [number] = terms.texts(Number)[..] else { return None };
    let words = Number
        | AtMost
        | Exceed
        | Line
        | Character
        | Parameter
        | Function
        | Keep
        | Contain
        | To
        | In
        | For
        | With
        | And
        | Use
        | Live
        | Write
        | Create
        | Define
        | Message
        | Subject
        | PullRequest
        | Commit;
    let places = Path | Kind | File | Source | Repository | Tests | Production | Module;
    let is_split = terms.says("split break refactor");
    let is_echo = |term: &Term<'_>| {
        terms
            .iter()
            .any(|path| path.is(Path) && crate::readers::offline::knowledge::files::mentions(path.text, term.stem))
    };
    let is_plain = |term: &Term<'_>| {
        term.is_idle()
            || term.is(words | places)
            || term.says(OF_SIZE)
            || is_echo(term)
            || term.says("body split break refactor up component")
    };
    let is_upper = match (clause.force == Force::Ban, terms.has(Exceed)) {
        (true, exceeds) => exceeds,
        (false, true) => is_split,
        (false, false) => {
            terms.iter().any(|it| it.is(AtMost) && !it.is(In))
                || terms.windows(2).any(|it| it[0].is(AtMost) && it[1].is(Number))
                || terms.says("length width")
        }
    };
    if !is_upper
        || !terms.iter().all(is_plain)
        || clause.force == Force::None
            && terms.has(Contain)
            && !terms.says("limit maximum max cap at_most no_more_than")
    {
        return None;
    }
    let is_strict = terms.says("fewer_than less_than") && terms.has(Parameter);
    let max =
        number.replace(',', "").parse::<usize>().ok()?.checked_sub(usize::from(is_strict)).filter(|max| *max > 0)?;
    let is_width = terms.has(Character)
        || terms.says("width wide wrap")
        || terms.windows(2).any(|it| it[0].is(Line) && it[1].says("length"));

    let place = Place::gather(terms);
    let is_about_git = terms.has(Message | Subject | PullRequest | Commit)
        || context.setting.domain != Domain::Files && !place.names_files() && !place.source;
    if is_about_git {
        return message_width(terms, max, context.setting.domain).filter(|_| is_width || terms.says("length"));
    }
    let measure = match () {
        () if terms.has(Parameter) => Measure::Parameters,
        () if is_width && !terms.has(Function) && (terms.has(Line) || terms.says("column col wrap width")) => {
            Measure::LineWidth
        }
        () if is_width || !terms.has(Line) => return None,
        () if terms.has(Function) => Measure::FunctionLines,
        () if terms.has(File | Path | Module | Kind) || terms.says("component") => Measure::FileLines,
        () => return None,
    };
    let mut place = Place { source: true, ..place }.within(&context.outer);
    place.tests = place.tests.or(context.outer.tests);
    if terms.says("component") && !place.names_files() {
        place.names.push("*.{jsx,tsx,vue,svelte}".into());
    }
    let name = match measure {
        Measure::Parameters => "max parameters",
        Measure::LineWidth => "max line width",
        Measure::FunctionLines => "max function lines",
        _ => "max file lines",
    };
    Some(vec![Draft::new(name, Check::Size(build!(SizeCheck { measure, max })), place)])
}

fn message_width(terms: &[Term<'_>], max: usize, domain: Domain) -> Option<Vec<Draft>> {
    let is_each_line = terms.says("body wrap") || terms.has(Line) && !terms.has(Subject);
    let draft = |part: CommitPart| match part {
        // A line with no space, such as an address, cannot be wrapped.
        CommitPart::Message if is_each_line => {
            Some(commit::draft("max message width", part, &format!(r"^.{{{max},}} \S"), Mode::Ban))
        }
        CommitPart::Message | CommitPart::Subject => {
            Some(("max subject length", CommitPart::Subject)).map(|it| too_long(it, max))
        }
        CommitPart::PrTitle if terms.has(Subject) => Some(too_long(("max pr title length", part), max)),
        _ => None,
    };
    commit::named_parts(terms, domain)
        .into_iter()
        .map(draft)
        .collect::<Option<Vec<_>>>()
        .filter(|it| !it.is_empty() && max <= 500)
}

fn too_long((name, part): (&str, CommitPart), max: usize) -> Draft {
    commit::draft(name, part, &format!("^.{{{}}}", max + 1), Mode::Ban)
}
