//! Constructs and keywords that people ban by name. The languages' files in `abide-core` list them.

use std::sync::LazyLock;

use abide_core::Language;
use abide_core::language::{self, Construct, Form};

use crate::readers::offline::grammar::{Catalog, Entry, entry};

pub(crate) static CONSTRUCTS: LazyLock<Catalog<&[Form]>> = LazyLock::new(|| {
    catalog(language::constructs().iter().map(|it| entry(it.id, it.called, it.spellings, it.forms)).collect())
});

/// Forms that people ask for, each with the id of the construct or mark that it rules out.
pub(crate) static WANTED: LazyLock<Catalog<&str>> = LazyLock::new(|| {
    let opposite =
        |Construct { id, opposite, .. }: &Construct| entry(opposite.id, opposite.called, opposite.spellings, *id);
    let of_constructs = language::constructs().iter().filter(|it| !it.opposite.id.is_empty()).map(opposite);
    let of_marks = [
        entry(
            "ticketed-todos",
            "todo ticket|issue|link|reference|owner + comment number id tracking to name",
            &[],
            "bare-todo",
        ),
        entry("straight-quotes", "straight quote", &[], "curly-quotes"),
        entry("final-newline", "end|end_with|end_in|trailing|final newline", &[], "missing-newline"),
        entry("spaces", "space indent|indentation + 2 4 two four", &[], "tabs"),
        entry("lf", "lf|unix line ending + style", &[], "crlf"),
        entry("ascii", "ascii + character keep comment", &[], "non-ascii"),
        entry(
            "node-prefix",
            "node prefix|protocol import|module|built_in|built_ins|builtin + core require in",
            &[],
            "",
        ),
    ];
    catalog(of_constructs.chain(of_marks).collect())
});

fn catalog<T>(entries: Vec<Entry<T>>) -> Catalog<T> {
    Catalog::new(vec![&*entries.leak()].leak())
}

/// Whether `code` looks like a construct, but is let pass by the construct's own rule.
pub(crate) fn is_spared(code: &str) -> bool {
    language::all(|words| words.spared).any(|it| code == it || (it.ends_with(' ') && code.starts_with(it)))
}

/// Whether a piece of code, and no command, starts with `word`.
pub(crate) fn opens_code(word: &str) -> bool {
    language::knows(|words| words.openers, word) || language::knows(|words| words.keywords, word)
}

/// The languages that have the keyword `word`, among those that are `named` if any is.
pub(crate) fn keyword_languages(word: &str, named: &[Language]) -> Option<Vec<Language>> {
    let mut languages = language::having(|words| words.keywords, word);
    languages.retain(|language| named.is_empty() || named.contains(language));
    Some(languages).filter(|languages| !languages.is_empty())
}
