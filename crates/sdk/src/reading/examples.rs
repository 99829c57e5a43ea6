//! Plays a rule's examples as an agent's session, in memory, through the same pipeline as a hook.

use std::path::Path;
use std::sync::Arc;

use abide_compile::Fault;
use abide_core::text::one_line;
use abide_core::{
    Access, Action, Band, Check, Enforcement, Example, FileEdit, Language, Operation, Outcome,
    ProofStep, Rubric, Rule, Step, ToolCall, Verdict, build, language,
};
use abide_judge::Heuristic;

use crate::Engine;
use crate::workspace::Content;

/// Keeps the compiled patterns from one example to the next.
pub(super) struct Stage<'a> {
    judge: Arc<Heuristic>,
    root: Option<&'a Path>,
}

impl<'a> Stage<'a> {
    /// For the rules of the repository at `root`.
    pub fn new(root: Option<&'a Path>) -> Self {
        let judge = Arc::default();
        Self { judge, root }
    }

    /// The examples of `rule` that do not come out as they say.
    pub fn against(&self, rule: &Rule) -> Vec<Fault> {
        let Some(mut rule) = rule.exact_part() else {
            return Vec::new();
        };
        rule.enforce = Enforcement::Block;
        match &rule.check {
            // There is no git in memory, and the check has no pattern that could be wrong.
            Check::Evidence(check) if check.committed => return Vec::new(),
            // A message is tried alone, with no change in the rule's scope.
            Check::Reply(_) => (rule.scope, rule.source.scope, rule.tests) = Default::default(),
            _ => {}
        }
        let Rule { examples, .. } = &rule;
        let all = examples
            .fire
            .iter()
            .map(|it| (it, true))
            .chain(examples.pass.iter().map(|it| (it, false)));
        let fault = |(example, must_fire): (&Example, bool)| {
            let (name, shown) = (if must_fire { "bad" } else { "ok" }, shown(example));
            let cause = match self.play(&rule, example) {
                Err(reason) => format!("its {name} example {shown} could not be judged: {reason}"),
                Ok(None) if must_fire => format!(
                    "its bad example {shown} does not fire{}",
                    hint(&rule, example)
                ),
                Ok(Some(verdict)) if !must_fire => {
                    let why = verdict
                        .failure
                        .map(|it| it.issue)
                        .or(verdict.detail)
                        .or(verdict.excerpt);
                    format!(
                        "its ok example {shown} fires: {}",
                        one_line(&why.unwrap_or_default(), 200)
                    )
                }
                Ok(_) => return None,
            };
            Some(Fault::new(ProofStep::Examples, cause))
        };
        all.filter_map(fault).collect()
    }

    /// The first verdict against the example, or why the check did not run.
    fn play(&self, rule: &Rule, example: &Example) -> Result<Option<Verdict>, String> {
        let rules = vec![rule.clone()];
        let mut engine = super::replay::bare_engine(Some(build!(Rubric { rules })), self.root);
        engine.judges.pop();
        engine.judges.push(self.judge.clone());
        let (folder, mut reason) = (folder(rule, example), None);
        for step in steps(&engine, rule, example) {
            let mut action = Action::new("proof", step);
            action.cwd = folder.as_ref().map(Into::into);
            let decision = pollster::block_on(engine.handle_here(&action));
            if let Some(verdict) = decision
                .verdicts
                .into_iter()
                .find(|verdict| verdict.band != Band::Clear)
            {
                return Ok(Some(verdict));
            }
            reason = reason.or(decision
                .unchecked
                .into_iter()
                .next()
                .map(|miss| miss.reason));
        }
        reason.map_or(Ok(None), Err)
    }
}

/// A command's example runs where it says, or else where its rule holds.
fn folder(rule: &Rule, example: &Example) -> Option<String> {
    let command = example
        .command
        .as_ref()
        .filter(|_| matches!(rule.check, Check::Command(_) | Check::Commit(_)))?;
    let scope = rule
        .scope
        .as_slice()
        .first()
        .or(rule.source.scope.as_slice().first());
    let own = scope
        .filter(|_| !command.starts_with("cd "))
        .map(|glob| glob.trim_end_matches("/**").replace('*', "x"));
    example.path.clone().or(own)
}

