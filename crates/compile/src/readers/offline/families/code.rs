//! Bans on calls, names and constructs.

use abide_core::Language::{self, *};
use abide_core::check::{CodeCheck, ImportCheck, Mode, Region, Structure};
use abide_core::language::{self, Form};
use abide_core::{Check, build};
use serde_json::{Value, json};

use super::Draft;
use super::ban::Thing;
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Entry, Place, Tags, Term, Terms};
use crate::readers::offline::knowledge::constructs::{CONSTRUCTS, is_spared, keyword_languages};
use crate::readers::offline::knowledge::packages::{self, FUNCTIONS, MACROS};

/// Verbs and nouns that say no more than "in the code".
pub(super) fn plain_words() -> Tags {
    Use | Call | Add | Write | Contain | Commit | Create | Put | Live | Function | Syntax | Source
}

pub(super) fn ban_construct(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let entry = CONSTRUCTS
        .find(thing.terms, (plain_words() - Syntax - Function) | Define)
        .or_else(|| CONSTRUCTS.find(thing.terms, plain_words() | Define).filter(|_| !names_holder(thing)))?;
    let is_narrowed =
        thing.span().is_some_and(|span| thing.cures().any(|cure| narrows(cure, span.text) && !is_spared(cure)));
    construct(entry, code_place(thing)?).filter(|_| !is_narrowed)
}

/// "No global variables" is not about the keyword; "no `any` properties" is about some of its uses.
fn names_holder(thing: &Thing<'_, '_>) -> bool {
    let at = thing.terms.iter().rposition(|term| !term.is_idle()).unwrap_or(0);
    thing.terms[at..].says("variable property field argument value constant component object")
}

/// The check for a construct, in those of its languages that `place` allows.
pub(super) fn construct(entry: &Entry<&[Form]>, place: Place) -> Option<Vec<Draft>> {
    let (mut check, mut drafts) = (CodeCheck::default(), Vec::new());
    let name = format!("no {}", entry.id);
    for form in entry.meaning {
        let is_meant =
            |language: &&Language| place.languages.contains(language) || place.languages.is_empty() && !form.if_named;
        let languages: Vec<Language> = form.languages.iter().filter(is_meant).copied().collect();
        if languages.is_empty() {
            continue;
        }
        if !form.tree.is_empty() {
            check.structures.push(structure(
                languages,
                serde_json::from_str(form.tree).ok()?,
                &form.literals.join(" "),
            ));
        } else if !form.calls.is_empty() {
            check.languages.extend(languages);
            check.calls.extend(form.calls.iter().map(|call| call.to_string()));
        } else {
            drafts.push(text_in_code(&name, form.text, &languages, place.clone()));
        }
    }
    if check != CodeCheck::default() {
        drafts.insert(0, Draft::new(name, Check::Code(check), place));
    }
    (!drafts.is_empty()).then_some(drafts)
}

