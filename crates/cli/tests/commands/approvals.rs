//! A hook waits, and a person answers it in `abide approvals`.

use std::thread::JoinHandle;

use serde_json::{Value, json};

use crate::scratch::{Scratch, reply, run};
use crate::terminal::{DOWN, END, PAGE_DOWN, PAGE_UP, RIGHT, Terminal};

const FILE: &str = ".abide/permissions.json";
const IDLE: &str = "No call is waiting.";

fn serve(scratch: &Scratch, size: (u16, u16)) -> Terminal {
    let mut terminal = Terminal::run(scratch, &["approvals"], size);
    terminal.shows(&[IDLE]);
    terminal
}

/// A call in a mode in which the host would not show a question.
fn call(scratch: &Scratch, tool: &str, input: Value) -> JoinHandle<Value> {
    call_within("60000", scratch, tool, input)
}

fn call_within(
    milliseconds: &str,
    scratch: &Scratch,
    tool: &str,
    input: Value,
) -> JoinHandle<Value> {
    let fields =
        json!({"tool_name": tool, "tool_input": input, "permission_mode": "bypassPermissions"});
    let (mut hook, payload) = (scratch.binary(), scratch.payload("PreToolUse", fields));
    hook.args(["hook", "claude"])
        .env("ABIDE_UNATTENDED", "0")
        .env("ABIDE_APPROVAL_TIMEOUT_MS", milliseconds);
    // The wait must not count against the hook's own time.
    hook.env("ABIDE_EDIT_CHECK_TIMEOUT_MS", "2000");
    std::thread::spawn(move || reply(run(&mut hook, &payload)))
}

fn shell(scratch: &Scratch, command: &str) -> JoinHandle<Value> {
    call(scratch, "Bash", json!({"command": command}))
}

#[track_caller]
fn runs(hook: JoinHandle<Value>) {
    assert_eq!(hook.join().unwrap(), Value::Null);
}

