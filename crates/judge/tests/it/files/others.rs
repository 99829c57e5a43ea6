use abide_core::{Access, Moment, Touch};
use serde_json::json;

use super::*;

#[test]
fn text_is_confined_to_regions() {
    let cases = [
        (
            "comments",
            "a.py",
            "x = 1  # X<-\ns = 'X'\ndef f():\n    '''X'''\nX = 1\n",
        ),
        ("strings", "a.ts", "'X';<-\n`${X}`;\n`${a} X`;<-\n// X\n"),
        (
            "code",
            "a.rs",
            "const X: u8 = 1;<-\n/// X\nconst A: &str = r#\"X\"#;\n",
        ),
        (
            "comments",
            "a.c",
            "#define A 1 // X<-\n#define B \"// X\"\n",
        ),
        ("comments", "a.yml", "a: it's # X<-\nb: \"# X\"\nc: a#X\n"),
        ("code", "a.sql", "select X;<-\n-- X\nselect 'X';\n"),
        ("comments", "a.md", "X\n"),
    ];
    let text = |region: &str| rule(json!({ "type": "text", "pattern": "X", "in": [region] }));
    assert_marked(cases.map(|(region, path, source)| (text(region), path, None, source)));
}

#[test]
fn text_is_a_regex_on_added_lines() {
    let cases = [
        (r"[ \t]+$", "a \nb\n", "a \nc <-\n"),
        (r"(?i)\bécole\b", "", "ÉCOLE<-\nécoles\n"),
        (
            r"\p{Emoji_Presentation}",
            "🎉 1\n",
            "🎉 2\n\nZürich →\n🚀<-\n",
        ),
        (r"a\n\n\nb", "a\n\nb\n", "a\n\n<-\nb\n"),
        (r"^$", "a\n", "a\nb\n"),
    ];
    let text = |pattern: &str| rule(json!({ "type": "text", "pattern": pattern }));
    assert_marked(
        cases.map(|(pattern, before, after)| (text(pattern), "a.txt", Some(before), after)),
    );
}

#[test]
fn required_text_must_come_and_stay() {
    let header = rule(json!({ "type": "text", "pattern": r"\A// MIT", "mode": "require" }));
    let strict = rule(json!({ "type": "code", "calls": ["guard"], "mode": "require" }));
    let cases: [(_, _, _, &[usize]); 8] = [
        (&header, None, "a\n", &[0]),
        (&header, None, "", &[]),
        (&header, None, "// MIT\na\n", &[]),
        (&header, Some("a\n"), "b\n", &[]),
        (&header, Some("// MIT\n"), "a\n// MIT\n", &[0]),
        (&strict, None, "// guard()\n", &[0]),
        (&strict, Some("guard()\n"), "a()\n", &[0]),
        (
            &strict,
            Some("guard()\n\n\n\n\nguard()\n"),
            "guard()\n\n\n\n\n",
            &[],
        ),
    ];
    for (rule, before, after, expected) in cases {
        let change = Change::new("a.js", before.map(String::from), Some(after.into()));
        assert_eq!(
            broken_lines(rule, change),
            expected,
            "{before:?} to {after:?}"
        );
    }
}

#[test]
fn kept_text_may_move_or_change_but_not_go() {
    let keep =
        rule(json!({ "type": "text", "pattern": "SAFETY", "in": ["comments"], "mode": "keep" }));
    let old = "a();\n// SAFETY: x\nb();\n";
    let cases = [
        "a();\nb();<-\n",
        "// SAFETY: x\na();\nb();\n",
        "a();\n// SAFETY: y\nb();\n",
    ];
    assert_marked(cases.map(|after| (keep.clone(), "a.js", Some(old), after)));
}

fn size(measure: &str, max: usize) -> Rule {
    rule(json!({ "type": "size", "measure": measure, "max": max }))
}

