//! Hooks that reach other people's machines: a project's, and those in the hosts' plugins and extensions.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use abide_schema::{Form, HOSTS};
use serde_json::{Value, json};

use crate::scratch::{NO_LOG, Ran, Scratch, reply, run};

const BARE_PATH: &str = "/usr/bin:/bin";

/// The lines of Abide's under `value`, in the file's order.
fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::String(line) if line.contains("abide hook ") => vec![line.clone()],
        Value::Array(items) => items.iter().flat_map(lines).collect(),
        Value::Object(members) => members.values().flat_map(lines).collect(),
        _ => Vec::new(),
    }
}

/// A shell, and the text by which a line that it can read is known.
struct Shell(PathBuf, &'static [&'static str], &'static str);

impl Shell {
    fn run(&self, scratch: &Scratch, line: &str, path: &str, input: &[u8]) -> Ran {
        let mut shell = scratch.command(self.0.to_str().unwrap());
        shell.env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        shell.env("POWERSHELL_UPDATECHECK", "Off");
        run(shell.args(self.1).arg(line).env("PATH", path), input)
    }
}

/// A project's line for the session's start and its line for the next event, for each host that `shell` serves.
fn holds_with_and_without_abide(shell: &Shell) {
    let scratch = Scratch::new(&[("AGENTS.md", "- Never run `git tag`.\n")]);
    let programs = scratch.home().join("programs");
    fs::create_dir(&programs).unwrap();
    symlink(env!("CARGO_BIN_EXE_abide"), programs.join("abide")).unwrap();
    let with_abide = format!("{}:{BARE_PATH}", programs.display());
    for host in HOSTS {
        let (name, settings) = (host.name(), host.settings());
        let Form::Entries { events, .. } = settings.form else {
            continue;
        };
        scratch.abide(&["init", name, "--project"]);
        let file: Value = serde_json::from_str(&scratch.read(settings.file)).unwrap();
        let [start, later] = [events[0], events[1]].map(|event| {
            let mut lines = lines(&file["hooks"][event]).into_iter();
            lines.find(|line| line.contains(shell.2)).expect(name)
        });

        let told = shell.run(&scratch, &start, BARE_PATH, b"{}");
        assert!(told.err.is_empty(), "{name}: {told:?}");
        let note = reply(told).to_string();
        assert!(note.contains("cargo install"), "{name}: {note}");
        let quiet = shell.run(&scratch, &later, BARE_PATH, &vec![b' '; 1 << 20]);
        assert_eq!((quiet.status, quiet.out + &quiet.err), (0, String::new()));

        let call = host.probe("git tag v1", &scratch.root());
        let refused = shell.run(&scratch, &start, &with_abide, call.as_bytes());
        assert!(
            refused.status == 0 && refused.out.contains("Never run"),
            "{name}: {refused:?}"
        );
        assert!(!refused.out.contains("not installed"));
    }
}

#[test]
fn without_abide_a_posix_shell_says_how_to_get_it_and_is_otherwise_silent() {
    for shell in ["/bin/sh", "/bin/bash"] {
        holds_with_and_without_abide(&Shell(shell.into(), &["-c"], "command -v"));
    }
}

#[test]
fn so_is_powershell_where_it_is_installed() {
    let path = std::env::var_os("PATH").unwrap();
    let mut places = std::env::split_paths(&path).map(|folder| folder.join("pwsh"));
    let Some(pwsh) = places.find(|it| it.exists()) else {
        return eprintln!("skipped: pwsh is not installed");
    };
    let flags = &["-NoProfile", "-NonInteractive", "-Command"];
    holds_with_and_without_abide(&Shell(pwsh, flags, "Get-Command"));
}

#[test]
fn the_line_of_an_earlier_version_is_brought_up_to_date_in_its_place() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let old = r#"PATH=${PATH%:}:~/.cargo/bin:~/.local/bin; command -v abide >/dev/null && exec abide hook gemini --project; cat >/dev/null; echo '{"systemMessage":"This project checks its rules with Abide, which is not installed on this machine."}'"#;
    let hooks = json!([{"hooks": [{"type": "command", "command": old}]}]);
    let file = ".gemini/settings.json";
    scratch.put(file, json!({"hooks": {"SessionStart": hooks}}).to_string());

    scratch.abide(&["init", "gemini", "--project"]);
    let settings: Value = serde_json::from_str(&scratch.read(file)).unwrap();
    let start = lines(&settings["hooks"]["SessionStart"]);
    assert!(matches!(&start[..], [only] if only.contains("cargo install")));
    scratch.abide(&["uninstall", "gemini", "--project"]);
    assert!(!scratch.root().join(file).exists());
}

#[test]
fn an_event_that_comes_three_ways_is_judged_once() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let payload = scratch.payload("PostToolUse", scratch.wrote("a.ts", "console.log(1);\n"));
    let answers = |flags: &[&str]| {
        let mut binary = scratch.binary();
        !reply(run(binary.args(["hook", "claude"]).args(flags), &payload)).is_null()
    };
    let (personal, project, plugin): (&[&str], &[&str], &[&str]) =
        (&[], &["--project"], &["--plugin"]);
    assert_eq!(
        [plugin, project, personal, project, personal, plugin, plugin].map(answers),
        [true, false, false, true, false, false, true]
    );
}

