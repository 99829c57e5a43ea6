//! A prompt lifts a rule only by what it orders, however it words its bans.

use abide::{Action, Effect, Engine, FileEdit, Outcome, Step, ToolCall};
use abide_core::english::Class;

use crate::stage::{EDITED, Stage, shell};

const COMMAND_RULES: &str =
    "- Never run `npm run dev`.\n- Never push unless asked.\n- Never commit unless asked.\n";
const CHECK_RULE: &str = "- Run `npm test` before you finish.\n";

/// The prompts under a heading of `prompts.txt`.
fn listed(heading: &str) -> Vec<String> {
    let (_, rest) = include_str!("prompts.txt")
        .split_once(&format!("[{heading}]"))
        .unwrap();
    rest.lines()
        .skip(1)
        .take_while(|line| !line.is_empty())
        .map(|line| line.replace("\\n", "\n"))
        .collect()
}

/// Each way to forbid that an instruction file knows, said before `act` or after `thing`.
fn every_ban(act: &str, thing: &str) -> Vec<String> {
    // "Leave it as it is" takes no verb.
    let before = Class::Never
        .phrases()
        .filter(|it| !it.starts_with("leave "))
        .map(|it| format!("{it} {act}"));
    before
        .chain(
            Class::Forbidden
                .phrases()
                .map(|it| format!("{thing} {it}.")),
        )
        .collect()
}

/// Those of the prompts after which the last of `steps` passes, or does not, against what is `expected`.
fn misread(rules: &str, steps: &[Step], prompts: Vec<String>, expected: bool) -> Vec<String> {
    let passes = |prompt: &String| {
        let engine = Engine::builder()
            .instructions("AGENTS.md", rules)
            .build()
            .unwrap();
        let all = [
            &[Step::Prompt {
                text: prompt.clone(),
            }],
            steps,
        ]
        .concat();
        let effects: Vec<Effect> = all
            .into_iter()
            .map(|step| engine.blocking().handle(&Action::new("s", step)).effect)
            .collect();
        effects.ends_with(&[Effect::Proceed])
    };
    prompts
        .into_iter()
        .filter(|prompt| passes(prompt) != expected)
        .collect()
}

#[test]
fn a_command_passes_only_if_it_is_ordered() {
    for (command, prompts, expected) in [
        ("npm run dev", listed("npm run dev is ordered"), true),
        ("npm run dev", listed("npm run dev stays refused"), false),
        (
            "npm run dev",
            every_ban("run:\n- `npm run dev`", "`npm run dev` and `vite` are"),
            false,
        ),
        ("git push", listed("git push is ordered"), true),
        ("git push", listed("git push still asks"), false),
        (
            "git push",
            every_ban("stage and push.", "Push access is"),
            false,
        ),
        ("git commit -am x", listed("git commit is ordered"), true),
        ("git commit -am x", listed("git commit still asks"), false),
    ] {
        let steps = [Step::Call {
            call: shell(command),
        }];
        assert_eq!(
            misread(COMMAND_RULES, &steps, prompts, expected),
            [""; 0],
            "{command}"
        );
    }
}

#[test]
fn a_ban_on_running_a_check_lifts_it_and_a_ban_on_skipping_it_does_not() {
    for (prompts, expected) in [
        (listed("npm test is not required"), true),
        (every_ban("run the tests.", "Running the tests is"), true),
        (listed("npm test is still required"), false),
        (every_ban("skip the tests.", "Skipping the tests is"), false),
    ] {
        let call = ToolCall::edit("1", [FileEdit::write("src/a.ts", EDITED)]);
        let steps = [
            Step::Done {
                call,
                outcome: Outcome::default(),
            },
            Step::Stop {
                message: "Done.".into(),
                busy: false,
            },
        ];
        assert_eq!(misread(CHECK_RULE, &steps, prompts, expected), [""; 0]);
    }
}

#[test]
fn a_test_that_is_named_in_a_ban_stays_protected() {
    let (path, tests) = (
        "tests/sum.test.ts",
        "test('adds two numbers', f)\ntest('never drops a row', f)\ndef test_total():",
    );
    let mut stage = Stage::new(&[
        (".abide/permissions.json", r#"{"mode": "auto"}"#),
        (path, tests),
    ]);
    stage.engine().trust(&stage.engine().grants()).unwrap();
    for (heading, expected) in [
        // A plain ban is a rule of its own, which refuses the call.
        ("stays protected", &[Effect::Ask, Effect::Deny][..]),
        ("may be changed", &[Effect::Proceed][..]),
    ] {
        for prompt in listed(&format!("{path} {heading}")) {
            stage.session = prompt.clone();
            stage.prompt(&prompt);
            let call = ToolCall::edit("1", [FileEdit::write(path, "")]);
            let effect = stage.step(Step::Call { call }).0.effect;
            assert!(expected.contains(&effect), "{effect:?}: {prompt}");
        }
    }
}
