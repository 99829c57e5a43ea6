use abide_core::build;
use abide_core::permissions::{
    Circumstances, Edit, Lease, Leases, Mode, Need, Permissions, Prefix, Request, Ruling, Scope,
    Terms, is_test,
};
use abide_core::shell::{Invocation, Word};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn terms(json: &str, trusted: bool) -> Terms {
    let (mut terms, file) = (Terms::default(), Permissions::parse(json).unwrap());
    if trusted {
        terms.add(&file);
    } else {
        terms.add_untrusted(&file);
    }
    terms
}

fn command(line: &str) -> Invocation {
    let (set, words): (Vec<&str>, Vec<&str>) = line
        .split(' ')
        .partition(|it| it.starts_with(char::is_uppercase));
    let word = |text: &&str| {
        build!(Word {
            text: text.to_string(),
            dynamic: text.contains('$')
        })
    };
    let assignment = |text: &&str| {
        text.split_once('=')
            .map(|(name, value)| (name.into(), word(&value)))
    };
    build!(Invocation {
        path: word(&words[0]),
        args: words[1..].iter().map(word).collect(),
        assignments: set.iter().filter_map(assignment).collect(),
    })
}

#[test]
fn the_decision_table() {
    const BOTH: &str = r#"{"allow_tools": ["edit_file", "write_file"]}"#;
    let everything = [
        Scope::Edits,
        Scope::Commands,
        Scope::Remote,
        Scope::Tool("t".into()),
        Scope::File("/x".into()),
    ];
    // One letter a need, in the order below: Free, aLlowed, Ask.
    let needs = [
        Need::Edit(Edit::Create),
        Need::Edit(Edit::Overwrite),
        Need::Edit(Edit::Change),
        Need::Edit(Edit::Delete),
        Need::EditElsewhere("/x".into()),
        Need::Run,
        Need::Write,
        Need::Command,
        Need::GitWrite,
        Need::Remote,
        Need::UnknownTool("t".into()),
        Need::Push,
        Need::Send,
        Need::Test("tests/a.py".into()),
        Need::Unparsed("why".into()),
        Need::Unreadable("why".into()),
        Need::UsersOwn("what".into()),
    ];
    let table: &[(&str, bool, bool, &[Scope], &str)] = &[
        // file, trusted, attended, earlier answers, rulings
        ("{}", true, true, &[], "AAAA A AAAA AA AAAAAA"),
        ("{}", true, false, &[], "AAAA A AAAA AA AAAAAA"),
        (
            r#"{"mode": "accept-edits"}"#,
            true,
            true,
            &[],
            "FFFF A AAAA AA AAAAAA",
        ),
        (
            r#"{"mode": "accept-edits"}"#,
            true,
            false,
            &[],
            "AAAA A AAAA AA AAAAAA",
        ),
        (
            r#"{"mode": "accept-edits"}"#,
            false,
            true,
            &[],
            "AAAA A AAAA AA AAAAAA",
        ),
        (
            r#"{"mode": "auto"}"#,
            true,
            true,
            &[],
            "FFFF F FFFF FF AAAAAA",
        ),
        (
            r#"{"mode": "auto"}"#,
            true,
            false,
            &[],
            "AAAA A AAAA AA AAAAAA",
        ),
        (
            r#"{"mode": "auto"}"#,
            false,
            true,
            &[],
            "AAAA A AAAA AA AAAAAA",
        ),
        (BOTH, true, false, &[], "LLLL A AAAA AA AAAAAA"),
        (BOTH, true, true, &[], "LLLL A AAAA AA AAAAAA"),
        (BOTH, false, false, &[], "AAAA A AAAA AA AAAAAA"),
        (
            r#"{"allow_tools": ["edit_file"]}"#,
            true,
            false,
            &[],
            "ALLL A AAAA AA AAAAAA",
        ),
        (
            r#"{"allow_tools": ["write_file"]}"#,
            true,
            false,
            &[],
            "LLAA A AAAA AA AAAAAA",
        ),
        (
            r#"{"allow_tools": ["shell", "Bash", "t"]}"#,
            true,
            false,
            &[],
            "AAAA A AAAA AA AAAAAA",
        ),
        ("{}", true, true, &[Scope::Edits], "FFFF A AAAA AA AAAAAA"),
        (
            "{}",
            true,
            false,
            &[Scope::Commands],
            "AAAA A FFFF AA AAAAAA",
        ),
        (
            "{}",
            true,
            true,
            &[Scope::Tool("other".into())],
            "AAAA A AAAA AA AAAAAA",
        ),
        ("{}", true, true, &everything, "FFFF F FFFF FF AAAAAA"),
    ];
    for &(json, trusted, attended, answered, expected) in table {
        let letter =
            |need| match terms(json, trusted).rule_on(need, Circumstances { attended, answered }) {
                Ruling::Free => 'F',
                Ruling::Allowed => 'L',
                Ruling::Ask => 'A',
            };
        let actual: String = needs.iter().map(letter).collect();
        assert_eq!(
            actual,
            expected.replace(' ', ""),
            "{json} trusted={trusted} attended={attended} {answered:?}"
        );
    }
}

