//! Each example runs, and prints what the docs say.

use std::process::Command;

fn output_of(program: &str) -> String {
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_shop_turn_is_corrected_at_each_moment() {
    let output = output_of(env!("CARGO_BIN_EXE_shop"));
    let readme = include_str!("../../README.md").replace("\r\n", "\n");
    let capture = readme.split("```text\n").nth(1).and_then(|block| block.split("```").next()).unwrap();
    assert!(output.replace("\n    ", "\n").contains(capture), "the README's capture is not in:\n{output}");

    let mut rest = output.as_str();
    for expected in ["whole percentage", "shop/cart.py:10", "No part of the line ran", "NEEDS WORK", "The turn ends"] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("no {expected:?} in order in:\n{output}")).1;
    }
}
