//! The commands by which a model reads the rules. A scripted server stands for the model.

use serde_json::{Value, json};

use crate::scratch::{Scratch, run};
use crate::server::{Reply, Server, assert_says};

const RULES: &str = "# Regeln\n\n- Pakete nur mit pnpm installieren.\n";
const RUBRIC: &str = ".abide/rubric.json";

fn answer(bad: &str) -> String {
    let reading = json!({"at": "AGENTS.md:3", "name": "pnpm", "command": {"commands": ["npm install"]}, "bad": bad, "ok": "pnpm i"});
    format!("{reading}\n{{\"read\":[\"AGENTS.md:1-3\"]}}\n")
}

fn saying(text: String) -> Reply {
    Reply::ok(json!({"choices": [{"message": {"content": text}}]}))
}

fn served_by(server: &Server) -> Scratch {
    let scratch = Scratch::new(&[("AGENTS.md", RULES)]);
    scratch.settings(&format!(
        "ABIDE_PROVIDER=openai\nABIDE_OPENAI_BASE_URL={}\n",
        server.url
    ));
    scratch
}

fn before_npm(scratch: &Scratch) -> Value {
    let call =
        json!({"tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "npm i zod"}});
    scratch.hook("PreToolUse", call)["hookSpecificOutput"].take()
}

#[test]
fn request_and_answer_run_the_whole_loop() {
    let scratch = Scratch::new(&[("AGENTS.md", RULES)]);
    let give = |reply: &str| {
        run(
            scratch.binary().args(["compile", "--answer", "-"]),
            reply.as_bytes(),
        )
    };
    assert!(
        scratch
            .abide(&["compile", "--request"])
            .out
            .contains("3| - Pakete nur")
    );

    let refused = give("I would rather not.");
    assert!(
        refused.status == 2 && refused.err.contains("no reading"),
        "{refused:?}"
    );
    assert_eq!(scratch.git("status --short -uall"), "");

    let first = give(&format!(
        "{}{{\"at\":\"AGENTS.md:77\"}}",
        answer("yarn add zod")
    ));
    for words in [
        "Not proved: its bad example `yarn add zod`",
        "passed over AGENTS.md:77",
        "1 request to go",
    ] {
        assert!(
            first.status == 0 && first.out.contains(words),
            "no {words:?} in {first:?}"
        );
    }
    assert!(
        scratch
            .abide(&["compile", "--request"])
            .out
            .contains("# The readings that failed")
    );
    assert!(
        scratch
            .abide(&["doctor"])
            .out
            .contains("wait for their repair")
    );

    let utf16: Vec<u8> = format!("\u{feff}{}", answer("npm i zod"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    scratch.put("../answer", utf16);
    let second = scratch.abide(&["compile", "--answer", "../answer"]);
    assert!(
        second
            .out
            .contains("+ AGENTS.md:3  pnpm  Blocks `npm install`, anywhere."),
        "{second:?}"
    );
    assert_eq!(scratch.abide(&["compile", "--request"]).out, "");
    assert_eq!(
        [
            &["compile", "--check"][..],
            &["rubric", "validate", "--strict"]
        ]
        .map(|it| scratch.abide(it).status),
        [0, 0]
    );
    assert_eq!(before_npm(&scratch)["permissionDecision"], "deny");
}

#[test]
fn a_check_that_only_advises_says_why_and_one_command_makes_it_block() {
    let scratch = Scratch::new(&[("AGENTS.md", RULES), ("answer", &answer("yarn add zod"))]);
    scratch.abide(&["compile", "--answer", "answer"]);
    assert_says(
        &before_npm(&scratch)["additionalContext"],
        "AGENTS.md line 3",
    );
    let explained = scratch.abide(&["explain", "pnpm"]).out;
    assert!(
        explained.contains("does not fire") && explained.contains("abide rule force pnpm block"),
        "{explained}"
    );
    assert_eq!(
        [
            &["rubric", "validate"][..],
            &["rubric", "validate", "--strict"]
        ]
        .map(|it| scratch.abide(it).status),
        [0, 1]
    );

    assert_eq!(scratch.abide(&["rule", "force", "pnpm", "block"]).status, 0);
    let validated = scratch.abide(&["rubric", "validate"]);
    assert!(
        validated.status == 0 && validated.out.contains("warning"),
        "{validated:?}"
    );

    scratch.put("AGENTS.md", format!("{RULES}\nMehr.\n"));
    scratch.abide(&["compile"]);
    scratch.prompt("Weiter.");
    assert_eq!(before_npm(&scratch)["permissionDecision"], "deny");
    assert_eq!(
        scratch
            .abide(&["rule", "force", "no-such-rule", "block"])
            .status,
        2
    );
}

#[test]
fn init_reads_mends_and_shows_what_blocks() {
    let server = Server::new(|_, number| {
        saying(answer(if number == 0 {
            "yarn add zod"
        } else {
            "npm i zod"
        }))
    });
    let scratch = served_by(&server);

    let ran = scratch.abide(&["init", "claude", "--agent", "openai"]);

    for words in [
        "It gets: AGENTS.md",
        "a few source lines",
        "Blocks\n  AGENTS.md:3  pnpm: Blocks `npm install`",
        "1 runs",
    ] {
        assert!(
            ran.status == 0 && ran.out.contains(words),
            "no {words:?} in {ran:?}"
        );
    }
    assert_eq!(server.requests().len(), 2);
    assert_eq!(scratch.abide(&["compile", "--agent", "openai"]).status, 0);
    assert_eq!(server.requests().len(), 2, "what is read is not read again");
}

#[test]
fn no_model_is_called_unless_the_user_agrees() {
    let server = Server::new(|_, _| saying(answer("npm i zod")));
    let scratch = served_by(&server);
    for arguments in [
        &["init", "claude"][..],
        &["init", "claude", "--offline"],
        &["compile"],
        &["compile", "--print"],
    ] {
        assert_eq!(scratch.abide(arguments).status, 0);
    }
    assert!(server.requests().is_empty() && scratch.root().join(RUBRIC).exists());
}

#[cfg(unix)]
#[test]
fn at_a_terminal_the_user_is_asked_once() {
    for (key, requests) in [("n\r", 0), ("\r", 1)] {
        let server = Server::new(|_, _| saying(answer("npm i zod")));
        let scratch = served_by(&server);
        // With no PATH, no agent of this machine is found.
        let mut terminal = crate::terminal::Terminal::start(
            scratch.binary().env("PATH", "/nowhere"),
            &["compile"],
            (100, 30),
        );
        terminal
            .shows(&["It gets: AGENTS.md", "Send them?"])
            .press(key)
            .shows(&["rubric.json is written"]);
        assert_eq!((terminal.status(), server.requests().len()), (0, requests));
    }
}

#[test]
fn a_failure_or_a_timeout_keeps_what_was_read_and_the_next_run_goes_on() {
    for hangs in [false, true] {
        let server = Server::new(move |request, number| match number {
            0 => saying(answer("npm i zod")),
            _ if request.body["model"] == "later" => saying(r#"{"read":"AGENTS.md:5"}"#.into()),
            _ if hangs => Reply::Hang,
            _ => Reply::status(402, json!({"error": {"message": "No credit is left."}})),
        });
        let scratch = served_by(&server);
        scratch.put("AGENTS.md", format!("{RULES}\nMehr.\n"));
        let compile = |name, value| {
            run(
                scratch
                    .binary()
                    .args(["compile", "--agent", "openai"])
                    .env(name, value),
                b"",
            )
        };

        let failed = compile("ABIDE_READ_TIMEOUT_MS", "3000");

        assert!(
            failed.status == 2 && failed.err.contains("goes on from there"),
            "{failed:?}"
        );
        assert_eq!(before_npm(&scratch)["permissionDecision"], "deny");
        assert_eq!(compile("ABIDE_MODEL", "later").status, 0);
        let last = server.requests().pop().unwrap();
        assert_says(
            &last.body["messages"][0]["content"],
            r#"{"read":["AGENTS.md:5#"#,
        );
    }
}

#[test]
fn doctor_counts_the_rules_that_run() {
    let text = "- Never use `eval`.\n- Never show a raw error to the user.\n- Keep handlers thin.\n- Be concise.\n";
    let out = Scratch::new(&[("AGENTS.md", text)]).abide(&["doctor"]).out;
    assert!(
        out.contains("4 rules. 1 runs: 1 blocks. 3 do not: 2 need a judge, 1 cannot be checked."),
        "{out}"
    );
}
