//! `report --html`. How a browser takes the page is tested in e2e/test_page.py.

use serde_json::json;

use crate::scratch::Scratch;
use crate::server::{Server, asking, banning, rule};

/// The page's words, without its markup.
fn words(scratch: &Scratch) -> String {
    let page = scratch.abide(&["report", "--html", "-"]).out;
    let texts = page
        .split('<')
        .filter_map(|tagged| Some(tagged.split_once('>')?.1));
    texts
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

fn assert_shows(words: &str, phrases: &[&str]) {
    phrases
        .iter()
        .for_each(|phrase| assert!(words.contains(phrase), "{phrase:?} is not in {words}"));
}

#[test]
fn the_page_follows_each_catch_to_its_end() {
    let scratch = Scratch::ruled(
        &["fixed", "lifted", "ignored"].map(|id| banning(id, &id.to_uppercase())),
        &[],
    );
    scratch.prompt("Go.");
    scratch.edit("a.ts", "FIXED\nLIFTED\n");
    scratch.edit("b.ts", "\nIGNORED\n");
    scratch.abide(&["allow", "lifted"]);
    scratch.edit("a.ts", "LIFTED\n");
    (0..3).for_each(|_| drop(scratch.stop()));

    let phrases = [
        "1 of 3 catches were repaired or stopped",
        "Repaired 1 Stopped 0 Overruled 1 Left broken 1 Not followed up 0",
        "Repaired: 1. 1 caught 100% repaired 0% noise",
        "1 caught 0% repaired 100% noise",
        "Repaired fixed a.ts:1 after an edit",
        "Overruled lifted a.ts:2",
        "Escalated ignored b.ts:2",
        "Caught 3 Repaired 1 Overruled 1 Left broken 1",
        "Overruled 1 1 lifted lifted 1 lifted 1",
        "abide rule wrong lifted",
    ];
    assert_shows(&words(&scratch), &phrases);
}

#[test]
fn a_rule_is_enforced_only_if_its_judge_can_stop_the_agent() {
    let text = json!({"type": "text", "pattern": "x"});
    let rules = [
        banning("exact", "x"),
        asking("asked"),
        rule(
            "linted",
            json!({"type": "lint", "linter": "ruff"}),
            json!({}),
        ),
        rule("hedged", text.clone(), json!({"enforce": "note"})),
        rule("off", text, json!({"status": "disabled"})),
        rule(
            "later",
            json!({"type": "deferred", "reason": "no time"}),
            json!({}),
        ),
    ];
    let (scratch, server) = (Scratch::ruled(&rules, &[]), Server::spotting_bad());

    let phrases = [
        "Nothing is logged yet",
        "17% 1 of 6 rules",
        "Need a model: 1. Need your trust: 1. Switched off: 1.",
    ];
    assert_shows(&words(&scratch), &phrases);
    assert_shows(&words(&scratch.with_model(&server)), &["33% 2 of 6 rules"]);
    assert!(server.requests().is_empty());
}

#[test]
fn the_page_is_written_outside_the_repository_unless_a_file_is_named() {
    let scratch = Scratch::ruled(&[banning("a", "x")], &[("src/a.ts", "")]);
    let status = scratch.git("status --porcelain");

    let said = scratch.abide(&["report", "--html"]).out;

    let page = std::fs::read_to_string(said.strip_suffix(" is written.\n").unwrap()).unwrap();
    assert!(page.starts_with("<!doctype html>") && scratch.git("status --porcelain") == status);
    assert_eq!(
        (
            scratch.abide(&["report", "--html", "out/a.html"]).status,
            scratch.read("out/a.html")
        ),
        (0, page)
    );
    for wrong in ["src", "src/a.ts/a.html", "--json"] {
        let ran = scratch.abide(&["report", "--html", wrong]);
        assert!(ran.status == 2 && ran.err.contains(wrong), "{ran:?}");
    }
}

#[test]
fn a_rule_from_the_chat_is_shown_as_one() {
    let scratch = Scratch::ruled(&[banning("other", "OTHER")], &[]);
    scratch.prompt("Never use `eval`.");
    scratch.edit("a.ts", "eval(x);\n");
    assert_shows(&words(&scratch), &["chat-no-eval Said in the chat."]);
}
