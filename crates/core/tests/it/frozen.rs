//! Results that stored files depend on. Do not update these expectations: mend the code.

use abide_core::english::Class;
use abide_core::wording::spell_out;
use abide_core::words::limiting;
use abide_core::{Check, Rule};
use serde_json::json;

#[test]
fn the_limiting_words_of_a_passage_never_change() {
    for (text, expected) in [
        (
            "NEVER push, but you may commit unless it isn’t `not` OK.",
            "never but may unless isn't ok",
        ),
        (
            "Refrain from it: it is off limits, and nobody must, except no-one.",
            "except no",
        ),
        (
            "Nie ohne Tests, außer не только",
            "nie ohne außer не только",
        ),
        ("可以提交，禁止推送，不要 ❌ if", "if 不 禁 ❌ 可以"),
    ] {
        assert_eq!(limiting(text).join(" "), expected, "{text}");
    }
}

#[test]
fn the_words_that_give_an_old_rule_its_meaning_never_change() {
    for (class, expected) in [
        (
            Class::AboutProse,
            "docs document markdown mdbook readme spell sphinx typos vale",
        ),
        (
            Class::AboutSomeTests,
            "< affected path/to related relevant specific targeted {",
        ),
        (Class::EndsDemand, "except unless"),
        (Class::EndsAct, "unless without"),
        (Class::BeforeAct, "do don't never not"),
    ] {
        assert_eq!(class.phrases().collect::<Vec<_>>().join(" "), expected);
    }
}

fn spelled_out(text: &str, check: &str) -> Rule {
    let check = json!({"type": check, "commands": ["x"]});
    let rule = json!({"id": "a", "text": text, "source": {"path": "AGENTS.md"}, "check": check});
    let mut rule = serde_json::from_value(rule).unwrap();
    spell_out(&mut rule);
    rule
}

#[test]
fn an_old_quote_gives_the_same_fields() {
    for (text, asked) in [
        (
            "- Don’t start the server (`x`) unless asked.",
            "start the server",
        ),
        ("Do NOT create branches without asking", "create branches"),
        ("Never commit unless asked.", ""),
        ("Never run `x` here unless asked.", ""),
        ("Never start the server.", ""),
    ] {
        assert_eq!(spelled_out(text, "command").asked.concat(), asked, "{text}");
    }
    for (text, expected) in [
        ("Run `x` on the README.", (true, false)),
        (
            "Run `x`, except for docs, unless it is a typo.",
            (false, false),
        ),
        (
            "Run `x` unless only the affected docs changed.",
            (false, true),
        ),
    ] {
        let Check::Evidence(check) = spelled_out(text, "evidence").check else {
            panic!("{text}")
        };
        assert_eq!((check.prose, check.partial), expected, "{text}");
    }
}
