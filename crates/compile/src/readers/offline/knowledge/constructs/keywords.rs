//! Keywords that have no entry of their own, and are sought as words.

use abide_core::Language::{self, *};

use crate::readers::offline::knowledge::Names;

const KEYWORDS: &[(&[Language], &str)] = &[
    (&[JavaScript, TypeScript], "continue break do while yield instanceof async await finally"),
    (&[TypeScript], "abstract declare private protected public readonly satisfies"),
    (&[Python], "continue break while yield del elif async await finally pass"),
    (&[Go], "go defer fallthrough continue break select chan"),
    (&[Rust], "static mut extern loop dyn ref continue break async"),
    (&[C, Cpp], "union register extern continue break do while"),
    (&[Cpp], "friend mutable virtual protected"),
    (&[Java], "instanceof transient native protected continue break do finally"),
    (&[CSharp], "lock partial ref out protected continue break do finally"),
    (&[Ruby], "unless until retry redo alias and or"),
];

/// Other words with which a piece of code, and no command, starts.
static OPENERS: Names = Names::new(
    "as assert catch class const def else enum except export fn for from func function global goto if impl import include is \
     let long new not print pub raise rescue return struct throw type typedef unsafe unsigned use using var void with",
);

pub(crate) fn opens_code(word: &str) -> bool {
    OPENERS.has(word) || keyword_languages(word, &[]).is_some()
}

/// The languages that have the keyword `word`, among those that are `named` if any is.
pub(crate) fn keyword_languages(word: &str, named: &[Language]) -> Option<Vec<Language>> {
    let owners = KEYWORDS.iter().filter(|(_, words)| words.split(' ').any(|it| it == word));
    let languages = owners.flat_map(|(languages, _)| *languages).filter(|it| named.is_empty() || named.contains(it));
    Some(languages.copied().collect::<Vec<_>>()).filter(|languages| !languages.is_empty())
}
