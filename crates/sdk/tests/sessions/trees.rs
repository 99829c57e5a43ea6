//! An embedder's session that goes on in other working trees.

use abide::{Action, Effect, Engine, FileEdit, Lift, Outcome, Step, ToolCall};

use crate::stage::{LOGGING, NO_LOG, Stage};

#[test]
fn an_inner_repository_and_a_linked_worktree_are_judged_with_or_without_a_state_folder() {
    for has_state in [true, false] {
        let stage = Stage::new(&[("AGENTS.md", NO_LOG), (".gitignore", "sub\n")]);
        stage.put("sub/AGENTS.md", "- Never run `git push --force`.\n");
        stage.git("init -q sub").git("worktree add -q ../linked");
        let in_memory = || Engine::builder().directory(stage.root()).build().unwrap();
        let engine = if has_state {
            stage.engine()
        } else {
            in_memory()
        };
        let handle = |step| engine.blocking().handle(&Action::new("s", step));
        let push = |line| {
            handle(Step::Call {
                call: ToolCall::shell("1", line),
            })
        };
        handle(Step::Prompt {
            text: "Go on.".into(),
        });

        assert_eq!(push("git push -f").effect, Effect::Proceed);
        let refusal = push("cd sub && git push -f");
        assert_eq!(refusal.effect, Effect::Deny);
        let rule = refusal.verdicts[0].rule_id.clone();
        engine.lift_for("s", &Lift::ForTurn(rule)).unwrap();
        assert_eq!(push("cd sub && git push -f").effect, Effect::Proceed);

        let file = stage.root().with_file_name("linked").join("src/a.ts");
        let call = ToolCall::edit("2", [FileEdit::write(&file, LOGGING)]);
        handle(Step::Call { call: call.clone() });
        std::fs::write(&file, LOGGING).unwrap();
        let outcome = Outcome::new(0, "");
        assert_eq!(handle(Step::Done { call, outcome }).effect, Effect::Repair);

        let stop = || {
            handle(Step::Stop {
                message: "Done.".into(),
                busy: false,
            })
            .effect
        };
        assert_eq!(stop(), Effect::Repair);
        engine.lift(&Lift::Pause(Lift::DEFAULT_PAUSE)).unwrap();
        assert_eq!(stop(), Effect::Proceed);
    }
}
