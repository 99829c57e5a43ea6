use serde_json::json;

use super::*;

fn reason(judgment: &Judgment) -> &str {
    assert_eq!(judgment.verdicts, []);
    &judgment.unchecked[0].reason
}

#[test]
fn a_bad_rule_is_reported_and_the_others_run() {
    let bad = [
        rule(json!({ "type": "text", "pattern": "(" })),
        calls("f(x)"),
        structure("javascript", json!({ "kind": "nothing" })),
        rule_with(
            json!({ "type": "code", "calls": ["log"] }),
            json!({ "exclude": ["{a"] }),
        ),
    ];
    let good = rule_with(
        json!({ "type": "code", "calls": ["log"] }),
        json!({ "id": "good" }),
    );
    for bad in &bad {
        let judgment = decide(
            &[bad, &good],
            &build!(Subject {
                changes: vec![Change::created("a.js", "log();")]
            }),
        );
        assert_eq!(
            Vec::from_iter(judgment.verdicts.iter().map(|it| (&*it.rule_id, it.band))),
            [("good", Band::Act)]
        );
        assert_eq!(
            Vec::from_iter(judgment.unchecked.iter().map(|it| it.rule_id.as_deref())),
            [Some("r")]
        );
    }
}

#[test]
fn a_missed_deadline_is_no_verdict() {
    let subject = build!(Subject {
        changes: vec![Change::created("a.js", "log();")]
    });
    assert!(
        reason(&Heuristic::default().decide(&subject, &[&calls("log")], Instant::now()))
            .contains("time")
    );
}

#[test]
fn a_huge_file_is_searched_but_not_parsed() {
    let before = format!("// {}\n", "a".repeat(1020)).repeat(16 << 10);
    let change = Change::modified("a.js", &before, format!("{before}log();\n"));
    assert!(reason(&judge(&calls("log"), change.clone())).contains("larger than"));
    assert_eq!(broken_lines(&calls("other"), change.clone()), [0; 0]);
    assert_eq!(
        broken_lines(&rule(json!({ "type": "text", "pattern": "log" })), change),
        [(16 << 10) + 1]
    );
}

#[test]
fn deep_nesting_overflows_nothing() {
    let nested = format!("{}1{};", "log(".repeat(10_000), ")".repeat(10_000));
    let chain = format!("a{};", ".b().log()".repeat(10_000));
    let inside = structure(
        "javascript",
        json!({ "kind": "number", "inside": { "kind": "program", "stopBy": "end" } }),
    );
    assert_eq!(
        broken_lines(&calls("log"), Change::modified("a.js", "a;", &nested)),
        [1]
    );
    assert_eq!(
        broken_lines(&calls(".log"), Change::created("a.js", chain)),
        [1]
    );
    assert!(reason(&judge(&inside, Change::created("a.js", nested))).contains("nested"));
}

#[test]
fn a_minified_line_is_one_short_verdict() {
    let bundle = format!("{}{}", "a(1);".repeat(10_000), "log(1);".repeat(10_000));
    let judgment = judge(&calls("log"), Change::created("a.js", bundle));
    let [verdict] = judgment.verdicts.as_slice() else {
        panic!("{} verdicts", judgment.verdicts.len())
    };
    assert_eq!(verdict.column, Some(50_001));
    assert!(
        verdict
            .excerpt
            .as_ref()
            .is_some_and(|it| it.starts_with("…log(1);") && it.len() < 500)
    );
}

#[test]
fn one_judge_serves_many_threads() {
    let (heuristic, rule) = (
        Heuristic::default(),
        structure("javascript", json!({ "pattern": "log($A)" })),
    );
    let subject = build!(Subject {
        changes: vec![Change::created("a.js", "log(1);")]
    });
    let decide = || {
        heuristic.decide(
            &subject,
            &[&rule],
            Instant::now() + Duration::from_secs(600),
        )
    };
    std::thread::scope(|scope| {
        for thread in [scope.spawn(decide), scope.spawn(decide)] {
            assert_eq!(thread.join().unwrap().verdicts[0].band, Band::Act);
        }
    });
}

#[test]
fn a_grammar_that_is_left_out_leaves_its_files_unchecked() {
    let judgment = judge(&calls("puts"), Change::created("a.rb", "puts 1\n"));
    assert_eq!(judgment.unchecked.is_empty(), cfg!(feature = "ruby"));
    assert_eq!(judgment.verdicts.is_empty(), !cfg!(feature = "ruby"));
}

#[test]
fn only_in_a_large_file_must_a_match_begin_near_the_change() {
    let found = |pattern: &str, distance: usize| {
        let start = format!("SHAPE\n{}", "side;\n".repeat(distance));
        let change = Change::modified("a.txt", &start, format!("{start}any;\n"));
        broken_lines(&rule(json!({ "type": "text", "pattern": pattern })), change).len()
    };
    assert_eq!(found("[A-Z][^}]*any", 500), 1);
    assert_eq!(found("[A-Z][^}]*any", 20_000), 0);
    assert_eq!(found(r"\A[A-Z][^}]*any", 20_000), 1);
    assert_eq!(found(r"\A[a-z][^}]*any", 20_000), 0);
}
