//! What survives when a rubric is compiled again.

use abide_compile::compile;
use abide_core::{Check, Rubric, Status};

use crate::document;

const TEXT: &str = "- Never use `eval`.\n- Keep handlers thin.\n";

fn again(text: &str, previous: &Rubric) -> Rubric {
    compile(&[document("AGENTS.md", text)], Some(previous))
}

fn ids(rubric: &Rubric) -> Vec<&str> {
    rubric.rules.iter().map(|rule| rule.id.as_str()).collect()
}

fn edited_by_hand() -> Rubric {
    let mut rubric = compile(&[document("AGENTS.md", TEXT)], None);
    rubric.rules[0].id = "mine".into();
    rubric.rules[0].status = Status::Disabled;
    rubric.rules[1].check = rubric.rules[0].check.clone();
    rubric.rules[1].calibration = Some(Default::default());
    rubric.wrappers.push("rtk".into());
    rubric
}

#[test]
fn nothing_changes_when_no_document_did() {
    let mut rubric = edited_by_hand();
    rubric.rules.pop();
    assert_eq!(again(TEXT, &rubric).to_json(), rubric.to_json());
}

#[test]
fn an_unchanged_sentence_keeps_its_rule_and_follows_its_line() {
    let mut old = edited_by_hand();
    let new = again(&format!("# Rules\n\n- Never force-push.\n{TEXT}"), &old);
    old.rules
        .iter_mut()
        .for_each(|rule| rule.source.line = rule.source.line.map(|line| line + 3));
    assert_eq!(
        (&*new.rules[0].id, &new.rules[1..], &new.wrappers),
        ("no-force-push", &old.rules[..], &old.wrappers)
    );
}

#[test]
fn a_sentence_whose_meaning_changed_is_compiled_anew() {
    for text in [
        "- Never use `eval` in `src/`.",
        "## `src/`\n\n- Never use `eval`.",
        "- Never use `eval`. Tests are exempt.",
    ] {
        assert_eq!(ids(&again(text, &edited_by_hand())), ["no-eval"], "{text}");
    }
}

#[test]
fn an_unchanged_document_gains_no_rule_when_another_changes() {
    let mut old = edited_by_hand();
    old.rules.remove(0);
    let new = compile(
        &[
            document("AGENTS.md", TEXT),
            document("CLAUDE.md", "Never force-push."),
        ],
        Some(&old),
    );
    assert_eq!(ids(&new), ["keep-handlers-thin", "no-force-push"]);
}

#[test]
fn twins_give_one_rule_that_outlives_either() {
    let both = compile(
        &[document("AGENTS.md", TEXT), document("CLAUDE.md", TEXT)],
        Some(&edited_by_hand()),
    );
    assert_eq!(ids(&both), ["mine", "keep-handlers-thin"]);
    let one = compile(
        &[document("AGENTS.md", ""), document("CLAUDE.md", TEXT)],
        Some(&both),
    );
    assert_eq!(
        (ids(&one), &*one.rules[0].source.path),
        (ids(&both), "CLAUDE.md")
    );
}

#[test]
fn a_rule_without_a_digest_stays_while_its_words_do() {
    let mut old = edited_by_hand();
    old.rules
        .iter_mut()
        .for_each(|rule| rule.source.digest = None);
    old.rules[0].check = Check::default();
    let new = again("- **Never** use `eval`.\n- Never force-push.", &old);
    assert_eq!(
        (ids(&new), &new.rules[0].check),
        (vec!["mine", "no-force-push"], &Check::default())
    );
}

#[test]
fn a_new_rule_never_takes_a_kept_id() {
    let old = compile(&[document("AGENTS.md", TEXT)], None);
    assert_eq!(
        ids(&again(&format!("- No `eval`.\n{TEXT}"), &old)),
        ["no-eval-2", "no-eval", "keep-handlers-thin"]
    );
}
