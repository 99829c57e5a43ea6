//! Turns what a rule's English quote implies into fields. A stored check means what its fields say, so this runs once:
//! when the offline patterns make a rule, and when one of version 1 or 2 is read. So its results must never
//! change, and it takes only the frozen classes of `data/english.toml`.

use crate::english::Class;
use crate::{Check, Rule};

/// Sets the fields that `rule`'s quote implies.
pub fn spell_out(rule: &mut Rule) {
    let lower = rule.text.to_lowercase().replace('’', "'");
    let demand = &lower[..Class::EndsDemand
        .phrases()
        .filter_map(|word| lower.find(word))
        .min()
        .unwrap_or(lower.len())];
    let is_about_prose = Class::AboutProse
        .phrases()
        .any(|word| demand.contains(word));
    match &mut rule.check {
        Check::Evidence(check) => {
            check.prose |= is_about_prose;
            check.partial |= Class::AboutSomeTests
                .phrases()
                .any(|mark| lower.contains(mark));
        }
        Check::Remind(check) => check.prose |= is_about_prose,
        Check::Command(check) if check.spares.is_empty() => {
            check.spares = named_variants(&rule.text, &check.commands)
        }
        _ => {}
    }
    if matches!(rule.check, Check::Command(_) | Check::Commit(_)) && rule.asked.is_empty() {
        rule.asked.extend(banned_act(&lower));
    }
}

/// The act in plain words: "don't start the server (`X`)", "never create branches unless asked".
fn banned_act(quote: &str) -> Option<String> {
    let ends = Class::EndsAct
        .phrases()
        .map(|word| quote.find(&format!(" {word} ")));
    let head = &quote[..ends.chain([quote.find("(`")]).flatten().min()?];
    let act: Vec<&str> = head
        .split_whitespace()
        .filter(|word| *word != "-" && !Class::BeforeAct.has(word))
        .collect();
    (act.len() > 1 && !head.contains('`')).then(|| act.join(" "))
}

/// "Use `python3`, not `python`": the programs that the quote names, and that only extend the name of a banned one.
fn named_variants(quote: &str, banned: &[String]) -> Vec<String> {
    let programs = || {
        banned
            .iter()
            .flat_map(|pattern| pattern.split(' ').find(|word| !word.contains('=')))
    };
    let named = quote
        .split('`')
        .skip(1)
        .step_by(2)
        .filter_map(|span| span.split(' ').next());
    let is_variant = |name: &&str| {
        name.chars().all(|c| c.is_alphanumeric() || c == '-')
            && programs().any(|program| name.contains(program) && *name != program)
    };
    named.filter(is_variant).map(String::from).collect()
}
