//! PowerShell and the paths of Windows, through the hook. These need no git, so that Wine can run them.

use serde_json::{Value, json};

use crate::scratch::Scratch;

const RULES: &str = "- Never run `git push --force`.\n- Do not edit `src/generated/`.\n\
    - Run `npm test` before you finish.\n- Never use `console.log`.\n";

fn started(more: &[(&str, &str)]) -> Scratch {
    let files = [("AGENTS.md", RULES), ("src/generated/api.ts", "1\n")];
    let scratch = Scratch::without_git(&[&files, more].concat());
    scratch.hook("UserPromptSubmit", json!({"prompt": "Go on."}));
    scratch
}

fn call(tool: &str, input: Value) -> Value {
    json!({"tool_name": tool, "tool_use_id": format!("{tool}{input}"), "tool_input": input})
}

fn is_stopped(scratch: &Scratch, tool: &str, input: Value) -> bool {
    let reply = scratch.hook("PreToolUse", call(tool, input));
    reply["hookSpecificOutput"]["permissionDecision"].is_string()
}

#[track_caller]
fn assert_lines(scratch: &Scratch, tool: &str, rows: &[(&str, bool)]) {
    for (line, expected) in rows {
        let stopped = is_stopped(scratch, tool, json!({"command": line}));
        assert_eq!(stopped, *expected, "{line}");
    }
}

#[test]
fn rules_hold_for_the_powershell_tool() {
    let rows = [
        (r"& 'C:\Program Files\Git\cmd\GIT.exe' push --force", true),
        ("git commit -m @'\ndon't\ngit push --force\n'@", false),
        (r"Set-Content src\generated\api.ts 2", true),
        (r"gci src -Recurse -Filter *.ts | Remove-Item", true),
        (r"gci src -Recurse -Filter *.log | Remove-Item", false),
        (r"cmd /c copy a.ts src\generated", true),
        (r"Copy-Item src\generated\api.ts -Destination a.ts", false),
        (r"Abide.EXE pause", true),
    ];
    assert_lines(&started(&[]), "PowerShell", &rows);
}

#[test]
fn approvals_hold_for_the_powershell_tool() {
    let permissions = r#"{"allow_commands": ["npm test"]}"#;
    let scratch = started(&[(".abide/permissions.json", permissions)]);
    assert_eq!(scratch.abide(&["trust"]).status, 0);
    scratch.hook("UserPromptSubmit", json!({"prompt": "Again."}));
    let rows = [
        (r"gc src\a.ts | select -First 3", false),
        ("$env:CI = 1; npm.cmd test 2>&1 | Out-String", false),
        (r".\npm.cmd test", true),
        ("npm.cmd test; ni a.ts", true),
    ];
    assert_lines(&scratch, "PowerShell", &rows);
}

#[test]
fn an_edit_is_sent_back_and_a_test_in_powershell_is_evidence() {
    let scratch = started(&[]);
    let edit = |text| scratch.hook("PostToolUse", scratch.wrote("src/a.ts", text));
    assert_eq!(edit("console.log(1);\r\n")["decision"], "block");
    let mut repair = scratch.wrote("src/a.ts", "log(1);\r\n");
    repair["tool_use_id"] = "repair".into();
    assert_eq!(scratch.hook("PostToolUse", repair), Value::Null);
    let stop = |said| scratch.hook("Stop", json!({"last_assistant_message": said}));
    assert_eq!(stop("Done.")["decision"], "block");

    let line = "npm.cmd test; if ($LASTEXITCODE -ne 0) { exit 1 }";
    let mut run = call("PowerShell", json!({"command": line}));
    scratch.hook("PreToolUse", run.clone());
    run["tool_response"] = json!({"stdout": "Tests: 3 passed\r\n"});
    scratch.hook("PostToolUse", run);
    assert_eq!(stop("Tested.")["decision"], Value::Null);
}

#[test]
fn letter_case_counts_only_where_it_names_another_file() {
    let scratch = started(&[]);
    let input = json!({"file_path": scratch.root().join("SRC/Generated/new.ts"), "content": ""});
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    assert_eq!(is_stopped(&scratch, "Write", input), ignores_case);
}

#[cfg(windows)]
#[test]
fn each_spelling_of_a_path_meets_its_glob() {
    let scratch = started(&[]);
    let root = scratch.root().display().to_string();
    let (drive, rest) = (root[..1].to_lowercase(), root[2..].replace('\\', "/"));
    for (folder, is_protected) in [("generated", true), ("written", false)] {
        for path in [
            format!(r"{root}\src\{folder}\api.ts"),
            format!(r"\\?\{root}\src\{folder}\api.ts"),
            format!("{drive}:{rest}/src/{folder}/api.ts"),
            format!("{drive}:{rest}/src/{folder}/api.ts").to_uppercase(),
            format!("/{drive}{rest}/src/{folder}/api.ts"),
            format!(r"src\..\src\{folder}\api.ts"),
        ] {
            let input = json!({"file_path": path, "content": ""});
            assert_eq!(is_stopped(&scratch, "Write", input), is_protected, "{path}");
            let line = format!("echo 2 > '{path}'");
            for tool in ["Bash", "PowerShell"] {
                assert_lines(&scratch, tool, &[(&line, is_protected)]);
            }
        }
    }
}

/// The personal line that a host gets on Windows, in each shell that may run it. One that is not installed is skipped.
#[cfg(unix)]
#[test]
fn the_lines_for_windows_run_in_its_shells() {
    use abide_tools::install::{Installer, Scope};

    let scratch = started(&[]);
    let program = scratch.home().join("O'Neil’s $HOME `tools`/abide");
    std::fs::create_dir(program.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_abide"), &program).unwrap();
    let installer = Installer {
        state: scratch.home().join(".abide"),
        root: scratch.root(),
        home: scratch.home(),
        program: program.to_str().unwrap().into(),
        environment: &|_| None,
        is_windows: true,
    };
    for (name, event, shell) in [
        ("claude", "PreToolUse", "bash"),
        ("claude", "PreToolUse", "pwsh"),
        ("codex", "PreToolUse", "pwsh"),
        ("gemini", "BeforeTool", "pwsh"),
    ] {
        let host = abide_schema::host(name).unwrap();
        installer.install(host, Scope::Personal).unwrap();
        let file = std::fs::read(scratch.home().join(host.settings().personal)).unwrap();
        let settings: Value = serde_json::from_slice(&file).unwrap();
        let [group] = &settings["hooks"][event].as_array().unwrap()[..] else {
            panic!("{settings}");
        };
        let line = group["hooks"][0]["command"].as_str().unwrap();
        let mut command = scratch.command(shell);
        command.env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        if scratch.command(shell).arg("--version").output().is_err() {
            eprintln!("skipped: {shell} is not installed");
            continue;
        }
        let payload = host.probe(&format!("git push --force {shell}"), &scratch.root());
        let ran = crate::scratch::run(command.args(["-c", line]), payload.as_bytes());
        assert!(
            ran.status == 0 && ran.out.contains("\"deny\""),
            "{line}: {ran:?}"
        );
    }
}
