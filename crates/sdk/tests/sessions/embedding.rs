//! What an embedder relies on: one engine for many threads, events as they happen, and a limit on waiting.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use abide::{
    Action, Answer, Approver, Change, Effect, Engine, EventKind, FileEdit, Outcome, Permissions,
    Question, Step, ToolCall, async_trait,
};

const RULES: &str = "- Never use `console.log`.\n";

#[test]
fn eight_threads_run_their_own_sessions_on_one_engine() {
    let engine = Engine::builder()
        .instructions("AGENTS.md", RULES)
        .build()
        .unwrap();
    let session = |number: usize| {
        let handle = |step| {
            engine
                .blocking()
                .handle(&Action::new(number.to_string(), step))
                .effect
        };
        let (text, expected) = [
            ("console.log(1);\n", Effect::Repair),
            ("log(1);\n", Effect::Proceed),
        ][number % 2];
        handle(Step::Prompt {
            text: "Log it.".into(),
        });
        for edit in 0..10 {
            let call = ToolCall::edit(
                edit.to_string(),
                [FileEdit::write(format!("{number}/{edit}.ts"), text)],
            );
            assert_eq!(
                handle(Step::Done {
                    call,
                    outcome: Outcome::default()
                }),
                expected
            );
        }
        assert_eq!(
            handle(Step::Stop {
                message: "Done.".into(),
                busy: false
            }),
            expected
        );
    };
    std::thread::scope(|scope| {
        (0..8).for_each(|number| drop(scope.spawn(move || session(number))))
    });
}

#[test]
fn the_futures_can_be_spawned() {
    let engine = Arc::new(
        Engine::builder()
            .instructions("AGENTS.md", RULES)
            .build()
            .unwrap(),
    );
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    let task = runtime.spawn(async move {
        engine.handle(&Action::new("s", Step::SessionStart)).await;
        engine.check_command("ls", "".as_ref()).await;
        engine
            .check(&Change::created("a.ts", "console.log(1);\n"))
            .await
            .broken()
            .count()
    });
    assert_eq!(runtime.block_on(task).unwrap(), 1);
}

#[test]
fn the_sink_gets_what_the_log_gets() {
    let (sender, received) = mpsc::channel();
    let builder = Engine::builder().instructions("AGENTS.md", RULES);
    let engine = builder
        .event_sink(move |event| sender.send(event.clone()).unwrap())
        .build()
        .unwrap();
    let call = ToolCall::edit("1", [FileEdit::write("a.ts", "console.log(1);\n")]);

    engine.blocking().handle(&Action::new(
        "s",
        Step::Done {
            call,
            outcome: Outcome::default(),
        },
    ));

    let summary = |event: abide::Event| (event.kind, event.at, event.blocked);
    let events: Vec<_> = received.try_iter().map(summary).collect();
    assert!(
        events
            .iter()
            .any(|(kind, _, blocked)| (*kind, *blocked) == (EventKind::Check, Some(true)))
    );
    assert_eq!(
        events,
        engine
            .events()
            .0
            .into_iter()
            .map(summary)
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_late_yes_from_an_approver_that_blocks_is_a_refusal() {
    struct Sleeper;

    #[async_trait]
    impl Approver for Sleeper {
        async fn ask(&self, _question: &Question) -> Option<Answer> {
            std::thread::sleep(Duration::from_millis(20));
            Some(Answer::Once)
        }
    }

    let builder = Engine::builder()
        .permissions(Permissions::default())
        .approver(Sleeper);
    let engine = builder
        .approval_timeout(Duration::from_millis(1))
        .build()
        .unwrap();
    let decision = engine.blocking().handle(&Action::new(
        "s",
        Step::Call {
            call: ToolCall::shell("1", "git push"),
        },
    ));

    assert_eq!(decision.effect, Effect::Deny);
    assert!(
        decision
            .to_agent
            .unwrap()
            .contains("no answer came in time")
    );
}
