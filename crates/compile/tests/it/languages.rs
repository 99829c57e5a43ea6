//! The examples in each language's file, through the offline reader and the real judge.

use std::time::{Duration, Instant};

use abide_core::language::{self, Example};
use abide_core::{Band, Change, Check, Enforcement, Language, Rule, Subject, build};
use abide_judge::Heuristic;
use proptest::prelude::*;

fn rules_of(example: &Example) -> Vec<Rule> {
    if example.check.is_empty() {
        return crate::rules(example.sentence)
            .into_iter()
            .filter(|rule| rule.enforce == Enforcement::Block)
            .collect();
    }
    let check: Check = serde_json::from_str(example.check).unwrap();
    vec![build!(Rule {
        id: "example".into(),
        check
    })]
}

#[test]
fn just_the_marked_lines_of_each_example_break_its_rule() {
    let mut faults = Vec::new();
    for example in language::examples() {
        let rules = rules_of(example);
        let subject = build!(Subject {
            changes: vec![Change::created(
                example.path,
                example.text.replace("<-\n", "\n")
            )]
        });
        let deadline = Instant::now() + Duration::from_secs(600);
        let judgment = Heuristic::default().decide(&subject, &Vec::from_iter(&rules), deadline);

        let broken = judgment
            .verdicts
            .iter()
            .filter(|verdict| verdict.band == Band::Act);
        let mut found: Vec<usize> = broken.map(|verdict| verdict.line.unwrap_or(0)).collect();
        found.sort();
        found.dedup();
        let marked: Vec<usize> = (1..)
            .zip(example.text.lines())
            .filter(|it| it.1.ends_with("<-"))
            .map(|it| it.0)
            .collect();
        if found != marked || !judgment.unchecked.is_empty() {
            let Example {
                check,
                sentence,
                text,
                ..
            } = example;
            faults.push(format!(
                "{check}{sentence} is broken at {found:?} {:?} in\n{text}",
                judgment.unchecked
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_language_has_an_example_of_a_check_and_of_a_sentence() {
    for language in Language::ALL {
        let own = || {
            language::examples()
                .iter()
                .filter(|it| it.languages.contains(language) && it.text.contains("<-"))
        };
        assert!(
            own().any(|it| !it.check.is_empty()) && own().any(|it| !it.sentence.is_empty()),
            "{language:?}"
        );
    }
}

#[test]
fn each_form_of_a_construct_is_one_valid_check() {
    for construct in language::constructs() {
        for form in construct.forms {
            let check = match (form.tree, form.calls, form.text) {
                (_, [], "") => {
                    let tree: serde_json::Value = serde_json::from_str(form.tree).unwrap();
                    serde_json::json!({"type": "code", "structures": [{"languages": form.languages, "rule": tree}]})
                }
                ("", calls, "") => serde_json::json!({"type": "code", "calls": calls}),
                ("", [], pattern) => serde_json::json!({"type": "text", "pattern": pattern}),
                _ => panic!(
                    "{} has more than one of `tree`, `calls` and `text`",
                    construct.id
                ),
            };
            let rule = build!(Rule {
                check: serde_json::from_value(check).unwrap()
            });
            assert_eq!(abide_judge::validate(&rule), [""; 0], "{}", construct.id);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_star_in_a_name_stands_for_any_text(pattern in "[ab*]{0,6}", name in "[ab]{0,6}") {
        let regex = regex::Regex::new(&format!("^{}$", pattern.replace('*', ".*"))).unwrap();
        prop_assert_eq!(language::fits(&pattern, &name), regex.is_match(&name));
    }
}
