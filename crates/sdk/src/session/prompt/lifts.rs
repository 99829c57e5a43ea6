//! The lifts that the user types in the chat.

use abide_core::english::{Class, sentences};

use super::pasted::own_words;
use crate::Lift;

/// `abide allow RULE`, `abide pause` and the like, at the start of a sentence of the user's own, or after "ok, please".
pub(crate) fn lifts(prompt: &str) -> Vec<Lift> {
    let lift = |line: &str| {
        let words = after_abide(line)?;
        let (verb, rest) = words.split_first()?;
        let operand = rest.iter().find(|word| !word.starts_with('-'));
        match verb.to_ascii_lowercase().as_str() {
            "allow" if rest.contains(&"--session") => Some(Lift::ForSession(operand?.to_string())),
            "allow" => Some(Lift::ForTurn(operand?.to_string())),
            "pause" => Some(Lift::Pause(
                operand
                    .and_then(|time| Lift::parse_duration(time).ok())
                    .unwrap_or(Lift::DEFAULT_PAUSE),
            )),
            "observe" => Some(Lift::Observe),
            "resume" => Some(Lift::Resume),
            _ => None,
        }
    };
    own_words(prompt)
        .lines()
        .flat_map(sentences)
        .filter_map(lift)
        .collect()
}

/// The words that follow `abide`, if the sentence is that command.
pub(super) fn after_abide(line: &str) -> Option<Vec<&str>> {
    let words: Vec<&str> = line
        .split_whitespace()
        .map(|word| {
            word.trim_start_matches(['`', '"'])
                .trim_end_matches(['`', '"', '.', ',', ';'])
        })
        .collect();
    let leads_in = |word: &&&str| {
        let word = word.trim_end_matches([':', '!']);
        word.is_empty() || word == "-" || Class::LeadIn.has(word) || Class::OpensClause.has(word)
    };
    let (abide, rest) = words[words.iter().take_while(leads_in).count()..].split_first()?;
    (abide.eq_ignore_ascii_case("abide") && !line.ends_with('?')).then(|| rest.to_vec())
}
