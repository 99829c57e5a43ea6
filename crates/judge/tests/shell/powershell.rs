//! Our reading of PowerShell against its own. Without `pwsh` on the `PATH`, these are skipped.

use std::process::Command;

use abide_core::shell::Dialect;
use abide_judge::parse_shell_as;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use toml_edit::DocumentMut;

/// The JSON that `script` prints.
fn answer<T: serde::de::DeserializeOwned>(script: &str) -> Option<T> {
    let Ok(output) = Command::new("pwsh")
        .envs([
            ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
            ("POWERSHELL_UPDATECHECK", "Off"),
        ])
        .args(["-NoProfile", "-NonInteractive", "-Command", script])
        .output()
    else {
        eprintln!("skipped: pwsh is not installed");
        return None;
    };
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Some(serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn words_are_unquoted_as_powershell_unquotes_them() {
    let piece = prop_oneof![
        "[a-cé=:%/#>+-]{1,3}",
        r#"`[nt '"$`;|(]"#,
        r#"'([a "$`;#&(\n]|''){0,4}'"#,
        r#""([z ';#{\n]|`[nt"$`]|""|\$v |\$ ){0,4}""#,
        r#"\$\{v\}|\$v/|\$\{env:W\}|\$\('p  q'\)"#,
    ];
    let joined =
        prop::collection::vec(piece.clone(), 0..3).prop_map(|it| format!("w{}", it.concat()));
    let apart = prop_oneof![
        r#"'[a ;]{0,3}'[a-c]{0,2}"#,
        r#"@'\r?\n[a'"$`\n]{0,6}\r?\n'@"#,
        r#"@"\n([z'"\n]|\$v |`t){0,6}\n"@"#,
        r#"\('a' \+ \$v\)|<# [a;]{0,3} #>|`\n"#,
    ];
    let config = Config {
        rng_seed: RngSeed::Fixed(7),
        ..Config::default()
    };
    let words = prop::collection::vec(prop_oneof![3 => joined, 1 => apart], 600);
    let words = words
        .new_tree(&mut TestRunner::new(config))
        .unwrap()
        .current();
    let line = format!("$v = ' x  y'; $env:W = 'w'; show {}", words.join(" "));

    let show = "function show { ConvertTo-Json $args -EscapeHandling EscapeNonAscii }";
    let Some(theirs) = answer::<Vec<String>>(&format!("{show}; {line}")) else {
        return;
    };
    let line = parse_shell_as(&line, Dialect::PowerShell, &[]);
    let ours = &line.commands.last().unwrap().args;
    assert_eq!(
        ours.iter()
            .zip(&theirs)
            .find(|(ours, theirs)| ours.text != **theirs),
        None
    );
    assert_eq!(ours.len(), theirs.len());
}

#[test]
fn the_cmdlets_have_the_switches_and_aliases_that_the_table_gives_them() {
    let table: DocumentMut = include_str!("../../programs/powershell.toml")
        .parse()
        .unwrap();
    let mut claims = Vec::new();
    for (name, entry) in table.iter().filter(|(name, _)| name.contains('-')) {
        let words = |item: Option<&toml_edit::Item>| {
            let words = item
                .and_then(|it| it.as_str())
                .unwrap_or_default()
                .split_whitespace();
            Vec::from_iter(words.map(String::from))
        };
        let cmdlet = |key| entry.get("cmdlet").and_then(|it| it.get(key));
        let valued = [words(entry.get("valued")), words(cmdlet("operands"))].concat();
        let kinds = [(words(cmdlet("switches")), "$true"), (valued, "$false")];
        for (flags, is_switch) in kinds {
            claims.extend(
                flags
                    .iter()
                    .map(|flag| format!("kind {name} '{}' {is_switch}", &flag[1..])),
            );
        }
        claims.extend(
            words(entry.get("powershell_names"))
                .iter()
                .map(|it| format!("named {name} '{it}'")),
        );
    }
    // What only Windows has cannot be told here.
    let tests = r#"
        function kind($name, $flag, $is) { $it = (gcm $name).Parameters[$flag]; if ($it -and $it.SwitchParameter -ne $is) { "$name -$flag" } }
        function named($name, $alias) { if (gal | ? { $_.Name -eq $alias -and $_.Definition -ne $name }) { "$name $alias" } }"#;
    let wrong = answer::<Vec<String>>(&format!("{tests}; ConvertTo-Json @({})", claims.join("; ")));
    assert_eq!(wrong.unwrap_or_default(), [""; 0]);
}
