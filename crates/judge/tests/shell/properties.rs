use std::process::Command;

use abide_judge::{CommandPattern, shell_spans};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::parse;

fn seeded() -> Config {
    Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

fn soup() -> impl Strategy<Value = String> {
    let words = "ls git push -f sh -c eval xargs find -exec sed awk if then else fi for in do done case esac while \
        function EOF a= é - -- * cd echo printf cat ' \" ` \\ $ $( ${ $(( $' ( ) (( )) { } [[ ]] < > << <<- <<< <( & && | \
        || ; ;; # ! , \\x";
    let parts = words
        .split(' ')
        .chain([" "; 25])
        .chain(["\n", "\n", "\r", "\t", "\0"])
        .collect::<Vec<_>>();
    prop::collection::vec(select(parts), 0..24).prop_map(|parts| parts.concat())
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', "'\\''"))
}

/// Ways to run `@`, or the quoted `%`.
const RUNNERS: &[&str] = &[
    "ls && @",
    "@ | cat",
    "( @ )",
    "{ @; } 2>&1",
    "if ls; then @; fi",
    "while ls; do @; done",
    "case a in a) @;; esac",
    "echo \"$( @ )\"",
    "cat <(@)",
    "sh -c %",
    "eval %",
    "echo % | bash",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_gives_a_consistent_line(text in soup()) {
        let line = parse(&text);
        prop_assert_eq!(line.effects.activities.len(), line.commands.len());
        for (index, command) in line.commands.iter().enumerate() {
            prop_assert!(command.after.iter().chain(&command.fed_by).chain(&command.wrapper).all(|other| *other < index));
        }
        if let Ok(pattern) = CommandPattern::new(&text) {
            prop_assert!(pattern.find(&line).all(|index| index < line.commands.len()));
        }
        prop_assert_eq!(shell_spans(&text).into_iter().map(|span| &text[span.range]).collect::<String>(), text.clone());
    }

    #[test]
    fn quoted_text_is_never_a_command(text in soup()) {
        let line = parse(&format!("echo {} <<'END'\n{text}\nEND", quote(&text)));
        prop_assert!(line.effects.reads_only && line.commands.len() == 1);
        prop_assert_eq!(&line.commands[0].args[0].text, &text);
    }

    #[test]
    fn nesting_hides_no_command(runners in prop::collection::vec(select(RUNNERS), 0..6)) {
        let wrap = |inner: String, runner: &&str| runner.replace('%', &quote(&inner)).replace('@', &inner);
        let line = parse(&runners.iter().fold("rm -fr x".into(), wrap));
        prop_assert_eq!(&line.unread, &None);
        prop_assert_eq!(CommandPattern::new("rm -rf").unwrap().find(&line).count(), 1);
        prop_assert!(!line.effects.reads_only);
    }
}

#[test]
fn words_are_unquoted_as_bash_unquotes_them() {
    let piece = prop_oneof![
        "[a-cé=:,%/.-]{1,3}",
        r#"\\[a '"$`\\;|#*\n]"#,
        r#"'[a "$`\\;#*\n]{0,4}'"#,
        r#""([a ';#*(\n]|\\[a"$`\\\n]|\$ ){0,4}""#,
        r#"\$'([z "$]|\\[ntqe'"\\]|\\x41|\\101){0,4}'"#,
        r#"\$v|"\$v"|\$\{v\}|\$\(echo 'p  q'\)|"`printf '%s\\n' r s`""#
            .prop_map(|piece| piece + "''"),
    ];
    let word = prop::collection::vec(piece, 1..4).prop_map(|pieces| pieces.concat());
    let mut runner = TestRunner::new(seeded());
    let words = prop::collection::vec(word, 400)
        .new_tree(&mut runner)
        .unwrap()
        .current();
    let script = format!(
        "v=' x  y'; printf '%s\\0' {} a{{b,c}}d{{,e}}",
        words.join(" ")
    );

    let Ok(output) = Command::new("bash")
        .env_clear()
        .args(["--norc", "-c", &script])
        .output()
    else {
        return eprintln!("skipped: bash is not installed");
    };
    let printed = String::from_utf8(output.stdout).unwrap();
    let line = parse(&script);
    let ours: Vec<&str> = line.commands.last().unwrap().args[1..]
        .iter()
        .map(|word| word.text.as_str())
        .collect();
    let theirs: Vec<&str> = printed.split_terminator('\0').collect();
    assert_eq!(
        ours.iter()
            .zip(&theirs)
            .find(|(ours, theirs)| ours != theirs),
        None
    );
    assert_eq!(ours.len(), theirs.len());
}
