use serde_json::json;

use super::*;

#[test]
fn only_added_calls_are_blamed() {
    let far = "a();\nb();\nc();\nd();\ne();\n";
    let (first, last) = (format!("log(1);\n{far}"), format!("{far}log(1);\n"));
    let (other, wrapped) = (format!("{far}log(2);<-\n"), format!("{far}log(\n  1,\n);\n"));
    let (braced, unbraced) = (format!("log(() => {{\n  x();\n}});\n{far}"), format!("{far}log(() => x());\n"));
    let cases = [
        ("log(1);\na();\n", "log(1);\nb();\n"),
        (&first, &last),
        (&first, &other),
        (&first, &wrapped),
        ("log(1);\n", "if (a) {\n  log(1);\n}\n"),
        ("log(1);\r\na();\r\n", "log(1);\na();\n"),
        ("log(1);\n", "log(2);\n"),
        ("log(1);\n", "log(1); log(2);\n"),
        ("log(1);\n", "log(1);\nlog(1);<-\n"),
        ("log(user.id);\n", "log(other);<-\nlog(user.id + 1);\n"),
        ("f(log('a'), log('b'));\n", "f(\n  log(\"a\"),\n  log(\"b\"),\n);\n"),
        ("f(\n  log(1),\n  log(2),\n);\n", "f(log(1), log(2));\n"),
        ("// log(1);\n", "log(1);<-\n"),
        (&braced, &unbraced),
        ("log(1);", "log(1);\na();\n"),
    ];
    assert_marked(cases.map(|(before, after)| (calls("log"), "a.js", Some(before), after)));
}

#[test]
fn an_edit_inside_an_old_match_is_not_blamed() {
    let bare = || structure("python", json!({ "kind": "except_clause", "regex": "^except:" }));
    let empty = || structure("javascript", json!({ "kind": "statement_block", "regex": "^\\{\\s*\\}$" }));
    let old = "try:\n    a()\nexcept:\n    b()\n";
    assert_marked([
        (bare(), "a.py", Some(old), "try:\n    a()\nexcept:\n    c()\n"),
        (bare(), "a.py", Some(old), "try:\n    a()\nexcept:\n    b()\n    c()\n"),
        (bare(), "a.py", Some("try:\n    a()\nexcept E:\n    b()\n"), "try:\n    a()\nexcept:<-\n    b()\n"),
        (empty(), "a.js", Some("if (a) {\n  b();\n}\n"), "if (a) {<-\n}\n"),
    ]);
}

#[test]
fn a_kept_rule_is_clear_once_and_only_in_its_scope() {
    let scoped = |id: &str, scope: &str| {
        rule_with(
            json!({ "type": "code", "calls": ["log"] }),
            json!({ "id": id, "scope": [scope], "exclude": ["*.d.ts"] }),
        )
    };
    let changes = vec![
        Change::created("src/a.ts", "a();"),
        Change::created("src/b.ts", "b();"),
        Change::created("src/c.d.ts", "log();"),
        Change::new("src/d.ts", Some("log();".into()), None),
    ];
    let judgment = decide(&[&scoped("in", "src"), &scoped("out", "lib")], &build!(Subject { changes }));
    assert_eq!(judgment.verdicts, [abide_core::Verdict::clear("in")]);
}
