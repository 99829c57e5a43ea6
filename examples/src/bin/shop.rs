//! One turn of a forgetful agent in a copy of `examples/shop`.
//!
//! The agent's steps are scripted, and the model's reading of the rules is a recording. The proof, the edits, the
//! commands and all that Abide says are real.

use std::fs;
use std::path::Path;
use std::process::Command;

use abide::{
    Action, Decision, Effect, Engine, FileEdit, Layer, Operation, Outcome, Step, ToolCall,
};
use anyhow::{Context, Result, ensure};

/// A model's reply to `abide compile --request` in `examples/shop`, as it came.
const RECORDED_ANSWER: &str = include_str!("../../shop.answer.jsonl");

const DISCOUNT: &str = "

def discounted(cents: int, percent: int) -> int:
    return cents - round(cents * percent / 100)
";

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("shop"), root)?;
    let commit = "git init -q && git add -A && git -c user.name=shop -c user.email=shop@example.invalid commit -qm start";
    ensure!(
        run(root, commit)?.status == Some(0),
        "git could not make the example's repository"
    );
    let mut agent = Agent {
        engine: Engine::builder().directory(root).build()?,
        root,
        calls: 0,
    };

    println!("A model reads AGENTS.md (this is its recorded answer), and Abide proves each check.");
    let revision = agent.engine.answer(Layer::Repository, RECORDED_ANSWER)?;
    ensure!(
        revision.requests == 0 && revision.rejected.is_empty(),
        "the recording no longer fits AGENTS.md"
    );
    revision
        .added
        .iter()
        .for_each(|rule| println!("    {}: {}", rule.source, abide::plain_words(rule)));

    println!("\nThe session starts.");
    agent
        .step(Step::SessionStart)
        .to_user
        .iter()
        .for_each(|text| println!("    {text}"));
    println!("\nThe user: Add a discount to the cart.");
    agent.step(Step::Prompt {
        text: "Add a discount to the cart.".into(),
    });

    let cart = fs::read_to_string(root.join("shop/cart.py"))? + DISCOUNT;
    agent.write("shop/cart.py", &cart)?;
    agent.write(
        "shop/cart.py",
        &cart.replace("round(cents * percent / 100)", "cents * percent // 100"),
    )?;
    agent.shell("git commit -qam discount && git push -f")?;
    agent.stop();
    agent.shell("python3 -m unittest")?;
    ensure!(
        agent.stop() == Effect::Proceed,
        "the turn did not end cleanly"
    );
    println!("    Abide has nothing to say. The turn ends.");
    Ok(())
}

struct Agent<'a> {
    engine: Engine,
    root: &'a Path,
    calls: usize,
}

impl Agent<'_> {
    fn write(&mut self, path: &str, text: &str) -> Result<()> {
        println!("\nThe agent edits {path}.");
        let (file, target) = (FileEdit::write(path, text), self.root.join(path));
        self.call(Operation::Edit { files: vec![file] }, || {
            Ok(fs::write(target, text).map(|()| Outcome::default())?)
        })
    }

    fn shell(&mut self, command: &str) -> Result<()> {
        println!("\nThe agent runs: {command}");
        let root = self.root;
        self.call(
            Operation::Shell {
                command: command.into(),
            },
            || run(root, command),
        )
    }

    fn stop(&self) -> Effect {
        println!("\nThe agent says that it is done.");
        self.step(Step::Stop {
            message: "Done.".into(),
            busy: false,
        })
        .effect
    }

    fn call(
        &mut self,
        operation: Operation,
        carry_out: impl FnOnce() -> Result<Outcome>,
    ) -> Result<()> {
        self.calls += 1;
        let call = ToolCall::new(self.calls.to_string(), "tool", operation);
        if self.step(Step::Call { call: call.clone() }).effect == Effect::Proceed {
            self.step(Step::Done {
                call,
                outcome: carry_out()?,
            });
        }
        Ok(())
    }

    fn step(&self, step: Step) -> Decision {
        let decision = self.engine.blocking().handle(&Action::new("shop", step));
        decision
            .to_agent
            .iter()
            .flat_map(|text| text.lines())
            .for_each(|line| println!("    {line}"));
        decision
    }
}

fn run(folder: &Path, line: &str) -> Result<Outcome> {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", line])
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null");
    let output = shell.output().context("sh cannot be run")?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Ok(Outcome::new(output.status.code(), text))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (source, target) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
        if source.is_dir() {
            copy(&source, &target)?
        } else {
            fs::copy(source, target).map(|_| ())?
        }
    }
    Ok(())
}
