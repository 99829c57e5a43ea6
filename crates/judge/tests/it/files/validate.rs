use abide_judge::validate;
use serde_json::json;

use super::*;

#[test]
fn faults_are_named() {
    let text = |pattern: &str| rule(json!({ "type": "text", "pattern": pattern }));
    let examples = |examples| {
        rule_with(
            json!({ "type": "code", "calls": ["log"] }),
            json!({ "scope": ["src"], "examples": examples }),
        )
    };
    let cases = [
        (text("a("), "regex `a(`: unclosed group (at character 2)"),
        (text("(?!a)"), "look-around"),
        (text(r"\p{Nothing}"), "property not found"),
        (calls("log(a)"), "use `structures`"),
        (rule(json!({ "type": "code" })), "needs `calls`"),
        (
            structure("go", json!({ "kind": "nothing" })),
            "not valid for Go",
        ),
        (
            structure("go", json!({ "kinds": "block" })),
            "unknown field `kinds`",
        ),
        (
            structure("python", json!({ "pattern": "def (" })),
            "does not parse as Python",
        ),
        (rule(json!({ "type": "import" })), "needs `modules`"),
        (rule(json!({ "type": "path" })), "needs `forbid`"),
        (
            rule(json!({ "type": "together", "needs": ["{a"] })),
            "`needs`: glob `{a`",
        ),
        (
            rule_with(
                json!({ "type": "path", "name": "a" }),
                json!({ "scope": ["a/***"] }),
            ),
            "`scope`: glob",
        ),
        (
            examples(json!({ "fire": [{ "path": "src/a.js", "after": "a()" }] })),
            "`examples.fire[0]` does not break",
        ),
        (
            examples(json!({ "fire": [{ "path": "a.js", "after": "log()" }] })),
            "leaves out a.js",
        ),
        (
            examples(json!({ "pass": [{ "path": "src/a.js", "after": "log()" }] })),
            "breaks the rule at src/a.js:1",
        ),
        (
            examples(json!({ "pass": [{ "after": "log()" }] })),
            "needs a `path`",
        ),
    ];
    for (rule, expected) in cases {
        let problems = validate(&rule);
        assert!(
            matches!(problems.as_slice(), [problem] if problem.contains(expected)),
            "{expected}: {problems:?}"
        );
    }
}

#[test]
fn the_rules_in_the_manual_are_valid() {
    let manual = include_str!("../../../../../docs/checks.md");
    let blocks: Vec<&str> = manual
        .split("```json\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect();
    assert!(blocks.len() >= 6);
    for block in blocks {
        let rule = rule_with(Value::Null, serde_json::from_str(block).unwrap());
        assert_eq!(validate(&rule), [""; 0], "{block}");
    }
}
