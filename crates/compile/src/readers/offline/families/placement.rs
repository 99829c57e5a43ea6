//! Where new files go, and what they are called.

use abide_core::check::PathCheck;
use abide_core::{Access, Check, TestCode, build};

use super::{Context, Draft};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Term, Terms};
use crate::readers::offline::knowledge::files::{self, SOURCE};

/// Each with the pattern of a file's name up to its first dot.
const CASES: &[(&str, &str)] = &[
    ("kebab", r"[a-z0-9]+(?:-[a-z0-9]+)*"),
    ("snake", r"[a-z0-9_]+"),
    ("pascal", r"index|[A-Z][A-Za-z0-9]*"),
    ("camel", r"[a-z][A-Za-z0-9]*"),
    ("lowercase", r"[^A-Z.]+"),
];

/// Names that a tool or a framework fixes: `.gitignore`, `__init__.py`, `[id].tsx`, `README.md`, `Makefile`.
const FIXED_NAMES: &str = r"^[._\[$+(]|^[A-Z_]+(?:\.md|\.txt)?$|file$";

pub(super) fn read(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    if clause.force == Force::Ban || !context.setting.condition.is_empty() {
        return None;
    }
    let terms = &clause.terms[..];
    folder(clause).or_else(|| case(terms, context)).or_else(|| pattern(clause, context)).map(|draft| vec![draft])
}

/// "SQL files go in `db/queries/`".
fn folder(clause: &Clause<'_>) -> Option<Draft> {
    let terms = &clause.terms[..];
    let at = terms.iter().rposition(|term| term.is(In))?;
    let (subject, home) = (&terms[..at], Place::read(&terms[at + 1..])?);
    // In "Test files are located in ...", "test" is no order.
    let is_rule =
        clause.force == Force::Must || clause.force == Force::Order && !subject.has(Be) || subject.says("go belong");
    let is_plain =
        subject.are_all(Path | Kind | File | Tests | Source | Put | Live | And | Create | Add | Only | Define);
    let is_home = !home.paths.is_empty() && home.paths.iter().all(|path| files::is_folder(path));
    if !is_rule || !is_plain || !subject.has(Put | Live | Create | Add | Be) || !is_home {
        return None;
    }
    let mut files = Place::gather(subject);
    // "Unit tests go in ..." leaves the other tests alone, and "docs go in ..." every README.
    let is_some_tests = subject.iter().any(|term| term.is(Tests) && term.text.contains(' '));
    let is_sure = clause.force == Force::Must || subject.has(Path | Tests) || subject.says("all every");
    if is_some_tests || !is_sure || subject.says("docs documentation") && !subject.says("markdown") {
        return None;
    }
    if files.tests.take() == Some(TestCode::Only) {
        files.names = files::test_names(&files.languages);
    } else if !files.languages.is_empty() && !subject.has(Path) {
        files.tests = Some(TestCode::Skip);
    }
    let mut except = vec![Place { paths: home.paths.clone(), ..Place::default() }];
    except.extend(
        (subject.says("markdown") && clause.except.is_empty())
            .then(|| Place { names: vec!["**/[A-Z][A-Z]*.md".into()], ..Place::default() }),
    );
    let check = Check::Path(build!(PathCheck { forbid: vec![Access::Create] }));
    let name = format!("place in {}", home.paths[0]);
    files.names.retain(|name| !name.ends_with("/**"));
    (!files.names.is_empty() && files.paths.is_empty()).then(|| Draft { except, ..Draft::new(name, check, files) })
}

