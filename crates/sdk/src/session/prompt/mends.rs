//! The `abide rule` lines that the user types in the chat.

use std::path::Path;

use abide_core::Enforcement;
use abide_core::english::{Class, sentences};

use super::lifts::after_abide;
use super::pasted::own_words;
use crate::mend::{Mend, MendOrder};

/// The changes that `prompt` orders. For one that cannot be read, how it is written.
pub(crate) fn mends(prompt: &str, folder: &Path) -> Vec<Result<MendOrder, String>> {
    if !prompt.contains(" rule ") {
        return Vec::new();
    }
    let order = |sentence: &str| {
        let words = after_abide(sentence)?;
        let ["rule", verb, rest @ ..] = &words[..] else {
            return None;
        };
        let goes_on = |word: &str| Class::OpensClause.has(word) || word == "please";
        let (flags, operands): (Vec<&str>, Vec<&str>) = (rest.iter())
            .map(|word| word.trim_matches('\''))
            .take_while(|word| !goes_on(word))
            .partition(|word| word.starts_with('-'));
        let is_path = |word: &&str| word.contains(['/', '*', '.']);
        let owned = |paths: &[&str]| paths.iter().map(|it| it.to_string()).collect();
        // Further words make it talk about the command, and a change for good must not come of that.
        let mend = match (*verb, &operands[..]) {
            ("wrong", [] | [_]) => Some(Mend::Wrong),
            ("off", [_]) => Some(Mend::Off),
            ("on", [_]) => Some(Mend::On),
            ("reset", [_]) => Some(Mend::Reset),
            ("force", [_, "block"]) => Some(Mend::Force(Enforcement::Block)),
            ("force", [_, "ask"]) => Some(Mend::Force(Enforcement::Ask)),
            ("force", [_, "advise"]) => Some(Mend::Force(Enforcement::Advise)),
            ("include", [_, _, more @ ..]) if more.iter().all(is_path) => {
                Some(Mend::Include(owned(&operands[1..])))
            }
            ("exclude", [_, _, more @ ..]) if more.iter().all(is_path) => {
                Some(Mend::Exclude(owned(&operands[1..])))
            }
            ("wrong" | "off" | "on" | "reset" | "force" | "include" | "exclude", _) => None,
            _ => return None,
        };
        let mend = mend.filter(|_| flags.iter().all(|it| *it == "--personal"));
        let order = mend.map(|mend| MendOrder {
            mend,
            rule: operands.first().map(|it| it.to_string()),
            personal: !flags.is_empty(),
            folder: folder.to_owned(),
        });
        Some(order.ok_or_else(|| {
            format!("No rule was changed. Put the command alone on its line; `abide rule {verb} --help` says what it takes.")
        }))
    };
    own_words(prompt)
        .lines()
        .flat_map(sentences)
        .filter_map(order)
        .collect()
}
