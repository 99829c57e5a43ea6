//! Well-known modules and functions, for sentences that do not say what a name is. The languages' files list them.

use abide_core::Language;
use abide_core::language::{self, List, Words};

/// One of the lists in `[words]`, over all languages.
pub(crate) struct Known(fn(&Words) -> List);

impl Known {
    pub fn has(&self, name: &str) -> bool {
        language::knows(self.0, name)
    }
}

pub(crate) const CHILDLESS: Known = Known(|words| words.childless_packages);
pub(crate) const CPP_HEADERS: Known = Known(|words| words.headers);
pub(crate) const FUNCTIONS: Known = Known(|words| words.functions);
pub(crate) const GLOBALS: Known = Known(|words| words.globals);
pub(crate) const MACROS: Known = Known(|words| words.macros);

pub(crate) fn is_bare_name(word: &str) -> bool {
    language::knows(|words| words.unmistakable_packages, word)
}

pub(crate) fn is_package(name: &str) -> bool {
    is_bare_name(name) || language::knows(|words| words.packages, name) || CHILDLESS.has(name)
}

/// How the package that people call `name` is imported.
pub(crate) fn imported_as(name: &str) -> String {
    let name = if is_bare_name(name) { name.to_lowercase() } else { name.to_owned() };
    let mut pairs = Language::ALL.iter().flat_map(|language| language.facts().words.imported_as);
    pairs.find(|(called, _)| *called == name).map_or(name, |(_, imported)| (*imported).into())
}

/// The languages in which `name` is a well-known method.
pub(crate) fn method_of(name: &str) -> Option<Vec<Language>> {
    Some(language::having(|words| words.methods, name)).filter(|languages| !languages.is_empty())
}

/// Whether `name` is a built-in type or value that is spelled like a plain word.
pub(crate) fn is_type(name: &str) -> bool {
    language::knows(|words| words.types, name)
}

/// The name by which a function is called, where people leave out its module.
pub(crate) fn full_name(name: &str) -> Option<&'static str> {
    language::all(|words| words.qualified).find(|full| full.rsplit([':', '.']).next() == Some(name))
}