/// "File names are kebab-case".
fn case(terms: &[Term<'_>], context: &Context<'_, '_>) -> Option<Draft> {
    let style = |term: &Term<'_>| {
        CASES.iter().find(|(name, _)| term.text.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name)))
    };
    let is_about_names = terms.has(File) && (terms.has(Name) || context.setting.heading.contains("Nam"))
        || terms.says("filename")
        || terms.says("module") && terms.has(Name) && terms.says("python")
        || terms.has(File) && terms.has(Use | Pivot | Be);
    let is_about_names = is_about_names && (!terms.says("folder directory") || terms.says("file filename"))
        || terms.says("component_file");
    let styles: Vec<_> = terms.iter().filter(|_| is_about_names).filter_map(style).collect();
    let [(name, stem)] = styles[..] else { return None };
    let rest: Vec<Term<'_>> = terms.iter().filter(|term| style(term).is_none()).copied().collect();
    let is_plain = rest.are_all_or(
        Path | Kind | File | Source | Name | Use | In | For | With | Follow | And | Write | Module,
        "case component",
    );
    let mut place = Place::gather(&rest).within(&context.outer);
    if rest.says("component component_file") && !rest.has(Path) || place.names == ["**/components/**"] {
        place.names = vec!["*.{jsx,tsx,vue,svelte}".into()];
        place.paths.extend(place.paths.is_empty().then(|| "**/components/".to_owned()));
    } else if !place.names_files() {
        place.names.push(SOURCE.clone());
    }
    let check = build!(PathCheck { name: Some(format!(r"^(?:{stem})(?:\.|$)|{FIXED_NAMES}")) });
    is_plain.then(|| Draft::new(format!("{name} case file names"), Check::Path(check), place))
}

/// "Files in `db/migrations/` must be named `NNNN_name.sql`", "test files end in `.test.ts`".
fn pattern(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Draft> {
    let terms = &clause.terms[..];
    let at = terms.find(Name | Start).filter(|_| clause.force != Force::None || terms.says("named"))?;
    let template = terms.last().filter(|last| last.is(Span))?;
    let (subject, is_prefix) = (&terms[..terms.len() - 1], terms[at..].has(Start));
    let is_plain =
        subject.are_all(Path | Kind | File | Tests | Name | Start | Follow | In | With | Use | Contain | Extension);
    if !is_plain || !subject.has(Name) || !template.is(Path) && !is_prefix && !subject.has(File) {
        return None;
    }
    let mut place = Place::gather(subject).within(&Place { tests: None, ..context.outer.clone() });
    let extension =
        template.text.rsplit_once('.').map(|(_, end)| end).filter(|end| end.chars().all(char::is_alphanumeric));
    if place.tests.take() == Some(TestCode::Only) {
        // Helpers and fixtures beside the tests have other names, so only a test's name in another form is wrong.
        let end = extension?;
        place.names =
            ["*.test", "*.spec", "test_*", "*_test", "*_spec"].iter().map(|stem| format!("{stem}.{end}")).collect();
    } else if let Some(end) = extension.filter(|_| place.names.is_empty() && !subject.has(Extension)) {
        place.names.extend((!place.paths.is_empty()).then(|| format!("*.{end}")));
    }
    let is_suffix = subject.says("end_in end_with suffix") || template.text.starts_with(['.', '_']);
    let body = name_pattern(template.text.rsplit('/').next().filter(|name| !name.contains('('))?)?;
    let name = Some(format!(
        "{}{body}{}|^__init__|^index\\.",
        if is_suffix { "" } else { "^" },
        if is_prefix { "" } else { "$" }
    ));
    place
        .names_files()
        .then(|| Draft::new(format!("name {}", template.text), Check::Path(build!(PathCheck { name })), place))
}

/// A pattern for a template such as `*.test.ts`, `<name>_test.go` or `NNNN_description.sql`.
fn name_pattern(template: &str) -> Option<String> {
    let (mut pattern, mut rest, mut is_open) =
        (String::new(), template, template.starts_with(['.', '_']) || template.ends_with(['_', '-']));
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '<' | '{' | '[' => rest.find(['>', '}', ']'])? + 1,
            _ => rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        let (piece, after) = rest.split_at(length);
        let is_any =
            "<{[*".contains(first) || ["name", "description", "slug", "title", "topic", "short"].contains(&piece);
        let is_digits = piece.len() > 1 && piece.chars().all(|c| "NYMDHS".contains(c) || c.is_ascii_digit());
        is_open |= is_any || is_digits;
        match () {
            () if is_any => pattern = format!("{}.+", pattern.trim_end_matches(r".+\-").trim_end_matches(".+_")),
            () if is_digits => pattern += &format!(r"\d{{{}}}", piece.len()),
            () => pattern += &regex::escape(piece),
        }
        rest = after;
    }
    is_open.then_some(pattern)
}
