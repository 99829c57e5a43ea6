//! Turns what a rule's English quote implies into fields. A stored check means what its fields say, so this runs once:
//! when the offline patterns make a rule, and when one of version 1 or 2 is read.

use crate::{Check, Rule};

const ABOUT_PROSE: &[&str] = &["docs", "document", "markdown", "mdbook", "readme", "spell", "sphinx", "typos", "vale"];
const ABOUT_SOME_TESTS: &[&str] = &["<", "{", "path/to", "affected", "related", "relevant", "specific", "targeted"];

/// What stands before one of these is the deed: "don't start the server (`X`)", "never create branches unless asked".
const AFTER_THE_DEED: &[&str] = &["(`", " unless ", " without "];
const NO_PART_OF_A_DEED: &[&str] = &["-", "do", "don't", "never", "not"];

/// Sets the fields that `rule`'s quote implies.
pub fn spell_out(rule: &mut Rule) {
    let lower = rule.text.to_lowercase().replace('’', "'");
    let demand = lower.split("except").flat_map(|part| part.split("unless")).next().unwrap_or_default();
    let is_about_prose = ABOUT_PROSE.iter().any(|word| demand.contains(word));
    match &mut rule.check {
        Check::Evidence(check) => {
            check.prose |= is_about_prose;
            check.partial |= ABOUT_SOME_TESTS.iter().any(|mark| lower.contains(mark));
        }
        Check::Remind(check) => check.prose |= is_about_prose,
        Check::Command(check) if check.spares.is_empty() => check.spares = named_variants(&rule.text, &check.commands),
        _ => {}
    }
    if matches!(rule.check, Check::Command(_) | Check::Commit(_)) && rule.asked.is_empty() {
        let end = AFTER_THE_DEED.iter().filter_map(|mark| lower.find(mark)).min().unwrap_or(0);
        let deed: Vec<&str> = lower[..end].split_whitespace().filter(|it| !NO_PART_OF_A_DEED.contains(it)).collect();
        rule.asked.extend((deed.len() > 1 && !lower[..end].contains('`')).then(|| deed.join(" ")));
    }
}

/// "Use `python3`, not `python`": the programs that the quote names, and that only extend the name of a banned one.
fn named_variants(quote: &str, banned: &[String]) -> Vec<String> {
    let programs = || banned.iter().flat_map(|pattern| pattern.split(' ').find(|word| !word.contains('=')));
    let named = quote.split('`').skip(1).step_by(2).filter_map(|span| span.split(' ').next());
    let is_variant = |name: &&str| {
        name.chars().all(|c| c.is_alphanumeric() || c == '-')
            && programs().any(|program| name.contains(program) && *name != program)
    };
    named.filter(is_variant).map(String::from).collect()
}
