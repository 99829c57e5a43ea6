//! Clauses and their force.

use abide_core::english::{Class, Clause, clauses, sentences};
use abide_core::permissions::Request;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn shown(text: &str) -> String {
    let show = |clause: &Clause| {
        let words: Vec<&str> = clause.words.iter().map(|word| word.text.as_str()).collect();
        format!("{:?}({})", clause.force, words.join(" "))
    };
    clauses(text).iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_sentence_does_not_end_inside_code_or_a_quotation() {
    let found: Vec<&str> = sentences("Run `a. b`; say \"no. yes\"! Is a.py old? Go").collect();
    assert_eq!(
        found,
        ["Run `a. b`;", "say \"no. yes\"!", "Is a.py old?", "Go"]
    );
}

#[test]
fn each_clause_has_its_force() {
    for (text, expected) in [
        (
            "Fix it and commit, then push.",
            "Order(fix it) Order(commit) Order(push)",
        ),
        ("You may push.", "Leave(you may push)"),
        ("Push if possible.", "Hedge(push if possible)"),
        ("Why does it push?", "Question(why does it push)"),
        ("No need to push.", "Needless(push)"),
        ("Don't forget to push.", "Order(please push)"),
        (
            "Fix what doesn't work and push.",
            "Order(fix what) Denial(work) Order(push)",
        ),
        (
            "Don't tag, merge or push, but commit.",
            "Ban(tag merge or push) Order(commit)",
        ),
        ("Don't tag, push.", "Ban(tag) Unsure(push)"),
        ("Bob says push.", "Order(bob) Unsure(push)"),
        ("`a`, `b` and `c` are off-limits.", "Ban(a b c)"),
        ("`a` must not be edited.", "Ban(edited a)"),
        (
            "Leave `a` and `b` alone and push.",
            "Ban(a and b) Order(push)",
        ),
        (
            "Make the field read-only.",
            "Order(make the field read-only)",
        ),
        ("Print `never` once.", "Order(print never once)"),
        (
            "Never edit:\n- `a`\nPush.",
            "Ban(edit) Ban(edit a) Order(push)",
        ),
    ] {
        assert_eq!(shown(text), expected, "{text}");
    }
}

#[test]
fn every_ban_that_an_instruction_file_knows_keeps_a_test_protected() {
    // "Leave it as it is" takes no verb.
    let before = Class::Never
        .phrases()
        .filter(|it| !it.starts_with("leave "))
        .map(|it| format!("{it} edit a_test.go"));
    let after = Class::Forbidden
        .phrases()
        .map(|it| format!("a_test.go is {it}"));
    for ban in before.chain(after) {
        assert!(
            !Request::new(&format!("Fix the bug. {ban}.")).names("a_test.go", ""),
            "{ban}"
        );
        assert!(
            Request::new(&format!("{ban}, but fix b_test.go.")).names("b_test.go", ""),
            "{ban}"
        );
    }
}

fn soup() -> impl Strategy<Value = String> {
    let classes = [
        Class::Cue,
        Class::IsForbidden,
        Class::Closer,
        Class::OpensBan,
        Class::Be,
        Class::Subordinate,
    ];
    let phrase = prop::sample::select(
        classes
            .iter()
            .flat_map(|class| class.phrases())
            .collect::<Vec<_>>(),
    );
    let other = "(and|or|be|it|only if i|so is|edit|a_test.go|İ|’|—|[`\"(),:.?\n-]){1,2}";
    prop::collection::vec(prop_oneof![phrase.prop_map(String::from), other], 0..14)
        .prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_word_lies_where_its_span_says(text in soup()) {
        Request::new(&text).names("a_test.go", "");
        for word in clauses(&text).iter().flat_map(|clause| &clause.words).filter(|word| word.is_name()) {
            prop_assert!(text[word.span.clone()].to_lowercase().replace('’', "'").contains(&word.text.replace('’', "'")));
        }
    }

    #[test]
    fn the_longest_phrase_is_the_one_that_a_plain_search_finds(text in soup()) {
        let words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
        let is_listed = |count: &usize| Class::Cue.phrases().any(|phrase| phrase == words[..*count].join(" "));
        prop_assert_eq!(Class::Cue.starts(&words), (1..=words.len()).rfind(is_listed));
    }
}
