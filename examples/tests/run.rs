//! Each example runs, and prints what the docs say.

use std::process::Command;

fn output_of(program: &str) -> String {
    let output = Command::new(program).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn assert_in_order(output: &str, expected: &[&str]) {
    let mut rest = output;
    for text in expected {
        rest = rest
            .split_once(text)
            .unwrap_or_else(|| panic!("no {text:?} in order in:\n{output}"))
            .1;
    }
}

#[test]
fn the_shop_turn_is_corrected_at_each_moment() {
    let expected = [
        "recorded answer",
        "whole percentage",
        "shop/cart.py:10",
        "No part of the line ran",
        "NEEDS WORK",
        "The turn ends",
    ];
    let output = output_of(env!("CARGO_BIN_EXE_shop"));
    assert_in_order(&output, &expected);

    let readme = include_str!("../../README.md").replace("\r\n", "\n");
    let capture = readme
        .split("```text\n")
        .nth(1)
        .and_then(|block| block.split("```").next())
        .unwrap();
    assert!(
        output.replace("\n    ", "\n").contains(capture),
        "the README's capture is not in:\n{output}"
    );
}

#[test]
fn the_agent_is_approved_corrected_and_refused() {
    let expected = [
        "-> Turn",
        "logged: Allowed",
        "Repair src/pay.ts",
        "git push --force",
        "I will push it myself.",
        "ends: Proceed",
    ];
    let output = output_of(env!("CARGO_BIN_EXE_agent"));
    assert_in_order(&output, &expected);
    assert_eq!(output.matches("the person is asked").count(), 2, "{output}");
}

#[test]
fn the_custom_judge_decides_beside_the_built_in_one() {
    let expected = [
        "line 1, probability 1: Never use",
        "line 2, probability 0.9: Never show a raw error",
    ];
    assert_in_order(&output_of(env!("CARGO_BIN_EXE_judge")), &expected);
}

#[test]
fn the_own_model_sees_no_secret_and_is_asked_once() {
    let output = output_of(env!("CARGO_BIN_EXE_model"));
    let expected = [
        "error.stack",
        "first check, probability 0.9: Never show",
        "second check, probability 0.9",
    ];
    assert_in_order(&output, &expected);
    assert_eq!(output.matches("the model is shown").count(), 1, "{output}");
    assert!(!output.contains("hunter2"), "{output}");
}
