//! What must be there: a header in each new file, or one form of code, which bans the other.

use abide_core::check::{ImportCheck, Mode};
use abide_core::{Check, build};

use super::text::{self, literal};
use super::{Context, Draft, code};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Term, Terms};
use crate::readers::offline::knowledge::constructs::{CONSTRUCTS, WANTED};
use crate::readers::offline::knowledge::marks::{HEADERS, MARKS};
use crate::readers::offline::reading::Domain;

pub(super) fn read(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    if clause.force == Force::Ban || !context.setting.condition.is_empty() || context.setting.domain == Domain::Chat {
        return None;
    }
    one_form(clause, context).or_else(|| header(clause, context))
}

/// "Use named exports", "imports must be absolute".
fn one_form(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let mut terms = clause.terms.clone();
    let is_rule =
        clause.force != Force::None || terms.says("indentation") || terms.has(Need) && terms[0].says("every each all");
    let mut place = Place::take(&mut terms, In | For);
    place.add(Place::gather(&terms.iter().filter(|term| term.is(Kind)).copied().collect::<Vec<_>>()));
    let wanted = WANTED
        .find(&terms, Use | Write | Only | With | Kind | File | Source | Syntax | For | Contain | And | Need)
        .filter(|_| is_rule)?;
    if wanted.id == "node-prefix" {
        let check = build!(ImportCheck {
            exact: true,
            modules: abide_core::Language::JavaScript
                .facts()
                .words
                .prefixed_modules
                .iter()
                .map(|it| it.to_string())
                .collect(),
            languages: vec![abide_core::Language::JavaScript, abide_core::Language::TypeScript]
        });
        return Some(vec![Draft::new(
            wanted.id,
            Check::Import(check),
            Place { paths: place.paths, ..Place::default() },
        )]);
    }
    match (CONSTRUCTS.get(wanted.meaning), MARKS.get(wanted.meaning)) {
        (Some(construct), _) => code::construct(construct, place.within(&context.outer)),
        (_, mark) => Some(text::mark(mark?, place, &context.outer, Domain::Files)),
    }
}

/// "Every new `.go` file must begin with `// SPDX-License-Identifier: MIT`".
fn header(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let terms = &clause.terms[..];
    let is_universal = clause.force == Force::Must
        || terms.texts(Span) == ["#pragma once"] && terms.says("header")
        || terms.says("every each all new");
    let verb = terms.find(Start | Contain | Need | Add | Use | Put).filter(|_| is_universal)?;
    let (files, text): (Vec<Term<'_>>, Vec<Term<'_>>) = terms.iter().partition(|term| {
        term.is(Path | Kind | File | Source | Tests | Production) || term.says("module script crate page document")
    });
    let words = Start | Contain | Need | Add | Use | Put | Line | Comment | In | To | With | Syntax | Word | And;
    let is_about_files = files.has(File | Path)
        || files.iter().any(|term| term.text.to_lowercase().contains("script") && term.text.contains(' '))
        || text.texts(Span).iter().any(|line| home_of(line).is_some())
        || files.says("dockerfile module c_header public_header header_file");
    let has_other_subject = terms[..verb].iter().any(|term| term.is(Syntax) && !term.is(Kind));
    if !is_about_files
        || has_other_subject
        || terms[verb].is(Use) && !terms.says("every each all header") && clause.force != Force::Must
    {
        return None;
    }
    let mut place = Place { source: true, ..Place::gather(&files) }.within(&context.outer);
    let is_opening = terms.has(Start) || terms.says("header");
    if let Some(entry) = HEADERS.find(&text, words - Syntax).filter(|_| !text.has(Span) || clause.examples.is_empty()) {
        let (pattern, names) = entry.meaning;
        place.names.extend((place.names.is_empty() && !names.is_empty()).then(|| names.to_owned()));
        return Some(vec![Draft::text(entry.id, pattern, Mode::Require, place)]);
    }
    let wanted = [text.texts(Span | Quote), clause.examples.texts(Span | Quote)].concat();
    let is_plain = text.are_all_or(
        words | Span | Quote,
        "header license licence copyright spdx magic shebang guard notice banner exact exactly",
    );
    if !is_plain || wanted.is_empty() || wanted.len() > 1 && (text.says("or") || !clause.examples.is_empty()) {
        return None;
    }
    // "Files must use `logger`" asks it only of those that log.
    let is_line = is_opening || files.says("dockerfile") && terms.says("instruction");
    let draft = |(at, wanted): (usize, &&str)| {
        let line = wanted.lines().find(|line| line.contains(char::is_alphanumeric))?.trim();
        let mut place = place.clone();
        if place.names.is_empty() {
            place.names.extend(home_of(line).map(String::from));
        }
        let is_comment = ["//", "# ", "#!"].iter().any(|start| line.starts_with(start));
        let is_first = at == 0 && terms.has(Start) && is_comment && !wanted.contains('\n');
        let pattern = format!("{}{}", if is_first { r"\A(?:#!.*\n)?\s*" } else { "" }, lenient(line));
        (is_line || line.contains([' ', '#']))
            .then(|| Draft::text(format!("require {line}"), pattern, Mode::Require, place))
    };
    wanted.iter().enumerate().map(draft).collect()
}

/// The files in which a line of code can stand, where its spelling shows that.
fn home_of(line: &str) -> Option<&'static str> {
    let homes = [
        ("from __future__", "*.py"),
        ("frozen_string_literal", "*.rb"),
        ("set -e", "*.{sh,bash}"),
        ("pragma once", "*.{h,hpp}"),
        ("bash", "*.{sh,bash}"),
    ];
    homes.iter().find(|(sign, _)| line.contains(sign)).map(|(_, files)| *files)
}

/// Any year, either quotation mark, and anything for a `<placeholder>`.
fn lenient(line: &str) -> String {
    let word = |word: &str| {
        let is_year = word.len() >= 4 && (word.starts_with("20") || word.starts_with("YYYY"));
        let is_open = word.starts_with(['<', '{', '[']) && word.ends_with(['>', '}', ']']) || word == "...";
        if is_year || is_open {
            ".+".into()
        } else {
            literal(word.trim_end_matches(';')).replace(r"\b", "").replace(['"', '\''], "[\"']")
        }
    };
    line.split_whitespace().map(word).collect::<Vec<_>>().join(r"\s+")
}