pub(super) fn ban(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let is_switch = |term: &&Term<'_>| term.is(Span) && (term.text.ends_with("=True") || term.text.ends_with("=False"));
    // "Never pass `verify=False` to `requests`".
    let receiver = thing.terms.find(To).filter(|at| {
        thing.terms[..*at].iter().any(|it| is_switch(&it)) && thing.terms[*at..].are_all(To | Span | Call)
    });
    let thing = &Thing { terms: &thing.terms[..receiver.unwrap_or(thing.terms.len())], ..*thing };
    let (terms, span) = (thing.terms, thing.span().filter(|span| span.is(Span))?);
    let relations = Read | Assign | To | Define | Throw | Catch | Extend | Prop | Parameter;
    let is_file = span.is(Path) && !terms.has(Call | Function) && (span.text.contains('/') || !terms.has(Use));
    if !terms.are_all_or(plain_words() | relations | Span, "exception error") || is_file || is_illustration(span.text) {
        return None;
    }
    let (code, place) = (without_stand_in(span.text.trim_end_matches(';')), code_place(thing)?);
    let name = format!("no {code}");
    if is_hyphenated(code) {
        // A package or a CSS class, which code names in a string.
        let pattern = format!(r"(?:^|[^\w\n-]){}(?:[^\w\n-]|$)", regex::escape(code).replace(' ', r"\s+"));
        let place = Place { regions: vec![Region::Strings], source: true, ..place };
        return terms.are_all(Use | Span).then(|| vec![Draft::text(name, pattern, Mode::Ban, place)]);
    }
    if let Some(languages) = keyword_languages(code, &place.languages)
        .filter(|_| terms.are_all(plain_words() | Define | Span) && !terms.has(Call | Function))
    {
        let is_narrowed = thing.cures().any(|cure| narrows(cure, code));
        return (!is_narrowed).then(|| {
            vec![text_in_code(&name, &format!(r"(?:^|[^.\w$\n]){code}(?:\s+[^\s:=]|\s*[;{{(]|$)"), &languages, place)]
        });
    }
    let callee = callee(code);
    if let Some(cure) = thing.cures().find(|cure| narrows(cure, code)) {
        // "Not `now()` but `now(UTC)`".
        let callee = callee.filter(|callee| code.ends_with("()") && cure.contains(&format!("{callee}(")))?;
        return Some(vec![text_in_code(&name, &format!(r"{}\(\s*\)", snippet(callee)?), &[], place)]);
    }
    let check = match callee.or(Some(code).filter(|code| is_name(code))) {
        Some(symbol) if terms.has(Throw | Catch | Extend | Define) => {
            return Some(vec![text_in_code(&name, &relation(thing, symbol)?, &[], place)]);
        }
        Some(symbol) if terms.has(Prop) || terms.says("attribute") && place.languages.contains(&JavaScript) => {
            structures(&place, [jsx("jsx_attribute", symbol)])?
        }
        // "Never set `ready`" may be about a state or a label.
        Some(symbol) if terms.says("set") && symbol.chars().all(char::is_lowercase) => return None,
        Some(symbol) if terms.has(Assign) && !code.contains('(') => structures(&place, assignments(symbol))?,
        Some(_) if terms.has(Parameter) || terms.has(To) && !terms.has(Call) => return None,
        // A helper that is not to be used "directly" is a function. A field may have its name.
        Some(symbol) if terms.says("directly") && !terms.has(Call) && is_snake_case(code) => {
            build!(CodeCheck { calls: vec![symbol.into()], languages: place.languages.clone() })
        }
        Some(symbol) => symbols(symbol, callee.is_some() || terms.has(Call | Function), &place)?,
        None if terms.has(Throw | Catch | Extend | To) => return None,
        None => match element(code) {
            Some(tag) => {
                structures(&place, ["jsx_opening_element", "jsx_self_closing_element"].map(|kind| jsx(kind, tag)))?
            }
            None => return Some(vec![text_in_code(&name, &snippet(code)?, &[], place)]),
        },
    };
    // An unknown word that is only "used" may as well be a package.
    let is_unknown = code.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()) && !FUNCTIONS.has(code);
    if is_unknown && check.calls.len() > 1 && terms.are_all(Use | Span) {
        let import = build!(ImportCheck { modules: vec![code.into()], languages: place.languages.clone() });
        let import = Draft::new(format!("{name} import"), Check::Import(import), place.clone());
        return Some(vec![Draft::new(name, Check::Code(check), place), import]);
    }
    Some(vec![Draft::new(name, Check::Code(check), place)])
}

/// Whether `code` shows a kind of mistake, or is no code at all, and so will not turn up as written.
fn is_illustration(code: &str) -> bool {
    let is_call_with_text =
        code.contains('(') && code.contains(['"', '\'']) && callee(code).is_none() && code.len() > 24;
    let is_suffix = code.starts_with('_') && !code.starts_with("__") && !code.contains(['.', ' ', '(']);
    let is_prose = code.starts_with(char::is_uppercase)
        && code.split(' ').count() > 2
        && code.chars().all(|c| c.is_alphabetic() || " -,.".contains(c))
        && code.contains(char::is_lowercase);
    code.contains('\n')
        || is_prose
        || code.ends_with("_*")
        || code.starts_with("//")
        || is_call_with_text
        || is_suffix
        || code.starts_with('-')
        || super::command::is_command(code)
}

fn is_snake_case(code: &str) -> bool {
    code.contains('_')
        && code.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        && packages::method_of(code).is_none()
}

fn is_hyphenated(code: &str) -> bool {
    let is_spelled_so = code.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || " -".contains(c));
    is_spelled_so && code.contains('-') && !code.contains(" -")
}

