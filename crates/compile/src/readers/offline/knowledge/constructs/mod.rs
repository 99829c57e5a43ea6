//! Constructs that people ban by name, and how each looks in the languages that have it.

mod keywords;
mod shared;
mod single;
mod web;

use abide_core::Language;
pub(crate) use keywords::{keyword_languages, opens_code};

use crate::readers::offline::grammar::{Catalog, entry};

pub(crate) static CONSTRUCTS: Catalog<&[Form]> = Catalog::new(&[shared::SHARED, web::WEB, single::OTHERS]);

/// Whether `code` looks like a construct, but is let pass by the construct's own rule.
pub(crate) fn is_spared(code: &str) -> bool {
    code.starts_with("except ") || ["as const", "use super::*"].contains(&code)
}

/// A construct in some languages.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub languages: &'static [Language],
    pub shape: Shape,
    /// A line that has the construct holds one of these words.
    pub literals: &'static str,
    /// It is meant even if the rule names no language. `var` is, in JavaScript; in Java it is not.
    pub is_implied: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// An ast-grep rule, in JSON with bare keys.
    Tree(&'static str),
    /// As in a code check, parted by spaces.
    Calls(&'static str),
    /// A regular expression, outside comments and strings.
    Text(&'static str),
}

const fn tree(languages: &'static [Language], literals: &'static str, rule: &'static str) -> Form {
    Form { languages, shape: Shape::Tree(rule), literals, is_implied: true }
}

const fn calls(languages: &'static [Language], calls: &'static str) -> Form {
    Form { languages, shape: Shape::Calls(calls), literals: "", is_implied: true }
}

const fn text(languages: &'static [Language], pattern: &'static str) -> Form {
    Form { languages, shape: Shape::Text(pattern), literals: "", is_implied: true }
}

impl Form {
    const fn if_named(self) -> Self {
        Self { is_implied: false, ..self }
    }
}

/// Forms that people ask for, each with the id of the construct or mark that it rules out.
#[rustfmt::skip]
pub(crate) static WANTED: Catalog<&str> = Catalog::new(&[&[
    entry("named-exports", "named export", &[], "default-export"),
    entry("absolute-imports", "absolute import + path", &[], "relative-import"),
    entry("top-level-imports", "import top|top_level; import module level + at in put keep place go live belong of module", &[], "local-import"),
    entry("strict-equality", "strict|triple equality|equal + comparison check", &["===", "!=="], "loose-equality"),
    entry("es-modules", "es|esm|ecmascript module; esm + import export", &[], "commonjs"),
    entry("function-components", "functional|function component|react_component + hook", &[], "class-component"),
    entry("f-strings", "f string + format interpolation", &[], "old-string-format"),
    entry("braces", "brace|curly + bracket control flow if body even", &[], "braceless-body"),
    entry("return-types", "return type + function method explicit declare annotate specify need hint annotation", &[], "missing-return-type"),
    entry("type-hints", "type hint|annotation function|signature + need add to on parameter argument return method", &[], "missing-type-hint"),
    entry("ticketed-todos", "todo ticket|issue|link|reference|owner + comment number id tracking to name", &[], "bare-todo"),
    entry("import-extensions", "import js extension|end_in|end_with + relative local path in specifier", &[], "extensionless-import"),
    entry("scoped-enums", "scoped enum", &["enum class"], "unscoped-enum"),
    entry("arrow-functions", "arrow function", &[], "function-keyword"),
    entry("single-quotes", "single quote + string", &[], "double-quotes"),
    entry("straight-quotes", "straight quote", &[], "curly-quotes"),
    entry("final-newline", "end|end_with|end_in|trailing|final newline", &[], "missing-newline"),
    entry("spaces", "space indent|indentation + 2 4 two four", &[], "tabs"),
    entry("lf", "lf|unix line ending + style", &[], "crlf"),
    entry("ascii", "ascii + character keep comment", &[], "non-ascii"),
    entry("node-prefix", "node prefix|protocol import|module|built_in|built_ins|builtin + core require in", &[], ""),
]]);
