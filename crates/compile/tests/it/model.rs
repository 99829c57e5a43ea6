//! What holds of requests and answers, for any instruction file and any reply.

use std::collections::BTreeMap;

use abide_compile::{
    Answer, Document, Outline, Project, Sides, compile, file_text, find_quote, requests, settle,
    stale, unread,
};
use abide_core::Rubric;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::document;

const LINES: &str = "# Title;## Regeln;;;- Never use `eval`.;  - nie `x` in 2 Fällen;-Never;1.1 規則：;Forbidden:;Some prose that;\
    goes on.;| a | b |;|-|-|;| `c` | d |;```;```sh;<rules>;</end>;\t* é İ;---;> quoted";

const PIECES: &str = r#"{"at":"AGENTS.md:1" {"at":"AGENTS.md:2-9,1" {"at":"AGENTS.md:0" {"at": {"read":"AGENTS.md:1-3"} {"read":[1]} ,"name":"é" ,"rule":"r" ,"text":{"pattern":"("} ,"command":{"commands":["a"]} ,"path":{} ,"together":{} ,"evidence":{} ,"in":"[" ,"quote":"use" ,"question":"q" ,"bad":"a" ,"stands":true } } } ] [ " \ ``` 規"#;

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(LINES.split(';').collect::<Vec<_>>()), 1..16)
        .prop_map(|lines| lines.join("\n") + "\n")
}

fn reply() -> impl Strategy<Value = String> {
    prop::collection::vec(
        select(PIECES.split(' ').chain(["\n"]).collect::<Vec<_>>()),
        0..14,
    )
    .prop_map(|it| it.concat())
}

/// The rubric after `reply`, in which no check has a fault.
fn answered(documents: &[Document], reply: &str) -> Rubric {
    let (mut rubric, outlines) = (
        compile(documents, None),
        documents.iter().map(Outline::of).collect::<Vec<_>>(),
    );
    let answer = Answer::parse(reply, &outlines, &rubric, &[], &Project::default());
    let faults = vec![Vec::new(); answer.proposals.len()];
    settle(&mut rubric, &outlines, answer, faults, &mut Vec::new());
    rubric
}

/// A note on each line whose words stand only there.
fn noting_all(text: &str) -> String {
    let note = |line| json!({"at": format!("AGENTS.md:{line}"), "name": format!("n{line}"), "rule": format!("{line}")});
    let is_telling =
        |line: &str| line.contains(char::is_alphanumeric) && text.matches(line).count() == 1;
    let lines = text.lines().zip(1..).filter(|(line, _)| is_telling(line));
    lines
        .map(|(_, line): (_, usize)| format!("{}\n", note(line)))
        .collect::<String>()
        + r#"{"read":"AGENTS.md:1-99"}"#
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_request_shows_each_line_with_words_and_its_own_ending_answers_it(text in text().prop_filter("front matter", |it| !it.starts_with("---"))) {
        let documents = [document("AGENTS.md", &text)];
        let outlines = [Outline::of(&documents[0])];
        let asked = requests(&outlines, &compile(&documents, None), &[], &Project::default());
        let asked = asked.first().map_or("", |request| &request.text);
        for (at, line) in text.lines().enumerate().filter(|(_, line)| line.contains(char::is_alphanumeric)) {
            prop_assert!(asked.contains(&format!("\n{}| {}", at + 1, abide_core::text::printable(line))), "line {}", at + 1);
        }
        prop_assert_eq!(unread(&outlines, &answered(&documents, asked.lines().last().unwrap_or(""))), []);
    }

    #[test]
    fn any_reply_leaves_a_rubric_that_loads_and_quotes_its_file(text in text(), reply in reply()) {
        let rubric = answered(&[document("AGENTS.md", &text)], &reply);
        let (loaded, problems) = Rubric::parse(&rubric.to_json()).unwrap();
        prop_assert_eq!((loaded.rules.len(), problems), (rubric.rules.len(), Vec::new()));
        let documents = [document("AGENTS.md", &text)];
        let stored = Rubric::parse(&file_text(&rubric, &documents, "")).unwrap().0;
        prop_assert_eq!(compile(&documents, Some(&stored)), compile(&documents, Some(&loaded)));
        for rule in &rubric.rules {
            prop_assert!(find_quote(&text, &rule.text).is_some(), "{:?}", rule.text);
        }
    }

    #[test]
    fn a_stored_rule_is_found_again_when_its_lines_move(text in text().prop_filter("front matter", |it| !it.starts_with("---"))) {
        let before = answered(&[document("AGENTS.md", &text)], &noting_all(&text));
        let mut stored = before.clone();
        stored.rules.iter_mut().for_each(|rule| rule.source.line = None);
        let moved = [document("AGENTS.md", &format!("\n\n{text}").replace('\n', "\r\n"))];
        prop_assert_eq!(stale(&moved, &stored), Vec::<String>::new());
        let places = |rubric: &Rubric, shift: usize| -> BTreeMap<_, _> {
            rubric.rules.iter().map(|rule| (rule.id.clone(), rule.source.line.map(|line| line + shift))).collect()
        };
        prop_assert_eq!(places(&compile(&moved, Some(&stored)), 0), places(&before, 2));
    }

    #[test]
    fn conflict_markers_give_back_each_side(shared in text(), ours in text(), base in text(), theirs in text(), has_base: bool) {
        let middle = if has_base { format!("||||||| base\n{base}") } else { String::new() };
        let sides = Sides::of(&format!("{shared}<<<<<<< HEAD\n{ours}{middle}=======\n{theirs}>>>>>>> b\n{shared}")).unwrap();
        let whole = |own: &str| format!("{shared}{own}{shared}");
        prop_assert_eq!((sides.ours, sides.base, sides.theirs), (whole(&ours), has_base.then(|| whole(&base)), whole(&theirs)));
        prop_assert!(Sides::of(&shared).is_none());
    }

    #[test]
    fn every_make_target_is_a_script(names in prop::collection::btree_set("[a-z][a-z0-9_-]{0,8}", 1..6)) {
        let rules: String = names.iter().map(|name| format!("V_{name} := a:b\n{name}: dep\n\techo no: x\n\n")).collect();
        let mut scripts = Project::new(vec!["Makefile".into()], |_| Some(format!(".PHONY: all\n{rules}"))).scripts();
        scripts.sort();
        prop_assert_eq!(scripts, names.iter().map(|name| format!("make {name}")).collect::<Vec<_>>());
    }
}