/// `e.printStackTrace()` is about the method, whatever it is called on.
fn without_stand_in(code: &str) -> &str {
    let Some((receiver, rest)) = code.split_once('.') else { return code };
    let is_known = packages::method_of(rest.split('(').next().unwrap_or(rest)).is_some();
    let is_stand_in = ["x", "foo", "obj"].contains(&receiver)
        || is_known && receiver.starts_with(char::is_lowercase) && receiver != "datetime";
    if is_stand_in { &code[receiver.len()..] } else { code }
}

/// The place of a check on the syntax tree, if the thing's place is one where code is parsed.
fn code_place(thing: &Thing<'_, '_>) -> Option<Place> {
    let own = thing.place;
    if !own.regions.is_empty()
        || !own.commit_parts.is_empty()
        || !own.names.is_empty() && own.languages.is_empty() && own.names.iter().all(|it| !it.ends_with("/**"))
    {
        return None;
    }
    let mut place = thing.scope();
    if own.names.is_empty() && place.languages.is_empty() {
        // A heading such as "SQL" or "Docs" is a topic. One such as "Kotlin" names code that Abide does not parse.
        if place.names.iter().any(|name| crate::readers::offline::knowledge::files::is_source(name)) {
            return None;
        }
        place.names.clear();
    }
    Some(place)
}

/// Whether `cure` is a form of `code` itself, so that `code` is not banned in all its forms.
pub(super) fn narrows(cure: &str, code: &str) -> bool {
    let stem = code.trim_end_matches(['(', ')', '*']);
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let rest = cure.strip_prefix(stem).filter(|rest| !rest.is_empty() && *rest != "()" && stem.len() > 2);
    rest.is_some_and(|rest| {
        code.ends_with('*') || stem.ends_with(is_word) && rest.starts_with(['(', '.', '[', ' ', ':', '<'])
    })
}

fn is_name(code: &str) -> bool {
    let name = code.trim_start_matches('.').trim_end_matches(".*").trim_end_matches("::*").trim_end_matches('!');
    let is_identifier = |piece: &str| {
        piece.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
            && piece.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
    };
    name.split("::").flat_map(|piece| piece.split('.')).all(is_identifier)
}

/// What `code` calls, if its arguments only stand for any arguments.
fn callee(code: &str) -> Option<&str> {
    let (name, arguments) = code.strip_suffix(')')?.split_once('(')?;
    let is_placeholder = |it: &str| {
        matches!(it, "" | "..." | "…" | ".." | "\"...\"")
            || it.len() == 1 && it != "_" && it.starts_with(char::is_alphabetic)
    };
    (is_name(name) && name != "catch" && arguments.split(',').map(str::trim).all(is_placeholder)).then_some(name)
}

fn element(code: &str) -> Option<&str> {
    Some(code.strip_prefix('<')?.strip_suffix('>')?.trim_end_matches([' ', '/'])).filter(|tag| is_name(tag))
}

fn symbols(symbol: &str, is_called: bool, place: &Place) -> Option<CodeCheck> {
    let mut check = build!(CodeCheck { languages: place.languages.clone() });
    let is_plain = !symbol.contains(['.', ':', '!']);
    let method = packages::method_of(symbol.trim_start_matches('.'));
    if let Some(languages) = method.as_ref().filter(|_| place.languages.is_empty()) {
        check.languages = languages.to_vec();
    }
    let is_rust = place.languages == [Rust];
    let spellings = match () {
        () if !is_plain => vec![symbol.to_owned()],
        () if method.is_some_and(|languages| check.languages.iter().any(|it| languages.contains(it))) => {
            vec![format!(".{symbol}")]
        }
        () if MACROS.has(symbol) && (is_rust || !FUNCTIONS.has(symbol)) => vec![format!("{symbol}!")],
        () if let Some(full) = packages::full_name(symbol) => vec![symbol.to_owned(), full.to_owned()],
        () if FUNCTIONS.has(symbol) => vec![symbol.to_owned()],
        () if !is_called && (symbol.starts_with(char::is_uppercase) || symbol.ends_with("_cast")) => {
            vec![symbol.to_owned()]
        }
        () if is_called || symbol.contains(|c: char| c == '_' || c.is_uppercase()) => {
            vec![symbol.to_owned(), format!(".{symbol}")]
        }
        // A plain word could be anything: a label, a branch, a keyword of some language.
        () if packages::is_type(symbol) => vec![symbol.to_owned()],
        () => {
            return symbols(symbol, true, place)
                .filter(|_| symbol.len() > 2 && !["main", "master", "latest"].contains(&symbol));
        }
    };
    let is_call = is_called || symbol.ends_with('!') || is_plain && (FUNCTIONS.has(symbol) || MACROS.has(symbol));
    *if is_call { &mut check.calls } else { &mut check.names } = spellings;
    Some(check)
}