#[test]
fn size_blames_what_crosses_or_worsens_the_limit() {
    let long = "def f():\n    a\n    b\n    c\n";
    let lean = rule_with(
        json!({ "type": "size", "measure": "file-lines", "max": 2 }),
        json!({ "tests": "skip" }),
    );
    assert_marked([
        (size("file-lines", 2), "a.txt", None, "a\nb\n"),
        (
            size("file-lines", 2),
            "a.txt",
            Some("a\nb\n"),
            "a\nb\nc<-\n",
        ),
        (
            size("file-lines", 2),
            "a.txt",
            Some("a\nb\nc\n"),
            "x\nb\nc\n",
        ),
        (
            size("file-lines", 2),
            "a.txt",
            Some("a\nb\nc\n"),
            "a\nx<-\nb\nc\n",
        ),
        (
            size("file-lines", 2),
            "a.txt",
            Some("a\nb\nc\nd\ne\n"),
            "b\nc\nd\nx\n",
        ),
        (lean, "a.rs", None, "fn f() {}\n#[test]\nfn t() {\n}\n"),
        (size("line-width", 4), "a.txt", None, "éééé\nabcde<-\n"),
        (
            size("line-width", 4),
            "a.txt",
            Some("abcdef\n"),
            "  abcdef\n",
        ),
        (size("line-width", 4), "a.txt", Some("abcdef\n"), "abcdx\n"),
        (
            size("line-width", 4),
            "a.txt",
            Some("abcdef\n"),
            "abcdefg<-\n",
        ),
        (
            size("function-lines", 3),
            "a.py",
            Some("def f():\n    a\n    b\n"),
            "def f():\n    a\n    b\n    c<-\n",
        ),
        (
            size("function-lines", 3),
            "a.py",
            Some(long),
            "def g():\n    a\n    x\n    c\n",
        ),
        (
            size("function-lines", 3),
            "a.py",
            Some(long),
            "def f():\n    a\n    x<-\n    b\n    c\n",
        ),
        (
            size("parameters", 1),
            "a.py",
            Some("def f(a, b): 1\n"),
            "def f(\n  a,\n  c,\n): 1\n",
        ),
        (
            size("parameters", 1),
            "a.py",
            Some("def f(a, b): 1\n"),
            "def f(a, b, c): 1<-\n",
        ),
    ]);
}

#[test]
fn parameters_are_counted_in_each_language() {
    let cases = [
        ("a.py", "def f(self, a, *, b): 1\ndef g(a, b, c): 1<-\n"),
        (
            "a.rs",
            "fn f(&self, a: A, b: B) {}\nfn g(a: A, b: B, c: C) {}<-\n",
        ),
        (
            "a.ts",
            "function f(this: T, { a, b }: O, c) {}\nconst g = (a, b, c) => 1;<-\n",
        ),
        (
            "a.go",
            "package a\nfunc (r R) f(a, b int) {}\nfunc g(a, b int, c ...int) {}<-\n",
        ),
        (
            "A.java",
            "class A {\nvoid f(A a, /* b */ B b) {}\nA(A a, B b, C c) {}<-\n}\n",
        ),
        (
            "a.c",
            "int f(int a, int b) {}\nint *g(int a, int b, int c) {}<-\n",
        ),
        ("a.cpp", "int &A::g(int a, int b, int c = 1) {}<-\n"),
        (
            "A.cs",
            "class A {\nvoid F(int a, params int[] b) {}\nvoid G(int a, int b, int c) {}<-\n}\n",
        ),
        ("a.rb", "def f(a, b) end\ndef self.g(a, b, c:) end<-\n"),
    ];
    assert_marked(cases.map(|(path, text)| (size("parameters", 2), path, None, text)));
}

fn is_broken(rule: &Rule, moment: Moment, touches: &[(&str, Access)]) -> bool {
    let touches = touches
        .iter()
        .map(|(path, access)| Touch::new(*path, *access))
        .collect();
    decide(&[rule], &build!(Subject { moment, touches }))
        .verdicts
        .iter()
        .any(|it| it.band == Band::Act)
}

#[test]
fn paths_are_judged_by_access_and_name() {
    let check = json!({ "type": "path", "forbid": ["change", "delete"], "name": r"^\d+_" });
    let migrations = rule_with(check, json!({ "scope": ["db/"] }));
    let cases = [
        ("db/1_a.sql", Access::Change, true),
        ("db/1_a.sql", Access::Delete, true),
        ("db/1_a.sql", Access::Create, false),
        ("db/a.sql", Access::Create, true),
        ("db/a.sql", Access::Read, false),
        ("dbs/a.sql", Access::Change, false),
    ];
    for (path, access, expected) in cases {
        assert_eq!(
            is_broken(&migrations, Moment::Call, &[(path, access)]),
            expected,
            "{access:?} {path}"
        );
    }
    assert_eq!(
        broken_lines(&migrations, Change::modified("db/1_a.sql", "a", "b")),
        [0]
    );
}

#[test]
fn together_is_judged_at_the_end_of_the_turn() {
    let pair = rule_with(
        json!({ "type": "together", "needs": ["a.md", "b.md"] }),
        json!({ "scope": ["a.md", "b.md"] }),
    );
    let [a, b, c] = ["a.md", "b.md", "c.md"].map(|path| (path, Access::Change));
    assert!(is_broken(&pair, Moment::Turn, &[a, c]));
    assert!(is_broken(&pair, Moment::Turn, &[b, ("a.md", Access::Read)]));
    assert!(!is_broken(&pair, Moment::Turn, &[a, b]));
    assert!(!is_broken(&pair, Moment::Turn, &[c]));
    assert!(!is_broken(&pair, Moment::Edit, &[a]));
}