/// What the model is told.
#[track_caller]
fn refusal(hook: JoinHandle<Value>) -> String {
    let reply = &hook.join().unwrap()["hookSpecificOutput"];
    assert_eq!(reply["permissionDecision"], "deny", "{reply}");
    reply["permissionDecisionReason"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_long_diff_scrolls_and_the_answers_stay_at_every_size() {
    const ANSWERS: [&str; 4] = ["[y]", "[a]", "[s]", "[n] deny"];
    let text = |word: &str| {
        (1..=2500)
            .map(|line| format!("{word} {line};\n"))
            .collect::<String>()
    };
    let scratch = Scratch::new(&[(FILE, "{}"), ("big.txt", &text("old"))]);
    let content = text("new") + &"wide ".repeat(50) + "tail\n";
    for size in [(40, 10), (80, 24), (200, 60)] {
        let mut terminal = serve(&scratch, size);
        let hook = call(
            &scratch,
            "Write",
            json!({"file_path": "big.txt", "content": content}),
        );
        terminal.shows(&[
            "Write big.txt",
            "+2501 −2500",
            "the main agent",
            "overwrites a file",
            "1 - old 1;",
            "↑↓ 1-",
        ]);
        terminal
            .shows(&ANSWERS)
            .press(DOWN)
            .shows(&["↑↓ 2-"])
            .press(PAGE_UP)
            .shows(&["↑↓ 1-"]);
        let last = terminal
            .screen()
            .lines()
            .rfind(|row| row.contains("- old"))
            .unwrap()
            .to_owned();
        let next = last
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
            + 1;
        terminal
            .press(PAGE_DOWN)
            .shows(&[&format!(" {next} - old {next};")]);
        terminal
            .press(END)
            .shows(&["ail\n", "Write big.txt"])
            .shows(&ANSWERS)
            .press("y")
            .shows(&["Allowed"]);
        runs(hook);
        assert_eq!(terminal.press("q").status(), 0);
    }
}

#[test]
fn the_answers_fit_a_tiny_screen() {
    let scratch = Scratch::new(&[(FILE, "{}")]);
    let mut terminal = Terminal::run(&scratch, &["approvals"], (10, 3));
    terminal.shows(&["No call"]);
    let hook = shell(&scratch, "make");
    terminal.shows(&["y a s p n"]).press("\r");
    runs(hook);
}

#[test]
fn a_refusal_carries_the_note_or_none() {
    let scratch = Scratch::new(&[(FILE, "{}")]);
    let mut terminal = serve(&scratch, (80, 24));
    let hook = shell(&scratch, "make");
    terminal
        .shows(&["$ make"])
        .press("nuse just, yess\x7f")
        .shows(&["Note: use just, yes\n"])
        .press("\r");
    assert!(refusal(hook).ends_with("The user's note: use just, yes"));

    let hook = shell(&scratch, "cargo run");
    terminal
        .shows(&["$ cargo run"])
        .press("\x1b")
        .shows(&["Note:"])
        .press("oh")
        .shows(&["Note: oh"])
        .press("\x1b");
    assert!(!refusal(hook).contains("note"));
}

#[test]
fn on_high_risk_only_a_letter_approves() {
    let scratch = Scratch::new(&[(FILE, "{}")]);
    let mut terminal = serve(&scratch, (80, 24));
    let hook = call(&scratch, "mcp__chat__send", json!({"to": "everyone"}));
    terminal.shows(&["HIGH RISK", "\"to\": \"everyone\"", "[y] once  [n] deny"]);
    let row = terminal
        .screen()
        .lines()
        .position(|row| row.starts_with("[y]"))
        .unwrap() as u16;
    let focused = |column| {
        terminal
            .parser
            .screen()
            .cell(row, column)
            .unwrap()
            .inverse()
    };
    assert_eq!((focused(0), focused(10)), (false, true));
    // Enter, also on "once"; answers that are not offered; and a pasted "y".
    terminal
        .press("\r\x1b[D\rasp\x1b[200~y\x1b[201~n")
        .shows(&["Note:"])
        .press("\r");
    refusal(hook);
}

#[test]
fn a_command_is_coloured_and_its_controls_are_shown() {
    let scratch = Scratch::new(&[(FILE, "{}")]);
    let mut terminal = serve(&scratch, (80, 24));
    let hook = shell(&scratch, "make 'a; b' '\x1b[2J\r\u{202e}x'; rm y");
    terminal.shows(&[r"$ make 'a; b' '\u{1b}[2J\r\u{202e}x'; rm y", "[n] deny"]);
    let (row, line) = terminal
        .screen()
        .lines()
        .map(String::from)
        .enumerate()
        .find(|it| it.1.starts_with('$'))
        .unwrap();
    let colour = |text| {
        terminal
            .parser
            .screen()
            .cell(row as u16, line.find(text).unwrap() as u16)
            .unwrap()
            .fgcolor()
    };
    assert_eq!(
        (colour("make"), colour("'a")),
        (colour("rm"), colour("; b"))
    );
    assert_ne!(colour("; b"), colour("; rm"));
    terminal.press("\x03");
    assert!(refusal(hook).contains("nobody can be asked"));
}

#[test]
fn a_saved_prefix_and_the_modes_take_effect_at_once() {
    let scratch = Scratch::new(&[(FILE, "{}")]);
    let mut terminal = serve(&scratch, (80, 24));
    let hook = shell(&scratch, "cargo test --all");
    terminal
        .shows(&["p saves the prefix cargo test"])
        .press(&RIGHT.repeat(3))
        .press("\r");
    runs(hook);
    runs(shell(&scratch, "cargo test"));

    terminal
        .shows(&[IDLE])
        .press("\x05")
        .shows(&["accept-edits on", "auto off"])
        .press("\x14")
        .shows(&["auto on"]);
    runs(shell(&scratch, "make"));
    terminal
        .press("\x14")
        .shows(&["accept-edits off", "auto off"]);
    assert_eq!(
        Terminal::run(&scratch, &["approvals"], (80, 24))
            .shows(&["another terminal"])
            .status(),
        2
    );
    assert!(
        !scratch
            .abide(&["approvals", "--reset"])
            .out
            .contains("cargo test")
    );
    assert_eq!(scratch.read(FILE), "{}");
}

#[test]
fn no_answer_in_time_is_a_refusal() {
    let scratch = Scratch::new(&[(FILE, "{}")]);
    assert!(refusal(shell(&scratch, "make")).contains("abide approvals"));
    assert_eq!(scratch.abide(&["approvals"]).status, 2);

    let mut terminal = serve(&scratch, (80, 24));
    let hook = call_within("7500", &scratch, "Bash", json!({"command": "make"}));
    terminal
        .shows(&["$ make"])
        .shows(&["No longer waiting: Run make"]);
    assert!(refusal(hook).contains("no answer came in time"));
}

#[test]
fn a_call_that_cannot_be_checked_in_time_does_not_run() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::new(&[
        (FILE, "{}"),
        ("../slow/git", "#!/bin/sh\nexec /bin/sleep 8\n"),
    ]);
    let slow = scratch.root().join("../slow");
    std::fs::set_permissions(slow.join("git"), PermissionsExt::from_mode(0o755)).unwrap();
    let payload = scratch.payload(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": "make"}}),
    );
    let mut hook = scratch.binary();
    hook.args(["hook", "claude"])
        .env("PATH", slow)
        .env("ABIDE_EDIT_CHECK_TIMEOUT_MS", "1");
    assert!(
        refusal(std::thread::spawn(move || reply(run(&mut hook, &payload))))
            .contains("could not be checked")
    );
}

#[test]
fn init_turns_approvals_on_and_keeps_a_file_that_is_there() {
    let scratch = Scratch::new(&[]);
    assert!(
        scratch
            .abide(&["init", "claude", "--permissions"])
            .out
            .contains("mode ask")
    );
    refusal(shell(&scratch, "make"));
    scratch.put(FILE, r#"{"allow_tools": ["Bash"]}"#);
    assert!(
        scratch
            .abide(&["init", "claude", "--permissions"])
            .out
            .contains("\"Bash\" in allow_tools is ignored")
    );
    assert!(
        scratch
            .abide(&["doctor"])
            .out
            .contains("\"Bash\" in allow_tools is ignored")
    );
}

#[test]
fn a_lease_belongs_to_one_repository_and_expires() {
    let scratch = Scratch::new(&[(FILE, r#"{"writers": {"coder": ["src/**"]}}"#)]);
    scratch.git("worktree add -q ../linked");
    scratch.git("clone -q . ../clone");
    let status = |folder| {
        run(
            scratch
                .binary()
                .current_dir(scratch.root().join(folder))
                .args(["lock", "status"]),
            b"",
        )
        .out
    };
    assert_eq!(scratch.abide(&["lock", "acquire", "tester"]).status, 2);
    scratch.abide(&["lock", "acquire", "coder", "--for", "2h"]);
    assert_eq!(
        status("../linked"),
        "coder (src/**): holds a lease for 120 more minutes\n"
    );
    assert_eq!(status("../clone"), "coder (src/**): no lease\n");
    assert!(scratch.abide(&["lock", "release"]).out.contains("no lease"));
    assert!(
        scratch
            .abide(&["lock", "acquire", "--for", "0s"])
            .out
            .contains("no lease")
    );
}
