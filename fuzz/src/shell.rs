//! Shell lines.

use abide_core::shell::Dialect;
use abide_core::text::shell_word;
use abide_judge::{CommandPattern, parse_shell, parse_shell_as, shell_spans};

pub fn line(text: &str) {
    for dialect in [Dialect::Posix, Dialect::PowerShell, Dialect::Cmd] {
        read_as(text, dialect);
    }
    let spans = shell_spans(text).into_iter().map(|span| &text[span.range]);
    assert_eq!(spans.collect::<String>(), text);

    // Quoted, it is one word and runs nothing.
    let quoted = parse_shell(&format!("echo {}", shell_word(text)), &[]);
    assert!(quoted.effects.reads_only && quoted.commands.len() == 1);
    assert_eq!(quoted.commands[0].args[0].text, text);
}

fn read_as(text: &str, dialect: Dialect) {
    let line = parse_shell_as(text, dialect, &[]);
    assert_eq!(line.effects.activities.len(), line.commands.len());
    for (index, command) in line.commands.iter().enumerate() {
        let mut earlier = command
            .after
            .iter()
            .chain(&command.fed_by)
            .chain(&command.wrapper);
        assert!(earlier.all(|other| *other < index));
    }
    if let Ok(pattern) = CommandPattern::new(text) {
        assert!(pattern.find(&line).all(|index| index < line.commands.len()));
    }

    // A shell has run the first line before it reads the second.
    let after = parse_shell_as(&format!("git push\n{text}"), dialect, &[]);
    assert!(!after.effects.reads_only);
    assert!(after.unread.is_some() || after.commands.iter().any(|it| it.program == "git"));
}
