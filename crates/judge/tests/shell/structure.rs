use abide_core::shell::{Invocation, Role};
use abide_judge::shell_spans;

use crate::{assert_table, parse};

/// The one-letter programs of a line for which `holds`.
fn letters(line: &str, holds: impl Fn(&Invocation) -> bool) -> String {
    parse(line)
        .commands
        .into_iter()
        .filter(|it| it.program.len() == 1 && holds(it))
        .map(|it| it.program)
        .collect()
}

#[test]
fn a_command_decides_the_status_unless_its_failure_is_hidden() {
    let rows = [
        ("a && b", "ab"),
        ("a; b", "b"),
        ("a || b", ""),
        ("a || true && b", "b"),
        ("a | b", "b"),
        ("a && b 2>&1 | c && d", "acd"),
        ("a | b | c && d | e", "ce"),
        ("a <<EOF && b\nEOF", "ab"),
        ("! a", ""),
        ("! a | b && c", "c"),
        ("a &", ""),
        ("a & b", "b"),
        ("(a && b) > log", "ab"),
        ("set -o pipefail; a | b", "ab"),
        ("set -e\na\nb | c\nd", "acd"),
        ("set -euo pipefail; a | b; c", "abc"),
        ("set -e; a && b; c", "c"),
        ("set -e; a; set +e; b; c", "ac"),
        ("set -e; (a; b) && c", "bc"),
        ("(set -e); a; b", "b"),
        ("bash -ec 'a; b'", "ab"),
        ("set -e; bash -c 'a; b'", "b"),
        ("a || exit 1; b", "ab"),
        ("a || { b; exit 1; }; c", "ac"),
        ("a || exit 0; b", ""),
        ("a; exit $?", "a"),
        ("a; s=$?; b; exit $s", "a"),
        ("exit 0; a", ""),
        ("x=$(a)", "a"),
        ("b $(a)", "b"),
        ("if a; then b; fi", ""),
        ("timeout 9 uv run a", "a"),
        ("xargs a", ""),
    ];
    assert_table(
        rows.map(|(line, expected)| (line, expected.to_owned())),
        |line| letters(line, |it| it.decides_status),
    );
}

#[test]
fn the_last_command_runs_after_those_that_must_have_succeeded() {
    let rows = [
        ("a && b && z", "ab"),
        ("a; z", ""),
        ("a || b && z", ""),
        ("a && b || z", ""),
        ("a && (b; z)", "a"),
        ("a | b && z", "b"),
        ("set -e; a; z", "a"),
        ("a || exit; z", "a"),
        ("if a; then z; fi", "a"),
        ("if a; then b; else z; fi", ""),
        ("if ! a; then z; fi", ""),
    ];
    assert_table(
        rows.map(|(line, expected)| (line, expected.to_owned())),
        |line| {
            let commands = parse(line).commands;
            let after = commands
                .last()
                .unwrap()
                .after
                .iter()
                .map(|index| commands[*index].program.as_str());
            after.filter(|program| program.len() == 1).collect()
        },
    );
}

/// The lines that the doc of `shell::parse` gives as its reason.
#[test]
fn lines_that_parser_libraries_misread_are_read_as_bash_reads_them() {
    let rows = [
        ("cat <<'EOF'\n  EOF\nnpm ci\nEOF", false),
        ("cat <<EOF\n`npm ci`\nEOF", true),
        ("cat <<A; npm ci\ntext\nA", true),
        ("( (npm ci) )", true),
        ("x=$(case a in a) npm ci;; esac)", true),
        ("select a in b; do npm ci; done", true),
        ("npm ci\nif", true),
    ];
    assert_table(rows, |line| {
        parse(line).commands.iter().any(|it| it.program == "npm")
    });
    assert_eq!(parse("cd a && ls > b").effects.files[0].path, "a/b");
    assert_eq!(parse("a | b | c && d").commands[3].fed_by, [0; 0]);
}

#[test]
fn background_reaches_into_groups_and_wrappers() {
    assert_eq!(
        letters("a && b & c; (d; nohup e) & setsid f", |it| it.background),
        "abdef"
    );
}

#[test]
fn an_invocation_knows_its_surroundings() {
    let line = parse("export A=1; cd web && echo hi | B=\"$x\" sudo ./bin/run 'a b' *.rs");
    let run = line.commands.last().unwrap();
    assert_eq!(
        (&*run.program, &*run.path.text, &*run.folder),
        ("run", "./bin/run", "web")
    );
    assert_eq!(
        run.args
            .iter()
            .map(|it| (&*it.text, it.is_glob))
            .collect::<Vec<_>>(),
        [("a b", false), ("*.rs", true)]
    );
    let assignments: Vec<_> = run
        .assignments
        .iter()
        .map(|(name, it)| (&**name, &*it.text, it.dynamic))
        .collect();
    assert_eq!(assignments, [("A", "1", false), ("B", "$x", true)]);
    assert_eq!(
        (
            run.wrapper,
            &run.fed_by[..],
            &*run.stdin.as_ref().unwrap().text
        ),
        (Some(3), &[2][..], "hi\n")
    );
}

#[test]
fn spans_show_a_line_as_the_shell_reads_it() {
    let line = "A=1 git -m \"a $(ls) b\" | wc >f # c";
    let spans = shell_spans(line)
        .into_iter()
        .filter(|span| span.role != Role::Plain);
    assert_eq!(
        spans
            .map(|span| (&line[span.range], span.role))
            .collect::<Vec<_>>(),
        [
            ("git", Role::Program),
            ("-m", Role::Flag),
            ("\"a ", Role::String),
            ("$(", Role::Expansion),
            ("ls", Role::Program),
            (")", Role::Expansion),
            (" b\"", Role::String),
            ("|", Role::Operator),
            ("wc", Role::Program),
            (">", Role::Operator),
            ("# c", Role::Comment),
        ]
    );
}

#[test]
fn past_a_limit_a_line_is_unread() {
    let units = [
        "(", "$(", "\"$(", "{ ", "${a:-", "$((", "<(", "if ", "sudo ", "eval ", "a|", "a&&", "a;",
        "f() ", ") ",
    ];
    let mut lines: Vec<String> = units
        .iter()
        .map(|unit| unit.repeat(10_000) + "ls")
        .collect();
    lines.push(format!("{}ls{}", "{ ".repeat(10_000), "; }".repeat(10_000)));
    lines.push(format!("a=xx; {}", "a=$a$a; ".repeat(100)));
    lines.push("x".repeat(17 << 20));
    lines.push("ls | ls && ".repeat(400) + "fi");
    lines.push("{ ls | ls; } | ".repeat(400) + "fi");
    for text in lines {
        let line = parse(&text);
        assert!(
            line.unread.is_some() && !line.effects.reads_only,
            "{}",
            &text[..20]
        );
    }
}

#[test]
fn long_lines_below_the_limits_are_read() {
    for quote in ["'", ""] {
        let line = parse(&format!(
            "cat > f <<{quote}EOF{quote}\n{}EOF\nrm g",
            "some (text) \"here\"\n".repeat(550_000)
        ));
        assert_eq!((line.unread, line.commands.len()), (None, 2));
    }
    for joint in [" && ", " | ", "\n"] {
        let line = parse(&["ls"; 900].join(joint));
        assert_eq!((line.unread, line.commands.len()), (None, 900));
    }
}
