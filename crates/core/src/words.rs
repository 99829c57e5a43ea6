//! The little that Abide knows of every human language: the words that deny or limit what is said.
//!
//! These lists are frozen: see [`limiting`]. English that may grow is in [`crate::english`].

use std::collections::HashSet;
use std::sync::LazyLock;

/// In scripts that part their words.
const NEGATIONS: &str = "no not never none nor neither cannot dont avoid without instead rather forbidden prohibited \
    banned disallowed deprecated bad wrong incorrect \
    nicht nie niemals kein keine keinen ohne statt verboten vermeide vermeiden niet nooit geen zonder \
    ne pas jamais aucun aucune sans interdit évitez éviter nunca jamás sin prohibido evita evitar evite \
    não nao sem proibido non mai senza vietato nu fără bez nigdy zamiast zakaz unikaj nikdy nem soha \
    inte ikke aldrig aldri ei älä asla değil yasak jangan tidak dilarang không đừng cấm δεν μην ποτέ \
    не нет нельзя никогда без запрещено вместо ні ніколи заборонено لا لن ممنوع نه نباید לא אל אסור नहीं मत";

/// In scripts that run their words together or join the denial to the verb, and signs.
const NEGATING_MARKS: &str = "不 别 別 勿 禁 無 无 避免 ない ません ず 避け 않 마세 마라 말고 금지 없이 ไม่ ห้าม อย่า ❌ ✗ ✘ 🚫 ⛔";

/// These make an exception or give leave.
const LIMITS: &str = "except unless only may allowed fine ok okay optional prefer but if \
    außer nur sauf seulement excepto salvo solo exceto apenas tranne oprócz tylko кроме только";
const LIMITING_MARKS: &str = "除 例外 可以 允许 以外 場合 のみ 제외 허용";

static NEGATION: LazyLock<HashSet<&str>> = LazyLock::new(|| NEGATIONS.split(' ').collect());
static LIMIT: LazyLock<HashSet<&str>> = LazyLock::new(|| LIMITS.split(' ').collect());

/// Whether `text` denies or forbids something, outside its code spans.
pub fn negates(text: &str) -> bool {
    !found(text, |word| NEGATION.contains(word), &[NEGATING_MARKS]).is_empty()
}

/// The words of `text` that deny, except or give leave, in lower case.
///
/// The digests of passages in stored rubrics are made from this result, so it must never change: not by a word, nor in
/// its order.
pub fn limiting(text: &str) -> Vec<String> {
    found(
        text,
        |word| NEGATION.contains(word) || LIMIT.contains(word),
        &[NEGATING_MARKS, LIMITING_MARKS],
    )
}

fn found(text: &str, is_listed: impl Fn(&str) -> bool, marks: &[&str]) -> Vec<String> {
    let prose = text
        .split('`')
        .step_by(2)
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
        .replace('’', "'");
    let words = prose.split(|c: char| c.is_whitespace() || (c.is_ascii_punctuation() && c != '\''));
    let marks = marks
        .iter()
        .filter(|_| !prose.is_ascii())
        .flat_map(|list| list.split(' '));
    let listed = words.filter(|word| word.ends_with("n't") || is_listed(word));
    listed
        .chain(marks.flat_map(|mark| prose.matches(mark)))
        .map(String::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No call of `limiting` could show that a word was added.
    #[test]
    fn the_lists_never_change() {
        let lists = [NEGATIONS, NEGATING_MARKS, LIMITS, LIMITING_MARKS].join("\n");
        assert_eq!(
            crate::text::fingerprint(lists),
            "3acc1dc23d29fe6a",
            "stored digests of passages depend on these words"
        );
    }
}