/// What `doctor` says of `host`, when the home holds these files.
fn findings(host: &str, files: &[(&str, &str)]) -> String {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let top = scratch.root().with_file_name("");
    for (file, text) in files {
        let text = text.replace("TOP/", top.to_str().unwrap());
        abide::write_atomically(&scratch.home().join(file), text.as_bytes()).unwrap();
    }
    let usual = scratch.home().join(".local/bin");
    fs::create_dir_all(&usual).unwrap();
    symlink(env!("CARGO_BIN_EXE_abide"), usual.join("abide")).unwrap();
    let mut doctor = scratch.binary();
    let ran = run(
        doctor.args(["doctor", "--json"]).env("PATH", BARE_PATH),
        b"",
    );
    let findings: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let findings = findings.iter().filter(|it| it["subject"] == host);
    findings.map(|it| it["text"].to_string()).collect()
}

#[test]
fn doctor_counts_a_package_only_where_it_is_enabled() {
    let on = r#"{"enabledPlugins": {"abide@team": true}}"#;
    let (claude, codex) = (".claude/settings.json", ".codex/config.toml");
    let gemini = (
        ".gemini/extensions/abide/.gemini-extension-install.json",
        "{}",
    );
    let rules = ".gemini/extensions/extension-enablement.json";
    let (off, other) = (on.replace("true", "false"), on.replace("@", "x@"));
    let local = "../repo/.claude/settings.local.json";
    let is_counted = |host: &str, files: &[(&str, &str)]| {
        let said = findings(host, files);
        let is_counted = said.contains("installed as its");
        assert_ne!(is_counted, said.contains("does not call Abide"), "{said}");
        is_counted
    };

    assert!(is_counted("claude", &[(claude, on)]));
    assert!(!is_counted("claude", &[(claude, &other)]));
    assert!(!is_counted("claude", &[(claude, on), (local, &off)]));
    let plugin = "[plugins.\"abide@abide\"]\nenabled = true\n";
    assert!(is_counted("codex", &[(codex, plugin)]));
    assert!(!is_counted(
        "codex",
        &[(codex, &plugin.replace("true", "false"))]
    ));
    assert!(is_counted("gemini", &[gemini]));
    let everywhere = r#"{"abide": {"overrides": ["!TOP/*"]}}"#;
    assert!(!is_counted("gemini", &[gemini, (rules, everywhere)]));
    let but_here = r#"{"abide": {"overrides": ["!TOP/*", "TOP/repo/"]}}"#;
    assert!(is_counted("gemini", &[gemini, (rules, but_here)]));
    assert!(is_counted("copilot", &[(".copilot/settings.json", on)]));

    let ours = r#"{"name": "abide-rules"}"#;
    let clone = ".pi/agent/git/example.com/team/abide/package.json";
    for (entry, manifest, expected) in [
        (json!("git:example.com/team/abide@v1"), (clone, ours), true),
        (
            json!("git:git@example.com:team/abide.git"),
            (clone, ours),
            true,
        ),
        (
            json!({"source": "https://example.com/team/abide"}),
            (clone, ours),
            true,
        ),
        (json!("../../src"), ("src/package.json", ours), true),
        (
            json!({"source": "../../src", "extensions": []}),
            ("src/package.json", ours),
            false,
        ),
        (
            json!("git:example.com/team/abide"),
            (clone, r#"{"name": "abide"}"#),
            false,
        ),
    ] {
        let settings = json!({"packages": [entry]}).to_string();
        let files = [(".pi/agent/settings.json", &*settings), manifest];
        assert_eq!(is_counted("pi", &files), expected, "{settings}");
    }
}

#[test]
fn doctor_sees_that_a_plugin_cannot_find_the_binary_and_uninstall_names_the_plugin() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let settings = br#"{"enabledPlugins": {"abide@abide": true}}"#;
    abide::write_atomically(&scratch.home().join(".claude/settings.json"), settings).unwrap();

    let ran = run(scratch.binary().arg("doctor").env("PATH", BARE_PATH), b"");
    assert!(
        ran.status == 1 && ran.out.contains("cannot find"),
        "{ran:?}"
    );
    let said = scratch.abide(&["uninstall"]).out;
    assert!(
        said.contains("claude plugin uninstall abide@abide"),
        "{said}"
    );
}

#[test]
fn the_agent_needs_consent_to_take_a_package_out() {
    let scratch = Scratch::new(&[("AGENTS.md", NO_LOG)]);
    let is_stopped = |tool: &str, input: Value| {
        let call = json!({"tool_name": tool, "tool_input": input});
        scratch
            .hook("PreToolUse", call)
            .to_string()
            .contains("deny")
    };
    for (line, expected) in [
        ("claude plugin disable abide@abide", true),
        ("codex plugin marketplace remove abide", true),
        ("gemini extensions uninstall abide", true),
        ("pi remove https://example.com/team/abide.git", true),
        ("claude plugin uninstall other@abide", false),
        ("claude plugin install abide@abide", false),
        ("claude -p 'remove abide'", false),
        ("git remote remove abide", false),
    ] {
        assert_eq!(
            is_stopped("Bash", json!({"command": line})),
            expected,
            "{line}"
        );
    }

    let file = ".claude/settings.json";
    scratch.put(
        file,
        r#"{"enabledPlugins": {"abide@abide": true, "other@abide": true}}"#,
    );
    for (plugin, expected) in [("abide", true), ("other", false)] {
        let [old, new] = [true, false].map(|state| format!("{plugin}@abide\": {state}"));
        let edit =
            json!({"file_path": scratch.root().join(file), "old_string": old, "new_string": new});
        assert_eq!(is_stopped("Edit", edit), expected, "{plugin}");
    }
}