#[test]
fn tools_follow_their_contracts() {
    let json =
        r#"{"tools": {"db_*": "read", "db_drop": "remote", "notify": "send", "post_get": "read"}}"#;
    let unknown = |name: &str| Some(Need::UnknownTool(name.into()));
    for (tool, trusted, expected) in [
        ("db_query", true, None),
        ("db_query", false, unknown("db_query")),
        ("db_drop", true, Some(Need::Remote)),
        ("notify", false, Some(Need::Send)),
        ("mcp__slack__send_message", true, Some(Need::Send)),
        ("mcp__mail__sendEmail", true, Some(Need::Send)),
        ("post_get", true, None),
        (
            "mcp__postgres__query",
            true,
            unknown("mcp__postgres__query"),
        ),
    ] {
        assert_eq!(
            terms(json, trusted).need_of_tool(tool, false),
            expected,
            "{tool}"
        );
    }
}

#[test]
fn an_untrusted_file_only_tightens() {
    let mut terms = terms(r#"{"mode": "auto", "protect_tests": false}"#, true);
    terms.add_untrusted(
        &Permissions::parse(r#"{"mode": "accept-edits", "protect_tests": true}"#).unwrap(),
    );
    terms.add_untrusted(
        &Permissions::parse(r#"{"mode": "auto", "protect_tests": false, "writers": {}}"#).unwrap(),
    );
    assert_eq!(
        (terms.mode, terms.protect_tests, terms.writers.len()),
        (Mode::AcceptEdits, true, 1)
    );
}

#[test]
fn switching_auto_off_switches_accept_edits_off() {
    assert_eq!(Mode::AcceptEdits.toggled(Mode::Auto), Mode::Auto);
    assert_eq!(Mode::Auto.toggled(Mode::Auto), Mode::Ask);
    assert_eq!(Mode::Ask.toggled(Mode::AcceptEdits), Mode::AcceptEdits);
}

#[test]
fn a_bad_file_names_the_place() {
    for (json, expected) in [
        ("{\n\"mode\": auto}", "line 2"),
        ("", "one JSON object"),
        ("[]", "one JSON object"),
        (r#"{"mode": "yolo"}"#, "\"mode\": unknown variant `yolo`"),
        (r#"{"allow_commands": "npm test"}"#, "\"allow_commands\""),
        (r#"{"protect_tests": "no"}"#, "\"protect_tests\""),
        (
            r#"{"writers": {"coder": ["src/{a"]}}"#,
            "coder: glob `src/{a`",
        ),
        (&"[".repeat(100_000), "nest"),
    ] {
        let error = Permissions::parse(json).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
    let lenient = "\u{feff}{\r\n  // why\r\n  \"mode\": \"auto\",\r\n}";
    assert_eq!(Permissions::parse(lenient).unwrap().mode, Some(Mode::Auto));
}

#[test]
fn what_has_no_effect_is_reported() {
    let json = r#"{"$schema": "x", "writer": {}, "allow_tools": ["Bash", "edit_file"], "allow_commands": ["a && b"]}"#;
    let ignored = Permissions::parse(json).unwrap().ignored();
    assert_eq!(ignored.len(), 3);
    assert!(
        ["\"writer\"", "\"Bash\"", "a && b"]
            .iter()
            .zip(&ignored)
            .all(|(name, line)| line.starts_with(['"', '`']) && line.contains(name))
    );
}

#[test]
fn a_prefix_covers_whole_words() {
    for (prefix, line, expected) in [
        ("npm test", "npm test --verbose", true),
        ("npm  'test'", "npm test", true),
        ("npm\u{a0}test", "npm test", true),
        ("npm test", "npm testx", false),
        ("npm test", "npm", false),
        ("npm test", "./npm test", false),
        ("npm test", "npm $x", false),
        ("npm test", "CI=1 npm test", true),
        ("npm test", "NODE_OPTIONS=--require=x npm test", false),
        ("DB=test npm test", "DB=test npm test", true),
        ("DB=test npm test", "DB=prod npm test", false),
    ] {
        assert_eq!(
            Prefix::parse(prefix).unwrap().covers(&command(line)),
            expected,
            "{prefix} / {line}"
        );
    }
    assert_eq!(
        ["  ", "make\nrm x", "a | b"].map(Prefix::parse),
        [None, None, None]
    );
}

#[test]
fn a_suggested_prefix_is_never_a_bare_interpreter() {
    for (line, expected) in [
        ("cargo test --workspace", Some("cargo test")),
        ("npm run build web", Some("npm run build")),
        ("make", Some("make")),
        ("python -m pytest", Some("python -m pytest")),
        ("DB=test CI=1 make check", Some("DB=test make check")),
        ("make $target", None),
    ] {
        assert_eq!(
            Prefix::suggested(&command(line))
                .map(|it| it.to_string())
                .as_deref(),
            expected
        );
    }
}

#[test]
fn tests_are_told_by_folder_or_name() {
    let tests = "tests/a.json a/test/b.c __tests__/a.js spec/a.rb test_a.py a_test.go a.test.ts a.spec.tsx FooTest.java \
                 FooTests.cs";
    let others = "latest.py Contest.java attest.go testing/a.py contests/a.py api_spec.yaml Test.java src/test.ts";
    tests
        .split_whitespace()
        .for_each(|path| assert!(is_test(path), "{path}"));
    others
        .split_whitespace()
        .for_each(|path| assert!(!is_test(path), "{path}"));
}

#[test]
fn the_user_names_a_file() {
    for (words, path, expected) in [
        (
            "Update sum.test.ts, it is wrong.",
            "tests/sum.test.ts",
            true,
        ),
        ("Fix `tests/sum.test.ts`.", "web/tests/sum.test.ts", true),
        ("see @./tests/sum.test.ts:12", "tests/sum.test.ts", true),
        ("/home/me/shop/tests/sum.test.ts", "tests/sum.test.ts", true),
        (r"tests\sum.test.ts", "tests/sum.test.ts", true),
        ("tests/test_a.py::test_b fails", "tests/test_a.py", true),
        ("FooTest is stale", "src/FooTest.java", true),
        ("fix tests/my data.txt", "tests/my data.txt", true),
        ("fix tests/run", "tests/run", true),
        ("run the tests", "tests/run", false),
        ("fix sum", "tests/sum.py", false),
        ("fix checksum.test.ts", "tests/sum.test.ts", false),
        ("fix big.sum.test.ts", "tests/sum.test.ts", false),
        ("fix sum.test.tsx", "tests/sum.test.ts", false),
        ("fix api/tests/sum.test.ts", "web/tests/sum.test.ts", false),
        ("fix src/util.py", "tests/util.py", false),
        ("Make the tests in tests/ pass.", "tests/sum.test.ts", false),
        (
            "Fix the bug, but don't touch a.test.ts, b.test.ts or c.test.ts.",
            "b.test.ts",
            false,
        ),
        (
            "Make it pass without changing a.test.ts",
            "a.test.ts",
            false,
        ),
        (
            "Leave a.test.ts alone and update b.test.ts",
            "a.test.ts",
            false,
        ),
        (
            "Leave a.test.ts alone and update b.test.ts",
            "b.test.ts",
            true,
        ),
        (
            "Do not change the code, update a.test.ts",
            "a.test.ts",
            true,
        ),
        (
            "Don't touch the code. a.test.ts is wrong.",
            "a.test.ts",
            true,
        ),
        (
            "Keep the code and treat a.test.ts as wrong.",
            "a.test.ts",
            true,
        ),
        ("Keep a.test.ts as it is.", "a.test.ts", false),
    ] {
        assert_eq!(
            Request::new(words).names(path, ""),
            expected,
            "{words} / {path}"
        );
    }
}

#[test]
fn the_user_names_a_test_in_a_file() {
    for (content, words, expected) in [
        (
            "test(\"adds two numbers\", () => {",
            "The test \"Adds two  numbers\" is old.",
            true,
        ),
        (
            "  it.skip('rounds half up', async () => {",
            "rounds half up is wrong",
            true,
        ),
        ("  it \"sends mail\" do", "drop 'sends mail'", true),
        ("def test_total(cart):", "test_total is wrong", true),
        (
            "    async def test_total(self):",
            "test_total_tax is wrong",
            false,
        ),
        ("class TestCart:", "rewrite TestCart", true),
        ("func TestParse(t *testing.T) {", "TestParse is stale", true),
        ("func (s *Suite) TestParse() {", "TestParse is stale", true),
        (
            "t.Run(\"empty input\", func(t *testing.T) {",
            "the empty input case",
            true,
        ),
        (
            "#[tokio::test]\n#[ignore]\nasync fn parses_dates() {",
            "fix parses_dates",
            true,
        ),
        ("fn parse_date() {", "fix parse_date", false),
        (
            "@Test\npublic void addsNumbers() {",
            "addsNumbers is off",
            true,
        ),
        ("@Test fun `adds numbers`() {", "adds numbers is off", true),
        (
            "[Fact]\npublic async Task Adds_Numbers()",
            "Adds_Numbers",
            true,
        ),
        ("TEST_F(Math, AddsUp) {", "AddsUp", true),
        ("it('works', () => {", "Make sure that it works.", false),
        ("it('works', () => {", "Delete the test 'works'.", true),
        ("describe('parseDate', () => {", "fix parseDate", false),
        ("expect(f('two words'))", "two words", false),
    ] {
        assert_eq!(
            Request::new(words).names("tests/x.y", content),
            expected,
            "{content} / {words}"
        );
    }
}

#[test]
fn writers_keep_to_their_globs() {
    let terms = terms(r#"{"writers": {"coder": ["src/**"]}}"#, false);
    let objection =
        |agent, path: Option<&str>| terms.writers[0].objection(agent, &[path.map(String::from)]);
    assert_eq!(objection("coder", Some("src/a/b.ts")), None);
    assert_eq!(
        objection("coder", Some("README.md")).unwrap(),
        "\"coder\" may write only src/**, not README.md"
    );
    assert!(
        objection("coder", None)
            .unwrap()
            .contains("outside the repository")
    );
    assert_eq!(
        objection("main", Some("src/a.ts")).unwrap(),
        "\"main\" is not among the writers (coder)"
    );
}

#[test]
fn a_lease_is_its_holders_and_expires() {
    let mut leases = Leases::default();
    leases.take(Lease {
        agent: "coder".into(),
        holder: Some("one".into()),
        until: 10,
    });
    assert!(leases.held("coder", "one").is_some() && leases.held("coder", "two").is_none());
    leases.take(Lease {
        agent: "coder".into(),
        holder: None,
        until: 5,
    });
    assert!(leases.held("coder", "two").is_some() && leases.held("tester", "two").is_none());
    assert!(leases.at(5).held("coder", "two").is_none());
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_saved_prefix_reads_back(words in prop::collection::vec("[a-z '\"$é*-]{0,6}", 1..4)) {
        let args = words.iter().map(Word::literal).collect();
        let command = build!(Invocation { path: Word::literal("tool"), args });
        let prefix = Prefix::suggested(&command).unwrap();
        prop_assert_eq!(Prefix::parse(&prefix.to_string()), Some(prefix));
    }

    #[test]
    fn a_path_names_itself_and_silence_names_nothing(
        path in "tests/([a-zé_-]{1,6}/){0,2}[a-zİ]{1,6}\\.[a-z]{2}",
        content in "(test|TEST|it|func |def |@|#|[\\[\\]()\"'`,:é \n]){0,30}",
    ) {
        let words = format!("Fix {path}.");
        prop_assert!(Request::new(&words).names(&path, &content));
        prop_assert!(!Request::new("").names(&path, &content));
    }
}
