//! The page of commands: what clap prints for each.

use std::process::Command;

use crate::markdown::heading;

pub fn page() -> String {
    heading(1, "Commands") + &sections(&[])
}

/// The help of the command that `words` name, and of all below it.
fn sections(words: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_abide"))
        .arg("help")
        .args(words)
        .env_clear()
        .output()
        .unwrap();
    assert!(output.status.success(), "abide help {words:?}");
    let help = String::from_utf8(output.stdout)
        .unwrap()
        .replace("abide.exe", "abide");

    let lines: Vec<&str> = help.lines().map(str::trim_end).collect();
    let title = heading(2, &[&["abide"], words].concat().join(" "));
    let below: String = subcommands(&lines)
        .map(|name| sections(&[words, &[name]].concat()))
        .collect();
    format!("{title}```text\n{}\n```\n\n{below}", lines.join("\n"))
}

fn subcommands<'a>(help: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let listed = help.iter().skip_while(|line| **line != "Commands:").skip(1);
    listed
        .map_while(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
}
