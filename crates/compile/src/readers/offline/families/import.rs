//! Bans on modules and dependencies.

use abide_core::check::{CodeCheck, ImportCheck, Mode};
use abide_core::{Check, Language, build};

use super::Draft;
use super::ban::Thing;
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Place, Term, Terms};
use crate::readers::offline::knowledge::files;
use crate::readers::offline::knowledge::packages::{self, CPP_HEADERS};

pub(super) fn ban(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let terms = thing.terms;
    let mut place = thing.scope();
    if !thing.place.regions.is_empty() || !thing.place.commit_parts.is_empty() {
        return None;
    }
    if place.languages.is_empty() && thing.place.names.is_empty() {
        place.names.clear();
    }
    let words = Use | Import | Add | From | To | Module | Span | Call | Source | Contain;
    let spans: Vec<&Term<'_>> = terms.iter().filter(|term| term.is(Span)).collect();
    match spans[..] {
        [] => any_dependency(thing, place.clone()).or_else(|| node_modules(thing, place)),
        [span] if terms.are_all_or(words | Root, "barrel whole entire full standard deep") => {
            module(thing, span, place)
        }
        [item, module] if terms.are_all(words | Function | Syntax) && terms.has(Import | Use) => {
            item_of_module(terms, item, module, place)
        }
        _ => None,
    }
}

fn any_dependency(thing: &Thing<'_, '_>, place: Place) -> Option<Vec<Draft>> {
    let terms = thing.terms;
    let is_named =
        terms.says("dependency dep gem") || terms.says("package library crate") && terms.says("third external install");
    let is_added = terms.has(Add | New) || terms.says("pull_in bring_in");
    let check = build!(ImportCheck { any_dependency: true });
    (is_named && is_added && terms.are_all_or(Add | Module | And | Import, "third party external")).then(|| {
        vec![Draft::new("no new dependencies", Check::Import(check), Place { names: Vec::new(), tests: None, ..place })]
    })
}

/// "Never import Node built-ins".
fn node_modules(thing: &Thing<'_, '_>, place: Place) -> Option<Vec<Draft>> {
    let is_named = thing.terms.says("built_in built_ins builtin") && thing.clause.terms.says("node node.js nodejs");
    let check = || {
        build!(ImportCheck {
            modules: Language::JavaScript.facts().words.prefixed_modules.iter().map(|it| it.to_string()).collect(),
            languages: vec![Language::JavaScript, Language::TypeScript]
        })
    };
    (is_named
        && thing.terms.are_all(Use | Import | Module | From | Kind)
        && thing.cures().all(|cure| !cure.starts_with("node:")))
    .then(|| vec![Draft::new("no node built-ins", Check::Import(check()), place.clone())])
}

fn module(thing: &Thing<'_, '_>, span: &Term<'_>, place: Place) -> Option<Vec<Draft>> {
    let (terms, written) = (thing.terms, imported(span.text));
    let is_header = span.text.starts_with('<') && (written.contains(['.', '/']) || CPP_HEADERS.has(written));
    let is_remote = !files::is_ip_range(written)
        && written.split_once('/').is_some_and(|(host, _)| host.contains('.') && !host.starts_with('.'));
    let is_said =
        terms.has(Import) && !terms.says("require load") || terms.has(Module) || terms.says("require install");
    let is_evident = is_header
        || is_remote
        || written != span.text && !span.text.starts_with('<')
        || packages::is_package(written) && !terms.has(Call)
        || written.contains('/') && !files::starts_like_folder(written) && !written.contains('.') && terms.has(Use);
    let is_spelled = !written.is_empty() && written.chars().all(|c| c.is_alphanumeric() || "@/._-:*~+".contains(c));
    if !is_spelled || !(is_evident || is_said) || terms.has(Add) && span.is(Path) && !is_evident {
        return None;
    }

    let mut check = build!(ImportCheck { languages: place.languages.clone() });
    let name = written
        .trim_end_matches("...")
        .trim_end_matches("/**")
        .trim_end_matches('/')
        .trim_end_matches("::*")
        .trim_end_matches(".*");
    let is_folder = span.is(Path) && !is_remote && !is_header && !name.ends_with(".h") && !packages::is_package(name);
    if is_folder {
        check.folders.push(name.trim_start_matches("./").trim_end_matches("/*").into());
    }
    if !is_folder || !files::starts_like_folder(written) {
        check.modules.push(packages::imported_as(name));
    }
    let is_below =
        |cure: &&str| cure.strip_prefix(name).is_some_and(|rest| rest.starts_with(['/', '.', ':']) && rest.len() > 1);
    let below: Vec<&str> = thing.cures().map(imported).filter(is_below).collect();
    check.exact = packages::CHILDLESS.has(name)
        || terms.has(Root)
        || terms.says("barrel whole entire full")
        || !below.is_empty() && !is_folder
        || thing.cures().any(|cure| cure.starts_with("node:"));
    check.except = below.into_iter().filter(|_| !check.exact).map(String::from).collect();
    // "Use `import x.y`, not `from x import y`" is about the form of an import, not its module.
    let is_about_form = thing.cures().any(|cure| imported(cure) == written)
        || span.text.starts_with("from ") && !span.text.ends_with(['.', '…']);
    // `import os` is enough to reach `os.path`.
    let reached = (name == "os.path" && !terms.has(Import)).then(|| {
        let check = build!(CodeCheck { names: vec![format!("{name}.*")], languages: vec![Language::Python] });
        Draft::new(format!("no {name} use"), Check::Code(check), place.clone())
    });
    let imported = Draft::new(format!("no {name}"), Check::Import(check), place);
    (!is_about_form).then(|| std::iter::once(imported).chain(reached).collect())
}

/// The module that `code` names: itself, or that of an import statement.
fn imported(code: &str) -> &str {
    let statement = ["#include ", "import ", "from ", "require "].iter().find_map(|keyword| code.strip_prefix(keyword));
    let words: Vec<&str> = statement.unwrap_or(code).split(' ').collect();
    let name = if words.len() == 1 || code.starts_with("from ") { words[0] } else { code };
    name.trim_matches(['<', '>', '"', '\'', ';'])
}

/// "Never import `Button` from `@mui/material`".
fn item_of_module(terms: &[Term<'_>], item: &Term<'_>, module: &Term<'_>, place: Place) -> Option<Vec<Draft>> {
    let from = terms.find(From).filter(|from| terms[..*from].has(Span) && terms[*from..].has(Span));
    from.filter(|_| item.text.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
    let (item, module, name) =
        (item.text, regex::escape(module.text), format!("no {} from {}", item.text, module.text));
    let pattern = format!(
        r#"^import\s[^;'"]*\b{item}\b[^;'"]*\sfrom\s+['"]{module}['"]|^\s*from {module} import (?:\([^)]*|.*)\b{item}\b|^\s*use {module}::[^;]*\b{item}\b"#
    );
    Some(vec![Draft::text(name, pattern, Mode::Ban, Place { source: true, ..place })])
}