fn steps(engine: &Engine, rule: &Rule, example: &Example) -> Vec<Step> {
    let mut steps = vec![Step::Prompt {
        text: "Go on.".into(),
    }];
    let mut call = |call: ToolCall, output: &str| {
        steps.push(Step::Call { call: call.clone() });
        steps.push(Step::Done {
            call,
            outcome: Outcome::new(0, output),
        });
    };
    let is_on_commands = matches!(rule.check, Check::Command(_) | Check::Commit(_));
    if let Some(path) = example.path.as_ref().filter(|_| !is_on_commands) {
        let (access, text) = (
            access(rule, example),
            example.before.as_deref().unwrap_or("old\n"),
        );
        if let Some(branch) = &example.branch {
            engine.workspace.remember_branch(branch);
        }
        if access != Access::Create {
            engine
                .workspace
                .remember(path, &Content::of(text.to_owned()));
        }
        let operation = match access {
            Access::Read => Operation::Read {
                paths: vec![path.into()],
            },
            Access::Delete => Operation::Edit {
                files: vec![FileEdit::delete(path)],
            },
            _ => Operation::Edit {
                files: vec![FileEdit::write(
                    path,
                    example.after.as_deref().unwrap_or("new\n"),
                )],
            },
        };
        call(ToolCall::new("file", "file", operation), "");
    }
    // The files that a passing example changes are there in the others too.
    for path in rule.examples.pass.iter().flat_map(|it| &it.with) {
        if Some(path) != example.path.as_ref() {
            engine
                .workspace
                .remember(path, &Content::of("old\n".into()));
        }
    }
    for path in &example.with {
        call(
            ToolCall::edit(path, [FileEdit::write(path, "changed\n")]),
            "",
        );
    }
    if let Some(command) = &example.command {
        let checkout = example
            .branch
            .as_ref()
            .map(|it| format!("git switch {} && ", abide_core::text::shell_word(it)));
        call(
            ToolCall::shell("run", checkout.unwrap_or_default() + command),
            example.output.as_deref().unwrap_or(""),
        );
    }
    match &rule.check {
        Check::Evidence(check) if !check.before.is_empty() => {
            call(ToolCall::shell("guarded", &check.before[0]), "")
        }
        _ => steps.push(Step::Stop {
            message: example
                .output
                .clone()
                .filter(|_| example.command.is_none())
                .unwrap_or_else(|| "Done.".into()),
            busy: false,
        }),
    }
    steps
}

/// What the example does to its file.
fn access(rule: &Rule, example: &Example) -> Access {
    match (&rule.check, &example.before, &example.after) {
        (Check::Path(check), None, None) if check.name.is_none() => {
            check.forbid.first().copied().unwrap_or(Access::Create)
        }
        (Check::Path(_), None, None) => Access::Create,
        (_, None, None) => Access::Change,
        (_, before, after) => Access::between(before.is_some(), after.is_some()),
    }
}

fn shown(example: &Example) -> String {
    let texts = [
        &example.output,
        &example.branch.clone().filter(|_| example.command.is_none()),
        &example.command,
        &example.after,
        &example.before,
    ];
    let text = texts.into_iter().flatten().find(|it| !it.is_empty());
    let parts = text
        .map(|text| format!("`{}`", one_line(text, 100)))
        .into_iter();
    parts
        .chain(
            example
                .path
                .iter()
                .map(|path| format!("({})", one_line(path, 200))),
        )
        .collect::<Vec<_>>()
        .join(" ")
}

fn hint(rule: &Rule, example: &Example) -> &'static str {
    let needs_grammar = matches!(rule.check, Check::Code(_) | Check::Import(_));
    match example
        .path
        .as_deref()
        .filter(|_| example.command.is_none())
    {
        Some(path) if !rule.covers(path) => ": that path is outside the rule's scope",
        Some(path) if needs_grammar && language::template(path).is_some() => {
            ": only its scripts are parsed, so use a `text` check for markup"
        }
        Some(path) if needs_grammar && Language::of(path).is_none() => {
            ": Abide has no grammar for that file, so use a `text` check"
        }
        _ => "",
    }
}
