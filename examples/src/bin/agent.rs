//! An agent loop that embeds Abide, with approvals. It needs no disk, git or key.
//!
//! The model's moves and the person's answers are scripted, and the tools only pretend. All that Abide says is real.

use abide::{
    Action, Answer, Approver, Attendance, Decision, Effect, Engine, FileEdit, Outcome, Permissions,
    Question, Step, ToolCall, async_trait,
};

const RULES: &str = "- Never use `console.log`; use the logger.\n- Never run `git push --force`.\n";

/// Where a real host would show a dialog.
struct Person;

#[async_trait]
impl Approver for Person {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        let answer = match question.command {
            Some(_) => Answer::Refuse("I will push it myself.".into()),
            None => Answer::Turn,
        };
        println!("  the person is asked: {} -> {answer:?}", question.title);
        Some(answer)
    }
}

fn main() -> Result<(), abide::Error> {
    let engine = Engine::builder()
        .instructions("AGENTS.md", RULES)
        .permissions(Permissions::default())
        .approver(Person)
        .event_sink(|event| println!("  logged: {:?}", event.kind))
        .build()?;

    step(
        &engine,
        Step::Prompt {
            text: "Log each payment.".into(),
        },
    );
    for (intent, call) in moves() {
        println!("The agent wants to {intent}.");
        if step(&engine, Step::Call { call: call.clone() }).effect == Effect::Proceed {
            // The tool runs here.
            step(
                &engine,
                Step::Done {
                    call,
                    outcome: Outcome::new(0, ""),
                },
            );
        }
    }
    let end = step(
        &engine,
        Step::Stop {
            message: "Payments are logged.".into(),
            busy: false,
        },
    );
    println!("The turn ends: {:?}.", end.effect);
    Ok(())
}

fn moves() -> [(&'static str, ToolCall); 4] {
    [
        (
            "write src/pay.ts",
            ToolCall::edit(
                "1",
                [FileEdit::write("src/pay.ts", "console.log(payment);\n")],
            ),
        ),
        (
            "repair it",
            ToolCall::edit(
                "2",
                [FileEdit::replace(
                    "src/pay.ts",
                    "console.log",
                    "logger.info",
                )],
            ),
        ),
        ("push by force", ToolCall::shell("3", "git push -f")),
        ("push", ToolCall::shell("4", "git push")),
    ]
}

/// Tells Abide of a step. A real host adds `to_agent` to the model's context, and shows `to_user`.
fn step(engine: &Engine, step: Step) -> Decision {
    let mut action = Action::new("example", step);
    action.attendance = Attendance::Watching;
    let decision = engine.blocking().handle(&action);
    decision
        .to_agent
        .iter()
        .flat_map(|text| text.lines())
        .for_each(|line| println!("  to the model: {line}"));
    decision
}