/// The pattern for "never throw, catch, extend or define `X`".
fn relation(thing: &Thing<'_, '_>, symbol: &str) -> Option<String> {
    let name = snippet(symbol)?;
    Some(match () {
        () if thing.terms.has(Throw) => format!(r"\b(?:throw(?:\s+new)?|raise)\s+{name}"),
        () if thing.terms.has(Catch) => format!(r"\b(?:catch\s*\(|except\s+\(?|rescue\s+){name}"),
        () if thing.terms.has(Extend) => format!(r"\bextends\s+{name}|\bclass\s+\w+\s*[(<:]\s*{name}"),
        () => format!(r"\b(?:def|fn|func|function|class|struct|interface)\s+{name}"),
    })
}

fn structure(languages: Vec<Language>, rule: Value, literals: &str) -> Structure {
    build!(Structure { languages, rule, literals: literals.split_whitespace().map(String::from).collect() })
}

/// Keeps of `candidates` what `place` allows.
fn structures(place: &Place, candidates: impl IntoIterator<Item = Structure>) -> Option<CodeCheck> {
    let mut structures: Vec<Structure> = candidates.into_iter().collect();
    structures.iter_mut().for_each(|it| {
        it.languages.retain(|language| place.languages.is_empty() || place.languages.contains(language))
    });
    structures.retain(|structure| !structure.languages.is_empty());
    (!structures.is_empty()).then(|| build!(CodeCheck { structures }))
}

fn jsx(kind: &str, name: &str) -> Structure {
    structure(
        vec![JavaScript, TypeScript],
        json!({"kind": kind, "regex": format!(r"^<?{}(?:[\s=/>]|$)", regex::escape(name))}),
        name,
    )
}

fn assignments(symbol: &str) -> Vec<Structure> {
    let name = symbol.trim_start_matches('.');
    let target = json!({"field": "left", "regex": format!(r"(?:^|\.){}(?:$|[.\[])", regex::escape(name))});
    let of_language = |language: &Language| {
        let kinds: Vec<Value> = language.facts().words.assignments.iter().map(|kind| json!({"kind": kind})).collect();
        (!kinds.is_empty()).then(|| structure(vec![*language], json!({"any": kinds, "has": target}), name))
    };
    Language::ALL.iter().filter_map(of_language).collect()
}

fn text_in_code(name: &str, pattern: &str, languages: &[Language], mut place: Place) -> Draft {
    if place.names.is_empty() && !languages.is_empty() {
        place.names = vec![language::glob(languages)];
    }
    Draft::text(name, pattern, Mode::Ban, Place { regions: vec![Region::Code], source: true, ..place })
}

/// A pattern for a piece of code, however it is spaced. `...` and `T` stand for anything.
pub(super) fn snippet(code: &str) -> Option<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    // In C++, these three dots are code.
    let code = if code.starts_with("catch") { code.to_owned() } else { code.replace("...", "…") };
    let (mut pattern, mut rest, mut after_word) = (String::new(), code.trim_matches(['…', ' ']), false);
    let mut has_word = false;
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let (piece, after) = rest.split_at(length);
        let is_placeholder = matches!(piece, "…" | "T" | "foo" | "Foo" | "x" | "X");
        has_word |= is_word(first) && !is_placeholder;
        pattern += match (pattern.is_empty(), is_word(first)) {
            (true, true) => r"\b",
            (true, false) => "",
            (false, true) if after_word => r"[ \t]+",
            (false, _) => r"[ \t]*",
        };
        pattern += &match piece {
            _ if is_placeholder => if piece == "…" { ".*" } else { r"[^\s(].*" }.into(),
            "\"" | "'" => "[\"']".into(),
            _ => regex::escape(piece),
        };
        (rest, after_word) = (after.trim_start(), is_word(first));
    }
    (has_word && code.len() <= 120).then(|| pattern + if after_word { r"\b" } else { "" })
}
